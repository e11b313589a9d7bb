//! What the simulation needs to know of the rules, worked out once at load.

mod dependencies;
mod shortcuts;

use alloc::{boxed::Box, vec, vec::Vec};

pub(crate) use dependencies::{Reader, Role, Vertex, VertexId, Via};

pub(crate) use shortcuts::{Buff, Pulse, Scaled};

use super::defs::{Bound, Defs, EffectDef, Expiry, Modifier, StepKind, Trigger};
use crate::{
    aggregate::{Bounds, Term},
    expr::{Expr, Load, Op},
    id::{AbilityId, AttributeId, FeatureId, TagId},
    keyword::Operation,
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
    pub any_immunity: bool,
    pub any_interception: bool,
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
    pub commits_late: bool,
    pub follows_globals: bool,
}

#[derive(Debug, Default)]
pub(crate) struct AttributePlan {
    /// Where settling starts when its base is written.
    pub first: VertexId,
    /// All its vertices.
    pub vertices: Box<[VertexId]>,
    /// Whether any lasting modifier names it.
    pub modified: bool,
    /// Whether any of those has `source_tags` or `target_tags`.
    pub qualified: bool,
    /// Whether any of them is other than a bare `add` or `multiply` in channel 0.
    pub intricate: bool,
    /// Whether it stores a value on which nothing depends.
    pub leaf: bool,
    /// Its bounds, unless one names an attribute.
    pub bounds: Option<Bounds>,
}

#[derive(Debug, Default)]
pub(crate) struct EffectPlan {
    /// The vertices of each instance: its `while`, its `until` and its modifiers that are not constant.
    pub own: Box<[VertexId]>,
    /// The vertices of its holder that depend on whether it is on.
    pub gives: Box<[VertexId]>,
    /// The vertex of `stacks(E, Effect)`, if anything follows that.
    pub stacks: Option<VertexId>,
    /// Its modifiers by attribute, and then in the order written.
    pub shares: Box<[Share]>,
    /// The [`sieve`] bits of their attributes.
    pub sieve: u64,
    /// How many numbers an instance holds: its snapshots, then its duration.
    pub vars: usize,
    /// How many of its modifiers are not constant.
    pub slots: u32,
    /// Where the duration last evaluated is kept, if an expiry may restart it.
    pub duration_var: Option<usize>,
    /// The channels that its listeners, and the triggers of the abilities that it grants, hear.
    pub channels: Box<[TagId]>,
    /// Whether an instance is frozen when its source despawns, which the checksum shows.
    pub reads_source: bool,
    pub cooldown: bool,
    pub follows_globals: bool,
    /// Whether an instance can have an entry in the index.
    pub indexed: bool,
    /// Whether a job can refer to an instance.
    pub hooked: bool,
    pub scales: bool,
    pub buff: Option<Buff>,
    pub pulse: Option<Pulse>,
}

/// What adding up an attribute needs of a modifier, kept close together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    pub attribute: AttributeId,
    /// Its place among the effect's modifiers.
    pub place: u32,
    /// With the magnitude, if that is constant.
    pub term: Term,
    pub slot: Option<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct ModifierPlan {
    /// Its place among the effect's modifiers that are not constant, whose magnitudes are state.
    pub slot: Option<u32>,
    pub scaled: Option<Scaled>,
}

impl Defs {
    /// The channel whose messages trigger this ability.
    pub fn trigger_channel(&self, ability: AbilityId) -> Option<TagId> {
        match self.abilities[ability.index()].trigger {
            Some(Trigger::Message(channel)) => Some(channel.tag),
            _ => None,
        }
    }
}

impl Bound {
    pub fn attribute(self) -> Option<AttributeId> {
        match self {
            Self::Attribute(attribute) => Some(attribute),
            Self::Number(_) => None,
        }
    }
}

/// A bit for an attribute, by which most effects that do not modify it are passed over at once.
#[inline(always)]
pub(crate) fn sieve(attribute: AttributeId) -> u64 {
    1 << (attribute.0 % 64)
}

/// Fills in every `plan` field.
pub(crate) fn derive(defs: &mut Defs) {
    defs.plan.tags = vec![TagPlan::default(); defs.parents.len()];
    if let Some(pause) = &defs.pause {
        pause.each_tag(&mut |tag| defs.plan.tags[tag.index()].pauses = true);
    }
    plan_abilities(defs);
    defs.plan.dependents = vec![Vec::new(); defs.features.len()];
    for (dependent, def) in (0..).map(FeatureId).zip(&defs.features) {
        def.requires.iter().for_each(|each| defs.plan.dependents[each.index()].push(dependent));
    }
    for effect in &defs.effects {
        defs.plan.any_immunity |= effect.immune_to.is_some();
        defs.plan.any_interception |= !effect.intercepts.is_empty();
        for modifier in &effect.modifiers {
            let plan = &mut defs.attributes[modifier.attribute.index()].plan;
            plan.modified = true;
            plan.intricate |= !matches!(modifier.operation, Operation::Add | Operation::Multiply)
                || modifier.channel > 0
                || modifier.group.is_some();
            plan.qualified |= modifier.source_tags.is_some() || modifier.target_tags.is_some();
            plan.intricate |= plan.qualified;
            defs.plan.tests_sources |= modifier.source_tags.is_some();
        }
    }
    let mut effects = core::mem::take(&mut defs.effects);
    effects.iter_mut().for_each(|effect| plan_effect(effect, defs));
    defs.effects = effects;
    for (_, effect) in defs.abilities.iter().flat_map(|def| &def.cooldown) {
        defs.effects[effect.index()].plan.cooldown = true;
    }
    dependencies::derive(defs);
    shortcuts::derive(defs);
}

fn plan_abilities(defs: &mut Defs) {
    for (ability, def) in (0..).map(AbilityId).zip(&defs.abilities) {
        if let Some(trigger) = def.trigger {
            let tag = match trigger {
                Trigger::Message(channel) => channel.tag,
                Trigger::TagAdded(tag) | Trigger::TagPresent(tag) => tag,
            };
            defs.plan.tags[tag.index()].triggers.push(ability);
        }
        defs.plan.abilities.push(AbilityPlan {
            commits_late: def.script.iter().any(|step| matches!(step.kind, StepKind::Commit)),
            follows_globals: def.condition.iter().any(reads_globals),
        });
    }
}

fn reads_globals(expr: &Expr) -> bool {
    expr.ops().iter().any(|op| matches!(op, Op::Load(Load::Global(_))))
}

fn plan_effect(def: &mut EffectDef, defs: &Defs) {
    let plan = &mut def.plan;
    plan.vars = def.inputs.snapshots.len();
    if def.stacking.is_some_and(|stacking| stacking.expiry != Expiry::Clear) {
        plan.duration_var = Some(plan.vars);
        plan.vars += 1;
    }
    for modifier in &mut def.modifiers {
        if modifier.value.constant().is_none() || modifier.when.is_some() {
            modifier.plan.slot = Some(plan.slots);
            plan.slots += 1;
        }
    }
    let share = |(modifier, place): (&Modifier, u32)| {
        let Modifier { attribute, operation, group, channel, .. } = *modifier;
        let magnitude = modifier.value.constant().unwrap_or_default();
        let slot = modifier.plan.slot;
        Share { attribute, place, term: Term { magnitude, group, channel, operation }, slot }
    };
    plan.shares = def.modifiers.iter().zip(0..).map(share).collect();
    plan.shares.sort_by_key(|share| share.attribute);
    plan.sieve = plan.shares.iter().fold(0, |bits, share| bits | sieve(share.attribute));

    let heard = def.listeners.iter().map(|listener| listener.channel.tag);
    let triggers = def.abilities.iter().filter_map(|&ability| defs.trigger_channel(ability));
    plan.channels = heard.chain(triggers).collect();
    let magnitudes = def.modifiers.iter().flat_map(|each| each.when.iter().chain([&each.value]));
    plan.follows_globals = magnitudes.chain(&def.condition).chain(&def.until).any(reads_globals);
    plan.reads_source = !def.source_reads.is_empty() || defs.plan.tests_sources;
    plan.indexed = plan.reads_source
        || plan.follows_globals
        || !plan.channels.is_empty()
        || def.feature.is_some();

    let hooks =
        [def.on_apply, def.on_execute, def.on_overflow, def.on_expire, def.on_remove, def.on_end];
    plan.hooked = hooks.iter().any(Option::is_some)
        || !def.intercepts.is_empty()
        || !def.listeners.is_empty();
    plan.scales = def.stacking.is_none_or(|stacking| stacking.scale);
}
