//! What a job is, and the limits that keep a chain of them finite.

use alloc::{sync::Arc, vec::Vec};

use super::{Sim, queue::Identity};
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

impl Job {
    #[inline]
    pub fn identity(&self) -> Identity {
        match *self {
            Self::Effect { hook, caller: Caller { row, .. }, .. }
            | Self::Change { hook, row, .. } => Identity::Hook(hook, row.entity),
            Self::Ability { hook, target, .. } => Identity::Hook(hook, target),
            Self::Feature(hook) => Identity::Hook(hook, Entity::NOBODY),
            Self::Listener { hook, serial, .. } => Identity::Listener(hook, serial),
            Self::Script { serial, .. } | Self::Answer { serial, .. } => Identity::Script(serial),
            Self::Resume { .. } | Self::Trigger { .. } => Identity::WithoutActions,
        }
    }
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
    cause: Option<LinkId>,
    depth: u32,
    origin: AnyId,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LinkId(usize);

/// What has caused what, since the command or timer began.
#[derive(Debug, Default)]
pub(super) struct Chains {
    links: Vec<Link>,
    /// The link of the job that is running.
    pub running: Option<LinkId>,
    /// Jobs deeper than 1.
    counted: u32,
    cut: bool,
}

impl Chains {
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
            Some(link) => self.work.queues.push(job, link),
            None => self.work.queues.abandon(job),
        }
    }

    /// Adds the link of a job that is about to be queued, unless its chain is too long.
    #[inline(never)]
    fn link(&mut self, origin: AnyId) -> Option<LinkId> {
        let limits = &self.defs.limits;
        let chains = &mut self.work_to_finish().chains;
        let depth = chains.running.map_or(1, |it| chains.links[it.0].depth.saturating_add(1));
        let link = Link { cause: chains.running, depth, origin };
        chains.counted = chains.counted.saturating_add(u32::from(depth > 1));
        if depth > limits.chain_depth || (depth > 1 && chains.counted > limits.chain_jobs) {
            self.report_cut(link);
            return None;
        }
        chains.links.push(link);
        Some(LinkId(chains.links.len() - 1))
    }

    #[cold]
    fn report_cut(&mut self, link: Link) {
        let chains = &mut self.work.chains;
        if !core::mem::replace(&mut chains.cut, true) {
            let links =
                core::iter::successors(Some(link), |link| Some(chains.links[link.cause?.0]));
            let mut chain: Vec<_> = links.map(|link| link.origin).collect();
            chain.reverse();
            self.events.push(Event::ChainCut { chain: chain.into() });
        }
    }
}
