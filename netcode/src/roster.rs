//! The players' machines: which of them are in the match, and whether they agree with this one.
//!
//! GGRS's own disconnection is never used. It leaves each survivor with whichever of the leaver's
//! inputs happened to reach it, so with three peers or more they can part. Instead:
//!
//! 1. A machine that sees another leave, or lets one in, raises that one's [`Turn`].
//! 2. Notes spread the turns, and each machine keeps the highest. It listens only to machines that it
//!    holds to be present, so nobody can let itself in.
//! 3. At any change all return to their confirmed ticks, and the furthest hands its inputs to the rest.
//! 4. Once all notes name the same [`Epoch`], each starts a new GGRS session from there.
//!
//! The start of a match is the same meeting.

use std::collections::BTreeMap;

use crate::{
    Game, Halt,
    contact::Contact,
    packet::{Epoch, Note, Regard, Report, Terms, Turn},
    timeline::Timeline,
};

#[derive(Debug)]
pub(crate) struct Roster {
    /// None on a spectator's machine.
    pub me: Option<usize>,
    /// Each player's machine.
    pub machines: Vec<usize>,
    pub terms: Terms,
    pub patience: u64,
    /// The machine that has let this one in, until all the others have agreed.
    pub sponsor: Option<usize>,
    turns: BTreeMap<usize, Turn>,
    /// The other machines that are present, while this one is.
    members: BTreeMap<usize, Contact>,
    /// A member that has never been understood, and the version of its packets.
    other_version: Option<(usize, u8)>,
}

impl Roster {
    pub fn new(me: Option<usize>, machines: &[usize], terms: Terms, patience: u64) -> Self {
        let turns = machines.iter().map(|&machine| (machine, Turn::default())).collect();
        let (machines, members) = (machines.into(), BTreeMap::new());
        let (sponsor, other_version) = (None, None);
        let mut it = Self { me, machines, terms, patience, sponsor, turns, members, other_version };
        it.meet();
        it
    }

    fn meet(&mut self) {
        let others = self.others().filter(|&it| self.me.is_some() && self.is_present(it));
        self.members = others.map(|machine| (machine, Contact::default())).collect();
    }

    /// All the players' machines but this one, present or not.
    pub fn others(&self) -> impl Iterator<Item = usize> {
        self.turns.keys().copied().filter(|&machine| Some(machine) != self.me)
    }

    pub fn turn(&self, machine: usize) -> Option<Turn> {
        self.turns.get(&machine).copied()
    }

    pub fn turns(&self) -> Vec<Turn> {
        self.turns.values().copied().collect()
    }

    /// A machine's turn, according to a note.
    pub fn turn_in(&self, note: &Note, machine: usize) -> Option<Turn> {
        self.turns.keys().zip(&note.epoch.turns).find(|it| *it.0 == machine).map(|it| *it.1)
    }

    pub fn is_present(&self, machine: usize) -> bool {
        self.turn(machine).is_some_and(Turn::is_present)
    }

    /// The players who are in the match, each with their machine.
    pub fn present(&self) -> impl Iterator<Item = (usize, usize)> {
        self.machines.iter().copied().enumerate().filter(|&(_, machine)| self.is_present(machine))
    }

    /// Each member, with the tick that it has said is confirmed.
    pub fn members(&self) -> impl Iterator<Item = (usize, Option<u64>)> {
        self.members.iter().map(|(&machine, contact)| (machine, contact.tick()))
    }

    /// Takes a turn if it is news. News of this machine can only be that it is out.
    pub fn raise(&mut self, machine: usize, turn: Turn) {
        let Some(known) = self.turns.get_mut(&machine).filter(|known| **known < turn) else {
            return;
        };
        *known = if self.me == Some(machine) { turn.left() } else { turn };
        self.members.remove(&machine);
        if known.is_present() {
            self.members.insert(machine, Contact::default());
        }
    }

    pub fn remove(&mut self, machine: usize) {
        self.raise(machine, self.turn(machine).unwrap_or_default().left());
    }

    /// Leaves the match, and forgets all that it has heard of the others.
    pub fn withdraw(&mut self) {
        for (&machine, turn) in &mut self.turns {
            *turn = if self.me == Some(machine) { turn.left() } else { Turn::default() };
        }
        self.members.clear();
        (self.sponsor, self.other_version) = (None, None);
    }

    /// Comes into the match as the note of the machine that has let this one in describes it.
    pub fn enter(&mut self, sponsor: usize, note: &Note) {
        self.turns.values_mut().zip(&note.epoch.turns).for_each(|(ours, theirs)| *ours = *theirs);
        self.sponsor = Some(sponsor);
        self.meet();
    }

    /// Gives false if the sender is not in the match, or wrote this before it last left.
    pub fn hear(&mut self, from: usize, serial: u64, report: &Report) -> bool {
        let Some(contact) = self.members.get(&from) else { return false };
        let is_current = match (&report.note, report.flow) {
            (Some(note), _) => {
                note.terms != self.terms || self.turn_in(note, from) >= self.turn(from)
            }
            (None, Some(flow)) => {
                contact.note.as_ref().is_some_and(|note| note.epoch.number() == flow.epoch)
            }
            (None, None) => false,
        };
        // One that does not count this machine in may have confirmed other ticks.
        let is_stranger = report.note.as_ref().is_some_and(|note| note.regard != Regard::Member);
        let report = Report { check: report.check.filter(|_| !is_stranger), ..report.clone() };
        if let Some(contact) = self.members.get_mut(&from).filter(|_| is_current) {
            contact.hear(serial, &report);
        }
        is_current
    }

    /// Once a machine has been understood, such a packet is a stray one.
    pub fn hear_other_version(&mut self, from: usize, version: u8) {
        if self.members.get(&from).is_some_and(|contact| contact.note.is_none()) {
            self.other_version = Some((from, version));
        }
    }

    /// Lets a tick pass, and takes in what the others say of the terms and of who is present.
    /// `end` is the last tick, if the match has ended.
    pub fn call(&mut self, end: Option<u64>) -> Result<(), Halt> {
        if let Some((machine, version)) = self.other_version {
            return Err(Halt::OtherVersion { machine, version: version.into() });
        }
        let machines: Vec<_> = self.turns.keys().copied().collect();
        for &machine in &machines {
            // One that was removed earlier in this round has no say any more.
            let Some(contact) = self.members.get_mut(&machine) else { continue };
            let is_awaited = contact.note.is_none() && self.turns[&machine] == Turn::default();
            let is_awaited = is_awaited && self.sponsor.is_none();
            let is_done = end.is_some() && end == contact.tick();
            contact.silent_ticks += u64::from(!is_awaited && !is_done);
            let is_silent = contact.silent_ticks > self.patience;
            if let Some(Note { terms, epoch, .. }) = contact.note.clone() {
                self.terms.agree(terms, machine)?;
                machines.iter().zip(epoch.turns).for_each(|(&of, turn)| self.raise(of, turn));
            }
            if is_silent {
                self.remove(machine);
            }
        }
        if self.me.is_some_and(|me| self.is_present(me)) { Ok(()) } else { Err(Halt::Dropped) }
    }

    pub fn compare<G: Game>(&mut self, timeline: &Timeline<G>) -> Result<(), Halt> {
        self.members.iter_mut().try_for_each(|(&machine, it)| it.compare(machine, timeline))
    }

    pub fn all_ready_for(&self, epoch: &Epoch) -> bool {
        self.members.values().all(|it| it.note.as_ref().is_some_and(|note| note.epoch == *epoch))
    }

    pub fn all_confirmed(&self, tick: u64) -> bool {
        self.members.values().all(|contact| contact.tick() >= Some(tick))
    }
}
