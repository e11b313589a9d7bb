//! What the rules as a whole say of each attribute.

use alloc::{vec, vec::Vec};

use crate::{
    action::Template,
    aggregate::Bounds,
    id::AttributeId,
    num::Num,
    rules::defs::{Bound, Defs},
};

pub(super) fn derive(defs: &mut Defs) {
    plan_bounds(defs);
    let pools = pools(defs);
    for (def, is_pool) in defs.attributes.iter_mut().zip(pools) {
        def.plan.absent =
            def.absent.unwrap_or(if is_pool { Num::ZERO } else { def.base.on_grid() });
    }
    defs.plan.contested = contested(defs);
}

fn plan_bounds(defs: &mut Defs) {
    for attribute in defs.names.ids::<AttributeId>() {
        let def = &mut defs.attributes[attribute.index()];
        let bounds = [def.min, def.max];
        let [min, max] = bounds.map(|bound| match bound {
            None => Some(None),
            Some(Bound::Number(value)) => Some(Some(value)),
            Some(Bound::Attribute(_)) => None,
        });
        def.plan.bounds = min.zip(max).map(|(min, max)| Bounds::new(min, max));
        for other in def.bounding() {
            defs.attributes[other.index()].plan.bounded.push(attribute);
        }
    }
}

/// For each attribute, whether it is meta, or a cost, an execution or a `set` writes it.
fn pools(defs: &Defs) -> Vec<bool> {
    let sets = defs.statements().filter_map(|it| match *it.template()? {
        Template::Set { attribute, .. } | Template::Add { attribute, .. } => Some(attribute),
        _ => None,
    });
    let costs = defs.abilities.iter().flat_map(|def| &def.cost).map(|cost| cost.attribute);
    let entries = defs.effects.iter().flat_map(|def| &def.execute).map(|entry| entry.attribute);
    let mut pools: Vec<_> = defs.attributes.iter().map(|def| def.meta).collect();
    sets.chain(costs).chain(entries).for_each(|attribute| pools[attribute.index()] = true);
    pools
}

fn contested(defs: &Defs) -> Vec<bool> {
    let mut bases = vec![(None, false); defs.attributes.len()];
    for &(attribute, base) in defs.components.iter().flat_map(|def| &def.attributes) {
        let (first, differs) = &mut bases[attribute.index()];
        *differs |= *first.get_or_insert(base) != base;
    }
    let differs = |given: &(AttributeId, Num)| bases[given.0.index()].1;
    let all = defs.components.iter();
    all.map(|def| !defs.requests_in_turn && def.attributes.iter().any(differs)).collect()
}
