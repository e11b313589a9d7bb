//! What a job is.

use alloc::{boxed::Box, sync::Arc};

use super::{Context, Sim};
use crate::{
    event::Event,
    id::{AbilityId, AnyId, Entity},
    num::Num,
    rules::defs::{HookId, Statement},
    state::{Delivery, Instance, Row, Vars},
};

#[derive(Clone, Copy, Debug)]
pub(super) enum Job {
    /// A hook of an instance, or of an application that did not stay.
    Effect {
        hook: HookId,
        caller: Caller,
    },
    /// A message for an instance's listener.
    Listener {
        hook: HookId,
        row: Row,
        serial: u64,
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
    },
    Trigger {
        row: Row,
        ability: AbilityId,
    },
    Change {
        hook: HookId,
        row: Row,
        source: Entity,
        change: [Num; 2],
    },
    Feature(HookId),
    /// The `do` of the summons that made this entity.
    Summoned(Entity),
    /// One whose cause a client has left out.
    Dropped,
}

/// What some jobs take along. It is kept apart, so that a job is small and owns no memory.
#[derive(Debug, Default)]
pub(super) struct Payload {
    pub lets: Vars,
    pub heard: Option<Arc<Delivery>>,
    pub summons: Option<Box<Summons>>,
}

/// The actions for an entity that was summoned, and the rest of what they see.
#[derive(Debug)]
pub(super) struct Summons {
    pub actions: Arc<[Statement]>,
    pub context: Context<'static>,
}

impl Payload {
    #[inline]
    pub fn message(heard: &Arc<Delivery>) -> Option<Self> {
        Some(Self { heard: Some(heard.clone()), ..Self::default() })
    }
}

/// Nothing runs inside a job that has the same one of these: a hook with its target, a listener with its
/// instance, or a run's script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Identity(u64, HookId);

const NO_HOOK: HookId = HookId(u32::MAX);
const SUMMONS: HookId = HookId(u32::MAX - 1);

impl Identity {
    /// Such a job is over before any other runs. No run has the serial 0.
    pub const WITHOUT_ACTIONS: Self = Self(0, NO_HOOK);
}

impl Job {
    #[inline(always)]
    pub fn identity(self) -> Identity {
        match self {
            Self::Effect { hook, caller: Caller { row, .. } } | Self::Change { hook, row, .. } => {
                Identity(row.entity.to_bits(), hook)
            }
            Self::Ability { hook, target, .. } => Identity(target.to_bits(), hook),
            Self::Feature(hook) => Identity(0, hook),
            Self::Summoned(entity) => Identity(entity.to_bits(), SUMMONS),
            Self::Listener { hook, serial, .. } => Identity(serial, hook),
            Self::Script { serial, .. } | Self::Answer { serial, .. } => Identity(serial, NO_HOOK),
            Self::Resume { .. } | Self::Trigger { .. } | Self::Dropped => Identity::WITHOUT_ACTIONS,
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

    #[inline]
    pub fn job(self, hook: HookId) -> Job {
        Job::Effect { hook, caller: self }
    }
}

impl Sim<'_> {
    /// Queues a job, or drops it if its chain is too long. `origin` is what it belongs to.
    #[inline(always)]
    pub(super) fn enqueue(&mut self, job: Job, origin: impl Into<AnyId>) {
        self.enqueue_with(job, None, origin);
    }

    #[inline(always)]
    pub(super) fn enqueue_with(
        &mut self,
        job: Job,
        payload: Option<Payload>,
        origin: impl Into<AnyId>,
    ) {
        let defs = self.defs;
        let queues = &mut self.work_to_finish().queues;
        queues.push(job, payload, origin.into());
        if !queues.link(defs) {
            self.cut_chain();
        }
    }

    #[cold]
    fn cut_chain(&mut self) {
        self.events.extend(self.work.queues.cut().map(|it| Event::ChainCut { chain: it.into() }));
    }

    /// Counts a round of a group, or a summons, toward `chain_jobs`. Returns whether the limit allows it.
    pub(super) fn count_as_job(&mut self) -> bool {
        let is_allowed = self.work.queues.count_one(self.defs);
        if !is_allowed {
            let chain = self.work.queues.cut_within();
            self.events.extend(chain.map(|it| Event::ChainCut { chain: it.into() }));
        }
        is_allowed
    }

    /// Whether the action at hand has left something that must be done before the next.
    #[inline]
    pub(super) fn action_has_work(&self) -> bool {
        self.work.queues.action_has_work(self.defs.one_queue)
    }
}
