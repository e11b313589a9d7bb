//! A step: pauses, and then the timers that are due.

use alloc::vec::Vec;

use super::Sim;
use crate::{
    state::{Due, Instance, NEVER, Record, Row, Run, Stored, Timer, Topic, Wait},
    tag::Query,
};

impl Sim<'_> {
    /// Adds one to the tick, then fires periods, expiries and waits.
    #[inline]
    pub fn step(&mut self) {
        self.state.sweep();
        if let Some(query) = &self.defs.pause {
            self.pause(query);
        }
        self.state.counters.tick += 1;
        if self.state.may_have_due_timers() {
            self.fire_timers();
        }
    }

    #[inline(never)]
    fn fire_timers(&mut self) {
        let mut lists = self.work.timers.take().unwrap_or_default();
        let (rows, due) = &mut *lists;
        self.state.rows_with_periods(rows);
        if !rows.is_empty() {
            self.fire_periods(rows, due);
        }
        self.state.rows_with_ends(rows);
        if !rows.is_empty() {
            self.fire_ends(rows, due);
        }
        self.work.timers = Some(lists);
    }

    #[inline(never)]
    fn fire_periods(&mut self, mut rows: &[Row], due: &mut Due) {
        while let Some(&row) = rows.first() {
            let count = self.fire_steady_periods(rows);
            if count == 0 {
                self.state.find_periods(row, due);
                self.fire::<Instance>(&mut due.periods, Self::fire_period, Self::skip_period);
            }
            self.finish();
            rows = &rows[count.max(1)..];
        }
    }

    #[inline(never)]
    fn fire_ends(&mut self, mut rows: &[Row], due: &mut Due) {
        while let Some(&row) = rows.split_off_first() {
            self.state.prefetch_for_ends(rows);
            self.state.find_ends(row, due);
            self.fire::<Instance>(&mut due.expiries, Self::fire_expiry, Self::put_off_expiry);
        }
        self.fire::<Run>(&mut due.waits, Self::fire_wait, Self::put_off_wait);
    }

    /// Fires the timers whose records are still there, and empties the list. One that a client must leave
    /// out is `put_off`.
    #[inline(always)]
    fn fire<R: Stored<Key = u64>>(
        &mut self,
        timers: &mut Vec<Timer>,
        fire: impl Fn(&mut Self, Row, usize),
        put_off: fn(&mut Self, Row, usize),
    ) {
        for &Timer { row, serial, place } in &*timers {
            if let Some(place) = self.state.place_near::<R>(row, serial, place) {
                if !self.if_known(
                    #[inline(always)]
                    |sim| fire(sim, row, place),
                ) {
                    put_off(self, row, place);
                }
                self.finish();
            }
        }
        timers.clear();
    }

    #[cold]
    fn skip_period(&mut self, row: Row, place: usize) {
        let def = &self.defs.effects[self.state.instances(row)[place].effect.index()];
        if !self.try_out(&mut |sim| sim.schedule_period(def, row, place)) {
            self.state.writer(row).set_next_period(place, NEVER - 1);
        }
    }

    #[cold]
    fn put_off_expiry(&mut self, row: Row, place: usize) {
        let next = self.state.tick() + 1;
        self.state.edit(row, place, |it: &mut Instance| it.expires = next);
    }

    #[cold]
    fn put_off_wait(&mut self, row: Row, place: usize) {
        let next = self.state.tick() + 1;
        self.state.edit(row, place, |it: &mut Run| it.wait = it.wait.moved(|_| next));
    }

    #[inline(never)]
    fn pause(&mut self, query: &Query) {
        let mut rows: Vec<_> = match query.holds(&|_, _| false) {
            true => self.state.rows().collect(),
            false => self.state.about(Topic::Pause).filter_map(|it| self.state.row(it.0)).collect(),
        };
        rows.dedup();
        rows.retain(|&row| self.view().has(row, query));
        rows.into_iter().for_each(|row| self.delay(row, query));
    }

    /// Moves the entity's timers one tick later, except those of the effects that pause it.
    fn delay(&mut self, row: Row, pause: &Query) {
        let later = |tick: &mut u64| *tick = if *tick < NEVER - 1 { *tick + 1 } else { *tick };
        for place in 0..self.state.instances(row).len() {
            let instance = &self.state.instances(row)[place];
            let mut grants = self.view().effect(instance).grants.iter();
            let matches = |&tag| pause.holds_of(tag, &self.defs.parents);
            if instance.due() != NEVER && !grants.any(matches) {
                let mut next_period = instance.next_period;
                later(&mut next_period);
                self.state.edit(row, place, |it: &mut Instance| later(&mut it.expires));
                self.state.writer(row).set_next_period(place, next_period);
            }
        }
        for place in 0..self.state.list::<Run>(row).len() {
            self.state.edit(row, place, |run: &mut Run| {
                if let Wait::Time(tick) | Wait::Message(tick) | Wait::Condition(tick) =
                    &mut run.wait
                {
                    later(tick);
                }
            });
        }
    }
}
