//! The queues of jobs.
//!
//! A command or a timer has a queue, and so has the action at hand of each job that is running. A job
//! whose action has caused others stops until that action's queue is empty. So the queues form a stack,
//! in which each belongs to a job from the one below. The stack is a list, not recursion, since the rules
//! choose how deep it may grow.
//!
//! A job stays in one place until the command or timer is done. A queue only links its jobs, and the
//! jobs that are over tell what caused what.

use alloc::{
    collections::{BTreeMap, VecDeque},
    vec,
    vec::Vec,
};
use core::mem;

use super::jobs::{Identity, Job, Payload};
use crate::{
    id::{AnyId, Entity},
    rules::defs::Limits,
    state::Row,
};

/// A place among the jobs, or among what they carry.
pub(super) type JobId = u32;
const NONE: u32 = u32::MAX;

/// The queues that are searched one by one.
const SHALLOW: usize = 32;

#[derive(Debug)]
struct Queued {
    job: Job,
    /// The definition that it belongs to.
    origin: AnyId,
    payload: u32,
    cause: JobId,
    depth: u32,
    /// The one behind it.
    next: JobId,
}

/// How far a job has come.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    /// The place of the action or the step at hand.
    pub action: u32,
    /// For how many of [`Queues::targets`] that has yet to run. It is 0 between actions.
    pub targets: u32,
    /// Whether it has nothing more to do after that action.
    pub is_last: bool,
}

#[derive(Debug)]
struct Queue {
    first: JobId,
    last: JobId,
    /// The job whose action it belongs to.
    owner: JobId,
    identity: Identity,
    progress: Progress,
}

impl Queue {
    #[inline]
    fn of(owner: JobId, identity: Identity) -> Self {
        Self { first: NONE, last: NONE, owner, identity, progress: Progress::default() }
    }
}

#[derive(Debug)]
pub(super) struct Queues {
    jobs: Vec<Queued>,
    payloads: Vec<Payload>,
    /// It is never empty.
    stack: Vec<Queue>,
    /// For each owner of a queue that is not shallow, the place of that queue.
    deep: BTreeMap<Identity, usize>,
    /// The cause of the jobs that are queued now.
    running: JobId,
    /// Jobs deeper than 1.
    counted: u32,
    is_cut: bool,
    /// The targets that actions have yet to run for, the next one last.
    pub targets: Vec<Entity>,
    /// Runs whose job was dropped.
    pub abandoned: VecDeque<(Row, u64)>,
}

impl Default for Queues {
    fn default() -> Self {
        let (jobs, payloads, deep, counted, is_cut, targets, abandoned) = Default::default();
        let stack = vec![Queue::of(NONE, Identity::WITHOUT_ACTIONS)];
        Self { jobs, payloads, stack, deep, running: NONE, counted, is_cut, targets, abandoned }
    }
}

impl Queues {
    /// Queues the job that [`Self::push`] has just added, behind any like it that is still running.
    #[inline(never)]
    pub fn link(&mut self, identity: Identity, limits: &Limits, one_queue: bool) -> bool {
        let id = self.jobs.len() - 1;
        let depth = self.jobs.get(self.running as usize).map_or(1, |it| it.depth.saturating_add(1));
        self.counted = self.counted.saturating_add(u32::from(depth > 1));
        if depth > limits.chain_depth || (depth > 1 && self.counted > limits.chain_jobs) {
            return false;
        }
        self.jobs[id].depth = depth;
        let place = if one_queue { 0 } else { self.queue_for(identity) };
        let queue = &mut self.stack[place];
        match mem::replace(&mut queue.last, id as JobId) {
            _ if queue.first == NONE => queue.first = id as JobId,
            last => self.jobs[last as usize].next = id as JobId,
        }
        true
    }

    #[inline(always)]
    pub fn push(&mut self, job: Job, payload: Option<Payload>, origin: AnyId) {
        let payload = payload.map_or(NONE, |payload| {
            self.payloads.push(payload);
            self.payloads.len() as u32 - 1
        });
        self.jobs.push(Queued { job, origin, payload, cause: self.running, depth: 0, next: NONE });
    }

    #[inline]
    fn queue_for(&self, job: Identity) -> usize {
        let (shallow, deep) = self.stack.split_at(self.stack.len().min(SHALLOW));
        match shallow.iter().skip(1).position(|queue| queue.identity == job) {
            Some(below) => below,
            None if deep.is_empty() => shallow.len() - 1,
            None => self.deep.get(&job).map_or(self.stack.len() - 1, |place| place - 1),
        }
    }

    /// Drops the job that could not be linked. If it is the first, gives the origins of its chain.
    #[cold]
    pub fn cut(&mut self) -> Option<Vec<AnyId>> {
        let dropped = self.jobs.pop()?;
        self.payloads.truncate(dropped.payload as usize);
        // A run cannot go on without its job.
        if let Job::Script { row, serial } | Job::Answer { row, serial, .. } = dropped.job {
            self.abandoned.push_back((row, serial));
        }
        (!mem::replace(&mut self.is_cut, true)).then(|| {
            let chain =
                core::iter::successors(Some(&dropped), |it| self.jobs.get(it.cause as usize));
            let mut chain: Vec<_> = chain.map(|it| it.origin).collect();
            chain.reverse();
            chain
        })
    }

    /// What is to run next: the first job of the top queue; or, if that is empty, its owner, with how far
    /// it had come.
    #[inline]
    pub fn next(&mut self) -> Option<(Job, Option<Progress>)> {
        let top = self.stack.last_mut()?;
        let (id, progress) =
            if top.first == NONE { (top.owner, Some(top.progress)) } else { (top.first, None) };
        self.running = id;
        let queued = self.jobs.get(id as usize)?;
        if progress.is_none() {
            top.first = queued.next;
        }
        Some((queued.job, progress))
    }

    /// Gives the running job a queue for its actions. It may have turned into another kind.
    #[inline]
    pub fn begin_actions(&mut self, job: Job, identity: Identity) {
        self.jobs[self.running as usize].job = job;
        if self.stack.len() >= SHALLOW {
            self.deep.insert(identity, self.stack.len());
        }
        self.stack.push(Queue::of(self.running, identity));
    }

    /// Whether the action at hand has left something that must be done before the next.
    #[inline]
    pub fn action_has_work(&self, one_queue: bool) -> bool {
        self.stack.last().is_some_and(|top| top.first != NONE)
            || !(self.abandoned.is_empty() || one_queue)
    }

    /// Keeps how far the running job has come, until its action's queue is empty.
    #[inline]
    pub fn stop(&mut self, progress: Progress) {
        self.stack.last_mut().into_iter().for_each(|top| top.progress = progress);
    }

    /// From now on, new jobs go behind the running one.
    #[inline]
    pub fn end_actions(&mut self) {
        if let Some(top) = self.stack.pop().filter(|_| self.stack.len() >= SHALLOW) {
            self.deep.remove(&top.identity);
        }
    }

    /// What the running job carries, if anything. It must be put back if the job stops.
    #[inline]
    pub fn payload(&mut self) -> Option<&mut Payload> {
        self.payloads.get_mut(self.jobs.get(self.running as usize)?.payload as usize)
    }

    /// Starts the counts anew, for the next command or timer.
    #[inline]
    pub fn reset(&mut self) {
        self.jobs.clear();
        self.payloads.clear();
        (self.counted, self.is_cut) = (0, false);
    }
}
