//! Empties the queues. Nothing else does.

use alloc::sync::Arc;
use core::mem;

use super::{
    Context, Sim, Subject,
    ending::RunEnd,
    jobs::{Caller, Job},
    queue::Progress,
};
use crate::{
    event::Event,
    id::{Entity, FeatureId},
    state::{Delivery, Instance, Run},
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
            if let Some((row, serial)) = self.work.queues.abandoned.pop_front() {
                self.end_run(row, serial, RunEnd::Abandoned);
                self.settle(row.entity);
            } else if let Some((job, progress)) = self.work.queues.next() {
                match progress {
                    Some(Progress { is_last: true, targets: 0, .. }) => {
                        self.work.queues.end_actions()
                    }
                    Some(progress) => self.run_actions(job, progress),
                    None => self.begin_job(job),
                }
            } else if let Some(entity) = self.work.despawns.pop_front() {
                self.despawn(entity);
            } else if !self.move_a_feature() {
                break;
            }
        }
        self.work.queues.reset();
        self.work.ended.clear(|application| self.work.spare_extras.take_from(application));
        self.unfinished = false;
        if self.math.has_fault() {
            self.report_faults();
        }
    }

    #[cold]
    fn report_faults(&mut self) {
        let math = core::mem::take(&mut self.math);
        for (place, event) in Event::of_faults(&math) {
            self.events.push(event);
            place.into_iter().for_each(|at| self.blame(at));
        }
    }

    /// Does what a job does before its actions, and then any of those.
    #[inline(always)]
    fn begin_job(&mut self, mut job: Job) {
        let (identity, mut progress) = (job.identity(), Progress::default());
        match job {
            Job::Effect { .. } | Job::Ability { .. } | Job::Change { .. } | Job::Feature(_) => {}
            Job::Listener { hook, row, serial } => {
                let listener = self.state.get::<Instance>(row, serial).filter(|it| it.on);
                let Some(listener) = listener else { return };
                job = Caller::of(row, listener).job(hook);
            }
            Job::Resume { row, serial } => {
                if let Some(place) = self.state.place::<Instance>(row, serial) {
                    let effect = self.state.instances(row)[place].effect;
                    self.execute_instance(&self.defs.effects[effect.index()], row, place);
                }
                return;
            }
            Job::Script { row, serial } => {
                let Some(run) = self.state.get::<Run>(row, serial) else { return };
                progress.action = run.step;
            }
            Job::Answer { row, serial, step } => {
                if !self.take_heard().is_some_and(|heard| self.answer(row, serial, step, heard)) {
                    return;
                }
                (job, progress.action) = (Job::Script { row, serial }, step);
            }
            Job::Trigger { row, ability } => {
                let heard = self.take_heard();
                return self.trigger(row, ability, heard);
            }
        }
        self.work.queues.begin_actions(job, identity);
        self.run_actions(job, progress);
    }

    fn take_heard(&mut self) -> Option<Arc<Delivery>> {
        self.work.queues.payload()?.heard.take()
    }

    /// Runs a job's actions until they are over, or one has caused jobs that must run first.
    #[inline(always)]
    fn run_actions(&mut self, job: Job, progress: Progress) {
        match job {
            Job::Effect { hook, caller } => match self.work.queues.payload().map(mem::take) {
                None => self.run_hook(hook, &caller.own_context(), progress),
                Some(payload) => {
                    let (lets, heard) = (&payload.lets, payload.heard.as_deref());
                    self.run_hook(hook, &Context { lets, heard, ..caller.own_context() }, progress);
                    if let Some(place) = self.work.queues.payload() {
                        *place = payload;
                    }
                }
            },
            Job::Ability { hook, row, serial, target } => {
                let context = Context::new(Subject::RunOf(row, serial), row.entity, target);
                self.run_hook(hook, &context, progress);
            }
            Job::Change { hook, row, source, change } => {
                let context = Context { change, ..Context::new(Subject::None, source, row.entity) };
                self.run_hook(hook, &context, progress);
            }
            Job::Feature(hook) => {
                let context = Context::new(Subject::None, Entity::NOBODY, Entity::NOBODY);
                self.run_hook(hook, &context, progress);
            }
            Job::Script { row, serial } => self.run_script(row, serial, progress),
            // These have no actions, or have become one of the above.
            Job::Listener { .. }
            | Job::Resume { .. }
            | Job::Answer { .. }
            | Job::Trigger { .. } => {}
        }
    }
}
