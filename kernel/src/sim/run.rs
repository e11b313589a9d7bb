//! Empties the queues. Nothing else does.

use super::{
    Context, Sim, Subject,
    ending::RunEnd,
    jobs::{Caller, Job, LinkId},
    queue::{Progress, SetAside},
};
use crate::{
    event::Event,
    id::{Entity, FeatureId},
    state::{Instance, Run, Vars},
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
            } else if let Some((job, link)) = self.work.queues.pop() {
                self.work.chains.running = Some(link);
                self.begin_job(job, link);
            } else if let Some(job) = self.work.queues.take_up() {
                self.work.chains.running = Some(job.link);
                self.run_actions(job);
            } else {
                self.work.chains.running = None;
                if let Some(entity) = self.work.despawns.pop_front() {
                    self.despawn(entity);
                } else if !self.move_a_feature() {
                    break;
                }
            }
        }
        self.work.chains.reset();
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
    fn begin_job(&mut self, mut job: Job, link: LinkId) {
        let mut progress = Progress::default();
        match job {
            Job::Effect { .. } | Job::Ability { .. } | Job::Change { .. } | Job::Feature(_) => {}
            Job::Listener { hook, row, serial, heard } => {
                let listener = self.state.get::<Instance>(row, serial).filter(|it| it.on);
                let Some(caller) = listener.map(|it| Caller::of(row, it)) else { return };
                job = Job::Effect { hook, caller, lets: Vars::new(), heard: Some(heard) };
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
                progress.action = run.step as usize;
            }
            Job::Answer { row, serial, step, heard } => {
                if !self.answer(row, serial, step, heard) {
                    return;
                }
                (job, progress.action) = (Job::Script { row, serial }, step as usize);
            }
            Job::Trigger { row, ability, heard } => return self.trigger(row, ability, heard),
        }
        self.run_actions(SetAside { job, link, progress });
    }

    /// Runs a job's actions until they are over, or one has caused jobs that must run first.
    #[inline(always)]
    fn run_actions(&mut self, mut running: SetAside) {
        self.work.queues.begin_actions(self.defs.one_queue);
        let progress = &mut running.progress;
        let is_over = match running.job {
            Job::Effect { hook, caller, ref lets, ref heard } => {
                let context = Context { lets, heard: heard.as_deref(), ..caller.own_context() };
                self.run_hook(hook, &context, progress)
            }
            Job::Ability { hook, row, serial, target } => {
                let context = Context::new(Subject::RunOf(row, serial), row.entity, target);
                self.run_hook(hook, &context, progress)
            }
            Job::Change { hook, row, source, change } => {
                let context = Context { change, ..Context::new(Subject::None, source, row.entity) };
                self.run_hook(hook, &context, progress)
            }
            Job::Feature(hook) => {
                let context = Context::new(Subject::None, Entity::NOBODY, Entity::NOBODY);
                self.run_hook(hook, &context, progress)
            }
            Job::Script { row, serial } => self.run_script(row, serial, progress),
            // These have no actions, or have become one of the above.
            Job::Listener { .. }
            | Job::Resume { .. }
            | Job::Answer { .. }
            | Job::Trigger { .. } => true,
        };
        if is_over {
            self.work.queues.end_actions();
        } else {
            self.work.queues.set_aside(running);
        }
    }
}
