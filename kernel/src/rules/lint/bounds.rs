//! Warns where the difference between a base and a current value is likely to surprise.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    vec::Vec,
};

use super::Placed;
use crate::{
    id::AttributeId,
    num::Num,
    rules::{document::Keyed, review::Review, warning::Warning},
};

/// For each attribute that a cost or an execution writes: which of those, and whose.
type Writers<'a> = BTreeMap<AttributeId, (&'static str, &'a str)>;

pub(super) fn review(review: &Review, modifiers: &[Placed]) {
    let mut writers = Writers::new();
    for (ability, def) in review.abilities() {
        for attribute in def.cost.iter().map(|cost| &cost.attribute) {
            writers.entry(*attribute).or_insert(("the cost", &ability.name));
        }
    }
    for effect in &review.effects {
        for entry in &effect.def.execute {
            writers.entry(entry.attribute).or_insert(("an execution", &effect.written.name));
        }
    }
    modified_pools(review, modifiers, &writers);
    missing_bounds(review);
}

/// A bonus to Health is no health that damage can take, nor one to Mana mana that a cost can.
fn modified_pools(review: &Review, modifiers: &[Placed], writers: &Writers) {
    for &(effect, modifier, at) in modifiers {
        if let Some((what, writer)) = writers.get(&modifier.attribute) {
            let pool = review.attribute(modifier.attribute);
            let message = format!(
                "this modifier shapes only the current value of `{}`, but {what} of `{writer}` \
                 writes its base; for a pool, modify its maximum instead",
                pool.name
            );
            review.link.report.warn(
                Warning::ModifiedPool,
                &[&effect.keys, &pool.node],
                at,
                message,
            );
        }
    }
}

/// A bound that names an attribute the entity lacks does not apply.
fn missing_bounds(review: &Review) {
    let (link, defs, written) = (review.link, review.link.defs, review.rules.map("archetype"));
    let components = defs.components.iter().flat_map(|def| &def.attributes);
    let may_come: BTreeSet<_> = components.map(|each| each.0).collect();
    for archetype in review.leaf_archetypes() {
        let ancestry: Vec<_> = defs.ancestry(archetype).collect();
        let lists = || ancestry.iter().map(|it| &defs.archetypes[it.index()].gives.attributes);
        let has = |id| lists().any(|list| list.binary_search_by_key(&id, |each| each.0).is_ok());
        let mut nodes = ancestry.iter().map(|it| &written[it.index()].node);
        let allows = nodes.find(|node| node.has("allow"));
        let gap = |&(attribute, _): &(AttributeId, Num)| {
            let def = &defs.attributes[attribute.index()];
            let mut bounds = [def.max, def.min].into_iter().filter_map(|bound| bound?.attribute());
            let is_allowed = Warning::MissingBound.is_allowed_by(&review.attribute(attribute).node);
            let bound =
                bounds.find(|&bound| !is_allowed && !may_come.contains(&bound) && !has(bound));
            Some((link.name(attribute), link.name(bound?)))
        };
        if let Some((attribute, bound)) = lists().flatten().find_map(gap) {
            let archetype = &written[archetype.index()];
            let message = format!(
                "`{}` has `{attribute}` but not `{bound}`, so that bound does not apply; \
                 add it to the `attributes`",
                archetype.name
            );
            let owner = allows.unwrap_or(&archetype.node);
            link.report.warn(Warning::MissingBound, &[owner], archetype.at, message);
        }
    }
}
