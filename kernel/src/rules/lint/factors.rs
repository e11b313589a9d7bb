//! Warns of lasting factors that take an attribute to 0, or past it.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
};

use super::Placed;
use crate::{
    id::{AttributeId, EffectId},
    keyword::Operation,
    num::Num,
    rules::{
        defs::EffectDef,
        document::Keyed,
        review::{Effect, Review, listed},
        warning::Warning,
    },
    tag::Query,
};

const ADVICE: &str =
    "factors add up, so use `compound`, a `group` or a `limit` on stacking by target";

/// What the factors below 1 of one attribute and channel can take off together.
#[derive(Default)]
struct Loss<'a> {
    total: Num,
    /// The strongest of those that never count together.
    rivals: BTreeMap<Rivalry<'a>, Num>,
    effects: BTreeSet<EffectId>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rivalry<'a> {
    Group(u16),
    /// Effects that match this query, and remove or refuse all that do.
    Family(&'a Query),
    /// By its place among all modifiers.
    Alone(usize),
}

pub(super) fn review(review: &Review, modifiers: &[Placed]) {
    let link = review.link;
    let mut losses = BTreeMap::<(AttributeId, u8), Loss>::new();
    for (place, &(effect, modifier, at)) in modifiers.iter().enumerate() {
        let attribute = review.attribute(modifier.attribute);
        let (name, owners) = (&attribute.name, [&effect.keys as &dyn Keyed, &attribute.node]);
        let Some(factor) = link.by_default(&modifier.value, &effect.def.inputs) else { continue };
        if factor < Num::ZERO
            && matches!(modifier.operation, Operation::Multiply | Operation::Compound)
        {
            let message = format!("this factor makes `{name}` negative; write 20% less as 0.8");
            link.report.warn(Warning::NegativeFactor, &owners, at, message);
        }
        // A factor of 0 or less asks for it.
        if modifier.operation != Operation::Multiply
            || !(Num::ZERO < factor && factor < Num::ONE)
            || effect.is_template()
            || owners.iter().any(|owner| Warning::MultiplyToZero.is_allowed_by(*owner))
        {
            continue;
        }
        let loss = (Num::ONE - factor) * most_at_once(effect, modifier.group.is_some());
        if loss.on_grid() >= Num::ONE {
            let message = format!("enough of this `multiply` takes `{name}` to 0: {ADVICE}");
            link.report.warn(Warning::MultiplyToZero, &[], at, message);
            continue;
        }
        let rivalry = match (modifier.group, family(effect.def)) {
            (Some(group), _) => Rivalry::Group(group),
            (None, Some(query)) => Rivalry::Family(query),
            (None, None) => Rivalry::Alone(place),
        };
        let sum = losses.entry((modifier.attribute, modifier.channel)).or_default();
        let was_above_zero = sum.total.on_grid() < Num::ONE;
        let strongest = sum.rivals.entry(rivalry).or_default();
        sum.total += (loss - *strongest).max(Num::ZERO);
        *strongest = loss.max(*strongest);
        sum.effects.insert(effect.id);
        if was_above_zero && sum.total.on_grid() >= Num::ONE {
            let effects = listed(sum.effects.iter().map(|&effect| link.name(effect)));
            let message = format!("together, {effects} `multiply` `{name}` to 0: {ADVICE}");
            link.report.warn(Warning::MultiplyToZero, &[], at, message);
        }
    }
}

/// How many times over one entity can have an effect's modifier.
fn most_at_once(effect: &Effect, is_in_group: bool) -> Num {
    let def = effect.def;
    let guards_itself =
        def.require.is_some() || def.immune_to.as_ref().is_some_and(|it| def.identity.matches(it));
    let is_single = is_in_group || effect.is_innate && !effect.is_applied || guards_itself;
    match def.stacking {
        Some(stacking) if is_single || !stacking.by_source => {
            Num::from_count(if stacking.scale { stacking.limit.into() } else { 1 })
        }
        None if is_single => Num::ONE,
        _ => Num::MAX,
    }
}

/// The query by which an effect keeps others like it off, as stances do.
fn family(def: &EffectDef) -> Option<&Query> {
    def.removes.iter().chain(&def.immune_to).find(|query| def.identity.matches(query))
}
