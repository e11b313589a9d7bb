//! Works out, once at load, what the simulation needs to know of the rules beyond what they say.

mod attributes;
mod dependencies;
mod summaries;

use alloc::{vec, vec::Vec};

use super::defs::{
    AbilityDef, AbilityPlan, Defs, Duration, EffectDef, Entry, Expiry, Halves, Modifier, Period,
    PlannedModifier, SourceGone, SteadyPeriod, StepKind, Summary, TagPlan, Trigger, short_bit,
};
use crate::{
    aggregate::Term,
    expr::{Expr, Fact, Load, Op, Read, Who},
    id::{AbilityId, FeatureId},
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
    for (seconds, effect) in defs.abilities.iter().flat_map(|def| &def.cooldown) {
        let usual = ticks(seconds, defs).unwrap_or(0);
        let plan = &mut defs.effects[effect.index()].plan;
        (plan.cooldown, plan.usual_span) = (true, plan.usual_span.max(usual));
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
        let parties = || def.live().flat_map(Expr::parties);
        for (way, link) in parties().flat_map(|party| party.route.hops()) {
            let (routes, route) = (&mut defs.links[usize::from(link)].plan.watched, way.then(link));
            if let Some((route, Err(place))) = route.map(|it| (it, routes.binary_search(&it))) {
                routes.insert(place, route);
            }
        }
        let is_qualified = |op: &Op| matches!(op, Op::Read(Read { fact: Fact::Qualified(_), .. }));
        defs.plan.abilities.push(AbilityPlan {
            commits_at_once: Halves {
                cost: first_commit(def, |it| it.cost).is_none(),
                cooldown: first_commit(def, |it| it.cooldown).is_none(),
            },
            late_costs: late_costs(def).collect(),
            reads_owner: parties().any(|party| party.who == Who::Source)
                || def.live().flat_map(Expr::ops).any(is_qualified),
            follows_globals: def.live().any(reads_globals),
            indexed: def.live().count() + awaited.clone().count() > 0 || def.feature.is_some(),
            hears: awaited.chain(trigger).fold(0, |bits, tag| bits | Summary::hearing(tag)),
        });
    }
}

/// The place of the first step that commits this half.
fn first_commit(def: &AbilityDef, half: fn(Halves) -> bool) -> Option<usize> {
    def.script.iter().position(|step| matches!(step.kind, StepKind::Commit(it) if half(it)))
}

fn late_costs(def: &AbilityDef) -> impl Iterator<Item = usize> {
    let commit = first_commit(def, |it| it.cost);
    let before = &def.script[..commit.filter(|_| !def.precheck_cost).unwrap_or(0)];
    let hears_first = before.iter().any(|step| matches!(step.kind, StepKind::WaitFor { .. }));
    (0..def.cost.len()).filter(move |&place| hears_first && reads_message(&def.cost[place].value))
}

fn reads_message(expr: &Expr) -> bool {
    expr.parties().any(|party| party.who == Who::Sender)
        || expr.ops().iter().any(|op| matches!(op, Op::Load(Load::Heard(_) | Load::Channel(_))))
}

/// Whether it can change as its source despawns, without reading a number of that one.
fn needs_living_source(op: &Op) -> bool {
    let through_links = op.parties().any(|it| it.who == Who::Source && !it.route.is_empty());
    through_links || matches!(op, Op::Load(Load::Exists(party)) if party.who == Who::Source)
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
        counts_for_holder: queries.all(|query| query.holds(&|_, _| false)),
    }
}

fn plan_effect(def: &mut EffectDef, defs: &Defs) {
    let has_hooks = def.hooks().any(|hook| hook.is_some());
    let follows_globals = def.live().any(reads_globals);
    let follows_source = def.live().flat_map(Expr::ops).any(needs_living_source);
    let plan = &mut def.plan;
    plan.vars = def.inputs.snapshots.len();
    if def.stacking.is_some_and(|stacking| stacking.expiry != Expiry::Clear) {
        plan.duration_var = Some(plan.vars);
        plan.vars += 1;
    }
    if let Duration::Timed(seconds) = &def.duration {
        plan.duration_ticks = ticks(seconds, defs);
        plan.usual_span = plan.duration_ticks.unwrap_or(0);
    }
    plan.has_stacking_values =
        def.strongest.is_some() || def.max_duration.is_some() || !def.merged_data.is_empty();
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
    plan.follows_globals = follows_globals;
    let needs_source = def.source_gone == SourceGone::Remove;
    plan.reads_source =
        needs_source || follows_source || !def.source_reads.is_empty() || defs.plan.tests_sources;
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
