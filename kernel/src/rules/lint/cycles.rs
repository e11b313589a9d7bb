//! Warns of the cycles that settling may meet.

use alloc::{collections::BTreeSet, format, vec::Vec};

use crate::{
    graph::Graph,
    place::Place,
    rules::{
        defs::{Reader, Role, Vertex, Via},
        document::Keyed,
        review::{Review, listed},
        warning::Warning,
    },
};

pub(super) fn review(review: &Review) {
    let vertices = &review.link.defs.plan.vertices;
    let mut graph = Graph::default();
    for vertex in vertices {
        let readers =
            vertex.readers.iter().filter(|reader| !is_handed_over(review, vertex, reader));
        graph.push(vertex.next.iter().copied().chain(readers.map(|reader| reader.vertex)));
    }
    for cycle in graph.components().iter().filter(|component| graph.is_cycle(component)) {
        let roles: Vec<_> = cycle.iter().map(|&vertex| vertices[vertex as usize].role).collect();
        warn(review, &roles);
    }
}

/// Whether a modifier of an attribute reads the same one of its source or a link, as an item's does. That is a
/// cycle only if the effect is applied to its own source, or in a ring.
fn is_handed_over(review: &Review, read: &Vertex, reader: &Reader) -> bool {
    let defs = review.link.defs;
    let is_of_another = reader.via == Via::Source || !reader.route.is_empty();
    match (read.role, is_of_another, defs.plan.vertices[reader.vertex as usize].role) {
        (Role::Current(read) | Role::Upto(read, _), true, Role::Modifier(effect, place)) => {
            defs.effects[effect.index()].modifiers[place as usize].attribute == read
        }
        _ => false,
    }
}

fn warn(review: &Review, cycle: &[Role]) {
    let link = review.link;
    let (mut names, mut owners) = (BTreeSet::new(), Vec::<&dyn Keyed>::new());
    for &role in cycle {
        match role {
            Role::While(effect) | Role::Modifier(effect, _) => {
                names.insert(link.name(effect));
                owners.extend(review.effect(effect).map(|effect| &effect.keys as &dyn Keyed));
            }
            Role::Base(attribute) | Role::Current(attribute) | Role::Upto(attribute, _) => {
                names.insert(link.name(attribute));
                owners.push(&review.attribute(attribute).node);
            }
            Role::Tag(tag) => _ = names.insert(link.name(tag)),
            Role::Until(_) | Role::Stacks(_) | Role::Global(_) | Role::Link(_) | Role::Size(_) => {}
        }
    }
    // An effect's key says more than an attribute's name, and a cycle of bounds has only those.
    let at = cycle.iter().filter_map(|&role| in_effect(review, role)).min();
    let Some(at) = at.or_else(|| cycle.iter().filter_map(|&role| in_attribute(review, role)).min())
    else {
        return;
    };
    let message = format!(
        "a cycle is possible through {}, and is cut if 10 passes do not settle it; \
         a read through `base`, `snapshot` or an earlier channel's `upto` makes none",
        listed(names)
    );
    link.report.warn(Warning::PossibleCycle, &owners, at, message);
}

fn in_effect(review: &Review, role: Role) -> Option<Place> {
    let node = match role {
        Role::While(effect) => review.effect(effect)?.keys.get("while"),
        Role::Modifier(effect, place) => {
            review.effect(effect)?.keys.list("modifiers").get(place as usize)
        }
        _ => None,
    };
    node.map(|node| node.at)
}

fn in_attribute(review: &Review, role: Role) -> Option<Place> {
    let (Role::Current(attribute) | Role::Base(attribute)) = role else { return None };
    Some(review.attribute(attribute).at)
}
