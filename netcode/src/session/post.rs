//! A session's packets: whom each is for, and what goes into it.

use std::{borrow::Cow, mem};

use super::{Session, Stage};
use crate::{
    Game, Halt,
    packet::{self, Cargo, Head, History, Note, Regard, Report, Unreadable, Word, to_bytes},
    pieces::BURST,
};

/// Between playing machines, one round of packets in so many has checksums. Each covers all ticks so
/// far, so this only delays the news of a desync.
const CHECK_EVERY: u64 = 4;

/// A spectator that has never been heard from is written to in one round of so many, which keeps a way
/// open for it through a NAT.
const HAIL_EVERY: u64 = 16;

impl<G: Game> Session<G> {
    /// Takes a packet from another machine. Gives false if it is damaged, from a machine that is neither
    /// in the match nor following this one, or in [another version](Halt::OtherVersion) of the protocol.
    pub fn receive(&mut self, from: usize, packet: &[u8]) -> bool {
        let is_known = self.roster.turn(from).is_some() || self.audience.is_spectator(from);
        if !is_known || self.roster.me == Some(from) {
            return false;
        }
        let (head, bytes) = match packet::decode(packet) {
            Ok(packet) => packet,
            Err(Unreadable::Damaged) => return false,
            Err(Unreadable::OtherVersion(version)) => {
                self.hear_other_version(from, version);
                return false;
            }
        };
        let is_heard = self.hear(from, &head);
        // Two machines that have dropped each other must not answer each other for ever.
        let is_refusal = matches!(&head.word,
            Word::Report(Report { note: Some(note), .. }) if note.regard != Regard::Member);
        if is_heard && !is_refusal {
            let cargo = self.lines.entry(from).or_default().read(&head, bytes);
            self.take(from, &head, cargo);
        } else if !is_refusal {
            self.owed.insert(from);
        }
        is_heard
    }

    fn hear_other_version(&mut self, from: usize, version: u8) {
        match &mut self.stage {
            Stage::Following(_) if self.audience.is_spectator(from) => {}
            Stage::Following(follower) => follower.hear_other_version(from, version),
            Stage::Gathering(_) | Stage::Playing(_) => {
                self.roster.hear_other_version(from, version)
            }
        }
        self.owed.insert(from);
    }

    fn hear(&mut self, from: usize, head: &Head) -> bool {
        match (&head.word, &mut self.stage) {
            (Word::Report(report), Stage::Following(follower)) => {
                follower.hear(from, head.serial, report, &mut self.roster)
            }
            (Word::Request(_), Stage::Following(_)) => false,
            (Word::Report(report), _) => self.roster.hear(from, head.serial, report),
            (Word::Request(request), _) => {
                // A player who asks to join has left, whether or not that was known here.
                if !request.turn.is_present() {
                    self.roster.raise(from, request.turn);
                }
                self.audience.hear(from, head.serial, *request, &self.roster)
            }
        }
    }

    fn take(&mut self, from: usize, head: &Head, cargo: Option<Cargo>) {
        let Word::Report(report) = &head.word else { return };
        match (&mut self.stage, cargo, report.flow) {
            (Stage::Following(follower), Some(cargo), _) => follower.take(cargo, &self.timeline),
            (Stage::Gathering(backlog), Some(Cargo::History(history)), _) => {
                backlog.add(history, &self.timeline);
            }
            (Stage::Playing(link), Some(Cargo::Inputs(inputs)), Some(flow)) => {
                link.hear(from, head.serial, flow, Some(inputs));
            }
            (Stage::Playing(link), _, Some(flow)) => link.hear(from, head.serial, flow, None),
            _ => {}
        }
    }

    /// What to send now, each with the number of the machine that it is for. No packet is longer than
    /// 1,200 bytes. There is usually one for each other machine, and up to eight when there is much to say.
    ///
    /// Take them after each [`advance`](Self::advance). Taking them after every second one halves the
    /// traffic, and makes inputs up to a tick later.
    pub fn packets(&mut self) -> Vec<(usize, Vec<u8>)> {
        self.serial += 1;
        let (mut lines, owed) = (mem::take(&mut self.lines), mem::take(&mut self.owed));
        let room = packet::room(self.roster.turns().len());
        let mut letters = self.letters(room);
        if !matches!(self.stage, Stage::Following(_)) {
            for to in owed {
                if letters.iter().all(|letter| letter.0 != to) {
                    letters.push((to, self.report(self.audience.regard(to)), Cow::default()));
                }
            }
        }
        let mut packets = Vec::new();
        for (to, word, cargo) in letters {
            let written = lines.entry(to).or_default().write(self.serial, word, &cargo, room);
            packets.extend(written.into_iter().map(|packet| (to, packet)));
        }
        self.lines = lines;
        packets
    }

    /// For each machine that this one talks with: what it says, and the bytes of its cargo.
    fn letters(&self, room: usize) -> Vec<(usize, Word, Cow<'_, [u8]>)> {
        if let Stage::Following(follower) = &self.stage {
            let (request, to) = follower.request(&self.timeline, &self.roster);
            let to = to.into_iter().filter(|_| self.halt.is_none());
            return to.map(|to| (to, Word::Request(request), Cow::default())).collect();
        }
        let budget = room * (BURST - 1);
        let members = self.roster.members().map(|(to, has)| {
            let (word, cargo) = self.letter_to_member(to, has, budget);
            (to, word, cargo.into())
        });
        let hails = self.serial % HAIL_EVERY == 1;
        let followers = self.audience.cargoes(&self.timeline, budget, hails);
        members
            .chain(followers.map(|(to, cargo)| (to, self.report(Regard::Member), cargo)))
            .collect()
    }

    fn letter_to_member(&self, to: usize, has: Option<u64>, budget: usize) -> (Word, Vec<u8>) {
        let Some((link, (flow, inputs))) = self.link().and_then(|it| Some((it, it.say(to)?)))
        else {
            let lacked = |has| History::cargo(&self.timeline, has, self.timeline.confirmed, budget);
            return (self.report(Regard::Member), has.map(lacked).unwrap_or_default());
        };
        let note = (!link.has_started(to)).then(|| self.note(Regard::Member));
        let is_due = self.serial.is_multiple_of(CHECK_EVERY) || self.timeline.has_ended();
        let check =
            (note.is_some() || is_due).then(|| self.timeline.check(self.timeline.confirmed));
        let cargo = inputs.map(|inputs| to_bytes(&Cargo::Inputs(inputs))).unwrap_or_default();
        (Word::Report(Report { note, check, flow: Some(flow) }), cargo)
    }

    /// For a machine that this one has no GGRS session with.
    fn report(&self, regard: Regard) -> Word {
        let check = Some(self.timeline.check(self.timeline.confirmed));
        Word::Report(Report { note: Some(self.note(regard)), check, flow: None })
    }

    fn note(&self, regard: Regard) -> Note {
        let desync = match self.halt {
            Some(Halt::Desync { desync, .. }) => Some((desync.tick, desync.world, desync.game)),
            _ => None,
        };
        Note { terms: self.roster.terms, epoch: self.epoch(), desync, regard }
    }
}
