//! What scenarios and invariants compile to.

use alloc::{boxed::Box, string::String, sync::Arc, vec::Vec};

use super::{balance::Condition, faults::Excuses, start::Start};
use crate::{
    event::EventKind,
    expr::{Expr, Whom},
    id::{AbilityId, AnyId, ArchetypeId, EffectId, Entity, FeatureId},
    keyword::{FeatureState, Reason},
    place::Place,
    rules::{Source, defs::Statement},
};

pub(super) struct Script {
    pub name: String,
    pub sources: Arc<[Source]>,
    pub at: Place,
    pub line: u32,
    pub seed: u64,
    pub start: Option<Start>,
    pub allow_refusals: bool,
    pub excuses: Excuses,
    /// The name of each [`Who::Named`](crate::expr::Who::Named).
    pub cast: Vec<String>,
    /// Those of the cast that the save has.
    pub first_entities: Vec<Entity>,
    pub steps: Vec<Step>,
    /// The name of each measure, in the order of their first mention.
    pub measures: Vec<String>,
    pub balance: Vec<Condition>,
    /// Of what is written.
    pub hash: u64,
}

impl Script {
    /// Whether any of its steps calls `events(…)`.
    pub fn counts_events(&self) -> bool {
        self.steps.iter().flat_map(|step| &step.probes).any(|it| matches!(it, Probe::Events(..)))
    }
}

pub(super) struct Step {
    pub at: Place,
    /// A single action's condition is here, and not in its statement.
    pub when: Option<Expr>,
    pub refused: Option<Reason>,
    pub kind: StepKind,
    /// What its expressions ask beyond the language of the rules.
    pub probes: Vec<Probe>,
}

pub(super) enum StepKind {
    Wait(Expr),
    WaitUntil {
        condition: Expr,
        timeout: Option<Expr>,
    },
    Expect(Vec<(Place, Expr)>),
    /// Each value with the place of its measure.
    Measure(Vec<(usize, Expr)>),
    Bot(Box<Bot>),
    /// Makes a spec from an `apply`, and keeps it in this slot.
    MakeSpec {
        apply: Box<Statement>,
        slot: usize,
    },
    /// Exports the entities in some slots of the cast, and imports them into others.
    Import {
        from: Vec<usize>,
        into: Vec<usize>,
    },
    /// Puts one of the entities of an archetype that are in no slot into this one.
    Find {
        archetype: ArchetypeId,
        nth: Option<Expr>,
        slot: usize,
    },
    /// Gives commands. A spawn or a summons puts its entity in a slot of the cast.
    Act {
        statement: Box<Statement>,
        spawns: Option<usize>,
    },
}

/// Its expressions have its entity as `source` and `target`.
pub(super) struct Bot {
    pub entity: Whom,
    pub every: Option<Expr>,
    pub tries: Vec<Statement>,
}

pub(super) enum Probe {
    Instances(Whom, EffectId),
    Running(Whom, AbilityId),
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
