//! The timer index: for each row, a tick before which nothing of it is due.
//!
//! Two levels of minima sit above the rows, so a step finds the due ones already in id order, without
//! sorting or allocating. A tick here may be too early, which costs one look at the row. So removing a
//! timer needs no work, and a rewind only lowers ticks.

use alloc::vec::Vec;

use super::{Row, entities::retain, records::Timers};

const FAN: usize = 64;

/// A tick as the index holds it: small and signed, which every vector unit can compare.
pub(super) type Wake = i32;

#[derive(Clone, Debug, Default)]
pub(super) struct Wakes {
    /// Padded to whole blocks.
    rows: Vec<Wake>,
    blocks: Vec<Wake>,
    groups: Vec<Wake>,
}

/// A row's first period, and a tick before which none of its other timers is due. Periods come round
/// far more often than anything else, and until then a step need not read the row's other records.
#[derive(Clone, Copy, Debug)]
pub(super) struct FirstPeriod {
    /// 0 if there is none.
    pub serial: u64,
    /// Guesses at the places of that instance, and of the attribute that it changes.
    pub place: u16,
    pub attribute: u16,
    pub rest: Wake,
}

impl Default for FirstPeriod {
    fn default() -> Self {
        Self { serial: 0, place: 0, attribute: 0, rest: Wake::MAX }
    }
}

/// Later ticks are held too early, which is allowed: after 2³¹ ticks every row is looked at.
#[inline]
pub(super) fn short(tick: u64) -> Wake {
    tick.min(Wake::MAX as u64) as Wake
}

fn least(ticks: &[Wake]) -> Wake {
    ticks.iter().copied().fold(Wake::MAX, Wake::min)
}

/// One bit for each row that is due. Bytes first, because that compiles to vector code.
#[inline]
fn due_rows(block: &[Wake; FAN], now: Wake) -> u64 {
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let flags: [u8; FAN] = core::array::from_fn(|row| u8::from(block[row] <= now));
    let eights = flags.as_chunks().0.iter().rev();
    eights.fold(0, |due, &eight| due << 8 | u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56)
}

/// The places of the bits that are set, lowest first.
#[inline]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let place = core::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(place as usize)
    })
}

impl Wakes {
    /// Makes sure that a step finds these timers.
    #[inline(always)]
    pub fn lower(&mut self, row: Row, first: &mut FirstPeriod, timers: Timers) {
        let (index, due) = (row.index(), short(timers.due()));
        if due == Wake::MAX {
            return;
        }
        if due < self.rows[index] {
            self.rows[index] = due;
            if due < self.blocks[index / FAN] {
                self.blocks[index / FAN] = due;
                let group = &mut self.groups[index / (FAN * FAN)];
                *group = due.min(*group);
            }
        }
        let rest = timers.due_apart_from_period_of(first.serial);
        if rest < first.rest as u64 {
            first.rest = rest as Wake;
        }
    }

    /// Gives a row that has just been woken its next wake.
    #[inline(always)]
    pub fn set(&mut self, row: Row, wake: Wake) {
        self.rows[row.index()] = wake;
    }

    pub fn resize(&mut self, rows: usize) {
        self.rows.truncate(rows);
        self.rows.resize(rows.next_multiple_of(FAN), Wake::MAX);
        self.blocks.resize(rows.div_ceil(FAN), Wake::MAX);
        self.groups.resize(rows.div_ceil(FAN * FAN), Wake::MAX);
    }

    pub fn retain(&mut self, keep: &[bool]) {
        retain(&mut self.rows, keep);

        self.blocks = self.rows.chunks(FAN).map(least).collect();
        self.groups = self.blocks.chunks(FAN).map(least).collect();
        self.resize(self.rows.len());
    }

    /// Whether a step would find these timers in time.
    pub fn covers(&self, row: Row, first: FirstPeriod, timers: Timers) -> bool {
        let index = row.index();
        let levels = [self.groups[index / (FAN * FAN)], self.blocks[index / FAN], self.rows[index]];
        levels.is_sorted()
            && levels[2] <= short(timers.due())
            && first.rest <= short(timers.due_apart_from_period_of(first.serial))
    }

    /// The first block from `block` on with rows that may be due, and those rows.
    ///
    /// A minimum is worked out anew only once it has caused a look in vain, so a busy world pays for none.
    #[inline]
    pub fn next_due(
        &mut self,
        mut block: usize,
        now: Wake,
    ) -> Option<(usize, impl Iterator<Item = usize> + use<>)> {
        while let Some(rows) = self.rows.as_chunks().0.get(block) {
            if block.is_multiple_of(FAN) {
                let group = &mut self.groups[block / FAN];
                if *group <= now {
                    *group = least(&self.blocks[block..self.blocks.len().min(block + FAN)]);
                }
                if *group > now {
                    block += FAN;
                    continue;
                }
            }
            if self.blocks[block] <= now {
                match due_rows(rows, now) {
                    0 => self.blocks[block] = least(rows),
                    due => return Some((block, ones(due).map(move |row| block * FAN + row))),
                }
            }
            block += 1;
        }
        None
    }
}
