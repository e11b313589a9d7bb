//! Gives each effect its summaries.

use alloc::vec::Vec;

use crate::{
    aggregate::LAST_CHANNEL,
    num::Num,
    rules::defs::{
        Defs, EffectDef, Followed, Role, Signals, Summary, Tested, Traits, Vertex, Via, bit,
    },
};

/// Needs the graph of dependencies.
pub(super) fn derive(defs: &mut Defs) {
    let summaries: Vec<_> = defs.effects.iter().map(|def| of_keys(def, defs)).collect();
    for (def, summary) in defs.effects.iter_mut().zip(summaries) {
        def.plan.summaries = [summary; 2];
    }
    for input in &defs.plan.vertices {
        for reader in &input.readers {
            let vertex = &defs.plan.vertices[reader.vertex as usize];
            // Until a qualified modifier is applied, no value depends on its tags. But they are
            // part of a cycle whether or not it is.
            let followed = match vertex.possible_cycle.is_empty() {
                true if reader.qualifies => Signals::QUALIFIERS.into(),
                true => input.bit,
                false => with_bounds(input, defs),
            };
            if let Some(&link) = reader.route.links().last() {
                let plan = &mut defs.links[usize::from(link)].plan;
                plan.followed = plan.followed.union(followed);
                continue;
            }
            let mut more = Summary { follows: followed, ..Summary::default() };
            if let Role::Until(_) = vertex.role {
                let until = defs.effects[reader.effect.index()].until.as_ref();
                let up_to = until.and_then(|until| until.chain()?.holds_only_up_to());
                if followed.attributes != 0 {
                    more.tests = Tested::new(followed.attributes, up_to.unwrap_or(Num::MAX));
                }
                more.follows.attributes = 0;
            }
            let plan = &mut defs.effects[reader.effect.index()].plan;
            let [from_another, from_itself] = &mut plan.summaries;
            *from_itself = from_itself.union(&more);
            match reader.via {
                Via::Target => *from_another = from_another.union(&more),
                Via::Source => plan.follows_of_source = plan.follows_of_source.union(followed),
            }
        }
    }
    for summary in defs.effects.iter_mut().flat_map(|def| &mut def.plan.summaries) {
        let does_more = Summary { modifies: 0, ..*summary } != Summary::default();
        summary.traits = summary.traits.with(Traits::MORE_THAN_MODIFIES, does_more);
    }
}

/// A qualified read of an attribute that is not there is still touched by that attribute's bounds. No
/// value can change by it, but a cycle is settled again.
fn with_bounds(input: &Vertex, defs: &Defs) -> Followed {
    let Role::Upto(attribute, LAST_CHANNEL) = input.role else { return input.bit };
    let bounds = defs.attributes[attribute.index()].bounding();
    bounds.map(Followed::attribute).fold(input.bit, Followed::union)
}

/// All of a summary but what the effect's expressions read.
fn of_keys(def: &EffectDef, defs: &Defs) -> Summary {
    let qualifies =
        def.modifiers.iter().any(|it| it.source_tags.is_some() || it.target_tags.is_some());
    let listens = def.listeners.iter().fold(0, |bits, it| bits | Summary::hearing(it.channel.tag));
    Summary {
        modifies: def.modifiers.iter().fold(0, |bits, it| bits | bit(it.attribute)),
        // An `until` may then see another value than the attribute's own.
        tests: if qualifies { Tested::AT_ANY_VALUE } else { Tested::default() },
        hears: listens | defs.hearing_of(&def.abilities),
        grants: def.abilities.iter().fold(0, |bits, &it| bits | Summary::granting(it)),
        traits: Traits::default()
            .with(Traits::IMMUNE, def.immune_to.is_some())
            .with(Traits::INTERCEPTS, !def.intercepts.is_empty())
            .with(Traits::BLOCKS, def.blocks.is_some())
            .with(Traits::LISTENS, !def.listeners.is_empty())
            .with(Traits::GRANTS_ABILITIES, !def.abilities.is_empty())
            .with(Traits::QUALIFIES, qualifies),
        ..Summary::default()
    }
}
