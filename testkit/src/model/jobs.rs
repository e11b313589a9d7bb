//! What each kind of job does, and the timers that cause jobs.

use super::abilities::Cause;
use super::rules::{Ability, as_strs};
use super::script::Action;
use super::state::{Handle, Id, LAST_TICK, Model, Received, Scope};

#[derive(Debug)]
pub enum Job<'r> {
    Hook(&'r [Action], Box<Scope<'r>>),
    /// The execution of an instance that has resumed.
    Execution(Handle),
    Script(Handle),
    Listener(&'r [Action], Handle, Received<'r>),
    /// A message for a run that waited for it at that step.
    Answer(Handle, usize, Received<'r>),
    Trigger(Id, &'r Ability, Received<'r>),
}

/// What a job does, as far as no other may do the same inside it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Activity {
    /// A hook, by its place in the rules, and its target.
    Hook(*const Action, Option<Id>),
    /// An entry of `listen`, by its place in the rules, and its instance.
    Listening(*const Action, Handle),
    Script(Handle),
}

impl<'r> Job<'r> {
    pub fn hook(actions: &'r [Action], scope: Scope<'r>) -> Self {
        Self::Hook(actions, Box::new(scope))
    }

    /// None if it has no actions, so that nothing can run inside it.
    pub fn activity(&self) -> Option<Activity> {
        match self {
            Self::Hook(actions, scope) => Some(Activity::Hook(actions.as_ptr(), scope.target)),
            Self::Listener(actions, handle, _) => {
                Some(Activity::Listening(actions.as_ptr(), *handle))
            }
            Self::Script(handle) | Self::Answer(handle, ..) => Some(Activity::Script(*handle)),
            Self::Execution(_) | Self::Trigger(..) => None,
        }
    }
}

impl<'r> Model<'r> {
    pub(super) fn run_job(&mut self, job: Job<'r>) {
        match job {
            Job::Hook(actions, scope) => _ = self.carry_out(actions, &scope, None),
            Job::Execution(handle) if self.is_on(handle) => self.execute(handle),
            Job::Script(handle) => self.continue_script(handle),
            Job::Listener(actions, handle, message) if self.is_on(handle) => {
                self.run_job(Job::hook(actions, self.holder_scope(handle, message)));
            }
            Job::Answer(handle, step, mut message)
                if self.is_running(handle) && self.runs[&handle].begun == step =>
            {
                let received = &mut self.run_mut(handle).received;
                if message.targets.is_empty() {
                    message.targets.clone_from(&received.targets);
                }
                *received = message;
                self.continue_script(handle);
            }
            Job::Trigger(id, ability, received) if self.is_still_triggered(id, ability) => {
                let target = received.sender.or(Some(id));
                let outcome = self.activate(ability, Some(id), target, Cause::Trigger(received));
                self.report_refusal(outcome, Some(id), &ability.name);
            }
            _ => {}
        }
    }

    fn is_still_triggered(&self, id: Id, ability: &Ability) -> bool {
        let present = |tag: &String| self.entities[&id].reported_tags.contains(tag.as_str());
        self.granted(id, &ability.name).is_some() && ability.trigger.tag_present.iter().all(present)
    }

    /// Moves the world on by one tick.
    pub fn step(&mut self) {
        self.postpone_paused();
        self.tick += 1;
        let now = Some(self.tick);
        for handle in self.find_effects(|_, instance| instance.next_period == now) {
            if self.is_active(handle) && self.instances[&handle].next_period == now {
                self.begin_timer("period", handle);
                self.schedule_period(handle);
                if self.is_on(handle) {
                    self.execute(handle);
                }
                self.conclude();
            }
        }
        for handle in self.find_effects(|_, instance| instance.expires == now) {
            if self.is_active(handle) && self.instances[&handle].expires == now {
                self.begin_timer("expiry", handle);
                self.expire(handle);
                self.conclude();
            }
        }
        for handle in self.find_runs(|_, run| run.wakes == now) {
            if self.is_running(handle) && self.runs[&handle].wakes == now {
                let run = &self.runs[&handle];
                self.root = Some(("ability", run.owner, &run.ability.name));
                self.wake(handle);
                self.conclude();
            }
        }
    }

    fn begin_timer(&mut self, kind: &'static str, handle: Handle) {
        let instance = &self.instances[&handle];
        let effect = instance.spec.effect;
        self.root = instance.target.map(|holder| (kind, holder, effect.name.as_str()));
    }

    fn postpone_paused(&mut self) {
        let Some(pause) = &self.rules.pause else { return };
        let paused = |id: Option<Id>| pause.matches(&self.tags(id));
        let effects = self.find_effects(|_, it| {
            paused(it.target) && !pause.matches(&as_strs(&it.spec.effect.grants))
        });
        let runs = self.find_runs(|_, run| paused(Some(run.owner)));
        for handle in effects {
            let instance = self.instance_mut(handle);
            instance
                .expires
                .iter_mut()
                .chain(&mut instance.next_period)
                .for_each(|tick| *tick = LAST_TICK.min(*tick + 1));
        }
        for handle in runs {
            self.run_mut(handle).wakes.iter_mut().for_each(|tick| *tick = LAST_TICK.min(*tick + 1));
        }
    }
}
