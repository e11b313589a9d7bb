//! What a test remembers of the straight play, for the other modes to match, in little memory.

use alloc::{format, string::String, vec::Vec};

use xxhash_rust::xxh3::xxh3_64;

/// Each tick up to this one is compared by itself: 18 minutes at 60 a second.
const EXACT_TICKS: u64 = 1 << 16;

/// Later ticks are compared in batches of so many. The longest scenario then needs under 2 MB.
const BATCH: u64 = 256;

/// Running hashes of all the ticks so far, so that a difference in one shows in every later trace.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Trace {
    ticks: u64,
    checksums: u64,
    events: u64,
}

impl Trace {
    /// Takes in the next tick: the checksum of its state, and the digest of its events.
    pub fn add(&mut self, checksum: u64, events: u64) {
        let chain = |hash, next| xxh3_64([hash, next].map(u64::to_le_bytes).as_flattened());
        let (checksums, events) = (chain(self.checksums, checksum), chain(self.events, events));
        *self = Self { ticks: self.ticks + 1, checksums, events };
    }

    /// Its place among those that a [`Reference`] keeps, if it is one of them.
    fn place(self) -> Option<usize> {
        let number = match self.ticks.checked_sub(EXACT_TICKS) {
            None => Some(self.ticks),
            Some(later) => later.is_multiple_of(BATCH).then_some(EXACT_TICKS + later / BATCH),
        };
        Some(number?.checked_sub(1)? as usize)
    }

    fn hashes(self) -> (u64, u64) {
        (self.checksums, self.events)
    }

    fn compare(self, straight: Option<(u64, u64)>) -> Result<(), String> {
        let what = match straight {
            Some(hashes) if hashes == self.hashes() => return Ok(()),
            Some((checksums, _)) if checksums == self.checksums => "the events differ",
            _ => "the checksum differs",
        };
        if self.ticks <= EXACT_TICKS {
            return Err(format!("{what} from the straight play"));
        }
        let first = (self.ticks - 1) / BATCH * BATCH + 1;
        Err(format!("{what} from the straight play, at a tick from {first} to this one"))
    }
}

/// How the straight play went.
#[derive(Default)]
pub(super) struct Reference {
    kept: Vec<(u64, u64)>,
    last: Trace,
    /// How many commands and ticks it had.
    pub moments: u64,
}

impl Reference {
    /// `moments` counts the commands and ticks so far.
    pub fn add_tick(&mut self, trace: Trace, moments: u64) {
        self.kept.extend(trace.place().map(|_| trace.hashes()));
        (self.last, self.moments) = (trace, moments);
    }

    /// Says how another play differs after a tick, unless that must wait for the end of a batch.
    pub fn compare_tick(&self, trace: Trace) -> Result<(), String> {
        trace.place().map_or(Ok(()), |place| trace.compare(self.kept.get(place).copied()))
    }

    /// Says how another play differs, now that it is over.
    pub fn compare_end(&self, trace: Trace) -> Result<(), String> {
        trace.compare(Some(self.last.hashes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When and how two plays of so many ticks are found to differ, if only the events of one tick do.
    fn found(ticks: u64, differing: u64) -> Option<(u64, String)> {
        let (mut reference, mut straight, mut other) =
            (Reference::default(), Trace::default(), Trace::default());
        for tick in 1..=ticks {
            straight.add(tick, 0);
            reference.add_tick(straight, tick);
        }
        let in_a_tick = (1..=ticks).find_map(|tick| {
            other.add(tick, u64::from(tick == differing));
            Some((tick, reference.compare_tick(other).err()?))
        });
        in_a_tick.or_else(|| Some((ticks, reference.compare_end(other).err()?)))
    }

    #[test]
    fn a_difference_is_found_at_once_or_if_late_by_the_end_of_its_batch_or_of_the_play() {
        let early = "the events differ from the straight play";
        let late = format!("{early}, at a tick from 65537 to this one");
        assert_eq!(found(66_000, 0), None);
        assert_eq!(found(66_000, 65_536), Some((65_536, early.into())));
        assert_eq!(found(66_000, 65_537), Some((65_792, late.clone())));
        assert_eq!(found(65_610, 65_600), Some((65_610, late)));
    }
}
