//! A player's GGRS session, with rollback or in lockstep.

use ggrs::{GgrsError, GgrsEvent, P2PSession, PlayerType, SessionBuilder, SessionState};

use super::{Ask, Config, Seats};
use crate::{
    Game, Halt, Progress,
    builder::Options,
    error::ggrs_failed,
    roster::Roster,
    slot::Slot,
    timeline::Timeline,
    wires::{Repeat, Wires},
};

/// A peer that is ahead of the others sits out one call in so many, until it no longer is.
const SIT_OUT_EVERY: u32 = 4;

pub(super) struct Peers {
    session: P2PSession<Config>,
    /// The local players' handles, and their newest slots.
    locals: Vec<(usize, Slot)>,
    /// The handles and machines of the spectators.
    spectators: Vec<(usize, usize)>,
    /// The first frame whose input GGRS would take. It silently drops a second one for a frame that has
    /// stalled, and as many as the delay has been lowered by, so the game is not asked for those.
    next_input: ggrs::Frame,
    delay: usize,
    /// The first frame at which the delay may change: GGRS mishandles changes that overlap.
    delay_settles: ggrs::Frame,
    sitting_out: u32,
}

impl Peers {
    pub fn start(
        mut builder: SessionBuilder<Config>,
        me: usize,
        roster: &Roster,
        options: &Options,
        wires: Wires,
    ) -> Result<Self, GgrsError> {
        if options.prediction > 0 {
            builder = builder.with_max_prediction_window(options.prediction);
            builder = builder.with_sparse_saving_mode(options.sparse_saving);
        }
        let mut locals = Vec::new();
        for (handle, (_, machine)) in roster.present().enumerate() {
            let kind = if machine == me { PlayerType::Local } else { PlayerType::Remote(machine) };
            locals.extend((machine == me).then_some((handle, Slot::default())));
            builder = builder.add_player(kind, handle)?;
        }
        let spectators: Vec<_> = (roster.present().count()..).zip(roster.spectators()).collect();
        for &(handle, machine) in &spectators {
            builder = builder.add_player(PlayerType::Spectator(machine), handle)?;
        }
        let (session, delay) = (builder.start_p2p_session(wires)?, options.input_delay());
        Ok(Self {
            session,
            locals,
            spectators,
            next_input: 0,
            delay,
            delay_settles: 1,
            sitting_out: 0,
        })
    }

    pub fn poll(&mut self, roster: &mut Roster, wires: &Wires) -> Result<(), Halt> {
        if self.session.current_state() == SessionState::Running {
            wires.repeat(Repeat::None);
        }
        self.session.poll_remote_clients();
        for event in self.session.events() {
            match event {
                GgrsEvent::WaitRecommendation { skip_frames } => {
                    self.sitting_out = skip_frames.saturating_mul(SIT_OUT_EVERY);
                }
                // A spectator that has acknowledged nothing for too long.
                GgrsEvent::Disconnected { addr } => roster.remove(addr),
                _ => {}
            }
        }
        for (handle, _) in self.spectators.extract_if(.., |it| !roster.talks_with(it.1)) {
            self.session.disconnect_player(handle).map_err(ggrs_failed)?;
        }
        Ok(())
    }

    pub fn advance<G: Game>(
        &mut self,
        seats: &Seats,
        timeline: &mut Timeline<G>,
        options: &Options,
        wires: &Wires,
        mut ask: impl Ask<G>,
    ) -> Result<Progress, Halt> {
        if self.session.current_state() != SessionState::Running {
            return Ok(Progress::Gathering);
        }
        let frame = self.session.current_frame();
        // Lockstep runs a frame only once its inputs are in. Those of the first are known to be empty,
        // because of the delay, and running it is what sends the first real ones.
        let in_lockstep = options.prediction == 0 && frame > 0;
        self.sitting_out = self.sitting_out.saturating_sub(1);
        if self.sitting_out % SIT_OUT_EVERY == 1
            || in_lockstep && self.session.confirmed_frame() < frame
        {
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
        wires.repeat(Repeat::Newest);
        seats.serve(timeline, self.session.advance_frame().map_err(ggrs_failed)?, !in_lockstep)?;

        // Only now have the inputs that GGRS calls confirmed all been run.
        let reached = self.session.current_frame();
        timeline.confirm(seats.position(reached.min(self.session.confirmed_frame() + 1)));
        Ok(if reached > frame { Progress::Advanced } else { Progress::Waiting })
    }

    fn change_delay(&mut self, wanted: usize) -> Result<(), GgrsError> {
        let (frame, rise) = (self.session.current_frame(), wanted as i32 - self.delay as i32);
        // GGRS counts the filling as confirmed before it has stored it, and would panic on sending it
        // to a spectator. That cannot happen while another player's inputs are further behind.
        let is_last = self.session.confirmed_frame() + 1 >= frame + self.delay as i32;
        let is_risky = rise > 0 && is_last && self.session.num_spectators() > 0;
        if rise == 0 || frame < self.delay_settles || is_risky {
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
