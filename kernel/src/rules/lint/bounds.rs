//! Warns where the difference between a base and a current value is likely to surprise.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    vec::Vec,
};

use super::Placed;
use crate::{
    id::{ArchetypeId, AttributeId},
    keyword::Operation,
    num::Num,
    rules::{
        defs::{Bound, Modifier},
        document::Keyed,
        review::{Review, Written},
        warning::Warning,
    },
};

/// For each attribute that a cost or an execution writes: which of those, and whose.
type Writers<'a> = BTreeMap<AttributeId, (&'static str, &'a str)>;

pub(super) fn review(review: &Review, modifiers: &[Placed]) {
    let mut writers = Writers::new();
    for (ability, def) in review.abilities() {
        for (attribute, _) in &def.cost {
            writers.entry(*attribute).or_insert(("the cost", &ability.name));
        }
    }
    for effect in &review.effects {
        for entry in &effect.def.execute {
            writers.entry(entry.attribute).or_insert(("an execution", &effect.written.name));
        }
    }
    modified_pools(review, modifiers, &writers);
    modified_caps(review, modifiers, &writers);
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

/// Bounds hold the base too, so what a cap takes from a stat stays lost.
fn modified_caps(review: &Review, modifiers: &[Placed], writers: &Writers) {
    let (link, defs) = (review.link, review.link.defs);
    let mut written: BTreeSet<_> = writers.keys().copied().collect();
    review.each_key(|Written { key, node, .. }| {
        let name = node.text().filter(|_| key == "set");
        written.extend(name.and_then(|name| defs.names.find::<AttributeId>(name)));
    });
    let bases = ranges_of_bases(review);
    // For each cap, a stat that it holds: one that starts above it, if there is any.
    let mut stats = BTreeMap::<AttributeId, (AttributeId, bool)>::new();
    for (stat, def) in defs.names.ids::<AttributeId>().zip(&defs.attributes) {
        let is_restored = def.meta || def.follow_max.is_some() || written.contains(&stat);
        if let Some(cap) = def.max.and_then(Bound::attribute)
            && !is_restored
            && !Warning::CapNotRestored.is_allowed_by(&review.attribute(stat).node)
        {
            let starts_above = bases[stat.index()].1 > bases[cap.index()].0;
            if stats.get(&cap).is_none_or(|known| starts_above && !known.1) {
                stats.insert(cap, (stat, starts_above));
            }
        }
    }
    for &(effect, modifier, at) in modifiers {
        if let Some(&(stat, starts_above)) = stats.get(&modifier.attribute)
            && (starts_above || !only_raises(modifier))
        {
            let (stat, cap) = (link.name(stat), review.attribute(modifier.attribute));
            let message = format!(
                "`{}` caps the base of `{stat}` too, and nothing restores what it takes; give \
                 `{stat}` a `follow_max`, or drop its `max` and take `min(…)` where it is read",
                cap.name
            );
            link.report.warn(Warning::CapNotRestored, &[&effect.keys, &cap.node], at, message);
        }
    }
}

/// The least and the greatest base that the rules give each attribute.
fn ranges_of_bases(review: &Review) -> Vec<(Num, Num)> {
    let defs = review.link.defs;
    let mut ranges: Vec<_> = defs.attributes.iter().map(|def| (def.base, def.base)).collect();
    let givers = defs.archetypes.iter().map(|def| &def.gives).chain(&defs.components);
    for &(attribute, base) in givers.flat_map(|def| &def.attributes) {
        let (least, most) = &mut ranges[attribute.index()];
        (*least, *most) = (base.min(*least), base.max(*most));
    }
    ranges
}

fn only_raises(modifier: &Modifier) -> bool {
    modifier.value.constant().is_some_and(|value| match modifier.operation {
        Operation::Add | Operation::AddFinal => value >= Num::ZERO,
        Operation::Multiply | Operation::Compound => value >= Num::ONE,
        Operation::Divide | Operation::Override => false,
    })
}

/// A bound that names an attribute the entity lacks does not apply.
fn missing_bounds(review: &Review) {
    /// Keeps a long chain of `extends` from taking quadratic time.
    const DEEPEST: usize = 32;
    let (link, defs, written) = (review.link, review.link.defs, review.rules.map("archetype"));
    let components = defs.components.iter().flat_map(|def| &def.attributes);
    let may_come: BTreeSet<_> = components.map(|each| each.0).collect();
    let extended: BTreeSet<_> = defs.archetypes.iter().filter_map(|def| def.parent).collect();
    for archetype in defs.names.ids::<ArchetypeId>().filter(|it| !extended.contains(it)) {
        let ancestry: Vec<_> = defs.ancestry(archetype).take(DEEPEST + 1).collect();
        if ancestry.len() > DEEPEST {
            continue;
        }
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
