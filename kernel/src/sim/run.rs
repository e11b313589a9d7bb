//! Empties the queue, and fires timers. Nothing else does either.

use alloc::vec::Vec;
use core::mem;

use super::{Context, Sim, Subject, ending::RunEnd, jobs::Job};
use crate::{
    event::Event,
    id::{Entity, FeatureId},
    state::{Attribute, Instance, NEVER, Record, Row, Run, Timer, Topic, Wait},
    tag::Query,
};

impl Sim<'_> {
    /// Sends each feature that has a `start` on its way.
    pub fn start(&mut self) {
        for (id, def) in (0..).map(FeatureId).zip(&self.defs.features) {
            // It stays where it is if it is forbidden, or if a dependent has taken it further.
            let start = def.start.filter(|&start| !self.view().feature(id).has_reached(start));
            if start.is_some_and(|start| self.aim_feature(id, start, start).is_ok()) {
                self.finish();
            }
        }
    }

    /// Adds one to the tick, then fires periods, expiries and waits.
    pub fn step(&mut self) {
        self.state.sweep();
        if let Some(query) = &self.defs.pause {
            self.paused(query).into_iter().for_each(|row| self.delay(row, query));
        }
        self.state.counters.tick += 1;
        let mut due = mem::take(&mut self.work.due);
        let mut rest = Some(0);
        while let Some(from) = rest {
            rest = self.state.collect_due(from, &mut due);
            self.warm(&due.periods);
            self.fire::<Instance>(&mut due.periods, Self::fire_period);
        }

        self.fire::<Instance>(&mut due.expiries, Self::fire_expiry);
        self.fire::<Run>(&mut due.waits, Self::fire_wait);
        self.work.due = due;
    }

    #[inline(always)]
    fn fire<R: Record<Key = u64>>(
        &mut self,
        timers: &mut Vec<Timer>,
        fire: impl Fn(&mut Self, Row, usize),
    ) {
        for &Timer { row, serial, place } in &*timers {
            if let Some(place) = self.state.place_near::<R>(row, serial, place) {
                fire(self, row, place);
                self.finish();
            }
        }
        timers.clear();
    }

    /// Reads what these timers will write. In a loop this short the cache misses overlap, which they
    /// do not between one firing and the next.
    #[inline(never)]
    fn warm(&self, timers: &[Timer]) {
        for timer in timers {
            let instance = self.state.instances(timer.row).get(timer.place);
            let attribute =
                instance.and_then(|it| Some(self.view().effect(it).execute.first()?.attribute));
            let record =
                attribute.and_then(|id| self.state.list::<Attribute>(timer.row).get(id.index()));
            core::hint::black_box(record.map(|record| record.current));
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

    /// Does all that a command or a timer has left to do.
    #[inline(always)]
    pub(super) fn finish(&mut self) {
        if self.unfinished | self.math.saturated.get() | self.math.divided_by_zero.get() {
            self.drain();
        }
    }

    #[inline(never)]
    fn drain(&mut self) {
        loop {
            if let Some((row, serial)) = self.work.queue.abandoned.pop_front() {
                self.end_run(row, serial, RunEnd::Abandoned);
                self.settle(row.entity);
            } else if let Some(job) = self.work.queue.pop() {
                self.run_job(job);
            } else if let Some(entity) = self.work.despawns.pop_front() {
                self.despawn(entity);
            } else if !self.move_a_feature() {
                break;
            }
        }
        self.work.queue.reset();
        self.work.ended.instances.clear();
        self.work.ended.runs.clear();
        self.unfinished = false;
        self.events.extend(self.math.saturated.take().then_some(Event::Saturated));
        self.events.extend(self.math.divided_by_zero.take().then_some(Event::DivideByZero));
    }

    fn run_job(&mut self, job: Job) {
        match job {
            Job::Effect { hook, caller, lets, heard } => {
                self.run_hook(
                    hook,
                    &Context { lets: &lets, heard: heard.as_deref(), ..caller.quiet_context() },
                );
            }
            Job::Listener { hook, caller, heard } => {
                if self.state.get::<Instance>(caller.row, caller.serial).is_some_and(|it| it.on) {
                    self.run_hook(hook, &caller.context(&heard));
                }
            }
            Job::Resume { row, serial } => {
                if let Some(place) = self.state.place::<Instance>(row, serial) {
                    self.execute_instance(row, place);
                }
            }
            Job::Ability { hook, row, serial, target } => {
                self.run_hook(hook, &Context::new(Subject::RunOf(row, serial), row.entity, target));
            }
            Job::Script { row, serial } => self.run_script(row, serial),
            Job::Answer { row, serial, step, heard } => self.answer(row, serial, step, heard),
            Job::Trigger { row, ability, heard } => self.trigger(row, ability, heard),
            Job::Change { hook, row, source, change } => {
                self.run_hook(
                    hook,
                    &Context { change, ..Context::new(Subject::None, source, row.entity) },
                );
            }
            Job::Feature(hook) => {
                self.run_hook(hook, &Context::new(Subject::None, Entity::NOBODY, Entity::NOBODY))
            }
        }
    }
}
