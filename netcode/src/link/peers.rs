//! A player's GGRS session, with rollback or in lockstep.

use std::collections::BTreeMap;

use ggrs::{GgrsError, NULL_FRAME, P2PSession, PlayerType, SessionBuilder};

use super::{Ask, Config, Seats, pace::Pace, wires::Wires};
use crate::{
    Game, Halt, Progress,
    error::ggrs_failed,
    options::Options,
    packet::{Flow, Unacknowledged},
    roster::Roster,
    slot::Slot,
    timeline::Timeline,
};

/// How many polls GGRS's handshake takes: one to send the first request, and five for the replies.
const HANDSHAKE_POLLS: usize = 6;

pub(super) struct Peers {
    session: P2PSession<Config>,
    wires: Wires,
    /// The local players' handles, and their newest slots.
    locals: Vec<(usize, Slot)>,
    /// The first frame whose input GGRS would take. It silently drops as many as the delay has been
    /// lowered by, so the game is not asked for those.
    next_input: ggrs::Frame,
    delay: usize,
    /// The first frame at which the delay may change: GGRS mishandles changes that overlap.
    delay_settles: ggrs::Frame,
    /// The leads of the machines that are known to have started.
    leads: BTreeMap<usize, i8>,
    pace: Pace,
}

impl Peers {
    pub fn start(
        mut builder: SessionBuilder<Config>,
        roster: &Roster,
        options: &Options,
    ) -> Result<Self, GgrsError> {
        let machines: Vec<_> = roster.present().map(|(_, machine)| machine).collect();
        let mut locals = Vec::new();
        for (handle, &machine) in machines.iter().enumerate() {
            let is_local = roster.me == Some(machine);
            let kind = if is_local { PlayerType::Local } else { PlayerType::Remote(machine) };
            locals.extend(is_local.then_some((handle, Slot::default())));
            builder = builder.add_player(kind, handle)?;
        }
        let (wires, delay) = (Wires::new(&machines), options.input_delay());
        let mut session = builder.start_p2p_session(wires.clone())?;
        (0..HANDSHAKE_POLLS).for_each(|_| session.poll_remote_clients());
        let (leads, pace) = Default::default();
        Ok(Self { session, wires, locals, next_input: 0, delay, delay_settles: 1, leads, pace })
    }

    pub fn hear(&mut self, from: usize, serial: u64, flow: Flow, inputs: Option<Unacknowledged>) {
        self.leads.insert(from, flow.lead);
        self.wires.deliver(from, serial, flow.ack, inputs);
    }

    pub fn has_started(&self, machine: usize) -> bool {
        self.leads.contains_key(&machine)
    }

    pub fn say(&self, to: usize, epoch: u64) -> (Flow, Option<Unacknowledged>) {
        let ack = self.wires.ack(to).unwrap_or(NULL_FRAME);
        let lead = (self.session.current_frame() - ack).clamp(i8::MIN.into(), i8::MAX.into());
        (Flow { epoch, ack, lead: lead as i8 }, self.wires.outgoing(to))
    }

    pub fn advance<G: Game>(
        &mut self,
        seats: &Seats,
        timeline: &mut Timeline<G>,
        options: &Options,
        mut ask: impl Ask<G>,
    ) -> Result<Progress, Halt> {
        self.session.poll_remote_clients();
        let frame = self.session.current_frame();
        // Even lockstep runs the first frame at once. Its inputs are empty, because of the delay, and
        // running it is what sends the first real ones.
        let guesses = frame - self.session.confirmed_frame();
        if self.pace.sits_out() || frame > 0 && guesses > options.prediction as i32 {
            return Ok(Progress::Waiting);
        }
        self.change_delay(options.input_delay()).map_err(ggrs_failed)?;
        for (handle, slot) in &mut self.locals {
            if frame >= self.next_input {
                *slot = ask(seats.players[*handle], timeline)?;
            }
            self.session.add_local_input(*handle, *slot).map_err(ggrs_failed)?;
        }
        self.next_input = self.next_input.max(frame + 1);
        let requests = self.session.advance_frame().map_err(ggrs_failed)?;
        timeline.first_guess = seats.position(self.session.confirmed_frame() + 1);
        seats.serve(timeline, requests)?;

        // Only now have the inputs that GGRS calls confirmed all been run.
        timeline.confirm(timeline.first_guess.min(seats.position(frame + 1)));
        timeline.renew_save(2 * options.prediction as u64)?;
        let difference = |(&machine, &theirs): (&usize, &i8)| {
            Some((machine, frame + 1 - self.wires.ack(machine)? - i32::from(theirs)))
        };
        self.pace.sample(self.leads.iter().filter_map(difference));
        Ok(Progress::Advanced)
    }

    fn change_delay(&mut self, wanted: usize) -> Result<(), GgrsError> {
        let rise = wanted as i32 - self.delay as i32;
        if rise == 0 || self.session.current_frame() < self.delay_settles {
            return Ok(());
        }
        for (handle, _) in &self.locals {
            self.session.set_input_delay(*handle, wanted)?;
        }
        self.next_input += (-rise).max(0);
        (self.delay, self.delay_settles) = (wanted, self.next_input + 1);
        Ok(())
    }
}
