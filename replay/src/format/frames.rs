//! A chunk of frames: a short check for each tick, a full one for all so far, and what each was given.

use tickwright::Command;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{
    Kind,
    pack::{Unreadable, encode, pack, unpack},
};
use crate::{Parted, RecordError};

/// A crash loses the ticks of at most one chunk: about four seconds at 60 a second.
const TICKS: usize = 256;
const ENOUGH_BYTES: usize = 64 << 10;

/// Sixteen bits of a tick's checksum, and sixteen of a hash of both that and its events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Check([u8; 4]);

impl Check {
    #[inline]
    pub fn against(self, other: Self) -> Option<Parted> {
        let parted = if self.0[..2] == other.0[..2] { Parted::Events } else { Parted::State };
        (self != other).then_some(parted)
    }
}

/// A hash of every tick's whole checksum and digest so far, for what the short checks let by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Seal(u64);

impl Seal {
    #[inline]
    pub fn add(&mut self, checksum: u64, digest: u64) -> Check {
        let both = [checksum.to_le_bytes(), digest.to_le_bytes()];
        self.0 = xxh3_64_with_seed(both.as_flattened(), self.0);
        let mixed = xxh3_64(both.as_flattened()).to_le_bytes();
        Check([both[0][0], both[0][1], mixed[0], mixed[1]])
    }
}

/// One tick, as it was recorded.
#[derive(Clone, Debug)]
pub(crate) struct Tick {
    pub commands: Vec<Command>,
    pub attachment: Vec<u8>,
    pub check: Check,
    /// The last tick of each chunk has one.
    pub seal: Option<Seal>,
}

/// The ticks that are not yet written.
#[derive(Default)]
pub(crate) struct Batch {
    checks: Vec<[u8; 4]>,
    seal: Seal,
    /// Only ticks that were given something have an entry.
    entries: Vec<u8>,
    /// Ticks since the last entry.
    idle: u8,
}

impl Batch {
    /// Leaves the batch as it was if the tick is too large.
    pub fn push(
        &mut self,
        commands: &[Command],
        attachment: &[u8],
        checksum: u64,
        digest: u64,
    ) -> Result<(), RecordError> {
        if commands.is_empty() && attachment.is_empty() {
            self.idle = self.idle.saturating_add(1);
        } else {
            let commands: Vec<_> = commands.iter().map(Command::bare).collect();
            let entry = encode(&(self.idle, commands, attachment));
            let (size, limit) = (entry.len(), Kind::Frames.limit() - ENOUGH_BYTES);
            if size > limit {
                return Err(RecordError::TooLarge { size, limit });
            }
            self.entries.extend(entry);
            self.idle = 0;
        }
        self.checks.push(self.seal.add(checksum, digest).0);
        Ok(())
    }

    pub fn is_full(&self) -> bool {
        self.checks.len() >= TICKS || self.entries.len() >= ENOUGH_BYTES
    }

    /// Empties it into a chunk's payload, if it has any ticks.
    pub fn take(&mut self) -> Result<Option<Vec<u8>>, RecordError> {
        let Some(last) = self.checks.len().checked_sub(1) else { return Ok(None) };
        let (seal, entries) = (self.seal.0.to_le_bytes(), pack(Kind::Frames, &self.entries)?);
        let payload = [&[last as u8], self.checks.as_flattened(), &seal, &entries].concat();
        *self = Self { seal: self.seal, ..Self::default() };
        Ok(Some(payload))
    }
}

/// The ticks of a chunk that are still to be played.
#[derive(Default)]
pub(super) struct Ticks {
    /// Both lists are in reverse, with the next at the end.
    checks: Vec<Check>,
    /// For each tick with commands or an attachment: how many ticks follow it, and then those two.
    entries: Vec<(usize, Vec<Command>, Vec<u8>)>,
    seal: Seal,
}

impl Ticks {
    /// From a chunk's payload.
    pub fn read(payload: &[u8]) -> Result<Self, Unreadable> {
        let (mut ticks, entries) = Self::split(payload).ok_or(Unreadable::Nonsense)?;
        let (mut entries, mut later) = (&entries[..], ticks.checks.len());
        while !entries.is_empty() {
            let ((idle, commands, attachment), rest): ((u8, _, &[u8]), _) =
                postcard::take_from_bytes(entries)?;
            later = later.checked_sub(usize::from(idle) + 1).ok_or(Unreadable::Nonsense)?;
            ticks.entries.push((later, commands, attachment.into()));
            entries = rest;
        }
        ticks.entries.reverse();
        Ok(ticks)
    }

    /// The ticks with only their checks, and the bytes of their entries.
    fn split(payload: &[u8]) -> Option<(Self, Vec<u8>)> {
        let (&last, rest) = payload.split_first()?;
        let (checks, rest) = rest.split_at_checked((usize::from(last) + 1) * 4)?;
        let (&seal, packed) = rest.split_first_chunk()?;
        let checks = checks.as_chunks().0.iter().rev().map(|&check| Check(check)).collect();
        let ticks = Self { checks, entries: Vec::new(), seal: Seal(u64::from_le_bytes(seal)) };
        Some((ticks, unpack(Kind::Frames, packed)?))
    }

    pub fn is_empty(&self) -> bool {
        self.checks.is_empty()
    }

    pub fn pop(&mut self) -> Option<Tick> {
        let (check, later) = (self.checks.pop()?, self.checks.len());
        let (_, commands, attachment) = self.entries.pop_if(|it| it.0 == later).unwrap_or_default();
        Some(Tick { commands, attachment, check, seal: (later == 0).then_some(self.seal) })
    }

    /// The next tick's check, if that is all there is to it.
    #[inline]
    pub fn pop_if_idle(&mut self) -> Option<Check> {
        let next_entry = self.entries.last().map_or(0, |entry| entry.0);
        if self.checks.len() > next_entry + 1 { self.checks.pop() } else { None }
    }
}
