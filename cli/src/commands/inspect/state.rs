//! A whole world, as lines and as JSON.

use serde_json::{Map, Value, json};
use tickwright::{
    ActiveEffect, Entity, FeatureId, GlobalId, GrantedAbility, LinkId, RunningAbility, World,
};

use crate::{
    narrate::{Narrator, number},
    output::Output,
    text::count,
};

pub fn show(output: &mut Output, world: &World, narrator: &Narrator) {
    let rules = world.rules();
    let global = |id: GlobalId| Some(format!("{} {}", rules.name(id), world.global(id)?));
    let feature = |id: FeatureId| Some(format!("{} {}", rules.name(id), world.feature(id)?));
    list(output, "globals", rules.ids().filter_map(global));
    list(output, "features", rules.ids().filter_map(feature));
    for entity in world.entities() {
        show_entity(output, world, narrator, entity);
    }
}

fn show_entity(output: &mut Output, world: &World, narrator: &Narrator, entity: Entity) {
    let rules = world.rules();
    output.line("");
    output.line(heading(world, narrator, entity));
    let names = world.attributes(entity).map(|(id, _)| rules.name(id).chars().count());
    let width = names.max().unwrap_or(0);
    for (id, current) in world.attributes(entity).filter(|&(id, _)| !rules.is_meta(id)) {
        let base = world.base(entity, id).filter(|&base| base != current);
        let base = base.map(|base| format!(" (base {base})")).unwrap_or_default();
        output.line(format_args!("  {:width$}  {current}{base}", rules.name(id)));
    }
    let counted = |name: &str, count| match count {
        1 => name.into(),
        _ => format!("{name} x{count}"),
    };
    list(output, "  tags", world.tags(entity).map(|(id, count)| counted(rules.name(id), count)));
    list(
        output,
        "  own tags",
        world.own_tags(entity).map(|(id, count)| counted(rules.name(id), count)),
    );
    let link = |(id, to)| format!("{} {}", rules.name(id), narrator.name(to));
    list(output, "  links", world.links(entity).map(link));
    for (link, members) in lists(world, narrator, entity) {
        list(output, &format!("  {link} of"), members.into_iter());
    }
    list(output, "  components", world.components(entity).map(|id| rules.name(id).into()));
    list(
        output,
        "  abilities",
        world.abilities(entity).map(|it| counted(rules.name(it.ability), it.grants)),
    );
    let left = |ticks: Option<u64>| {
        ticks.map(|ticks| format!(", {} left", count(ticks, "tick"))).unwrap_or_default()
    };
    for instance in world.effects(entity) {
        let ActiveEffect { effect, source, stacks, inhibited, ticks_left, .. } = instance;
        let of = instance.duration_ticks.map(|ticks| format!(" of {ticks}")).unwrap_or_default();
        let (effect, source, left) = (rules.name(effect), narrator.name(source), left(ticks_left));
        let inhibited = if inhibited { ", inhibited" } else { "" };
        output.line(format_args!("  effect {effect} x{stacks} from {source}{left}{of}{inhibited}"));
    }
    for RunningAbility { ability, target, ticks_left, .. } in world.running(entity) {
        let (ability, target) = (rules.name(ability), narrator.name(target));
        output.line(format_args!("  running {ability} on {target}{}", left(ticks_left)));
    }
}

/// The entity's lists that are not empty: each link's name, and those that have it as that, in order.
fn lists<'a>(
    world: &'a World,
    narrator: &Narrator,
    entity: Entity,
) -> impl Iterator<Item = (&'a str, Vec<String>)> {
    let members =
        move |id| world.linked(entity, id).map(|it| narrator.name(it)).collect::<Vec<_>>();
    let lists = world.rules().ids().map(move |id: LinkId| (world.rules().name(id), members(id)));
    lists.filter(|(_, members)| !members.is_empty())
}

/// `hero (#1, Fighter)`, without what the name says already.
fn heading(world: &World, narrator: &Narrator, entity: Entity) -> String {
    let (name, id) = (narrator.name(entity), entity.to_string());
    let archetype = world.archetype(entity).map(|it| world.rules().name(it));
    let archetype = archetype.filter(|it| name != format!("{it}{id}"));
    let more: Vec<_> =
        (!name.ends_with(&id)).then_some(&*id).into_iter().chain(archetype).collect();
    if more.is_empty() { name } else { format!("{name} ({})", more.join(", ")) }
}

fn list(output: &mut Output, heading: &str, items: impl Iterator<Item = String>) {
    let items: Vec<_> = items.collect();
    if !items.is_empty() {
        output.line(format_args!("{heading}: {}", items.join(", ")));
    }
}

pub fn to_json(world: &World, narrator: &Narrator) -> Value {
    let rules = world.rules();
    let global = |id: GlobalId| (rules.name(id), json!(world.global(id).map(number)));
    let feature = |id: FeatureId| (rules.name(id), json!(world.feature(id).map(|it| it.as_str())));
    json!({
        "globals": object(rules.ids().map(global)),
        "features": object(rules.ids().map(feature)),
        "entities": world.entities().map(|it| entity_json(world, narrator, it)).collect::<Value>(),
    })
}

fn entity_json(world: &World, narrator: &Narrator, entity: Entity) -> Value {
    let rules = world.rules();
    let attributes = world.attributes(entity).map(|(id, current)| {
        let base = world.base(entity, id).map(number);
        (rules.name(id), json!({ "base": base, "current": number(current) }))
    });
    let effect = |it: ActiveEffect<'_>| {
        json!({
            "effect": rules.name(it.effect),
            "source": narrator.name(it.source),
            "level": number(it.level),
            "stacks": it.stacks,
            "inhibited": it.inhibited,
            "ticks_left": it.ticks_left,
            "duration_ticks": it.duration_ticks,
        })
    };
    let run = |it: RunningAbility| {
        let (ability, target) = (rules.name(it.ability), narrator.name(it.target));
        json!({ "ability": ability, "target": target, "ticks_left": it.ticks_left })
    };
    let ability = |it: GrantedAbility| {
        (rules.name(it.ability), json!({ "level": number(it.level), "grants": it.grants }))
    };
    json!({
        "id": entity.to_bits(),
        "name": narrator.name(entity),
        "archetype": world.archetype(entity).map(|id| rules.name(id)),
        "attributes": object(attributes),
        "tags": object(world.tags(entity).map(|(id, count)| (rules.name(id), json!(count)))),
        "own_tags": object(world.own_tags(entity).map(|(id, count)| (rules.name(id), json!(count)))),
        "links": object(world.links(entity).map(|(id, to)| (rules.name(id), json!(narrator.name(to))))),
        "lists": object(lists(world, narrator, entity).map(|(link, members)| (link, json!(members)))),
        "components": world.components(entity).map(|id| rules.name(id)).collect::<Value>(),
        "abilities": object(world.abilities(entity).map(ability)),
        "effects": world.effects(entity).map(effect).collect::<Value>(),
        "running": world.running(entity).map(run).collect::<Value>(),
    })
}

fn object<'a>(entries: impl Iterator<Item = (&'a str, Value)>) -> Map<String, Value> {
    entries.map(|(key, value)| (key.into(), value)).collect()
}
