//! The queues of jobs.
//!
//! A command or a timer has a queue, and so has the action at hand of each job that is running. A job
//! whose action has caused others is set aside until that action's queue is empty. So the running jobs
//! form a stack, in which the one at level *n* came from queue *n* and its action has queue *n* + 1.
//! The stack is a list, not recursion, since the rules choose how deep it may grow.

use alloc::{
    collections::{BTreeMap, VecDeque},
    vec,
    vec::Vec,
};

use super::jobs::{Job, LinkId};
use crate::{id::Entity, rules::defs::HookId, state::Row};

/// Nothing runs inside a job that has the same one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Identity {
    /// With its target.
    Hook(HookId, Entity),
    /// With the serial of its instance.
    Listener(HookId, u64),
    /// By the serial of its run.
    Script(u64),
    /// It is over before any other job runs.
    WithoutActions,
}

/// How far a job has come.
#[derive(Debug, Default)]
pub(super) struct Progress {
    /// The place of the action or the step at hand.
    pub action: usize,
    /// The targets for which that has yet to run, the next one last. It is empty between actions.
    pub targets: Vec<Entity>,
    /// Whether a script has begun the wait that follows that step.
    pub waits: bool,
}

/// A job that goes on once the queue of its action is empty.
#[derive(Debug)]
pub(super) struct SetAside {
    pub job: Job,
    pub link: LinkId,
    pub progress: Progress,
}

/// The levels that are searched one by one.
const SHALLOW: usize = 32;

#[derive(Debug)]
pub(super) struct Queues {
    /// By level. Those that are not in use are empty.
    jobs: Vec<VecDeque<(Job, LinkId)>>,
    set_aside: Vec<(Identity, SetAside)>,
    /// The levels of the jobs in `set_aside` that are not shallow.
    deep: BTreeMap<Identity, usize>,
    /// That of the job which is running and not set aside.
    at_hand: Identity,
    /// The level to which new jobs go.
    inlet: usize,
    /// Runs whose job was dropped.
    pub abandoned: VecDeque<(Row, u64)>,
}

impl Default for Queues {
    fn default() -> Self {
        let (set_aside, deep, abandoned) = Default::default();
        let (jobs, at_hand) = (vec![VecDeque::new(), VecDeque::new()], Identity::WithoutActions);
        Self { jobs, set_aside, deep, at_hand, inlet: 0, abandoned }
    }
}

impl Queues {
    /// The level of the job at hand, or of the next one.
    #[inline]
    fn level(&self) -> usize {
        self.set_aside.len()
    }

    /// Queues a job, behind any like it that is still running.
    #[inline(always)]
    pub fn push(&mut self, job: Job, link: LinkId) {
        let level = if self.inlet == 0 { 0 } else { self.level_for(job.identity()) };
        self.jobs[level].push_back((job, link));
    }

    #[inline(never)]
    fn level_for(&self, job: Identity) -> usize {
        match job {
            Identity::WithoutActions => self.inlet,
            _ if job == self.at_hand => self.level(),
            _ => (self.set_aside.iter().take(SHALLOW).position(|it| it.0 == job))
                .or_else(|| self.deep.get(&job).copied())
                .unwrap_or(self.inlet),
        }
    }

    /// Drops a job. A run cannot go on without its own.
    #[cold]
    pub fn abandon(&mut self, job: Job) {
        if let Job::Script { row, serial } | Job::Answer { row, serial, .. } = job {
            self.abandoned.push_back((row, serial));
        }
    }

    /// The next job of the innermost queue.
    #[inline]
    pub fn pop(&mut self) -> Option<(Job, LinkId)> {
        let next = self.jobs[self.set_aside.len()].pop_front()?;
        self.at_hand = next.0.identity();
        Some(next)
    }

    /// From now on, new jobs are an action's own.
    #[inline]
    pub fn begin_actions(&mut self, one_queue: bool) {
        self.inlet = if one_queue { 0 } else { self.level() + 1 };
    }

    /// From now on, new jobs go behind the job at hand.
    #[inline]
    pub fn end_actions(&mut self) {
        self.inlet = self.level();
    }

    /// Whether the action at hand has left something that must be done before the next.
    #[inline]
    pub fn action_has_work(&self) -> bool {
        self.inlet != 0 && !(self.jobs[self.inlet].is_empty() && self.abandoned.is_empty())
    }

    #[inline]
    pub fn set_aside(&mut self, job: SetAside) {
        if self.level() >= SHALLOW {
            self.deep.insert(self.at_hand, self.level());
        }
        self.set_aside.push((self.at_hand, job));
        self.at_hand = Identity::WithoutActions;
        if self.jobs.len() < self.level() + 2 {
            self.jobs.push(VecDeque::new());
        }
    }

    /// The job whose action's queue is the innermost. Call this once that is empty.
    #[inline]
    pub fn take_up(&mut self) -> Option<SetAside> {
        let (identity, job) = self.set_aside.pop()?;
        if self.level() >= SHALLOW {
            self.deep.remove(&identity);
        }
        self.at_hand = identity;
        Some(job)
    }
}
