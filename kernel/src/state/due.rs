//! Finds the timers of a tick, a batch of rows at a time.

use alloc::vec::Vec;
use core::hint::black_box;

use super::{
    Attribute, Instance, NEVER, Record, Row, Run, State,
    container::Stored,
    wakes::{FirstPeriod, Wake, short},
};
use crate::id::AttributeId;

/// Timers are fired in batches of about this many, while their records are still in the cache.
pub(crate) const BATCH: usize = 64;

/// Of an entity with more instances than this, no more are read ahead for each that expires.
const WARMED: usize = 8;

/// A timer that is due: whose it is, and where that record was when the timer was found.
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
    /// Lists the next batch of rows that may be due, starting `from` 0, and says where to go on.
    pub fn due_rows(&mut self, mut from: usize, rows: &mut Vec<Row>) -> Option<usize> {
        rows.clear();
        while rows.len() < BATCH {
            let (block, due) = self.ledger.wakes.next_due(from, short(self.tick()))?;
            let row = |index| Some(Row::new(index, *self.ids.get(index)?));
            due.filter_map(row).for_each(|row| rows.push(row));
            from = block + 1;
        }
        Some(from)
    }

    /// Finds a row's due timers. The caller must move or remove each of them within the tick.
    ///
    /// If the row's first period is the only one, returns the place of that instance and lists nothing.
    #[inline(always)]
    pub fn wake(&mut self, row: Row, due: &mut Due) -> Option<usize> {
        let (now, container) = (self.tick(), &mut self.containers[row.index()]);
        let FirstPeriod { serial, place, rest, .. } = container.first_period;
        if rest <= short(now) {
            self.list_timers(row, due);
            return None;
        }
        let found = container.find_near::<Instance>(serial, place.into());
        let (place, tick) = found.map_or((0, NEVER), |(place, it)| (place, it.next_period));
        container.first_period.place = place as u16;
        self.ledger.wakes.set(row, if tick > now { rest.min(short(tick)) } else { rest });
        (tick <= now).then_some(place)
    }

    #[inline(never)]
    fn list_timers(&mut self, row: Row, due: &mut Due) {
        let (now, container) = (self.tick(), &mut self.containers[row.index()]);
        let note = |list: &mut Vec<Timer>, tick: u64, serial: u64, place: usize| {
            if tick > now {
                return tick;
            }
            list.push(Timer { row, serial, place });
            NEVER
        };
        let (mut first, mut next, mut rest) = (FirstPeriod::default(), NEVER, NEVER);
        for (place, instance) in container.list::<Instance>().iter().enumerate() {
            let Instance { serial, effect, .. } = *instance;
            rest = rest.min(note(&mut due.expiries, instance.expires, serial, place));
            if instance.next_period == NEVER {
                continue;
            }
            let tick = note(&mut due.periods, instance.next_period, serial, place);
            if first.serial == 0 {
                let entry = self.ledger.rules.defs().effects[effect.index()].execute.first();
                let attribute = entry.map_or(0, |entry| entry.attribute.0);
                (first.serial, first.place, first.attribute, next) =
                    (serial, place as u16, attribute, tick);
            } else {
                rest = rest.min(tick);
            }
        }
        if self.ledger.counts[usize::from(Run::KIND)] > 0 {
            for (place, run) in container.list::<Run>().iter().enumerate() {
                rest = rest.min(note(&mut due.waits, run.due(), run.serial, place));
            }
        }
        container.first_period = FirstPeriod { rest: short(rest), ..first };
        self.ledger.wakes.set(row, short(rest.min(next)));
    }

    /// Reads what waking these rows will read. In a loop this short the cache misses overlap, which
    /// they do not between one firing and the next.
    #[inline(never)]
    pub fn warm_rows(&self, rows: &[Row]) {
        let (now, mut seen): (Wake, u64) = (short(self.tick()), 0);
        for &row in rows {
            let container = self.container(row);
            let (first, instances) = (container.first_period, container.list::<Instance>());
            if first.rest <= now {
                instances.iter().for_each(|instance| seen ^= instance.ends());
            } else if let Some(instance) = instances.get(usize::from(first.place)) {
                seen ^= instance.ends() ^ self.warm_attribute(row, AttributeId(first.attribute));
            }
        }
        black_box(seen);
    }

    /// As [`Self::warm_rows`], for what ending these instances will read.
    #[inline(never)]
    pub fn warm_expiries(&self, timers: &[Timer]) {
        let (effects, mut seen) = (&self.ledger.rules.defs().effects, 0);
        for timer in timers {
            self.instances(timer.row)
                .iter()
                .take(WARMED)
                .for_each(|instance| seen ^= instance.serial);
        }
        for timer in timers {
            let instance = self.instances(timer.row).get(timer.place);
            let share = instance.and_then(|it| effects[it.effect.index()].plan.shares.first());
            seen ^= share.map_or(0, |share| self.warm_attribute(timer.row, share.attribute));
        }
        black_box(seen);
    }

    #[inline(always)]
    fn warm_attribute(&self, row: Row, id: AttributeId) -> u64 {
        let likely = self.list::<Attribute>(row).get(id.index());
        likely.map_or(0, |it| it.base.to_bits() as u64 ^ u64::from(it.id.0))
    }
}

impl Instance {
    /// Something of both ends of the record, which may lie in two cache lines.
    #[inline(always)]
    fn ends(&self) -> u64 {
        self.serial ^ u64::from(self.effect.0)
    }
}
