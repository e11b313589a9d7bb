//! What the simulation needs to know of the rules beyond what they say. `rules::plan` works it out at load.

use alloc::{boxed::Box, vec::Vec};

use super::{
    ability::Halves,
    summary::{Followed, Summary},
    vertex::{Vertex, VertexId},
};
use crate::{
    aggregate::{Bounds, Term},
    expr::{Expr, Route},
    id::{AbilityId, AttributeId, FeatureId, TagId},
    keyword::Operation,
    num::Num,
};

#[derive(Debug, Default)]
pub(crate) struct Plan {
    /// What can depend on what, in an order in which it can be settled.
    pub vertices: Vec<Vertex>,
    pub tags: Vec<TagPlan>,
    /// The vertex of each global that something follows.
    pub globals: Vec<Option<VertexId>>,
    pub abilities: Vec<AbilityPlan>,
    /// For each feature, those that require it.
    pub dependents: Vec<Vec<FeatureId>>,
    /// Whether any modifier has `source_tags`, so that any read may test its effect's source.
    pub tests_sources: bool,
    /// For each component, whether the age of its request can decide a base: another gives one of its
    /// attributes a different one.
    pub contested: Vec<bool>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TagPlan {
    pub vertex: Option<VertexId>,
    /// The abilities that it triggers, as a tag or as a channel, by name.
    pub triggers: Vec<AbilityId>,
    /// Whether `pause` mentions it.
    pub pauses: bool,
}

#[derive(Debug, Default)]
pub(crate) struct AbilityPlan {
    /// What no step of its script commits.
    pub commits_at_once: Halves,
    /// The places of the costs that read a message which is yet to come at activation.
    pub late_costs: Box<[usize]>,
    /// Whether its live conditions read anything of `source`, and whether they read a global.
    pub reads_owner: bool,
    pub follows_globals: bool,
    /// Whether a run can have an entry in the index.
    pub indexed: bool,
    /// What it starts on or waits for, as in [`Summary::hears`].
    pub hears: u16,
}

#[derive(Debug, Default)]
pub(crate) struct LinkPlan {
    /// The vertices of the link on its holder, and of the size of its list, if anything follows those.
    pub vertex: Option<VertexId>,
    pub size: Option<VertexId>,
    /// What effects may follow of an entity that someone has as this link.
    pub followed: Followed,
    /// The routes that end in it, and along which the live conditions of abilities read.
    pub watched: Vec<Route>,
}

#[derive(Debug, Default)]
pub(crate) struct AttributePlan {
    /// Its bit in summaries.
    pub bit: u64,
    /// Where settling starts when its base is written.
    pub first: VertexId,
    /// All its vertices.
    pub vertices: Box<[VertexId]>,
    /// The attributes of which it is the `min` or the `max`.
    pub bounded: Vec<AttributeId>,
    /// Its bounds, unless one names an attribute.
    pub bounds: Option<Bounds>,
    /// What it reads as on an entity that lacks it.
    pub absent: Num,
}

#[derive(Debug, Default)]
pub(crate) struct EffectPlan {
    /// What an instance does on its holder: one from another entity, and one from the holder itself.
    pub summaries: [Summary; 2],
    /// What an instance from another entity follows of that one.
    pub follows_of_source: Followed,
    /// The vertices of each instance: its `while`, its `until` and its modifiers that are not constant.
    pub own: Box<[VertexId]>,
    /// The vertices of the tags that it grants and of its stacks, where the rules follow those.
    pub signals: Box<[VertexId]>,
    /// The bits of those, and of the attributes that it modifies.
    pub changes: Followed,
    /// The attributes that it modifies, sorted and distinct.
    pub attributes: Box<[AttributeId]>,
    /// The short bits of those.
    pub modifies: u16,
    /// The attributes of which one of those is a bound.
    pub bounded: Box<[AttributeId]>,
    /// The tags that it grants and their ancestors, sorted, with how much it adds to each count.
    pub tag_counts: Box<[(TagId, u32)]>,
    /// The vertex of `stacks(E, Effect)`, if anything follows that.
    pub stacks: Option<VertexId>,
    /// Its modifiers by attribute, and then in the order written.
    pub modifiers: Box<[PlannedModifier]>,
    /// Those that are not constant, by slot.
    pub live: Box<[PlannedModifier]>,
    /// How many numbers an instance holds: its snapshots, then its duration.
    pub vars: usize,
    /// Where the duration last evaluated is kept, if an expiry may restart it.
    pub duration_var: Option<usize>,
    /// The ticks of its duration and of its period, where those are constant and need no more thought.
    pub duration_ticks: Option<u64>,
    pub period_ticks: Option<u64>,
    /// The full duration of an instance that keeps none: the constant one, a cooldown's too; else 0.
    pub usual_span: u64,
    pub steady_period: Option<SteadyPeriod>,
    /// The channels that its listeners, and the triggers of the abilities that it grants, hear.
    pub channels: Box<[TagId]>,
    /// Whether an instance is frozen when its source despawns, which the checksum shows.
    pub reads_source: bool,
    pub cooldown: bool,
    pub follows_globals: bool,
    /// Whether an instance can have an entry in the index, other than for its source.
    pub indexed: bool,
    /// Whether a job can refer to an instance.
    pub hooked: bool,
    pub scales: bool,
    /// Whether its `stacking` has values to work out.
    pub has_stacking_values: bool,
    /// Whether an application has nothing of its own to pass: no feature, data, snapshot or condition.
    pub is_unconditional: bool,
    /// Whether an execution does more than report itself.
    pub executes: bool,
}

/// A period of constant length whose execution is one change to a base of its holder, and nothing else.
#[derive(Debug)]
pub(crate) struct SteadyPeriod {
    pub ticks: u64,
    pub attribute: AttributeId,
    pub operation: Operation,
    pub value: Expr,
}

/// What adding up an attribute needs of a modifier, kept close together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlannedModifier {
    pub attribute: AttributeId,
    /// Its place among the effect's modifiers.
    pub place: u32,
    /// With the magnitude, if that is constant.
    pub term: Term,
    pub slot: Option<u32>,
    /// Whether it is an `add` or a `multiply` in channel 0, for every reader and in no group.
    pub is_simple: bool,
    /// If it is also constant, what one stack adds to the sum and to the factor.
    pub simple_parts: Option<[i64; 2]>,
    /// Whether it counts in the attribute's own value, which is tested against no tags.
    pub counts_for_holder: bool,
}
