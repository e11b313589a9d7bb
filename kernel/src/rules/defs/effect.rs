//! Effects, with `extends` already folded in.

use alloc::boxed::Box;

use super::{
    action::HookId,
    inputs::{Channel, Inputs},
    plan::EffectPlan,
};
use crate::{
    action::DataExprs,
    expr::{Expr, Read},
    id::{AbilityId, AttributeId, FeatureId, TagId},
    keyword::Operation,
    signature::Signature,
    tag::{Query, TagSet},
};

#[derive(Debug, Default)]
pub(crate) struct EffectDef {
    pub duration: Duration,
    /// In the order written.
    pub modifiers: Box<[Modifier]>,
    pub lets: Box<[Expr]>,
    pub execute: Box<[Entry]>,
    pub period: Option<Period>,
    /// Its `tags`, which a qualified read adds to those of the source.
    pub tags: TagSet,
    /// Its `tags` and `grants`: what queries over effects test.
    pub identity: TagSet,
    /// Sorted and distinct, like `abilities` and `cues`.
    pub grants: Box<[TagId]>,
    pub abilities: Box<[AbilityId]>,
    pub cues: Box<[TagId]>,
    pub require: Option<Expr>,
    /// `while`.
    pub condition: Option<Expr>,
    pub until: Option<Expr>,
    pub source_gone: SourceGone,
    pub chance: Option<Expr>,
    pub immune_to: Option<Query>,
    pub removes: Option<Query>,
    pub blocks: Option<Query>,
    pub stacking: Option<Stacking>,
    /// The keys of `stacking` that are values: `strongest`, `data` and `max_duration`.
    pub strongest: Option<Expr>,
    pub merged_data: DataExprs,
    pub max_duration: Option<Expr>,
    pub on_apply: Option<HookId>,
    pub on_execute: Option<HookId>,
    pub on_overflow: Option<HookId>,
    pub on_expire: Option<HookId>,
    pub on_remove: Option<HookId>,
    pub on_end: Option<HookId>,
    pub intercepts: Box<[Intercept]>,
    pub listeners: Box<[Listener]>,
    pub feature: Option<FeatureId>,
    pub inputs: Inputs,
    /// Every read of `source` outside a snapshot, hooks included; sorted and distinct.
    pub source_reads: Box<[Read]>,
    /// What each of those says.
    pub source_signatures: Box<[Signature]>,
    pub plan: EffectPlan,
}

impl EffectDef {
    /// Each of its hooks, interceptions and listeners, with its actions if it has any.
    pub fn hooks(&self) -> impl Iterator<Item = Option<HookId>> {
        let own = [self.on_apply, self.on_execute, self.on_overflow];
        let ends = [self.on_expire, self.on_remove, self.on_end];
        (own.into_iter().chain(ends))
            .chain(self.intercepts.iter().map(|it| it.actions))
            .chain(self.listeners.iter().map(|it| it.actions))
    }

    /// The expressions of its modifiers, its `while` and its `until`.
    pub fn live(&self) -> impl Iterator<Item = &Expr> {
        let magnitudes = self.modifiers.iter().flat_map(|it| it.when.iter().chain([&it.value]));
        magnitudes.chain(&self.condition).chain(&self.until)
    }

    /// The cues that each execution reports.
    pub fn executed_cues(&self) -> &[TagId] {
        let executes = self.period.is_some() || matches!(self.duration, Duration::Instant);
        if executes { &self.cues } else { &[] }
    }

    /// Whether a settling can end an instance.
    pub fn may_be_over(&self) -> bool {
        self.until.is_some() || self.source_gone == SourceGone::Remove
    }
}

#[derive(Debug, Default)]
pub(crate) enum Duration {
    #[default]
    Instant,
    /// A cooldown's effect is timed too, but its ability gives the time.
    Timed(Expr),
    Infinite,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum SourceGone {
    #[default]
    Absent,
    Keep,
    Remove,
}

#[derive(Debug)]
pub(crate) struct Modifier {
    pub attribute: AttributeId,
    pub operation: Operation,
    pub value: Expr,
    pub when: Option<Expr>,
    /// From 0 to 9.
    pub channel: u8,
    /// The group's place among all the groups of the rules, by name.
    pub group: Option<u16>,
    pub source_tags: Option<Query>,
    pub target_tags: Option<Query>,
    /// Its place among the effect's modifiers that are not constant, whose magnitudes are state.
    /// The plan gives it.
    pub slot: Option<u32>,
}

/// An entry of `execute`.
#[derive(Debug)]
pub(crate) struct Entry {
    pub attribute: AttributeId,
    pub operation: Operation,
    pub value: Expr,
    pub when: Option<Expr>,
    pub on_source: bool,
}

#[derive(Debug)]
pub(crate) struct Period {
    pub seconds: Expr,
    pub carries_remainder: bool,
    pub execute_on_apply: bool,
    pub resume: Resume,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resume {
    Keep,
    Reset,
    Execute,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stacking {
    pub by_source: bool,
    /// From 1 to `i32::MAX`, which also stands for no limit.
    pub limit: u32,
    pub duration: Restack,
    pub reset_period: bool,
    pub expiry: Expiry,
    pub overflow: Overflow,
    pub scale: bool,
}

/// What a re-application does to the time left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Restack {
    Refresh,
    Keep,
    Extend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Expiry {
    Clear,
    DropOne,
    Refresh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overflow {
    Allow,
    Deny,
    Clear,
}

#[derive(Debug)]
pub(crate) struct Intercept {
    /// `None` matches every effect.
    pub effects: Option<Query>,
    pub order: Expr,
    pub lets: Box<[Expr]>,
    pub when: Option<Expr>,
    pub incoming: DataExprs,
    pub data: DataExprs,
    pub refuse: Option<Expr>,
    /// Whether its `do` applies `"incoming"`.
    pub reflects: bool,
    /// `do`.
    pub actions: Option<HookId>,
}

#[derive(Debug)]
pub(crate) struct Listener {
    pub channel: Channel,
    /// `do`.
    pub actions: Option<HookId>,
}
