//! An index of timers: for each row, a tick before which none of them is due.
//!
//! Three levels of minima sit above the rows, so a step finds the due ones already in id order, without
//! sorting or allocating. A tick here may be too early, which costs one look at the row. So removing a
//! timer needs no work, and a rewind only lowers ticks.

use alloc::vec::Vec;

use super::row::Row;
use crate::id::Entity;

const FAN: usize = 32;

/// A tick as the index holds it: small and signed, which every vector unit can compare.
pub(super) type Wake = i32;

#[derive(Clone, Debug, Default)]
pub(super) struct WakeTimes {
    /// Padded to whole blocks.
    rows: Vec<Wake>,
    blocks: Vec<Wake>,
    groups: Vec<Wake>,
    earliest: Wake,
}

/// Later ticks are held too early, which is allowed: after 2³¹ ticks every row is looked at.
#[inline]
pub(super) fn as_wake(tick: u64) -> Wake {
    tick.min(Wake::MAX as u64) as Wake
}

fn least(ticks: &[Wake]) -> Wake {
    ticks.iter().copied().fold(Wake::MAX, Wake::min)
}

/// One bit for each row that is due. Bytes first, because that compiles to vector code.
#[inline]
fn due_rows(block: &[Wake; FAN], now: Wake) -> u32 {
    let flags: [u8; FAN] = core::array::from_fn(|row| if block[row] <= now { u8::MAX } else { 0 });
    (0..FAN).fold(0, |due, row| due | u32::from(flags[row] >> 7) << row)
}

/// The places of the bits that are set, lowest first.
#[inline]
fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let place = core::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(place as usize)
    })
}

impl WakeTimes {
    /// Makes sure that the row is due by this tick.
    #[inline(always)]
    pub fn lower(&mut self, row: Row, due: Wake) {
        let index = row.index();
        if due < self.rows[index] {
            self.rows[index] = due;
            if due < self.blocks[index / FAN] {
                self.blocks[index / FAN] = due;
                let group = &mut self.groups[index / (FAN * FAN)];
                *group = due.min(*group);
            }
            self.earliest = due.min(self.earliest);
        }
    }

    /// Gives a row that has just been woken its next wake.
    #[inline]
    pub fn set(&mut self, row: Row, wake: Wake) {
        self.rows[row.index()] = wake;
        self.earliest = wake.min(self.earliest);
    }

    pub fn resize(&mut self, rows: usize) {
        self.rows.truncate(rows);
        self.rows.resize(rows.next_multiple_of(FAN), Wake::MAX);
        self.blocks.resize(rows.div_ceil(FAN), Wake::MAX);
        self.groups.resize(rows.div_ceil(FAN * FAN), Wake::MAX);
    }

    /// Starts anew with so many rows, each of them due.
    pub fn wake_all(&mut self, rows: usize) {
        *self = Self::default();
        self.resize(rows);
        (0..rows).for_each(|index| self.lower(Row::new(index, Entity::NOBODY), 0));
    }

    pub fn retain(&mut self, keep: &[bool]) {
        retain(&mut self.rows, keep);

        self.blocks = self.rows.chunks(FAN).map(least).collect();
        self.groups = self.blocks.chunks(FAN).map(least).collect();
        self.resize(self.rows.len());
    }

    /// Whether the row is due by this tick.
    pub fn covers(&self, row: Row, due: Wake) -> bool {
        let index = row.index();
        let group = self.groups[index / (FAN * FAN)];
        [group, self.blocks[index / FAN], self.rows[index], due].is_sorted()
            && self.earliest <= self.rows[index]
    }

    #[inline]
    pub fn may_be_due(&self, now: Wake) -> bool {
        self.earliest <= now
    }

    /// Lists the rows that may be due, in order. `ids` has the entity of each.
    ///
    /// A minimum is worked out anew only once it has caused a look in vain, so a busy world pays for none.
    #[inline]
    pub fn list_due(&mut self, now: Wake, ids: &[Entity], rows: &mut Vec<Row>) {
        rows.clear();
        match self.may_be_due(now) {
            true if ids.len() <= FAN / 2 => self.search_few(now, ids, rows),
            true => self.search(now, ids, rows),
            false => {}
        }
    }

    /// A match of a few players is not worth vector code, or the minima of blocks.
    #[inline(never)]
    fn search_few(&mut self, now: Wake, ids: &[Entity], rows: &mut Vec<Row>) {
        let mut earliest = Wake::MAX;
        for (index, (&wake, &id)) in self.rows.iter().zip(ids).enumerate() {
            if wake <= now {
                rows.push(Row::new(index, id));
            } else {
                earliest = earliest.min(wake);
            }
        }
        self.earliest = earliest;
    }

    #[inline(never)]
    fn search(&mut self, now: Wake, ids: &[Entity], rows: &mut Vec<Row>) {
        let row = |index| Some(Row::new(index, *ids.get(index)?));
        let blocks_of_rows = self.rows.as_chunks().0;
        let groups = self.groups.iter_mut().zip(self.blocks.chunks_mut(FAN));
        for (first, (group, blocks)) in (0..).step_by(FAN).zip(groups) {
            if *group > now {
                continue;
            }
            for (block, wake) in (first..).zip(&mut *blocks).filter(|(_, wake)| **wake <= now) {
                match due_rows(&blocks_of_rows[block], now) {
                    0 => *wake = least(&blocks_of_rows[block]),
                    due => ones(due)
                        .filter_map(|place| row(block * FAN + place))
                        .for_each(|row| rows.push(row)),
                }
            }
            *group = least(blocks);
        }
        self.earliest = least(&self.groups);
    }
}

/// Keeps the items whose flag is set, and gives back memory that is far beyond what they need.
pub(super) fn retain<T>(items: &mut Vec<T>, keep: &[bool]) {
    let mut flags = keep.iter();
    items.retain(|_| flags.next() == Some(&true));
    items.shrink_to(4 * items.len() + 8 * FAN);
}
