//! Compiles attributes, components, archetypes and features.

use alloc::{collections::BTreeMap, vec::Vec};
use core::num::NonZeroU64;

use super::{
    link::{Linker, sorted},
    namespace::RuleNamespace,
    site::Namespace,
};
use crate::{
    id::{ArchetypeId, AttributeId},
    num::Num,
    rules::{
        defs::{
            ArchetypeDef, AttributeDef, Bound, ComponentDef, FeatureDef, FollowMax, GivenEffect,
            LinkDef, Rounding,
        },
        document::{Keyed, Named, Node, Value, bases_first},
    },
};

/// `all` are the attributes, by id.
pub(super) fn attribute(namespace: RuleNamespace, node: &Node, all: &[Named]) -> AttributeDef {
    let link = namespace.link();
    let can_bound = |id: AttributeId| {
        let other = &all[id.index()].node;
        other.at != node.at && other.flag("meta") != Some(true)
    };
    let bound = |key| match node.get(key)? {
        Node { value: Value::Number(number), .. } => Some(Bound::Number(number.on_grid())),
        name => link.find_among(name.text()?, name.at, can_bound).map(Bound::Attribute),
    };
    if let Some(follow) = node.field("follow_max")
        && node.get("max").is_none_or(|max| matches!(max.value, Value::Number(_)))
    {
        link.report.error(follow.at, "`follow_max` needs a `max` that names an attribute");
    }
    AttributeDef {
        base: node.get("base").map_or(Num::ZERO, Node::number),
        precision: node.get("precision").and_then(|node| precision(link, node)),
        absent: node.get("absent").map(|absent| absent.number().on_grid()),
        min: bound("min"),
        max: bound("max"),
        round: node.word("round").map(|word| match word {
            "down" => Rounding::Down,
            "up" => Rounding::Up,
            _ => Rounding::Nearest,
        }),
        follow_max: node.word("follow_max").map(|word| match word {
            "ratio" => FollowMax::Ratio,
            _ => FollowMax::Gain,
        }),
        meta: node.flag("meta").unwrap_or(false),
        on_change: namespace.hook(node, "on_change"),
        plan: Default::default(),
    }
}

fn precision(link: Linker, node: &Node) -> Option<NonZeroU64> {
    let Value::Number(precision) = node.value else { return None };
    if precision < Num::ten_thousandths(1) {
        link.report.error(node.at, "`precision` is at least 0.0001; 1 keeps the base whole");
    }
    NonZeroU64::new(precision.grid_steps().unsigned_abs())
}

pub(super) fn link(namespace: RuleNamespace, node: &Node) -> LinkDef {
    let on_change = namespace.hook(node, "on_change");
    LinkDef { despawns: node.is("gone", "despawn"), on_change, plan: Default::default() }
}

pub(super) fn component(link: Linker, node: &Node) -> ComponentDef {
    let level = |given: &Node| given.get("level").map_or(Num::ONE, Node::number);
    let ability = |it: &Node| Some((link.id(it.get("ability").unwrap_or(it))?, level(it)));
    let effect = |given: &Node| {
        let data = link.map(given.map("data"), Node::number);
        let effect = link.applied(given.get("effect").unwrap_or(given))?;
        Some(GivenEffect { effect, level: level(given), data })
    };
    // Of two levels for one ability the higher stands, as it does of two grants.
    let abilities = sorted(node.list("abilities").iter().filter_map(ability));
    ComponentDef {
        attributes: link.bases(node.map("attributes")),
        tags: link.set(node.list("tags")),
        abilities: BTreeMap::from_iter(abilities).into_iter().collect(),
        effects: node.list("effects").iter().filter_map(effect).collect(),
    }
}

pub(super) fn archetypes(link: Linker, definitions: &[Named]) -> Vec<ArchetypeDef> {
    let archetype = |Named { name, node, .. }: &Named| ArchetypeDef {
        parent: (node.get("extends"))
            .and_then(|it| link.find_among(it.text()?, it.at, |id| link.name(id) != name)),
        gives: component(link, node),
        components: link.set(node.list("components")),
        receiver: true,
    };
    let mut all: Vec<_> = definitions.iter().map(archetype).collect();
    for index in bases_first(definitions, "extends", link.report) {
        let inherited = all[index].parent.map(|parent: ArchetypeId| all[parent.index()].receiver);
        all[index].receiver = definitions[index].node.flag("receiver").or(inherited) != Some(false);
    }
    all
}

pub(super) fn feature(namespace: RuleNamespace, node: &Node) -> FeatureDef {
    let link = namespace.link();
    let request = |node: &Node| {
        let component = node.get("component").and_then(|name| link.id(name));
        component.zip(node.get("to").and_then(|name| link.id(name)))
    };
    FeatureDef {
        requires: link.set(node.list("requires")),
        add: node.list("add").iter().filter_map(request).collect(),
        start: node.get("start").and_then(Node::feature_state),
        waits: sorted(node.list("waits").iter().filter_map(Node::feature_state)),
        on_register: namespace.hook(node, "on_register"),
        on_load: namespace.hook(node, "on_load"),
        on_activate: namespace.hook(node, "on_activate"),
        on_deactivate: namespace.hook(node, "on_deactivate"),
        on_unload: namespace.hook(node, "on_unload"),
        on_unregister: namespace.hook(node, "on_unregister"),
    }
}
