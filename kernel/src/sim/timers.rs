//! A step: pauses, and then the timers that are due.

use alloc::vec::Vec;
use core::mem;

use super::Sim;
use crate::{
    state::{BATCH, Due, Instance, NEVER, Record, Row, Run, Timer, Topic, Wait},
    tag::Query,
};

impl Sim<'_> {
    /// Adds one to the tick, then fires periods, expiries and waits.
    pub fn step(&mut self) {
        self.state.sweep();
        if let Some(query) = &self.defs.pause {
            self.paused(query).into_iter().for_each(|row| self.delay(row, query));
        }
        self.state.counters.tick += 1;
        let (mut due, mut rows) = mem::take(&mut self.work.due);
        let mut rest = Some(0);
        while let Some(from) = rest {
            rest = self.state.due_rows(from, &mut rows);
            self.state.warm_rows(&rows);
            self.fire_periods(&rows, &mut due);
        }
        for batch in due.expiries.chunks(BATCH) {
            self.state.warm_expiries(batch);
            self.fire::<Instance>(batch, Self::fire_expiry);
        }
        self.fire::<Run>(&due.waits, Self::fire_wait);
        due.expiries.clear();
        due.waits.clear();
        self.work.due = (due, rows);
    }

    /// Leaves the rows' other timers in `due`.
    #[inline(never)]
    fn fire_periods(&mut self, rows: &[Row], due: &mut Due) {
        for &row in rows {
            if let Some(place) = self.state.wake(row, due) {
                self.fire_period(row, place);
                self.finish();
            } else if !due.periods.is_empty() {
                self.fire::<Instance>(&due.periods, Self::fire_period);
                due.periods.clear();
            }
        }
    }

    #[inline(never)]
    fn fire<R: Record<Key = u64>>(
        &mut self,
        timers: &[Timer],
        fire: impl Fn(&mut Self, Row, usize),
    ) {
        for &Timer { row, serial, place } in timers {
            if let Some(place) = self.state.place_near::<R>(row, serial, place) {
                fire(self, row, place);
                self.finish();
            }
        }
    }

    fn paused(&self, query: &Query) -> Vec<Row> {
        let mut rows: Vec<_> = match query.holds(&|_| false) {
            true => self.state.rows().collect(),
            false => self.state.about(Topic::Pause).filter_map(|it| self.state.row(it.0)).collect(),
        };
        rows.dedup();
        rows.retain(|&row| self.view().has(row, query));
        rows
    }

    /// Moves the entity's timers one tick later, except those of the effects that pause it.
    fn delay(&mut self, row: Row, pause: &Query) {
        let later = |tick: &mut u64| *tick = if *tick < NEVER - 1 { *tick + 1 } else { *tick };
        for place in 0..self.state.instances(row).len() {
            let instance = &self.state.instances(row)[place];
            let mut grants = self.view().effect(instance).grants.iter();
            let matches = |&tag| pause.holds_of(tag, &self.defs.parents);
            if instance.due() != NEVER && !grants.any(matches) {
                self.state.edit(row, place, |it: &mut Instance| {
                    [&mut it.expires, &mut it.next_period].into_iter().for_each(later)
                });
            }
        }
        for place in 0..self.state.list::<Run>(row).len() {
            self.state.edit(row, place, |run: &mut Run| {
                if let Wait::Time(tick) | Wait::Message(tick) = &mut run.wait {
                    later(tick);
                }
            });
        }
    }
}
