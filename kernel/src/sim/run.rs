//! Empties the queue. Nothing else does.

use super::{
    Context, Sim, Subject,
    ending::RunEnd,
    jobs::{Caller, Job},
};
use crate::{
    event::Event,
    id::{Entity, FeatureId},
    state::Instance,
};

impl Sim<'_> {
    /// Sends each of these features that has a `start` on its way.
    pub fn start(&mut self, features: impl Iterator<Item = FeatureId>) {
        for id in features {
            let def = &self.defs.features[id.index()];
            // It stays where it is if it is forbidden, or if a dependent has taken it further.
            let start = def.start.filter(|&start| !self.view().feature(id).has_reached(start));
            if start.is_some_and(|start| self.aim_feature(id, start, start).is_ok()) {
                self.finish();
            }
        }
    }

    /// Does all that a command or a timer has left to do.
    #[inline]
    pub(super) fn finish(&mut self) {
        if self.unfinished | self.math.has_fault() {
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
        self.work.ended.clear(|application| self.work.spare_extras.take_from(application));
        self.unfinished = false;
        if self.math.saturated.take() {
            self.events.push(Event::Saturated);
        }
        if self.math.divided_by_zero.take() {
            self.events.push(Event::DivideByZero);
        }
    }

    fn run_job(&mut self, job: Job) {
        match job {
            Job::Effect { hook, caller, lets, heard } => {
                self.run_hook(
                    hook,
                    &Context { lets: &lets, heard: heard.as_deref(), ..caller.own_context() },
                );
            }
            Job::Listener { hook, row, serial, heard } => {
                if let Some(instance) = self.state.get::<Instance>(row, serial).filter(|it| it.on) {
                    self.run_hook(hook, &Caller::of(row, instance).context(&heard));
                }
            }
            Job::Resume { row, serial } => {
                if let Some(place) = self.state.place::<Instance>(row, serial) {
                    let effect = self.state.instances(row)[place].effect;
                    self.execute_instance(&self.defs.effects[effect.index()], row, place);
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
