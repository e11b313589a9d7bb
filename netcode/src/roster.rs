//! The other machines: whether they agree with this one, and which of them have gone.
//!
//! GGRS's own disconnection is never used for a player. It leaves each survivor with whichever of the
//! leaver's inputs happened to reach it, so with three peers or more they can part. Instead the
//! survivors return to their confirmed ticks, the furthest hands its inputs to the rest, and all start
//! a new GGRS session from there. The handshake is the same meeting, with nobody gone.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Desync, Game, Halt,
    packet::{Epoch, Note, Terms},
    slot::Slot,
    timeline::{Check, Inputs, Timeline},
};

/// About how many bytes of history go in one packet.
const HISTORY_BYTES: usize = 900;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Player { me: usize },
    Spectator { host: usize },
}

#[derive(Debug, Default)]
struct Member {
    /// The newest that has arrived.
    note: Option<Note>,
    /// An older check, kept until its tick is confirmed here: the newest may always be ahead.
    awaited: Option<Check>,
    silent_ticks: u64,
    /// The version of its packets, if they cannot be read.
    other_version: Option<u8>,
}

#[derive(Debug)]
pub(crate) struct Roster {
    pub role: Role,
    /// Each player's machine.
    pub machines: Vec<usize>,
    pub terms: Terms,
    /// Players' machines that have left.
    pub gone: BTreeSet<usize>,
    /// The machines that this one still talks with.
    members: BTreeMap<usize, Member>,
    /// Those that it has stopped talking with.
    removed: BTreeSet<usize>,
    /// Those of them that still send, and must be told.
    lingering: BTreeSet<usize>,
    patience: u64,
}

impl Roster {
    pub fn new(
        role: Role,
        machines: &[usize],
        spectators: &[usize],
        terms: Terms,
        patience: u64,
    ) -> Self {
        let others: Vec<_> = match role {
            Role::Player { me } => {
                machines.iter().chain(spectators).copied().filter(|&it| it != me).collect()
            }
            Role::Spectator { host } => vec![host],
        };
        let members = others.into_iter().map(|machine| (machine, Member::default())).collect();
        let (gone, removed, lingering) = Default::default();
        Self { role, machines: machines.into(), terms, gone, members, removed, lingering, patience }
    }

    /// The players who have not left, each with their machine.
    pub fn present(&self) -> impl Iterator<Item = (usize, usize)> {
        self.machines.iter().copied().enumerate().filter(|(_, it)| !self.gone.contains(it))
    }

    pub fn talks_with(&self, machine: usize) -> bool {
        self.members.contains_key(&machine)
    }

    pub fn spectators(&self) -> impl Iterator<Item = usize> {
        self.members.keys().copied().filter(|machine| !self.machines.contains(machine))
    }

    /// Gives false if the sender is not, or no longer, in the match.
    pub fn hear(&mut self, from: usize, note: Note) -> bool {
        let Some(member) = self.members.get_mut(&from) else {
            self.lingering.extend(self.removed.get(&from));
            return false;
        };
        member.silent_ticks = 0;
        if member.note.as_ref().is_none_or(|older| older.serial < note.serial) {
            member.note = Some(note);
        }
        true
    }

    /// Once a machine has been understood, such a packet is a stray one.
    pub fn hear_other_version(&mut self, from: usize, version: u8) {
        match self.members.get_mut(&from) {
            Some(member) if member.note.is_none() => member.other_version = Some(version),
            _ => self.lingering.extend(self.removed.get(&from)),
        }
    }

    pub fn remove(&mut self, machine: usize) {
        self.removed.extend(self.members.remove(&machine).map(|_| machine));
        if self.machines.contains(&machine) {
            self.gone.insert(machine);
        }
    }

    /// What players' machines have said. A spectator has no say in the match.
    fn notes_of_players(&self) -> impl Iterator<Item = (usize, &Note)> {
        let players = self.members.iter().filter(|(machine, _)| self.machines.contains(machine));
        players.filter_map(|(&machine, member)| Some((machine, member.note.as_ref()?)))
    }

    /// Lets a tick pass, and takes in what the others say of the terms and of who has gone.
    /// `end` is the last tick, if the match has ended.
    pub fn call(&mut self, end: Option<u64>) -> Result<(), Halt> {
        for machine in self.members.keys().copied().collect::<Vec<_>>() {
            match self.members.get(&machine).and_then(|member| member.other_version) {
                Some(version) if self.machines.contains(&machine) => {
                    return Err(Halt::OtherVersion { machine, version: version.into() });
                }
                Some(_) => self.remove(machine),
                None => {}
            }
            // One that was removed earlier in this round has no say any more.
            let Some(Member { note: Some(note), silent_ticks, .. }) =
                self.members.get_mut(&machine)
            else {
                continue;
            };
            *silent_ticks += u64::from(end != Some(note.check.tick));
            let (is_silent, gone) = (*silent_ticks > self.patience, note.epoch.gone.clone());
            let refusal = refusal(self.terms, note.terms, machine);
            match (self.machines.contains(&machine), refusal) {
                (true, Some(refusal)) => return Err(refusal),
                (true, None) if note.dismissed => return Err(Halt::Dropped),
                (true, None) => gone.into_iter().for_each(|gone| self.remove(gone)),
                // A spectator that does not fit must not hold up the players.
                (false, Some(_)) => self.remove(machine),
                (false, None) => {}
            }
            if is_silent {
                self.remove(machine);
            }
        }
        match self.role {
            Role::Player { me } if self.gone.contains(&me) => Err(Halt::Dropped),
            Role::Spectator { host } if self.gone.contains(&host) => Err(Halt::HostLost),
            _ => Ok(()),
        }
    }

    /// Compares each player's checksums with this machine's, as far as both have confirmed.
    pub fn compare<G: Game>(&mut self, timeline: &Timeline<G>) -> Result<(), Halt> {
        for (&machine, member) in self.members.iter_mut().filter(|it| self.machines.contains(it.0))
        {
            let Some(note) = &member.note else { continue };
            let checks = member.awaited.take().into_iter().chain([note.check]);
            let (due, ahead): (Vec<_>, _) = checks.partition(|it| it.tick <= timeline.confirmed);
            member.awaited = ahead.first().copied();
            let differs = |theirs: &Check| timeline.run_of(theirs.tick)?.0.against(*theirs);
            let reported = note.desync.map(|(tick, world, game)| Desync { tick, world, game });
            if let Some(desync) = due.iter().find_map(differs).or(reported) {
                return Err(Halt::Desync { machine, desync });
            }
        }
        Ok(())
    }

    /// A spectator's host's note.
    pub fn host(&self) -> Option<&Note> {
        let is_spectator = matches!(self.role, Role::Spectator { .. });
        self.notes_of_players().next().filter(|_| is_spectator).map(|(_, note)| note)
    }

    /// The confirmed inputs of a tick, if a player has handed them on.
    pub fn inputs_of(&self, tick: u64) -> Option<Inputs> {
        let mut history = self.notes_of_players().flat_map(|(_, note)| &note.history);
        let found = history.find(|(of, inputs)| *of == tick && inputs.len() == self.machines.len());
        found.map(|(_, inputs)| inputs.clone())
    }

    fn all(&self, say: impl Fn(&Note) -> bool) -> bool {
        self.members.values().all(|member| member.note.as_ref().is_some_and(&say))
    }

    pub fn all_ready_for(&self, epoch: &Epoch) -> bool {
        self.all(|note| note.epoch == *epoch)
    }

    pub fn all_confirmed(&self, tick: u64) -> bool {
        self.all(|note| note.check.tick >= tick)
    }

    /// The machines to write to now, each with the ticks that it lacks to reach `base`.
    pub fn recipients<G: Game>(
        &mut self,
        timeline: &Timeline<G>,
        base: u64,
    ) -> Vec<(usize, Vec<(u64, Inputs)>)> {
        let room = (HISTORY_BYTES / (size_of::<Slot>() * self.machines.len())).max(1);
        let history = |member: &Member| {
            let has = member.note.as_ref().map_or(base, |note| note.check.tick);
            let lacked = (has.saturating_add(1)..=base).take(room);
            lacked.map_while(|tick| Some((tick, timeline.run_of(tick)?.1.clone()))).collect()
        };
        let members = self.members.iter().map(|(&machine, member)| (machine, history(member)));
        let lingering = std::mem::take(&mut self.lingering).into_iter();
        members.chain(lingering.map(|machine| (machine, Vec::new()))).collect()
    }
}

fn refusal(ours: Terms, theirs: Terms, machine: usize) -> Option<Halt> {
    if ours.fingerprint != theirs.fingerprint {
        return Some(Halt::OtherRules {
            machine,
            ours: ours.fingerprint,
            theirs: theirs.fingerprint,
        });
    }
    (ours.start != theirs.start).then_some(Halt::OtherStart { machine })
}
