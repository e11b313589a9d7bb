//! The timer index: for each row, a tick before which nothing of it is due.
//!
//! Two levels of minima sit above the rows, so a step finds the due ones already in id order, without
//! sorting or allocating. A tick here may be too early, which costs one look at the row. So removing a
//! timer needs no work, and a rewind only lowers ticks.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Instance, NEVER, Record, Row, Run, State, entities::retain};

const FAN: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Wakes {
    rows: Vec<u32>,
    blocks: Vec<u32>,
    groups: Vec<u32>,
}

/// Later ticks are held too early, which is allowed: after 2³² ticks every row is looked at.
#[inline]
fn short(tick: u64) -> u32 {
    u32::try_from(tick).unwrap_or(u32::MAX)
}

fn below(index: usize, level: &[u32]) -> Range<usize> {
    index * FAN..level.len().min((index + 1) * FAN)
}

fn least(ticks: &[u32]) -> u32 {
    ticks.iter().copied().fold(u32::MAX, u32::min)
}

impl Wakes {
    #[inline]
    pub fn lower(&mut self, row: Row, due: u64) {
        let (index, due) = (row.index(), short(due));
        if due != u32::MAX && due < self.rows[index] {
            self.rows[index] = due;
            for least in [&mut self.blocks[index / FAN], &mut self.groups[index / (FAN * FAN)]] {
                *least = due.min(*least);
            }
        }
    }

    pub fn resize(&mut self, rows: usize) {
        self.rows.resize(rows, u32::MAX);
        self.blocks.resize(rows.div_ceil(FAN), u32::MAX);
        self.groups.resize(rows.div_ceil(FAN * FAN), u32::MAX);
    }

    pub fn retain(&mut self, keep: &[bool]) {
        retain(&mut self.rows, keep);
        self.blocks = self.rows.chunks(FAN).map(least).collect();
        self.groups = self.blocks.chunks(FAN).map(least).collect();
    }

    /// Whether a step would look at this row by `due`.
    pub fn covers(&self, row: Row, due: u64) -> bool {
        let index = row.index();
        let levels = [self.groups[index / (FAN * FAN)], self.blocks[index / FAN], self.rows[index]];
        levels.is_sorted() && levels[2] <= short(due)
    }

    /// Visits, in order, each row that may be due. `visit` returns when it is next due.
    #[inline]
    fn each_due(&mut self, now: u64, mut visit: impl FnMut(usize) -> u64) {
        let now = short(now);
        for (group, group_wake) in self.groups.iter_mut().enumerate().filter(|each| *each.1 <= now)
        {
            let blocks = below(group, &self.blocks);
            for block in blocks.clone() {
                if self.blocks[block] > now {
                    continue;
                }
                let rows = below(block, &self.rows);
                let (first, wakes) = (rows.start, &mut self.rows[rows]);
                let mut due =
                    wakes.iter().rev().fold(0, |due, &at| due << 1 | u64::from(at <= now));
                while due != 0 {
                    let offset = due.trailing_zeros() as usize;
                    wakes[offset] = short(visit(first + offset));
                    due &= due - 1;
                }
                self.blocks[block] = least(wakes);
            }
            *group_wake = least(&self.blocks[blocks]);
        }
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
    /// Lists what is due now. The caller must move or remove each of those timers.
    pub fn collect_due(&mut self, due: &mut Due) {
        let now = self.tick();
        let mut wakes = core::mem::take(&mut self.wakes);
        wakes.each_due(now, |index| {
            let row = self.row_at(index);
            let mut next = NEVER;
            let mut note = |list: &mut Vec<Timer>, tick: u64, serial: u64, place: usize| {
                if tick <= now {
                    list.push(Timer { row, serial, place });
                } else {
                    next = next.min(tick);
                }
            };
            for (place, instance) in self.list::<Instance>(row).iter().enumerate() {
                note(&mut due.periods, instance.next_period, instance.serial, place);
                note(&mut due.expiries, instance.expires, instance.serial, place);
            }
            if self.count::<Run>() > 0 {
                for (place, run) in self.list::<Run>(row).iter().enumerate() {
                    note(&mut due.waits, run.due(), run.serial, place);
                }
            }
            next
        });
        self.wakes = wakes;
    }
}
