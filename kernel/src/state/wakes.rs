//! The timer index: for each row, a tick before which nothing of it is due.
//!
//! Two levels of minima sit above the rows, so a step finds the due ones already in id order, without
//! sorting or allocating. A tick here may be too early, which costs one look at the row. So removing a
//! timer needs no work, and a rewind only lowers ticks.

use alloc::vec::Vec;

use super::{Instance, NEVER, Record, Row, Run, State, entities::retain};

const FAN: usize = 64;
/// Periods are fired in batches of about this many, while their records are still in the cache.
const BATCH: usize = 64;

/// A tick as the index holds it: small and signed, which every vector unit can compare.
type Wake = i32;

#[derive(Clone, Debug, Default)]
pub(super) struct Wakes {
    /// Padded to whole blocks.
    rows: Vec<Wake>,
    blocks: Vec<Wake>,
    groups: Vec<Wake>,
}

/// Later ticks are held too early, which is allowed: after 2³¹ ticks every row is looked at.
#[inline]
fn short(tick: u64) -> Wake {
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

impl Wakes {
    #[inline(always)]
    pub fn lower(&mut self, row: Row, due: u64) {
        let (index, due) = (row.index(), short(due));
        if due != Wake::MAX && due < self.rows[index] {
            self.rows[index] = due;
            if due < self.blocks[index / FAN] {
                self.blocks[index / FAN] = due;
                let group = &mut self.groups[index / (FAN * FAN)];
                *group = due.min(*group);
            }
        }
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

    /// Whether a step would look at this row by `due`.
    pub fn covers(&self, row: Row, due: u64) -> bool {
        let index = row.index();
        let levels = [self.groups[index / (FAN * FAN)], self.blocks[index / FAN], self.rows[index]];
        levels.is_sorted() && levels[2] <= short(due)
    }

    /// The first block from `block` on with rows that may be due, and those rows.
    ///
    /// A minimum is worked out anew only once it has caused a look in vain, so a busy world pays for none.
    #[inline]
    fn next_due(&mut self, mut block: usize, now: Wake) -> Option<(usize, u64)> {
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
                    due => return Some((block, due)),
                }
            }
            block += 1;
        }
        None
    }
}

/// A timer that is due: whose it is, and where that record was when the step began.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timer {
    pub row: Row,
    pub serial: u64,
    pub place: usize,
}

/// The timers of one tick, each list by entity and then in order of application or activation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Due {
    pub periods: Vec<Timer>,
    pub expiries: Vec<Timer>,
    pub waits: Vec<Timer>,
}

impl State {
    /// Lists the next batch of what is due now, starting `from` 0, and says where to go on.
    /// The caller must move or remove each of those timers within the tick.
    pub fn collect_due(&mut self, mut from: usize, due: &mut Due) -> Option<usize> {
        while due.periods.len() < BATCH {
            let (block, mut rows) = self.wakes.next_due(from, short(self.tick()))?;
            while rows != 0 {
                let index = block * FAN + rows.trailing_zeros() as usize;
                if index < self.ids.len() {
                    self.wakes.rows[index] = short(self.collect_row(self.row_at(index), due));
                }
                rows &= rows - 1;
            }
            from = block + 1;
        }
        Some(from)
    }

    /// Returns the earliest of the row's other timers.
    #[inline(always)]
    fn collect_row(&self, row: Row, due: &mut Due) -> u64 {
        let (now, mut next) = (self.tick(), NEVER);
        for (place, instance) in self.list::<Instance>(row).iter().enumerate() {
            if instance.due() > now {
                next = next.min(instance.due());
                continue;
            }
            let timer = Timer { row, serial: instance.serial, place };
            let timers =
                [(instance.next_period, &mut due.periods), (instance.expires, &mut due.expiries)];
            for (tick, list) in timers {
                if tick <= now { list.push(timer) } else { next = next.min(tick) }
            }
        }
        if self.count::<Run>() > 0 {
            for (place, run) in self.list::<Run>(row).iter().enumerate() {
                let timer = Timer { row, serial: run.serial, place };
                if run.due() <= now { due.waits.push(timer) } else { next = next.min(run.due()) }
            }
        }
        next
    }
}
