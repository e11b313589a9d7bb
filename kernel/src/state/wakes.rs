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
    leads: Vec<Lead>,
}

/// A row's first period, and a tick before which none of its other timers is due. Periods come round
/// far more often than anything else, and until then a step need not read the row's other records.
#[derive(Clone, Copy, Debug)]
struct Lead {
    /// 0 if there is none.
    serial: u64,
    /// Where that instance was last seen.
    place: u32,
    rest: Wake,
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
    pub fn lower(&mut self, row: Row, record: &impl Record) {
        let (index, due) = (row.index(), short(record.due()));
        if due == Wake::MAX {
            return;
        }
        let lead = &mut self.leads[index];
        lead.rest = lead.rest.min(short(record.due_apart_from_period_of(lead.serial)));
        if due < self.rows[index] {
            self.rows[index] = due;
            if due < self.blocks[index / FAN] {
                self.blocks[index / FAN] = due;
                let group = &mut self.groups[index / (FAN * FAN)];
                *group = due.min(*group);
            }
        }
    }

    pub fn resize(&mut self, rows: usize) {
        self.leads.resize(rows, Lead { serial: 0, place: 0, rest: Wake::MAX });
        self.rows.truncate(rows);
        self.rows.resize(rows.next_multiple_of(FAN), Wake::MAX);
        self.blocks.resize(rows.div_ceil(FAN), Wake::MAX);
        self.groups.resize(rows.div_ceil(FAN * FAN), Wake::MAX);
    }

    pub fn retain(&mut self, keep: &[bool]) {
        retain(&mut self.rows, keep);
        retain(&mut self.leads, keep);
        self.blocks = self.rows.chunks(FAN).map(least).collect();
        self.groups = self.blocks.chunks(FAN).map(least).collect();
        self.resize(self.rows.len());
    }

    /// Whether a step would find this record's timers in time.
    pub fn covers(&self, row: Row, record: &impl Record) -> bool {
        let (index, lead) = (row.index(), self.leads[row.index()]);
        let levels = [self.groups[index / (FAN * FAN)], self.blocks[index / FAN], self.rows[index]];
        levels.is_sorted()
            && levels[2] <= short(record.due())
            && lead.rest <= short(record.due_apart_from_period_of(lead.serial))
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
                    let row = self.row_at(index);
                    self.wakes.rows[index] = match self.wakes.leads[index].rest > short(self.tick())
                    {
                        true => self.collect_lead(row, due),
                        false => self.collect_row(row, due),
                    };
                }
                rows &= rows - 1;
            }
            from = block + 1;
        }
        Some(from)
    }

    /// Looks at the row's first period alone, and returns the row's next wake.
    #[inline(always)]
    fn collect_lead(&mut self, row: Row, due: &mut Due) -> Wake {
        let Lead { serial, place, rest } = self.wakes.leads[row.index()];
        let Some(place) = self.place_near::<Instance>(row, serial, place as usize) else {
            return rest;
        };
        self.wakes.leads[row.index()].place = place as u32;
        let tick = self.list::<Instance>(row)[place].next_period;
        if tick > self.tick() {
            return rest.min(short(tick));
        }
        due.periods.push(Timer { row, serial, place });
        rest
    }

    /// Looks at every timer of the row, and returns its next wake.
    #[inline(never)]
    fn collect_row(&mut self, row: Row, due: &mut Due) -> Wake {
        let now = self.tick();
        let note = |list: &mut Vec<Timer>, tick: u64, serial: u64, place: usize| {
            if tick > now {
                return tick;
            }
            list.push(Timer { row, serial, place });
            NEVER
        };
        let (mut lead, mut rest) = (None, NEVER);
        for (place, instance) in self.list::<Instance>(row).iter().enumerate() {
            rest = rest.min(note(&mut due.expiries, instance.expires, instance.serial, place));
            if instance.next_period != NEVER {
                let next = note(&mut due.periods, instance.next_period, instance.serial, place);
                match lead {
                    None => lead = Some((instance.serial, place as u32, next)),
                    Some(_) => rest = rest.min(next),
                }
            }
        }
        if self.count::<Run>() > 0 {
            for (place, run) in self.list::<Run>(row).iter().enumerate() {
                rest = rest.min(note(&mut due.waits, run.due(), run.serial, place));
            }
        }
        let (serial, place, next) = lead.unwrap_or((0, 0, NEVER));
        self.wakes.leads[row.index()] = Lead { serial, place, rest: short(rest) };
        short(rest.min(next))
    }
}
