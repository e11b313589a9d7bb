//! The queue, and the timers that feed it.

use std::collections::VecDeque;

use super::abilities::Ending;
use super::rules::{Ability, as_strs};
use super::script::Action;
use super::state::{Data, Handle, Id, Model, Received, Scope};

#[derive(Debug)]
pub enum Job<'r> {
    Hook(&'r [Action], Scope<'r>),
    /// The execution of an instance that has resumed.
    Execution(Handle),
    Script(Handle),
    Listener(&'r [Action], Handle, Received<'r>),
    /// A message for a run that waited for it at that step.
    Answer(Handle, usize, Received<'r>),
    Trigger(Id, &'r Ability, Received<'r>),
}

/// The work of one command or timer.
#[derive(Debug, Default)]
pub struct Queue<'r> {
    jobs: VecDeque<(u32, Job<'r>)>,
    pub despawns: VecDeque<Id>,
    /// The runs that lost a job, to be cancelled when the running job is over.
    dropped: VecDeque<Handle>,
    /// Of the job that is running; 0 outside one.
    depth: u32,
    counted: u32,
    cut: bool,
}

impl<'r> Model<'r> {
    pub(super) fn enqueue(&mut self, job: Job<'r>) {
        if matches!(job, Job::Hook([], _) | Job::Listener([], ..)) {
            return;
        }
        let (queue, limits) = (&mut self.queue, &self.rules.limits);
        let depth = queue.depth + 1;
        queue.counted += u32::from(depth > 1);
        if depth == 1 || depth <= limits.chain_depth && queue.counted <= limits.chain_jobs {
            return queue.jobs.push_back((depth, job));
        }
        if !std::mem::replace(&mut queue.cut, true) {
            self.report("chain_cut", None, "");
        }
        if let Job::Script(handle) | Job::Answer(handle, ..) = job {
            self.queue.dropped.push_back(handle);
        }
    }

    /// Runs jobs and despawns until there are none.
    pub(super) fn empty_queue(&mut self) {
        loop {
            while let Some((depth, job)) = self.queue.jobs.pop_front() {
                self.queue.depth = depth;
                self.run_job(job);
                while let Some(handle) = self.queue.dropped.pop_front() {
                    if self.is_running(handle) {
                        self.stop_run(handle, Ending::Cut);
                    }
                }
            }
            self.queue.depth = 0;
            match self.queue.despawns.pop_front() {
                Some(id) => self.despawn(id),
                None => return,
            }
        }
    }

    /// Ends a command or a timer.
    pub(super) fn conclude(&mut self) {
        self.empty_queue();
        self.queue = Queue::default();
        let (effects, runs) = (self.find_effects(|_, _| true), self.find_runs(|_, _| true));
        self.instances.retain(|handle, _| effects.contains(handle));
        self.runs.retain(|handle, _| runs.contains(handle));
        if self.math.saturated.take() {
            self.report("saturated", None, "");
        }
        if self.math.divided_by_zero.take() {
            self.report("divide_by_zero", None, "");
        }
    }

    fn run_job(&mut self, job: Job<'r>) {
        match job {
            Job::Hook(actions, scope) => {
                actions.iter().for_each(|action| _ = self.act(action, &scope))
            }
            Job::Execution(handle) if self.is_on(handle) => self.execute(handle),
            Job::Script(handle) => self.continue_script(handle),
            Job::Listener(actions, handle, message) if self.is_on(handle) => {
                self.run_job(Job::Hook(actions, self.holder_scope(handle, message)));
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
                let outcome = self.activate(
                    ability,
                    Some(id),
                    received.sender.or(Some(id)),
                    Data::new(),
                    received,
                );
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
                self.schedule_period(handle);
                if self.is_on(handle) {
                    self.execute(handle);
                }
                self.conclude();
            }
        }
        for handle in self.find_effects(|_, instance| instance.expires == now) {
            if self.is_active(handle) && self.instances[&handle].expires == now {
                self.expire(handle);
                self.conclude();
            }
        }
        for handle in self.find_runs(|_, run| run.wakes == now) {
            if self.is_running(handle) && self.runs[&handle].wakes == now {
                self.wake(handle);
                self.conclude();
            }
        }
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
                .for_each(|tick| *tick += 1);
        }
        for handle in runs {
            self.run_mut(handle).wakes.iter_mut().for_each(|tick| *tick += 1);
        }
    }
}
