//! Warns of lasting modifiers that are likely to surprise.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    vec::Vec,
};

use super::{Review, each_key, listed};
use crate::{
    expr::parse::Place,
    id::{AbilityId, AttributeId, EffectId},
    keyword::Operation,
    num::Num,
    rules::{
        defs::{EffectDef, Modifier},
        document::{Keyed, Node},
    },
};

/// A modifier, with the effect that has it and the place where it is written.
type Written<'a> = (EffectId, &'a Modifier, Place);

pub(super) fn review(review: &Review) {
    let mut all: Vec<Written> = Vec::new();
    for (effect, keys) in &review.effects {
        let modifiers = review.link.defs.effects[effect.index()].modifiers.iter();
        let pairs = modifiers.zip(keys.list("modifiers"));
        all.extend(pairs.map(|(modifier, node)| (*effect, modifier, node.at)));
    }
    all.sort_by_key(|&(_, _, at)| at);
    spent_attributes(review, &all);
    vanishing_factors(review, &all);
}

/// A bonus to Health is no health that damage can take, nor one to Mana mana that a cost can.
fn spent_attributes(review: &Review, modifiers: &[Written]) {
    let link = review.link;
    let mut writers = BTreeMap::<AttributeId, (&str, &str)>::new();
    for (ability, def) in link.defs.names.ids::<AbilityId>().zip(&link.defs.abilities) {
        for (attribute, _) in &def.cost {
            writers.entry(*attribute).or_insert(("the cost", link.name(ability)));
        }
    }
    for (effect, def) in link.defs.names.ids::<EffectId>().zip(&link.defs.effects) {
        for entry in &def.execute {
            writers.entry(entry.attribute).or_insert(("an execution", link.name(effect)));
        }
    }
    for (_, modifier, at) in modifiers {
        if let Some((what, writer)) = writers.get(&modifier.attribute) {
            let name = link.name(modifier.attribute);
            let message = format!(
                "this modifier shapes only the current value of `{name}`, but {what} of `{writer}` \
                 writes its base; for a pool, modify its maximum instead"
            );
            link.report.warn(*at, message, None);
        }
    }
}

/// What the factors below 1 of one attribute and channel can take off together.
#[derive(Default)]
struct Loss {
    total: Num,
    /// The strongest of each group, or of each modifier that effects inherit.
    rivals: BTreeMap<Result<u16, Place>, Num>,
    effects: BTreeSet<EffectId>,
}

fn vanishing_factors(review: &Review, modifiers: &[Written]) {
    let (link, innate) = (review.link, innate_effects(review));
    let advice = "factors add up, so use `compound`, a `group` or a `limit` on stacking by target";
    let mut losses = BTreeMap::<(AttributeId, u8), Loss>::new();
    for &(effect, modifier, at) in modifiers {
        // A factor of 0 or less asks for it.
        let factor = modifier.value.constant().filter(|&it| Num::ZERO < it && it < Num::ONE);
        let (Operation::Multiply, Some(factor)) = (modifier.operation, factor) else { continue };
        let (def, name) = (&link.defs.effects[effect.index()], link.name(modifier.attribute));
        let is_single = modifier.group.is_some() || innate.contains(&effect) || guards_itself(def);
        let loss = (Num::ONE - factor) * most_at_once(def, is_single);
        if loss.on_grid() >= Num::ONE {
            let message = format!("enough of this `multiply` takes `{name}` to 0: {advice}");
            link.report.warn(at, message, None);
            continue;
        }
        let sum = losses.entry((modifier.attribute, modifier.channel)).or_default();
        let was_above_zero = sum.total.on_grid() < Num::ONE;
        let strongest = sum.rivals.entry(modifier.group.ok_or(at)).or_default();
        sum.total += (loss - *strongest).max(Num::ZERO);
        *strongest = loss.max(*strongest);
        sum.effects.insert(effect);
        if was_above_zero && sum.total.on_grid() >= Num::ONE {
            let effects = listed(sum.effects.iter().map(|&effect| link.name(effect)));
            let message = format!("together, {effects} `multiply` `{name}` to 0: {advice}");
            link.report.warn(at, message, None);
        }
    }
}

/// How many times over one entity can have an effect's modifiers.
fn most_at_once(def: &EffectDef, is_single: bool) -> Num {
    match def.stacking {
        Some(stacking) if is_single || !stacking.by_source => {
            Num::from_count(if stacking.scale { stacking.limit.into() } else { 1 })
        }
        None if is_single => Num::ONE,
        _ => Num::MAX,
    }
}

/// Whether an effect seems to keep further instances of itself off.
fn guards_itself(def: &EffectDef) -> bool {
    def.require.is_some() || def.immune_to.as_ref().is_some_and(|query| def.identity.matches(query))
}

/// The effects that come with archetypes or components, and that no action applies.
fn innate_effects(review: &Review) -> BTreeSet<EffectId> {
    let (mut innate, mut applied) = (BTreeSet::new(), BTreeSet::new());
    let id = |node: &Node| review.link.defs.names.find::<EffectId>(node.text()?);
    each_key(review.rules, |_, key, node| match key {
        "effects" => innate.extend(node.items().iter().filter_map(id)),
        "apply" => applied.extend(id(node)),
        _ => {}
    });
    &innate - &applied
}
