//! Warns of chances that are written as percentages.

use alloc::format;

use crate::{
    expr::{
        Binary, Load, Op,
        parse::{Form, Syntax},
    },
    id::GlobalId,
    num::Num,
    rules::{
        compile::{BuiltIn, GeneralFunction, RuleFunction},
        document::{Keyed, Node, place_of},
        review::{Effect, Review, Written, name_after},
        warning::Warning,
    },
};

const ADVICE: &str = "write 25% as 0.25";

pub(super) fn review(review: &Review) {
    let link = review.link;
    let above_one = |value: Option<Num>| value.map(Num::on_grid).filter(|&it| it > Num::ONE);
    let warn = |owners: &[&dyn Keyed], at, Effect { written, .. }: &Effect, value: Option<Num>| {
        if let Some(value) = above_one(value) {
            let message = format!(
                "the `chance` of `{}` comes to {value}, but a chance runs from 0 to 1; {ADVICE}",
                written.name
            );
            link.report.warn(Warning::ChanceAboveOne, owners, at, message);
        }
    };
    for effect @ Effect { keys, def, .. } in &review.effects {
        if let Some((chance, node)) = def.chance.as_ref().zip(keys.get("chance")) {
            let stated = node.syntax().and_then(|syntax| greatest(review, keys, syntax));
            // One that is computed from the level alone may be meant to pass 1.
            let is_looked_up = |op: &Op| matches!(op, Op::Curve(_) | Op::Load(Load::Data(_)));
            let usual = link
                .by_default(chance, &def.inputs)
                .filter(|_| chance.ops().iter().any(is_looked_up));
            warn(&[keys], node.at, effect, usual.max(stated));
        }
    }
    review.each_key(|written @ Written { owner, table, key, node }| {
        if key == "apply"
            && let Some(place) = node.text().and_then(|name| review.place_of_effect(name))
            && let effect = &review.effects[place]
            && let Some(chance) = effect.keys.get("chance").and_then(Node::syntax)
            && let Some(given) = name_after("data", chance).and_then(|it| datum(table, it))
        {
            let value = given.syntax().and_then(|syntax| greatest(review, owner, syntax));
            warn(&[owner, &effect.keys], given.at, effect, value);
        }
        written.each_value(|part| {
            if above_one(rolled_against(part).and_then(|it| greatest(review, owner, it))).is_some()
            {
                let message = format!("`random()` is always below 1; {ADVICE}");
                link.report.warn(Warning::RollAboveOne, &[owner], part.at, message);
            }
        });
    });
}

fn datum<'a>(holder: &'a dyn Keyed, name: &str) -> Option<&'a Node> {
    let place = place_of(holder.map("data"), name)?;
    Some(&holder.map("data")[place].node)
}

/// What `random()` is compared with.
fn rolled_against(syntax: &Syntax) -> Option<&Syntax> {
    use Binary::{Greater, GreaterOrEqual, Less, LessOrEqual};
    let Form::Chain(left, rest) = &syntax.form else { return None };
    let [((_, Less | LessOrEqual | Greater | GreaterOrEqual), right)] = &rest[..] else {
        return None;
    };
    let is_roll = |side: &Syntax| side.arguments_of(RuleFunction::Random.name()).is_some();
    [(&**left, right), (right, left)].into_iter().find(|it| is_roll(it.0)).map(|it| it.1)
}

/// The greatest number that the rules state for a value that stands alone: a literal, default data, a
/// curve's highest point, or what a global or an attribute starts as; also as the whole of a formula.
fn greatest<'a>(review: &Review<'a>, owner: &dyn Keyed, mut syntax: &'a Syntax) -> Option<Num> {
    let defs = review.link.defs;
    loop {
        syntax = match (&syntax.form, syntax.arguments_of(RuleFunction::Snapshot.name())) {
            (_, Some([inner])) => inner,
            (Form::Call(name, _), _) if let Some(formula) = review.link.formula(name) => {
                formula.body()?
            }
            _ => break,
        };
    }
    if let Form::Number { value, .. } = syntax.form {
        Some(value)
    } else if let Some([curve, _]) = syntax.arguments_of(GeneralFunction::Curve.name()) {
        review.curve(&curve.word()?)?.points.iter().map(|point| point.1).max()
    } else if let Some(name) = name_after("data", syntax) {
        datum(owner, name).map(Node::number)
    } else if let Some(name) = name_after("global", syntax) {
        Some(defs.globals[defs.names.find::<GlobalId>(name)?.index()])
    } else {
        Some(defs.attributes[review.any_attribute_read(syntax)?.index()].base)
    }
}
