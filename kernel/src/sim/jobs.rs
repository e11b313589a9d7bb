//! The queue of jobs, and the limits that keep a chain of them finite.

use alloc::{collections::VecDeque, sync::Arc, vec::Vec};

use super::Sim;
use crate::{
    event::Event,
    id::{AbilityId, AnyId, Entity},
    num::Num,
    rules::defs::HookId,
    state::{Delivery, Instance, Row, Vars},
};

#[derive(Debug)]
pub(super) enum Job {
    /// A hook of an instance, or of an application that did not stay.
    Effect {
        hook: HookId,
        caller: Caller,
        lets: Vars,
        heard: Option<Arc<Delivery>>,
    },
    /// A message for an instance's listener.
    Listener {
        hook: HookId,
        row: Row,
        serial: u64,
        heard: Arc<Delivery>,
    },
    /// The execution of an instance that has resumed.
    Resume {
        row: Row,
        serial: u64,
    },
    /// A hook of a run that has ended.
    Ability {
        hook: HookId,
        row: Row,
        serial: u64,
        target: Entity,
    },
    Script {
        row: Row,
        serial: u64,
    },
    /// A message for a run that waited at this step.
    Answer {
        row: Row,
        serial: u64,
        step: u32,
        heard: Arc<Delivery>,
    },
    Trigger {
        row: Row,
        ability: AbilityId,
        heard: Option<Arc<Delivery>>,
    },
    Change {
        hook: HookId,
        row: Row,
        source: Entity,
        change: [Num; 2],
    },
    Feature(HookId),
}

/// The instance that a job belongs to, with the source that it had when the job was queued.
#[derive(Clone, Copy, Debug)]
pub(super) struct Caller {
    pub row: Row,
    pub serial: u64,
    pub source: Entity,
}

impl Caller {
    #[inline]
    pub fn of(row: Row, instance: &Instance) -> Self {
        Self { row, serial: instance.serial, source: instance.source }
    }

    pub fn job(self, hook: HookId) -> Job {
        Job::Effect { hook, caller: self, lets: Vars::new(), heard: None }
    }
}

/// How a job came to be queued.
#[derive(Clone, Copy, Debug)]
struct Link {
    cause: Option<usize>,
    depth: u32,
    origin: AnyId,
}

#[derive(Debug, Default)]
pub(super) struct Queue {
    jobs: VecDeque<Job>,
    /// One for each job queued since the command or timer began, in the same order.
    links: Vec<Link>,
    /// The link of the job that is running.
    running: Option<usize>,
    /// Jobs deeper than 1.
    counted: u32,
    cut: bool,
    /// Runs whose job was dropped.
    pub abandoned: VecDeque<(Row, u64)>,
}

impl Queue {
    /// Takes the next job, which becomes the cause of those queued from now on.
    pub fn pop(&mut self) -> Option<Job> {
        self.running = (!self.jobs.is_empty()).then(|| self.links.len() - self.jobs.len());
        self.jobs.pop_front()
    }

    /// Drops a job. A run cannot go on without its own.
    #[cold]
    fn abandon(&mut self, job: Job) {
        if let Job::Script { row, serial } | Job::Answer { row, serial, .. } = job {
            self.abandoned.push_back((row, serial));
        }
    }

    /// Starts the counts anew, for the next command or timer.
    pub fn reset(&mut self) {
        self.links.clear();
        (self.running, self.counted, self.cut) = (None, 0, false);
    }
}

impl Sim<'_> {
    /// Queues a job, or drops it if its chain is too long. `origin` is what it belongs to.
    #[inline(always)]
    pub(super) fn enqueue(&mut self, job: Job, origin: impl Into<AnyId>) {
        match self.link(origin.into()) {
            true => self.work.queue.jobs.push_back(job),
            false => self.work.queue.abandon(job),
        }
    }

    /// Adds the link of a job that is about to be queued, unless its chain is too long.
    #[inline(never)]
    fn link(&mut self, origin: AnyId) -> bool {
        let limits = &self.defs.limits;
        let queue = &mut self.work_to_finish().queue;
        let depth = queue.running.map_or(1, |cause| queue.links[cause].depth.saturating_add(1));
        let link = Link { cause: queue.running, depth, origin };
        queue.counted = queue.counted.saturating_add(u32::from(depth > 1));
        let fits =
            depth <= limits.chain_depth && (depth == 1 || queue.counted <= limits.chain_jobs);
        if fits {
            queue.links.push(link)
        } else {
            self.report_cut(link)
        }
        fits
    }

    #[cold]
    fn report_cut(&mut self, link: Link) {
        let queue = &mut self.work.queue;
        if !core::mem::replace(&mut queue.cut, true) {
            let links = core::iter::successors(Some(link), |link| Some(queue.links[link.cause?]));
            let mut chain: Vec<_> = links.map(|link| link.origin).collect();
            chain.reverse();
            self.events.push(Event::ChainCut { chain: chain.into() });
        }
    }
}
