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
    rules::defs::Defs,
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
    identity: Identity,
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
    /// How many of the last [`Queues::loops`] are of that. It is 0 between actions.
    pub loops: u32,
    /// Whether it has nothing more to do after that action.
    pub is_last: bool,
}

/// How far an action on a list, or a group, has come.
#[derive(Clone, Copy, Debug)]
pub(super) struct Loop {
    /// Where its members begin among [`Queues::members`].
    pub members: usize,
    pub rounds: u32,
    pub begun: u32,
    /// The `on` and `by` of the latest round that was run.
    pub parties: Option<(Entity, Entity)>,
    /// Within a round of a group, the place of the action at hand.
    pub action: Option<u32>,
}

/// What to do with the running job.
pub(super) enum Next {
    Begin,
    GoOn(Progress),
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
    counted: u64,
    is_cut: bool,
    /// The lists and groups that have begun, the innermost last, and the members of those lists.
    pub loops: Vec<Loop>,
    pub members: Vec<Entity>,
    /// Runs whose job was dropped.
    pub abandoned: VecDeque<(Row, u64)>,
}

impl Default for Queues {
    fn default() -> Self {
        let (jobs, payloads, deep, counted, is_cut, loops, members, abandoned) = Default::default();
        let stack = vec![Queue::of(NONE, Identity::WITHOUT_ACTIONS)];
        Self {
            jobs,
            payloads,
            stack,
            deep,
            running: NONE,
            counted,
            is_cut,
            loops,
            members,
            abandoned,
        }
    }
}

#[inline]
fn queue_for(job: Identity, stack: &[Queue], deep: &BTreeMap<Identity, usize>) -> usize {
    #[cold]
    #[inline(never)]
    fn in_deep(job: Identity, stack: &[Queue], deep: &BTreeMap<Identity, usize>) -> usize {
        let shallow = stack[1..SHALLOW].iter().position(|queue| queue.identity == job);
        shallow.or_else(|| Some(deep.get(&job)? - 1)).unwrap_or(stack.len() - 1)
    }
    if stack.len() > SHALLOW {
        return in_deep(job, stack, deep);
    }
    stack[1..].iter().position(|queue| queue.identity == job).unwrap_or(stack.len() - 1)
}

impl Queues {
    /// Queues the job that [`Self::push`] has just added, behind any like it that is still running.
    #[inline(never)]
    pub fn link(&mut self, defs: &Defs) -> bool {
        let Some((new, earlier)) = self.jobs.split_last_mut() else { return false };
        let id = earlier.len() as JobId;
        let mut place = 0;
        if let Some(cause) = earlier.get(new.cause as usize) {
            (new.depth, self.counted) = (cause.depth + 1, self.counted + 1);
            if new.depth > defs.limits.chain_depth
                || self.counted > u64::from(defs.limits.chain_jobs)
            {
                return false;
            }
            if !defs.one_queue {
                place = queue_for(new.identity, &self.stack, &self.deep);
            }
        }
        let queue = &mut self.stack[place];
        match mem::replace(&mut queue.last, id) {
            _ if queue.first == NONE => queue.first = id,
            last => earlier[last as usize].next = id,
        }
        true
    }

    #[inline(always)]
    pub fn push(&mut self, job: Job, payload: Option<Payload>, origin: AnyId) {
        let payload = payload.map_or(NONE, |payload| {
            self.payloads.push(payload);
            self.payloads.len() as u32 - 1
        });
        let (identity, cause) = (job.identity(), self.running);
        self.jobs.push(Queued { job, identity, origin, payload, cause, depth: 1, next: NONE });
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
        self.first_cut(dropped.cause).map(|chain| [chain, vec![dropped.origin]].concat())
    }

    /// Counts something as a job, and says whether the limit allows it.
    #[inline]
    pub fn count_one(&mut self, defs: &Defs) -> bool {
        self.counted += 1;
        self.counted <= u64::from(defs.limits.chain_jobs)
    }

    /// As [`Self::cut`], for something within the running job.
    #[cold]
    pub fn cut_within(&mut self) -> Option<Vec<AnyId>> {
        self.first_cut(self.running)
    }

    fn first_cut(&mut self, last: JobId) -> Option<Vec<AnyId>> {
        (!mem::replace(&mut self.is_cut, true)).then(|| {
            let chain = core::iter::successors(self.jobs.get(last as usize), |it| {
                self.jobs.get(it.cause as usize)
            });
            let mut chain: Vec<_> = chain.map(|it| it.origin).collect();
            chain.reverse();
            chain
        })
    }

    /// Makes the first job of the top queue the running one; or, if that is empty, its owner, unless that
    /// has nothing left to do.
    #[inline]
    pub fn next(&mut self) -> Option<Next> {
        loop {
            let top = self.stack.last_mut()?;
            if let Some(first) = self.jobs.get(top.first as usize) {
                self.running = mem::replace(&mut top.first, first.next);
                return Some(Next::Begin);
            }
            self.running = top.owner;
            match top.progress {
                _ if top.owner == NONE => return None,
                Progress { is_last: true, loops: 0, .. } => self.end_actions(),
                progress => return Some(Next::GoOn(progress)),
            }
        }
    }

    /// The running job, which may turn into another kind as it begins.
    #[inline]
    pub fn job(&mut self) -> &mut Job {
        &mut self.jobs[self.running as usize].job
    }

    /// Gives the running job a queue for its actions.
    #[inline]
    pub fn begin_actions(&mut self) {
        let identity = self.jobs[self.running as usize].identity;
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
        if let Some(top) = self.stack.pop()
            && self.stack.len() >= SHALLOW
        {
            self.deep.remove(&top.identity);
        }
    }

    /// What the running job carries, if anything. It must be put back if the job is to go on.
    #[inline]
    pub fn payload(&mut self) -> Option<&mut Payload> {
        self.payloads.get_mut(self.jobs.get(self.running as usize)?.payload as usize)
    }

    /// How many jobs and abandoned runs there are.
    pub fn extent(&self) -> [usize; 2] {
        [self.jobs.len(), self.abandoned.len()]
    }

    /// Takes back those that one action has added since.
    pub fn drop_since(&mut self, [jobs, abandoned]: [usize; 2]) {
        self.jobs[jobs..].iter_mut().for_each(|it| it.job = Job::Dropped);
        self.abandoned.truncate(abandoned);
    }

    /// Starts the counts anew, for the next command or timer.
    #[inline]
    pub fn reset(&mut self) {
        self.jobs.clear();
        self.payloads.clear();
        (self.counted, self.is_cut) = (0, false);
    }
}
