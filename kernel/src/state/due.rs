//! Finds the timers of a tick.

use alloc::{collections::VecDeque, vec::Vec};

use super::{
    Instance, NEVER, Record, Row, Run, State,
    container::Stored,
    records::Timers,
    wakes::{Wake, Wakes, short},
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
    pub periods: VecDeque<Timer>,
    pub expiries: VecDeque<Timer>,
    pub waits: VecDeque<Timer>,
}

/// When to look at each row. All periods fire before anything ends, so with an index for each, a step
/// reads a row only when it has work for it.
#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    periods: Wakes,
    /// Expiries, and the ends of waits.
    ends: Wakes,
}

/// A row's first period, and a tick before which none of its others is due. Most rows have only one,
/// and then a step need not read their other instances.
#[derive(Clone, Copy, Debug)]
pub(super) struct FirstPeriod {
    /// 0 if there is none.
    pub serial: u64,
    /// Guesses at the places of that instance, and of the attribute that it changes.
    pub place: u16,
    pub attribute: u16,
    pub others: Wake,
}

impl Default for FirstPeriod {
    fn default() -> Self {
        Self { serial: 0, place: 0, attribute: 0, others: Wake::MAX }
    }
}

impl Schedule {
    pub fn both(&mut self) -> [&mut Wakes; 2] {
        [&mut self.periods, &mut self.ends]
    }

    /// Makes sure that a step finds these timers.
    #[inline(always)]
    pub fn cover(&mut self, row: Row, first: &mut FirstPeriod, timers: Timers) {
        self.ends.lower(row, short(timers.end));
        let period = short(timers.period);
        self.periods.lower(row, period);
        if period < first.others && timers.serial != first.serial {
            first.others = period;
        }
    }

    /// Whether a step would find these timers in time.
    pub fn covers(&self, row: Row, first: FirstPeriod, timers: Timers) -> bool {
        self.ends.covers(row, short(timers.end))
            && self.periods.covers(row, short(timers.period))
            && (timers.serial == first.serial || first.others <= short(timers.period))
    }
}

/// Lists a timer if it is due, and gives its tick if it is not.
#[inline(always)]
fn note(list: &mut VecDeque<Timer>, timer: Timer, tick: u64, now: u64) -> u64 {
    if tick > now {
        return tick;
    }
    list.push_back(timer);
    NEVER
}

impl State {
    /// Lists the rows on which a period may be due, by id.
    pub fn rows_with_periods(&mut self, rows: &mut Vec<Row>) {
        self.ledger.schedule.periods.list_due(short(self.counters.tick), &self.ids, rows);
    }

    /// Lists the rows on which an instance may expire or a wait may end, by id.
    pub fn rows_with_ends(&mut self, rows: &mut Vec<Row>) {
        self.ledger.schedule.ends.list_due(short(self.counters.tick), &self.ids, rows);
    }

    /// Finds a row's due periods. The caller must move or remove each of them within the tick.
    ///
    /// If the row's first period is the only one, returns the place of that instance and lists nothing.
    #[inline(always)]
    pub fn find_periods(&mut self, row: Row, due: &mut Due) -> Option<usize> {
        let (now, container) = (self.tick(), &mut self.containers[row.index()]);
        let FirstPeriod { serial, place, others, .. } = container.first_period;
        if others <= short(now) {
            self.list_periods(row, due);
            return None;
        }
        let found = container.find_near::<Instance>(serial, place.into());
        let (place, tick) = found.map_or((0, NEVER), |(place, it)| (place, it.next_period));
        container.first_period.place = place as u16;
        let wake = if tick > now { others.min(short(tick)) } else { others };
        self.ledger.schedule.periods.set(row, wake);
        (tick <= now).then_some(place)
    }

    #[inline(never)]
    fn list_periods(&mut self, row: Row, due: &mut Due) {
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
                let attribute = entry.map_or(0, |entry| entry.attribute.0);
                (first.serial, first.place, first.attribute, next) =
                    (serial, place as u16, attribute, tick);
            } else {
                others = others.min(tick);
            }
        }
        container.first_period = FirstPeriod { others: short(others), ..first };
        self.ledger.schedule.periods.set(row, short(others.min(next)));
    }

    /// As [`Self::find_periods`], for expiries and waits.
    #[inline(always)]
    pub fn find_ends(&mut self, row: Row, due: &mut Due) {
        let (now, container, mut next) = (self.tick(), self.container(row), NEVER);
        for (place, instance) in container.list::<Instance>().iter().enumerate() {
            let timer = Timer { row, serial: instance.serial, place };
            next = next.min(note(&mut due.expiries, timer, instance.expires, now));
            if instance.expires <= now {
                container
                    .fetch_modified(&self.ledger.rules.defs().effects[instance.effect.index()]);
            }
        }
        if self.ledger.counts[usize::from(Run::KIND)] > 0 {
            for (place, run) in container.list::<Run>().iter().enumerate() {
                let timer = Timer { row, serial: run.serial, place };
                next = next.min(note(&mut due.waits, timer, run.due(), now));
            }
        }
        self.ledger.schedule.ends.set(row, short(next));
    }
}
