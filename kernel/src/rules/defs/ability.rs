//! Abilities and their scripts.

use alloc::boxed::Box;

use super::{
    action::{HookId, Statement},
    inputs::{Channel, Inputs},
};
use crate::{
    expr::{Expr, Route},
    id::{AttributeId, EffectId, FeatureId, TagId},
    signature::Signature,
    tag::{Query, TagSet},
};

#[derive(Debug, Default)]
pub(crate) struct AbilityDef {
    pub tags: TagSet,
    /// Sorted and distinct.
    pub grants: Box<[TagId]>,
    pub feature: Option<FeatureId>,
    /// By name.
    pub cost: Box<[Cost]>,
    /// Its `let` names are kept as its last snapshots, from this place on.
    pub first_let: usize,
    pub precheck_cost: bool,
    pub max_targets: u32,
    pub accepts: Option<Expr>,
    /// How many entities other than its owner a client may name.
    pub client_targets: u32,
    pub cancellable: bool,
    /// Its seconds, and the effect that grants `cooldown_tag`.
    pub cooldown: Option<(Expr, EffectId)>,
    /// The tag that keeps it from starting: the one written, else `Cooldown.<Name>`.
    /// `None` if it has neither `cooldown` nor `cooldown_tag`.
    pub cooldown_tag: Option<TagId>,
    pub require: Option<Expr>,
    /// `while`.
    pub condition: Option<Expr>,
    pub blocks: Option<Query>,
    pub cancels: Option<Query>,
    pub trigger: Option<Trigger>,
    pub retrigger: Retrigger,
    pub script: Box<[ScriptStep]>,
    /// What each step says, in parts that are sorted.
    pub step_signatures: Box<[Box<[Signature]>]>,
    pub on_cancel: Option<HookId>,
    pub on_end: Option<HookId>,
    pub inputs: Inputs,
}

#[derive(Debug)]
pub(crate) struct Cost {
    /// From the owner to the entity that pays.
    pub payer: Route,
    pub attribute: AttributeId,
    pub value: Expr,
}

/// What a commit does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Halves {
    pub cost: bool,
    pub cooldown: bool,
}

impl Halves {
    pub const BOTH: Self = Self { cost: true, cooldown: true };
}

impl AbilityDef {
    /// Its `while`, and the condition of each `wait_until`.
    pub fn live(&self) -> impl Iterator<Item = &Expr> + Clone {
        self.condition.iter().chain(self.script.iter().filter_map(|step| match &step.kind {
            StepKind::WaitUntil { condition, .. } => Some(condition),
            _ => None,
        }))
    }

    /// The actions of its script.
    pub fn scripted(&self) -> impl Iterator<Item = &Statement> {
        self.script.iter().filter_map(|step| match &step.kind {
            StepKind::Act(statement) => Some(statement),
            _ => None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trigger {
    Message(Channel),
    TagAdded(TagId),
    TagPresent(TagId),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Retrigger {
    #[default]
    Refuse,
    Restart,
    Parallel,
}

#[derive(Debug)]
pub(crate) struct ScriptStep {
    /// `None` on an action, which has a `when` of its own for each of its targets.
    pub when: Option<Expr>,
    pub kind: StepKind,
}

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "most steps are actions")]
pub(crate) enum StepKind {
    Act(Statement),
    Wait(Expr),
    WaitFor { channel: Channel, timeout: Option<Expr> },
    WaitUntil { condition: Expr, timeout: Option<Expr> },
    Commit(Halves),
    End,
}
