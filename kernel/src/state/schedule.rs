//! When each row's timers are next due.

use super::{
    records::{NEVER, Timers},
    row::Row,
    wake_times::{Wake, WakeTimes, as_wake},
};

/// When to look at each row. All periods fire before anything ends, so with an index for each, a step
/// reads a row only when it has work for it.
#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    pub periods: WakeTimes,
    /// Expiries, and the ends of waits.
    pub ends: WakeTimes,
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
    pub fn both(&mut self) -> [&mut WakeTimes; 2] {
        [&mut self.periods, &mut self.ends]
    }

    /// Makes sure that a step finds these timers.
    #[inline(always)]
    pub fn cover(&mut self, row: Row, first: &mut FirstPeriod, timers: Timers) {
        if timers.end != NEVER {
            self.ends.lower(row, as_wake(timers.end));
        }
        if timers.period != NEVER {
            self.cover_period(row, first, timers.serial, timers.period);
        }
    }

    #[inline(always)]
    pub fn cover_period(&mut self, row: Row, first: &mut FirstPeriod, serial: u64, tick: u64) {
        let period = as_wake(tick);
        self.periods.lower(row, period);
        if serial != first.serial && period < first.others {
            first.others = period;
        }
    }

    /// Whether a step would find these timers in time.
    pub fn covers(&self, row: Row, first: FirstPeriod, timers: Timers) -> bool {
        self.ends.covers(row, as_wake(timers.end))
            && self.periods.covers(row, as_wake(timers.period))
            && (timers.serial == first.serial || first.others <= as_wake(timers.period))
    }
}
