//! What this machine has heard from a player's machine.

use crate::{
    Desync, Game, Halt,
    packet::{Note, Report},
    timeline::{Check, Timeline},
};

#[derive(Debug, Default)]
pub(crate) struct Contact {
    /// Of the newest packet.
    serial: u64,
    pub note: Option<Note>,
    pub check: Option<Check>,
    /// An older check, kept until its tick is confirmed here: the newest may always be ahead.
    awaited: Option<Check>,
    pub silent_ticks: u64,
}

impl Contact {
    pub fn hear(&mut self, serial: u64, report: &Report) {
        if serial > self.serial {
            (self.serial, self.silent_ticks) = (serial, 0);
            self.note = report.note.clone().or(self.note.take());
            self.check = report.check.or(self.check);
        }
    }

    /// The tick that it has said is confirmed.
    pub fn tick(&self) -> Option<u64> {
        self.check.map(|check| check.tick)
    }

    /// Compares its checksums with this machine's, as far as both have confirmed.
    pub fn compare<G: Game>(&mut self, machine: usize, ours: &Timeline<G>) -> Result<(), Halt> {
        let checks = self.awaited.take().into_iter().chain(self.check);
        let (due, ahead): (Vec<_>, _) = checks.partition(|it| it.tick <= ours.confirmed);
        self.awaited = ahead.first().copied();
        let differs = |theirs: &Check| ours.run_of(theirs.tick)?.0.against(*theirs);
        let reported = self.note.as_ref().and_then(|note| note.desync);
        let reported = reported.map(|(tick, world, game)| Desync { tick, world, game });
        let desync = due.iter().find_map(differs).or(reported);
        desync.map_or(Ok(()), |desync| Err(Halt::Desync { machine, desync }))
    }
}
