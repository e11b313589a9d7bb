//! Empties the queues. Nothing else does.

use alloc::sync::Arc;
use core::mem;

use super::{
    Context, Sim, Subject,
    ending::RunEnd,
    jobs::{Caller, Job, Payload},
    queue::{Next, Progress},
};
use crate::{
    event::Event,
    id::{Entity, FeatureId},
    num::Fault,
    rules::defs::Statement,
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
            } else if let Some(next) = self.work.queues.next() {
                let progress = match next {
                    Next::Begin => {
                        let Some(action) = self.begin_job() else { continue };
                        Progress { action, ..Progress::default() }
                    }
                    Next::GoOn(progress) => progress,
                };
                self.run_actions(progress);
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
        if math.has(Fault::Unknown) || math.lacks_answer() {
            self.note_left_out();
        }
        for (place, event) in Event::of_faults(&math) {
            self.events.push(event);
            place.into_iter().for_each(|at| self.blame(at));
        }
    }

    /// Does what the running job does before its actions. If it has any, says where they begin.
    #[inline(always)]
    fn begin_job(&mut self) -> Option<u32> {
        let action = match *self.work.queues.job() {
            Job::Effect { .. }
            | Job::Ability { .. }
            | Job::Change { .. }
            | Job::Feature(_)
            | Job::Summoned(_) => 0,
            Job::Listener { hook, row, serial } => {
                let listener = self.state.get::<Instance>(row, serial).filter(|it| it.on)?;
                *self.work.queues.job() = Caller::of(row, listener).job(hook);
                0
            }
            Job::Resume { row, serial } => {
                let place = self.state.place::<Instance>(row, serial)?;
                let effect = self.state.instances(row)[place].effect;
                let def = &self.defs.effects[effect.index()];
                self.if_known(|sim| sim.execute_instance(def, row, place));
                return None;
            }
            Job::Script { row, serial } => self.state.get::<Run>(row, serial)?.step,
            Job::Answer { row, serial, step } => {
                *self.work.queues.job() = Job::Script { row, serial };
                self.take_heard()
                    .is_some_and(|it| self.answer(row, serial, step, it))
                    .then_some(step)?
            }
            Job::Trigger { row, ability } => {
                let mut heard = self.take_heard();
                self.if_known(|sim| sim.trigger(row, ability, heard.take()));
                return None;
            }
            Job::Dropped => return None,
        };
        self.work.queues.begin_actions();
        Some(action)
    }

    fn take_heard(&mut self) -> Option<Arc<Delivery>> {
        self.work.queues.payload()?.heard.take()
    }

    /// Runs the job's actions until they are over, or one has caused jobs that must run first.
    #[inline(always)]
    fn run_actions(&mut self, progress: Progress) {
        match *self.work.queues.job() {
            Job::Effect { hook, caller } => match self.work.queues.payload().map(mem::take) {
                None => _ = self.run_hook(hook, &caller.own_context(), progress),
                Some(payload) => {
                    let actions = &self.defs.hooks[hook.0 as usize];
                    self.run_carrying(payload, actions, caller.own_context(), progress);
                }
            },
            Job::Summoned(_) => {
                let payload = self.work.queues.payload().map(mem::take).unwrap_or_default();
                let Some(summons) = &payload.summons else { return };
                let (actions, context) = (summons.actions.clone(), summons.context);
                self.run_carrying(payload, &actions, context, progress);
            }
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
            | Job::Trigger { .. }
            | Job::Dropped => {}
        }
    }

    #[inline]
    fn run_carrying(
        &mut self,
        payload: Payload,
        actions: &[Statement],
        context: Context<'_>,
        progress: Progress,
    ) {
        let context = Context { lets: &payload.lets, heard: payload.heard.as_deref(), ..context };
        if self.run_statements(actions, &context, progress)
            && let Some(place) = self.work.queues.payload()
        {
            *place = payload;
        }
    }
}
