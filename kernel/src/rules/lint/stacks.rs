//! Warns of magnitudes that count their stacks twice.

use alloc::{collections::BTreeSet, format, string::String};

use crate::{
    expr::{
        Binary,
        parse::{Form, Syntax},
    },
    rules::{
        compile::{BuiltIn, GeneralFunction, Linker},
        document::{Keyed, Value},
        review::{Effect, Review, Written},
        warning::Warning,
    },
};

pub(super) fn review(review: &Review) {
    let mut applied_in_stacks = BTreeSet::new();
    review.each_key(|Written { table, key, node, .. }| {
        let name = node.text().filter(|_| key == "apply" && table.has("stacks"));
        applied_in_stacks.extend(name.and_then(|name| review.place_of_effect(name)));
    });
    for (place, effect) in review.effects.iter().enumerate().filter(|it| !it.1.is_template()) {
        match effect.def.stacking {
            Some(stacking) if stacking.scale && stacking.limit > 1 => {
                magnitudes(review, effect, "give its `stacking` `scale = false`, or drop `stacks`");
            }
            None if applied_in_stacks.contains(&place) => {
                magnitudes(review, effect, "drop `stacks`")
            }
            _ => {}
        }
    }
}

fn magnitudes(review: &Review, Effect { written, keys, .. }: &Effect, advice: &str) {
    let mut counts =
        Counts { link: review.link, effect: &written.name, words: [String::from("stacks")].into() };
    for node in keys.list("let") {
        if let Value::Let(name, syntax) = &node.value
            && counts.grow(syntax)
        {
            counts.words.insert(name.to_ascii_lowercase());
        }
    }
    for entry in keys.list("modifiers").iter().chain(keys.list("execute")) {
        let scaled = ["add", "multiply", "divide", "compound", "add_final"];
        if let Some(node) = scaled.iter().find_map(|key| entry.get(key))
            && matches!(&node.value, Value::Expression(syntax) if counts.grow(syntax))
        {
            let message = format!(
                "the stacks of `{}` scale this already, so reading them counts them twice; {advice}",
                written.name
            );
            review.link.report.warn(Warning::StacksTwice, &[keys], node.at, message);
        }
    }
}

/// The ways to read one effect's stacks.
struct Counts<'a> {
    link: Linker<'a>,
    effect: &'a str,
    /// `stacks`, and the `let` names that hold it.
    words: BTreeSet<String>,
}

impl Counts<'_> {
    /// Whether they go into a value, other than through a test, or a divisor that undoes the scaling.
    fn grow(&self, syntax: &Syntax) -> bool {
        let is =
            |part: &Syntax, word: &str| part.word().is_some_and(|it| it.eq_ignore_ascii_case(word));
        match &syntax.form {
            Form::Word(word) => self.words.contains(&word.to_ascii_lowercase()),
            Form::Negate(part) => self.grow(part),
            Form::Chain(first, rest) => {
                let is_test = |operator| {
                    !matches!(
                        operator,
                        Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Divide
                    )
                };
                let undoes = |operator, part| operator == Binary::Divide && self.grow(part);
                let mut factors = rest.iter().filter(|it| it.0.1 != Binary::Divide).map(|it| &it.1);
                !rest
                    .iter()
                    .any(|((_, operator), part)| is_test(*operator) || undoes(*operator, part))
                    && (self.grow(first) || factors.any(|part| self.grow(part)))
            }
            Form::Call(name, given) if let Some(formula) = self.link.formula(name) => {
                let mut words = BTreeSet::from([String::from("stacks")]);
                for (name, value) in formula.arguments.iter().zip(given) {
                    let name = name.to_ascii_lowercase();
                    _ = if self.grow(value) { words.insert(name) } else { words.remove(&name) };
                }
                formula.body().is_some_and(|body| Counts { words, ..*self }.grow(body))
            }
            Form::Call(name, arguments) => match (GeneralFunction::named(name), &arguments[..]) {
                (Some(GeneralFunction::Stacks), [who, effect, ..]) => {
                    is(who, "target") && is(effect, self.effect)
                }
                (
                    Some(
                        GeneralFunction::Has | GeneralFunction::Count | GeneralFunction::Remaining,
                    ),
                    _,
                ) => false,
                (Some(GeneralFunction::If | GeneralFunction::Curve), [_, parts @ ..])
                | (_, parts) => parts.iter().any(|part| self.grow(part)),
            },
            Form::Number { .. } | Form::Dotted(..) | Form::Not(_) | Form::All(_) | Form::Any(_) => {
                false
            }
        }
    }
}
