//! Plays what came after a replay's last step, and checks its end.

use std::io::Read;

use tickwright::{Command, Event, Frame, World};

use super::Player;
use crate::{Parted, ReplayError, format::reload};

impl<R: Read> Player<R> {
    /// The frame that was still open when [`Recorder::finish_with`](crate::Recorder::finish_with) ended
    /// the replay, if it was given anything. It is there once the player has reached the end.
    ///
    /// No step closes it. So the world stays at the last tick, but is past the state that
    /// [`seek`](Self::seek) gives for that tick.
    pub fn tail(&self) -> Option<&Frame> {
        self.has_played_tail.then(|| self.world.open_frame())
    }

    /// Whether it would have to start again to give the world of this tick.
    pub(crate) fn is_past(&self, tick: u64) -> bool {
        (self.world.tick(), self.has_played_tail) > (tick, false)
    }

    /// Plays the tail and checks the end, once the ticks have run out.
    pub(crate) fn end(&mut self, run: impl FnMut(&mut World, Command)) -> Result<(), ReplayError> {
        let cut = ReplayError::CutShort { intact_to: Some(self.world.tick()) };
        let checksum = self.tape.final_checksum().ok_or(cut)?;
        // A reload that could not run would look like a mismatch.
        for rules in self.tape.tail().iter().flat_map(|tail| &tail.commands).filter_map(reload) {
            self.functions.load(&self.tape, rules)?;
        }
        self.simulate_tail(run);
        self.note((checksum != self.world.checksum()).then_some(Parted::State));
        let digest = Event::digest(self.world.open_frame().events());
        self.note(self.tape.tail().filter(|tail| tail.digest != digest).map(|_| Parted::Events));
        self.verdict()
    }

    /// Plays the tail, if the tape has come to one, and only once.
    pub(crate) fn simulate_tail(&mut self, run: impl FnMut(&mut World, Command)) {
        let Some(tail) = self.tape.tail().filter(|_| !self.has_played_tail).cloned() else {
            return;
        };
        self.has_played_tail = true;
        self.commands += tail.commands.len() as u64;
        self.run_all(tail.commands, run);
        self.note_missing();
        self.world.attach(&tail.attachment);
    }
}
