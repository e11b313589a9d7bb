//! One GGRS session, and the requests that it makes of a timeline.

mod peers;

use std::time::Duration;

use ggrs::{
    GgrsError, GgrsRequest, PredictRepeatLast, SessionBuilder, SessionState, SpectatorSession,
    SyncTestSession,
};

use self::peers::Peers;
use crate::{
    Game, Halt, Progress,
    builder::Options,
    error::ggrs_failed,
    packet::Epoch,
    roster::{Role, Roster},
    slot::Slot,
    timeline::Timeline,
    wires::{Repeat, Wires},
};

/// The prediction window for a session that never predicts. GGRS decodes inputs against the last one
/// that was acknowledged, and remembers only twice its window of those. Under a window of 0, inputs
/// therefore get through only once in a round trip, and a spectator stops for good at one lost packet.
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
    pub wires: Wires,
    seats: Seats,
    kind: Kind,
}

enum Kind {
    Peers(Box<Peers>),
    Spectator(Box<SpectatorSession<Config>>),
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
        let wires = Wires::default();
        let kind = match roster.role {
            _ if options.sync_test => {
                let builder = builder.with_check_distance(options.prediction);
                Kind::SyncTest(builder.start_synctest_session()?.into())
            }
            Role::Player { me } => {
                Kind::Peers(Peers::start(builder, me, roster, options, wires.clone())?.into())
            }
            Role::Spectator { host } => {
                Kind::Spectator(builder.start_spectator_session(host, wires.clone()).into())
            }
        };
        let seats = Seats { base: epoch.base, players, is_test: options.sync_test };
        Ok(Self { epoch, wires, seats, kind })
    }

    pub fn advance<G: Game>(
        &mut self,
        timeline: &mut Timeline<G>,
        roster: &mut Roster,
        options: &Options,
        ask: impl Ask<G>,
    ) -> Result<Progress, Halt> {
        let Self { seats, wires, .. } = self;
        match &mut self.kind {
            Kind::Peers(peers) => {
                peers.poll(roster, wires)?;
                peers.advance(seats, timeline, options, wires, ask)
            }
            Kind::Spectator(session) => {
                let limit = roster.host().map_or(0, |note| note.check.tick);
                watch(session, seats, timeline, wires, limit)
            }
            Kind::SyncTest(session) => test(session, seats, timeline, ask),
        }
    }
}

/// Catches up with the host's confirmed tick. Inputs past that may be given up if a player leaves.
fn watch<G: Game>(
    session: &mut SpectatorSession<Config>,
    seats: &Seats,
    timeline: &mut Timeline<G>,
    wires: &Wires,
    limit: u64,
) -> Result<Progress, Halt> {
    session.poll_remote_clients();
    if session.current_state() != SessionState::Running {
        return Ok(Progress::Gathering);
    }
    wires.repeat(Repeat::None);
    let mut progress = Progress::Waiting;
    while seats.position(session.current_frame() + 1) < limit {
        match session.advance_frame() {
            Ok(requests) => seats.serve(timeline, requests, false)?,
            Err(GgrsError::PredictionThreshold) => break,
            Err(_) => return Err(Halt::HostLost),
        }
        timeline.confirm(seats.position(session.current_frame() + 1));
        progress = Progress::Advanced;
    }
    Ok(progress)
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
    seats.serve(timeline, session.advance_frame().map_err(ggrs_failed)?, true)?;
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
        may_load: bool,
    ) -> Result<(), Halt> {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    match may_load {
                        true => timeline.save(),
                        false => timeline.forget_saves(),
                    }
                    let check = timeline.check(timeline.world.tick());
                    cell.save(frame, Some(()), Some(check.to_bits()));
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    timeline.rollbacks += 1;
                    timeline.load(self.position(frame))?;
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
