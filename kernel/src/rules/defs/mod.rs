//! What designers wrote, checked and turned into ids and code. Each list is indexed by its id.
//!
//! The compiler leaves every `plan` field at its default; `rules::plan` derives them.

mod ability;
mod action;
mod effect;
mod entity;
mod former;
mod inputs;
mod names;
mod plan;
mod summary;
mod vertex;
mod visibility;

use alloc::{boxed::Box, vec::Vec};

pub(crate) use ability::{AbilityDef, Cost, Halves, Retrigger, ScriptStep, StepKind, Trigger};
pub(crate) use action::{Deed, Each, HookId, Statement};
pub(crate) use effect::{
    Duration, EffectDef, Entry, Expiry, Intercept, Listener, Modifier, Overflow, Period, Restack,
    Resume, SourceGone, Stacking,
};
pub(crate) use entity::{
    ArchetypeDef, AttributeDef, Bound, ComponentDef, FeatureDef, FollowMax, GivenEffect, LinkDef,
    Rounding,
};
pub(crate) use former::Former;
pub(crate) use inputs::{Channel, Inputs, Snapshot};
pub(crate) use names::Names;
pub(crate) use plan::{AbilityPlan, Plan, PlannedModifier, SteadyPeriod, TagPlan};
pub(crate) use summary::{Followed, Signals, Summary, Tested, Traits, bit, short_bit};
pub(crate) use vertex::{Reader, Role, Vertex, VertexId, Via};
pub(crate) use visibility::{Access, Visibility, Visible};

use crate::{
    expr::Library,
    id::{AbilityId, ArchetypeId, DataId, TagId},
    num::Num,
    tag::{Query, lineage},
};

#[derive(Debug, Default)]
pub(crate) struct Defs {
    pub names: Names,
    pub former: Former,
    pub library: Library,
    pub limits: Limits,
    pub pause: Option<Query>,
    /// `order = "queued"`.
    pub one_queue: bool,
    /// `requests = "in_turn"`.
    pub requests_in_turn: bool,
    /// Whether a cut cycle leaves a base to be bounded after others may have read it. No key asks for that.
    pub bounds_cut_bases_late: bool,
    pub attributes: Vec<AttributeDef>,
    pub links: Vec<LinkDef>,
    /// With one effect for each cooldown tag, named as the tag.
    pub effects: Vec<EffectDef>,
    pub abilities: Vec<AbilityDef>,
    pub archetypes: Vec<ArchetypeDef>,
    pub components: Vec<ComponentDef>,
    pub features: Vec<FeatureDef>,
    /// The first value of each global.
    pub globals: Vec<Num>,
    /// The parent of each tag.
    pub parents: Vec<Option<TagId>>,
    /// The fields that each tag declares as a channel, sorted. It has its ancestors' too.
    pub fields: Vec<Box<[DataId]>>,
    /// The actions of every hook. None is empty.
    pub hooks: Vec<Box<[Statement]>>,
    pub visibility: Visibility,
    pub plan: Plan,
}

impl Defs {
    /// `archetype`, then the one that it extends, and so on.
    pub fn ancestry(&self, archetype: ArchetypeId) -> impl Iterator<Item = ArchetypeId> {
        core::iter::successors(Some(archetype), |each| self.archetypes[each.index()].parent)
    }

    /// The fields that a message on this channel carries: its own, and then those of its ancestors.
    pub fn fields_of(&self, channel: TagId) -> impl Iterator<Item = DataId> {
        lineage(channel, &self.parents).flat_map(|tag| self.fields[tag.index()].iter().copied())
    }

    /// Whether `name` is one of those.
    pub fn has_field(&self, channel: TagId, name: DataId) -> bool {
        lineage(channel, &self.parents)
            .any(|tag| self.fields[tag.index()].binary_search(&name).is_ok())
    }

    /// Every action of every hook and script.
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        let scripted = self.abilities.iter().flat_map(AbilityDef::scripted);
        self.hooks.iter().flatten().chain(scripted).flat_map(Statement::and_within)
    }

    /// The channel whose messages trigger this ability.
    pub fn trigger_channel(&self, ability: AbilityId) -> Option<TagId> {
        match self.abilities[ability.index()].trigger {
            Some(Trigger::Message(channel)) => Some(channel.tag),
            _ => None,
        }
    }

    /// What these abilities start on or wait for, as in [`Summary::hears`].
    pub fn hearing_of(&self, abilities: &[AbilityId]) -> u16 {
        abilities.iter().fold(0, |bits, it| bits | self.plan.abilities[it.index()].hears)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub entities: u32,
    /// Also the most abilities that run on one entity.
    pub effects_per_entity: u32,
    pub chain_depth: u32,
    pub chain_jobs: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            entities: 1_000_000,
            effects_per_entity: 1_024,
            chain_depth: 32,
            chain_jobs: 100_000,
        }
    }
}
