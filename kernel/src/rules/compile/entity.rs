//! Compiles attributes, components, archetypes and features.

use alloc::vec::Vec;
use core::num::NonZeroU64;

use super::{
    expression::Namespace,
    inherit::bases_first,
    link::{Linker, sorted},
    namespace::RuleNamespace,
};
use crate::{
    id::ArchetypeId,
    num::Num,
    rules::{
        defs::{ArchetypeDef, AttributeDef, Bound, ComponentDef, FeatureDef, FollowMax, Rounding},
        document::{Keyed, Named, Node, Value},
    },
};

pub(super) fn attribute(namespace: RuleNamespace, node: &Node) -> AttributeDef {
    let link = namespace.link();
    let bound = |key| match node.get(key)? {
        Node { value: Value::Number(number), .. } => Some(Bound::Number(number.on_grid())),
        name => link.id(name).map(Bound::Attribute),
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

pub(super) fn component(link: Linker, node: &Node) -> ComponentDef {
    ComponentDef {
        attributes: link.bases(node.map("attributes")),
        tags: link.set(node.list("tags")),
        abilities: link.set(node.list("abilities")),
        effects: node.list("effects").iter().filter_map(|name| link.applied(name)).collect(),
    }
}

pub(super) fn archetypes(link: Linker, definitions: &[Named]) -> Vec<ArchetypeDef> {
    let archetype = |Named { node, .. }: &Named| ArchetypeDef {
        parent: node.get("extends").and_then(|name| link.id(name)),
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
