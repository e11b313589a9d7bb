//! Finds the timers of a tick.

use alloc::vec::Vec;

use super::{
    records::{Instance, NEVER, Record, Run},
    row::Row,
    schedule::FirstPeriod,
    store::State,
    wake_times::as_wake,
};

/// A timer that is due: whose it is, and where that record was when the timer was found.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timer {
    pub row: Row,
    pub serial: u64,
    pub place: usize,
}

/// Timers that have been found and not yet fired, by entity and then in order of application or activation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Due {
    pub periods: Vec<Timer>,
    pub expiries: Vec<Timer>,
    pub waits: Vec<Timer>,
}

/// Lists a timer if it is due, and gives its tick if it is not.
#[inline]
fn note(list: &mut Vec<Timer>, timer: Timer, tick: u64, now: u64) -> u64 {
    if tick > now {
        return tick;
    }
    list.push(timer);
    NEVER
}

impl State {
    /// False if no timer is due.
    #[inline]
    pub fn may_have_due_timers(&self) -> bool {
        let now = as_wake(self.counters.tick);
        self.ledger.schedule.periods.may_be_due(now) || self.ledger.schedule.ends.may_be_due(now)
    }

    /// Lists the rows on which a period may be due, by id.
    pub fn rows_with_periods(&mut self, rows: &mut Vec<Row>) {
        self.ledger.schedule.periods.list_due(as_wake(self.counters.tick), &self.ids, rows);
    }

    /// Lists the rows on which an instance may expire or a wait may end, by id.
    pub fn rows_with_ends(&mut self, rows: &mut Vec<Row>) {
        self.ledger.schedule.ends.list_due(as_wake(self.counters.tick), &self.ids, rows);
    }

    /// The instance of a row's first period, if that is due and no other is.
    #[inline]
    pub fn only_due_period(&self, row: Row) -> Option<(usize, &Instance)> {
        let (now, container) = (self.tick(), self.container(row));
        let FirstPeriod { serial, place, others, .. } = container.first_period;
        let found = container.find_near::<Instance>(serial, place.into());
        found.filter(|found| found.1.next_period <= now && others > as_wake(now))
    }

    /// Lists a row's due periods. The caller must move or remove each of them within the tick.
    pub fn find_periods(&mut self, row: Row, due: &mut Due) {
        let Some((place, &Instance { serial, .. })) = self.only_due_period(row) else {
            return self.search_for_periods(row, due);
        };
        due.periods.push(Timer { row, serial, place });
        let first = &mut self.containers[row.index()].first_period;
        first.place = place as u16;
        self.ledger.schedule.periods.set(row, first.others);
    }

    fn search_for_periods(&mut self, row: Row, due: &mut Due) {
        let (now, container) = (self.tick(), &mut self.containers[row.index()]);
        let (mut first, mut next, mut others) = (FirstPeriod::default(), NEVER, NEVER);
        for (place, instance) in container.list::<Instance>().iter().enumerate() {
            let Instance { serial, effect, next_period, .. } = *instance;
            if next_period == NEVER {
                continue;
            }
            let tick = note(&mut due.periods, Timer { row, serial, place }, next_period, now);
            if first.serial == 0 {
                let entry = self.ledger.rules.defs().effects[effect.index()].execute.first();
                let attribute = entry.map_or(0, |entry| entry.attribute.place());
                (first.serial, first.place, first.attribute, next) =
                    (serial, place as u16, attribute, tick);
            } else {
                others = others.min(tick);
            }
        }
        container.first_period = FirstPeriod { others: as_wake(others), ..first };
        self.ledger.schedule.periods.set(row, as_wake(others.min(next)));
    }

    /// As [`Self::find_periods`], for expiries and waits.
    #[inline(always)]
    pub fn find_ends(&mut self, row: Row, due: &mut Due) {
        let (now, container, mut next) = (self.tick(), self.container(row), NEVER);
        for (place, instance) in container.list::<Instance>().iter().enumerate() {
            if instance.expires > now {
                next = next.min(instance.expires);
            } else {
                due.expiries.push(Timer { row, serial: instance.serial, place });
                container
                    .prefetch_modified(&self.ledger.rules.defs().effects[instance.effect.index()]);
            }
        }
        if self.ledger.counts[usize::from(Run::KIND)] > 0 {
            for (place, run) in container.list::<Run>().iter().enumerate() {
                let timer = Timer { row, serial: run.serial, place };
                next = next.min(note(&mut due.waits, timer, run.due(), now));
            }
        }
        self.ledger.schedule.ends.set(row, as_wake(next));
    }
}
