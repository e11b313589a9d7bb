//! What scenarios and invariants compile to.

use alloc::{boxed::Box, string::String, sync::Arc, vec::Vec};
use core::ops::RangeInclusive;

use crate::{
    expr::{Expr, Who, parse::Place},
    id::{AbilityId, AnyId, ArchetypeId, AttributeId, ComponentId, EffectId, FeatureId, TagId},
    keyword::{EventKind, FeatureState, Reason},
    num::Num,
    rules::{
        Source,
        defs::{Action, DataExprs},
    },
};

pub(super) struct Script {
    pub name: String,
    pub sources: Arc<[Source]>,
    pub at: Place,
    pub line: u32,
    pub seed: u64,
    pub allow_refusals: bool,
    /// The name of each [`Who::Named`].
    pub cast: Vec<String>,
    pub steps: Vec<Step>,
}

pub(super) struct Step {
    pub at: Place,
    pub when: Option<Expr>,
    pub refused: Option<Reason>,
    pub kind: StepKind,
    /// What its expressions ask beyond the language of the rules.
    pub probes: Vec<Probe>,
}

pub(super) enum StepKind {
    Wait(Expr),
    Expect(Vec<(Place, Expr)>),
    MakeSpec { slot: usize, effect: EffectId, by: Who, level: Option<Expr>, data: DataExprs },
    Order(Order),
}

/// A step that becomes a command.
pub(super) enum Order {
    Spawn {
        slot: usize,
        archetype: Option<ArchetypeId>,
        bases: Box<[(AttributeId, Num)]>,
    },
    /// Its `when` has moved to the step.
    Act(Box<Action>),
    ApplySpec {
        slot: usize,
        on: Who,
        stacks: Option<Expr>,
    },
    Feature(FeatureId, RangeInclusive<FeatureState>),
    FeatureReady(FeatureId),
    FeatureFailed(FeatureId),
    FeatureCancel(FeatureId),
    Request(ComponentId, ArchetypeId),
    Release(ComponentId, ArchetypeId),
    ExtensionEvent(TagId, Who),
}

pub(super) enum Probe {
    Instances(Who, EffectId),
    Running(Who, AbilityId),
    Exists(Who),
    Feature(FeatureId, FeatureState),
    /// The events of a kind about any of these topics. All of those have the one name.
    Events(EventKind, Vec<Topic>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Any,
    Subject(AnyId),
    Reason(Reason),
}

pub(super) struct Invariant {
    pub name: String,
    pub sources: Arc<[Source]>,
    /// Where its condition is.
    pub at: Place,
    pub holds: Expr,
    pub archetype: Option<ArchetypeId>,
    pub probes: Vec<Probe>,
}
