//! Works out, once at load, what the simulation needs to know of the rules beyond what they say.

mod attributes;
mod dependencies;
mod summaries;

use alloc::{vec, vec::Vec};

use super::defs::{
    AbilityDef, AbilityPlan, Defs, Duration, EffectDef, Entry, Expiry, Modifier, Period,
    PlannedModifier, SourceGone, SteadyPeriod, StepKind, Summary, TagPlan, Trigger, short_bit,
};
use crate::{
    aggregate::Term,
    expr::{Expr, Fact, Load, Op, Read, Who},
    id::{AbilityId, AttributeId, FeatureId},
    keyword::Operation,
    num::{Arithmetic, Num},
    tag::lineage,
};

/// Fills in every `plan` field.
pub(crate) fn derive(defs: &mut Defs) {
    defs.plan.tags = vec![TagPlan::default(); defs.parents.len()];
    if let Some(pause) = &defs.pause {
        pause.each_tag(&mut |tag| defs.plan.tags[tag.index()].pauses = true);
    }
    plan_abilities(defs);
    attributes::derive(defs);
    defs.plan.dependents = vec![Vec::new(); defs.features.len()];
    for (dependent, def) in defs.names.ids::<FeatureId>().zip(&defs.features) {
        def.requires.iter().for_each(|each| defs.plan.dependents[each.index()].push(dependent));
    }
    let mut modifiers = defs.effects.iter().flat_map(|effect| &effect.modifiers);
    defs.plan.tests_sources = modifiers.any(|modifier| modifier.source_tags.is_some());
    let mut effects = core::mem::take(&mut defs.effects);
    effects.iter_mut().for_each(|effect| plan_effect(effect, defs));
    defs.effects = effects;
    for (_, effect) in defs.abilities.iter().flat_map(|def| &def.cooldown) {
        defs.effects[effect.index()].plan.cooldown = true;
    }
    dependencies::derive(defs);
    summaries::derive(defs);
}

fn plan_abilities(defs: &mut Defs) {
    for (ability, def) in defs.names.ids::<AbilityId>().zip(&defs.abilities) {
        let trigger = def.trigger.map(|trigger| match trigger {
            Trigger::Message(channel) => channel.tag,
            Trigger::TagAdded(tag) | Trigger::TagPresent(tag) => tag,
        });
        trigger.iter().for_each(|tag| defs.plan.tags[tag.index()].triggers.push(ability));
        let awaited = def.script.iter().filter_map(|step| match &step.kind {
            StepKind::WaitFor { channel, .. } => Some(channel.tag),
            _ => None,
        });
        defs.plan.abilities.push(AbilityPlan {
            commits_late: def.script.iter().any(|step| matches!(step.kind, StepKind::Commit)),
            late_costs: late_costs(def).collect(),
            reads_owner: def
                .condition
                .iter()
                .flat_map(Expr::ops)
                .any(|op| matches!(op, Op::Read(Read { who: Who::Source, .. }))),
            follows_globals: def.condition.iter().any(reads_globals),
            indexed: def.condition.is_some()
                || def.feature.is_some()
                || awaited.clone().count() > 0,
            hears: awaited.chain(trigger).fold(0, |bits, tag| bits | Summary::hearing(tag)),
        });
    }
}

fn late_costs(def: &AbilityDef) -> impl Iterator<Item = AttributeId> {
    let commit = def.script.iter().position(|step| matches!(step.kind, StepKind::Commit));
    let before = &def.script[..commit.filter(|_| !def.precheck_cost).unwrap_or(0)];
    let hears_first = before.iter().any(|step| matches!(step.kind, StepKind::WaitFor { .. }));
    def.cost.iter().filter(move |cost| hears_first && reads_message(&cost.1)).map(|cost| cost.0)
}

fn reads_message(expr: &Expr) -> bool {
    use Who::Sender;
    expr.ops().iter().any(|op| {
        matches!(
            op,
            Op::Load(
                Load::Heard(_) | Load::Channel(_) | Load::Same(Sender, _) | Load::Same(_, Sender)
            ) | Op::Read(Read { who: Sender, .. })
                | Op::Read(Read { fact: Fact::Stacks(_, Some(Sender)), .. })
                | Op::Read(Read { fact: Fact::Remaining(_, Some(Sender)), .. })
        )
    })
}

fn reads_globals(expr: &Expr) -> bool {
    expr.ops().iter().any(|op| matches!(op, Op::Load(Load::Global(_))))
}

/// The ticks of a constant time, if there is at least one and working them out has nothing to report.
fn ticks(seconds: &Expr, defs: &Defs) -> Option<u64> {
    let math = Arithmetic::default();
    let ticks = math.ticks(seconds.constant()?, defs.library.tick_rate);
    (ticks > 0 && !math.has_fault()).then_some(ticks as u64)
}

/// As [`ticks`], if it never leaves a remainder.
fn period_ticks(period: &Period, defs: &Defs) -> Option<u64> {
    let exact =
        Arithmetic::default().exact_ticks(period.seconds.constant()?, defs.library.tick_rate);
    ticks(&period.seconds, defs)
        .filter(|_| !period.carries_remainder || exact.as_whole_on_grid().is_some())
}

fn plan_modifier(modifier: &Modifier, place: u32) -> PlannedModifier {
    let Modifier { attribute, operation, group, channel, slot, .. } = *modifier;
    let magnitude = modifier.value.constant().unwrap_or_default();
    let mut queries = modifier.source_tags.iter().chain(&modifier.target_tags);
    let is_simple = matches!(operation, Operation::Add | Operation::Multiply)
        && (channel, group, queries.clone().count()) == (0, None, 0);
    let parts = match operation {
        Operation::Add => Some([magnitude.to_bits(), 0]),
        _ => magnitude.to_bits().checked_sub(Num::ONE.to_bits()).map(|excess| [0, excess]),
    };
    PlannedModifier {
        attribute,
        place,
        term: Term { magnitude, group, channel, operation },
        slot,
        is_simple,
        simple_parts: parts.filter(|_| is_simple && slot.is_none()),
        counts_for_holder: queries.all(|query| query.holds(&|_| false)),
    }
}

fn plan_effect(def: &mut EffectDef, defs: &Defs) {
    let has_hooks = def.hooks().any(|hook| hook.is_some());
    let plan = &mut def.plan;
    plan.vars = def.inputs.snapshots.len();
    if def.stacking.is_some_and(|stacking| stacking.expiry != Expiry::Clear) {
        plan.duration_var = Some(plan.vars);
        plan.vars += 1;
    }
    if let Duration::Timed(seconds) = &def.duration {
        plan.duration_ticks = ticks(seconds, defs);
    }
    plan.period_ticks = def.period.as_ref().and_then(|period| period_ticks(period, defs));

    let is_live = |it: &&mut Modifier| it.value.constant().is_none() || it.when.is_some();
    def.modifiers.iter_mut().filter(is_live).zip(0..).for_each(|(it, slot)| it.slot = Some(slot));
    plan.modifiers = def.modifiers.iter().zip(0..).map(|(it, at)| plan_modifier(it, at)).collect();
    plan.live = plan.modifiers.iter().filter(|it| it.slot.is_some()).copied().collect();
    plan.modifiers.sort_by_key(|modifier| modifier.attribute);
    let by_attribute = plan.modifiers.chunk_by(|a, b| a.attribute == b.attribute);
    plan.attributes = by_attribute.map(|same| same[0].attribute).collect();
    plan.modifies = plan.attributes.iter().fold(0, |bits, &it| bits | short_bit(it));
    let bounded = plan.attributes.iter().flat_map(|it| &defs.attributes[it.index()].plan.bounded);
    plan.bounded = bounded.copied().collect();
    let mut tags: Vec<_> = def.grants.iter().flat_map(|&tag| lineage(tag, &defs.parents)).collect();
    tags.sort_unstable();
    plan.tag_counts =
        tags.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u32)).collect();

    let heard = def.listeners.iter().map(|listener| listener.channel.tag);
    let triggers = def.abilities.iter().filter_map(|&ability| defs.trigger_channel(ability));
    plan.channels = heard.chain(triggers).collect();
    let magnitudes = def.modifiers.iter().flat_map(|each| each.when.iter().chain([&each.value]));
    plan.follows_globals = magnitudes.chain(&def.condition).chain(&def.until).any(reads_globals);
    let needs_source = def.source_gone == SourceGone::Remove;
    plan.reads_source = needs_source || !def.source_reads.is_empty() || defs.plan.tests_sources;
    plan.indexed = plan.follows_globals || !plan.channels.is_empty() || def.feature.is_some();

    plan.hooked = has_hooks || !def.intercepts.is_empty() || !def.listeners.is_empty();
    plan.scales = def.stacking.is_none_or(|stacking| stacking.scale);
    let only_entries = def.on_execute.is_none() && def.lets.is_empty() && def.cues.is_empty();
    plan.executes = !(only_entries && def.execute.is_empty());
    if let (Some(ticks), true) = (plan.period_ticks, only_entries)
        && let [Entry { attribute, operation, ref value, when: None, on_source: false }] =
            *def.execute
        && !defs.attributes[attribute.index()].meta
    {
        plan.steady_period =
            Some(SteadyPeriod { ticks, attribute, operation, value: value.clone() });
    }
    plan.is_unconditional = def.feature.is_none()
        && !needs_source
        && def.inputs.required.is_empty()
        && def.inputs.snapshots.is_empty()
        && [&def.require, &def.until, &def.chance].iter().all(|it| it.is_none());
}
