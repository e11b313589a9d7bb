//! Warns of factors and divisors that reach 0, or pass it.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
};

use super::{Placed, reach::most_at_once};
use crate::{
    expr::Expr,
    id::{AttributeId, EffectId},
    keyword::Operation,
    num::{Arithmetic, Num},
    rules::{
        defs::EffectDef,
        document::Keyed,
        review::{Effect, Review, listed},
        warning::Warning,
    },
    tag::Query,
};

/// What the factors below 1 of one attribute, channel and operation can take off together.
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
    lasting(review, modifiers);
    review.effects.iter().filter(|it| !it.is_template()).for_each(|it| executed(review, it));
}

/// For an operation whose magnitudes add up: its warning, and what comes of their reaching 0.
fn fall(operation: Operation, name: &str) -> Option<(Warning, &'static str, String)> {
    match operation {
        Operation::Multiply => {
            Some((Warning::MultiplyToZero, "multiply", format!("takes `{name}` to 0")))
        }
        Operation::Divide => Some((
            Warning::DivideToZero,
            "divide",
            format!("takes the divisor of `{name}` to 0, and past it flips the sign"),
        )),
        _ => None,
    }
}

const BY_ZERO: &str = "this divides by 0, which changes nothing; write `override = 0` for 0";

/// Stacks scale an execution as they do a modifier.
fn executed(review: &Review, Effect { keys, def, .. }: &Effect) {
    let link = review.link;
    for (entry, node) in def.execute.iter().zip(keys.list("execute")) {
        let attribute = review.attribute(entry.attribute);
        let owners = [keys as &dyn Keyed, &attribute.node];
        let Some(factor) = link.by_default(&entry.value, &def.inputs) else { continue };
        let Some((warning, key, fall)) = fall(entry.operation, &attribute.name) else { continue };
        let scaled = entry.operation.scale(factor, most_stacks(def), &Arithmetic::default());
        if entry.operation == Operation::Divide && is_zero(review, &entry.value) {
            link.report.warn(warning, &owners, node.at, BY_ZERO);
        } else if factor > Num::ZERO && scaled.on_grid() <= Num::ZERO {
            let message = format!(
                "with enough stacks this `{key}` {fall}: use `compound`, or a lower `limit`"
            );
            link.report.warn(warning, &owners, node.at, message);
        }
    }
}

/// How many times over one stack counts.
fn most_stacks(def: &EffectDef) -> u32 {
    def.stacking.filter(|it| it.scale).map_or(1, |it| it.limit)
}

fn is_zero(review: &Review, value: &Expr) -> bool {
    review.link.constant(value).is_some_and(|value| !value.is_true())
}

fn lasting(review: &Review, modifiers: &[Placed]) {
    const ADVICE: &str =
        "these add up, so use `compound`, a `group` or a `limit` on stacking by target";
    let link = review.link;
    let mut losses = BTreeMap::<(AttributeId, u8, Operation), Loss>::new();
    for (place, &(effect, modifier, at)) in modifiers.iter().enumerate() {
        let (attribute, operation) = (review.attribute(modifier.attribute), modifier.operation);
        let (name, owners) = (&attribute.name, [&effect.keys as &dyn Keyed, &attribute.node]);
        let Some(factor) = link.by_default(&modifier.value, &effect.def.inputs) else { continue };
        if factor < Num::ZERO && operation.neutral() == Num::ONE {
            let example = if operation == Operation::Divide { "1.25" } else { "0.8" };
            let message = format!("this makes `{name}` negative; write 20% less as {example}");
            link.report.warn(Warning::NegativeFactor, &owners, at, message);
        }
        if operation == Operation::Divide && is_zero(review, &modifier.value) {
            link.report.warn(Warning::DivideToZero, &owners, at, BY_ZERO);
            continue;
        }
        let Some((warning, key, fall)) = fall(operation, name) else { continue };
        // A factor of 0 or less asks for it.
        if !(Num::ZERO < factor && factor < Num::ONE)
            || effect.is_template()
            || owners.iter().any(|owner| warning.is_allowed_by(*owner))
        {
            continue;
        }
        let times = match operation {
            Operation::Divide => Num::from_count(most_stacks(effect.def).into()),
            _ => most_at_once(effect, modifier.group.is_some()),
        };
        let loss = (Num::ONE - factor) * times;
        if loss.on_grid() >= Num::ONE {
            link.report.warn(warning, &[], at, format!("enough of this `{key}` {fall}: {ADVICE}"));
            continue;
        }
        let rivalry = match (modifier.group, family(effect.def)) {
            (Some(group), _) => Rivalry::Group(group),
            (None, Some(query)) => Rivalry::Family(query),
            (None, None) => Rivalry::Alone(place),
        };
        let sum = losses.entry((modifier.attribute, modifier.channel, operation)).or_default();
        let was_above_zero = sum.total.on_grid() < Num::ONE;
        let strongest = sum.rivals.entry(rivalry).or_default();
        sum.total += (loss - *strongest).max(Num::ZERO);
        *strongest = loss.max(*strongest);
        sum.effects.insert(effect.id);
        if was_above_zero && sum.total.on_grid() >= Num::ONE {
            let effects = listed(sum.effects.iter().map(|&effect| link.name(effect)));
            let message = format!("together, {effects} have a `{key}` that {fall}: {ADVICE}");
            link.report.warn(warning, &[], at, message);
        }
    }
}

/// The query by which an effect keeps others like it off, as stances do.
fn family(def: &EffectDef) -> Option<&Query> {
    def.removes.iter().chain(&def.immune_to).find(|query| def.identity.matches(query))
}
