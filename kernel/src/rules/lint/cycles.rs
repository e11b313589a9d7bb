//! Warns of the cycles that settling may meet.

use alloc::{collections::BTreeSet, format};

use super::{Review, listed};
use crate::{
    expr::parse::Place,
    rules::{
        defs::{Role, Vertex},
        document::Keyed,
    },
};

pub(super) fn review(review: &Review) {
    let vertices = &review.link.defs.plan.vertices;
    for (first, vertex) in vertices.iter().enumerate() {
        if vertex.possible_cycle.start as usize == first && !vertex.possible_cycle.is_empty() {
            warn(review, &vertices[first..vertex.possible_cycle.end as usize]);
        }
    }
}

fn warn(review: &Review, cycle: &[Vertex]) {
    let link = review.link;
    let names = cycle.iter().filter_map(|vertex| match vertex.role {
        Role::While(effect) | Role::Modifier(effect, _) => Some(link.name(effect)),
        Role::Base(attribute) | Role::Current(attribute) | Role::Upto(attribute, _) => {
            Some(link.name(attribute))
        }
        Role::Tag(tag) => Some(link.name(tag)),
        _ => None,
    });
    let names = listed(names.collect::<BTreeSet<_>>());
    // An effect's key says more than an attribute's name, and a cycle of bounds has only those.
    let at = cycle.iter().filter_map(|vertex| in_effect(review, vertex.role)).min();
    let Some(at) = at.or_else(|| cycle.iter().find_map(|vertex| in_attribute(review, vertex.role)))
    else {
        return;
    };
    let message = format!(
        "a cycle is possible through {names}, and is cut if 10 passes do not settle it; \
         a read through `base`, `snapshot` or an earlier channel's `upto` makes none"
    );
    link.report.warn(at, message, None);
}

fn in_effect(review: &Review, role: Role) -> Option<Place> {
    let node = match role {
        Role::While(effect) => review.keys(effect)?.get("while"),
        Role::Modifier(effect, place) => review.keys(effect)?.list("modifiers").get(place as usize),
        _ => None,
    };
    node.map(|node| node.at)
}

fn in_attribute(review: &Review, role: Role) -> Option<Place> {
    let (Role::Current(attribute) | Role::Base(attribute)) = role else { return None };
    Some(review.rules.map("attribute").get(attribute.index())?.at)
}
