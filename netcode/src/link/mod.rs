//! One GGRS session, and the requests that it makes of a timeline.

mod message;
mod pace;
mod peers;
mod wires;

use std::time::Duration;

use ggrs::{GgrsError, GgrsRequest, PredictRepeatLast, SessionBuilder, SyncTestSession};

use self::peers::Peers;
use crate::{
    Game, Halt, Progress,
    error::ggrs_failed,
    options::Options,
    packet::{Epoch, Flow, Unacknowledged},
    roster::Roster,
    slot::Slot,
    timeline::Timeline,
};

/// The prediction window that GGRS is given. It is never reached: a session does its own waiting.
///
/// GGRS decodes inputs against the last one that was acknowledged, and remembers only twice its window
/// of those. Under a small window, inputs would get through only once in a round trip.
const WIDE_WINDOW: usize = 64;

/// The timeline keeps the saves, and an address is a machine's number.
#[derive(Debug)]
struct Config;

impl ggrs::Config for Config {
    type Input = Slot;
    type InputPredictor = PredictRepeatLast;
    type State = ();
    type Address = usize;
}

/// Gives a local player's slot for the next tick.
pub(crate) trait Ask<G>: FnMut(usize, &Timeline<G>) -> Result<Slot, Halt> {}

impl<G, F: FnMut(usize, &Timeline<G>) -> Result<Slot, Halt>> Ask<G> for F {}

pub(crate) struct Link {
    pub epoch: Epoch,
    seats: Seats,
    kind: Kind,
}

enum Kind {
    Peers(Box<Peers>),
    SyncTest(Box<SyncTestSession<Config>>),
}

/// How a session's frames and handles stand for the match's ticks and players.
struct Seats {
    base: u64,
    /// By handle.
    players: Vec<usize>,
    /// Whether a tick that is run again must go as before.
    is_test: bool,
}

impl Link {
    pub fn start(epoch: Epoch, roster: &Roster, options: &Options) -> Result<Self, GgrsError> {
        let players: Vec<_> = roster.present().map(|(player, _)| player).collect();
        // The roster decides who has gone.
        let never = Duration::from_secs(u32::MAX.into());
        let builder = SessionBuilder::<Config>::new()
            .with_num_players(players.len())?
            .with_fps(options.tick_rate)?
            .with_input_delay(options.input_delay())
            .with_disconnect_timeout(never)
            .with_max_prediction_window(WIDE_WINDOW);
        let kind = if options.sync_test {
            let builder = builder.with_check_distance(options.prediction);
            Kind::SyncTest(builder.start_synctest_session()?.into())
        } else {
            Kind::Peers(Peers::start(builder, roster, options)?.into())
        };
        let seats = Seats { base: epoch.base, players, is_test: options.sync_test };
        Ok(Self { epoch, seats, kind })
    }

    /// Ignores what is of another epoch.
    pub fn hear(&mut self, from: usize, serial: u64, flow: Flow, inputs: Option<Unacknowledged>) {
        if let Kind::Peers(peers) = &mut self.kind
            && flow.epoch == self.epoch.number()
        {
            peers.hear(from, serial, flow, inputs);
        }
    }

    /// Whether a machine is known to play in this epoch.
    pub fn has_started(&self, machine: usize) -> bool {
        matches!(&self.kind, Kind::Peers(peers) if peers.has_started(machine))
    }

    pub fn say(&self, to: usize) -> Option<(Flow, Option<Unacknowledged>)> {
        match &self.kind {
            Kind::Peers(peers) => Some(peers.say(to, self.epoch.number())),
            Kind::SyncTest(_) => None,
        }
    }

    pub fn advance<G: Game>(
        &mut self,
        timeline: &mut Timeline<G>,
        options: &Options,
        ask: impl Ask<G>,
    ) -> Result<Progress, Halt> {
        match &mut self.kind {
            Kind::Peers(peers) => peers.advance(&self.seats, timeline, options, ask),
            Kind::SyncTest(session) => test(session, &self.seats, timeline, ask),
        }
    }
}

fn test<G: Game>(
    session: &mut SyncTestSession<Config>,
    seats: &Seats,
    timeline: &mut Timeline<G>,
    mut ask: impl Ask<G>,
) -> Result<Progress, Halt> {
    for &player in &seats.players {
        session.add_local_input(player, ask(player, timeline)?).map_err(ggrs_failed)?;
    }
    seats.serve(timeline, session.advance_frame().map_err(ggrs_failed)?)?;
    timeline.confirm(seats.position(session.current_frame() - session.check_distance() as i32));
    Ok(Progress::Advanced)
}

impl Seats {
    /// Where the timeline is at the start of a frame.
    fn position(&self, frame: ggrs::Frame) -> u64 {
        self.base + u64::try_from(frame).unwrap_or(0)
    }

    fn serve<G: Game>(
        &self,
        timeline: &mut Timeline<G>,
        requests: Vec<GgrsRequest<Config>>,
    ) -> Result<(), Halt> {
        for request in requests {
            match request {
                // The timeline decides for itself what to save.
                GgrsRequest::SaveGameState { cell, frame } => {
                    let check = timeline.check(timeline.world.tick());
                    cell.save(frame, Some(()), Some(check.to_bits()));
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    timeline.rollbacks += 1;
                    timeline.go_back(self.position(frame))?;
                }
                // The game is not told whether an input is predicted: a right guess is never run again.
                GgrsRequest::AdvanceFrame { inputs: given } => {
                    let mut inputs = vec![None; timeline.players()];
                    self.players
                        .iter()
                        .zip(given)
                        .for_each(|(&it, slot)| inputs[it] = Some(slot.0));
                    let tick = timeline.world.tick() + 1;
                    let earlier = timeline.run_of(tick).map(|run| run.0).filter(|_| self.is_test);
                    timeline.advance(inputs)?;
                    // GGRS compares only later runs with one another, and cannot say which half parted.
                    let parted =
                        earlier.and_then(|earlier| earlier.against(timeline.run_of(tick)?.0));
                    parted.map_or(Ok(()), |desync| Err(Halt::NotRepeatable(desync)))?;
                }
            }
        }
        Ok(())
    }
}
