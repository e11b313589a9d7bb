//! Definitions whose keys contradict one another, or hold a number that cannot be meant.

use alloc::format;

use crate::{
    expr::Expr,
    num::Num,
    rules::{
        defs::{AttributeDef, Bound, Duration},
        document::{Keyed, Named, Value},
        review::{Effect, Review},
    },
};

pub(super) fn check(review: &Review) {
    for effect in &review.effects {
        name(review, effect.written);
        constants(review, effect);
        idle_period(review, effect);
    }
    review.attributes().for_each(|(written, def)| bounds(review, written, def));
    pause(review);
}

fn name(review: &Review, Named { name, at, .. }: &Named) {
    if ["self", "incoming"].iter().any(|word| word.eq_ignore_ascii_case(name)) {
        let message = format!(
            "`{name}` is a word of the language; give the effect another name, \
             with `was = \"{name}\"` if saves hold it"
        );
        review.link.report.error(*at, message);
    }
}

/// An inherited key is reported for the effect that writes it.
fn constants(review: &Review, Effect { written, def, .. }: &Effect) {
    let (link, name) = (review.link, &written.name);
    let constant =
        |key, value: Option<&Expr>| Some((written.node.get(key)?.at, link.constant(value?)?));
    if let Some((at, chance)) = constant("chance", def.chance.as_ref())
        && chance.on_grid() > Num::ONE
    {
        let message = format!(
            "the `chance` of `{name}` is {chance}, but a chance runs from 0 to 1; write 25% as 0.25"
        );
        link.report.error(at, message);
    }
    let duration = if let Duration::Timed(seconds) = &def.duration { Some(seconds) } else { None };
    for (key, value, advice) in [
        (
            "duration",
            duration,
            "write \"infinite\" for ever, or leave it out for an instant effect",
        ),
        ("period", def.period.as_ref().map(|it| &it.seconds), "leave it out for no period"),
    ] {
        if let Some((at, seconds)) = constant(key, value).filter(|it| it.1 <= Num::ZERO) {
            let message = format!(
                "the `{key}` of `{name}` is {seconds}, which would be one tick; \
                 {advice}, or write \"ticks(1)\""
            );
            link.report.error(at, message);
        }
    }
}

fn idle_period(review: &Review, Effect { written, keys, def, children, .. }: &Effect) {
    let Some(period) = keys.field("period") else { return };
    let works = !def.execute.is_empty() || def.on_execute.is_some() || !def.cues.is_empty();
    // An inherited period cannot be dropped, so emptying its work is the way to switch it off.
    let own = &written.node;
    let is_emptied =
        !own.has("period") && ["execute", "on_execute", "cues"].iter().any(|key| own.has(key));
    if works || is_emptied || !children.is_empty() {
        return;
    }
    let advice = match def.modifiers.is_empty() {
        true => "give it `execute`, `on_execute` or `cues`, or remove the `period`",
        false => "to change a base each period, write its `modifiers` as `execute`",
    };
    let message = format!("the `period` of `{}` has nothing to execute; {advice}", written.name);
    review.link.report.error(if own.has("period") { period.at } else { written.at }, message);
}

fn bounds(review: &Review, Named { name, node, .. }: &Named, def: &AttributeDef) {
    let link = review.link;
    if let (Some(Bound::Number(min)), Some(Bound::Number(max))) = (def.min, def.max)
        && let Some(field) = node.field("min").filter(|_| min > max)
    {
        let message = format!(
            "the `min` of `{name}` is above its `max`, so it would always be {min}; swap them"
        );
        link.report.error(field.at, message);
    }
    for (key, bound) in [("min", def.min), ("max", def.max)] {
        if let Some((bound, written)) = bound.and_then(Bound::attribute).zip(node.get(key))
            && link.defs.attributes[bound.index()].meta
        {
            let message = format!(
                "`{}` is a meta attribute and always reads 0; \
                 bound `{name}` by a number, or an attribute that stores one",
                link.name(bound)
            );
            link.report.error(written.at, message);
        }
    }
}

/// Nearly every tag matches `not X`, so nearly every effect that grants one would be exempt.
fn pause(review: &Review) {
    if let Some((query, node)) = review.link.defs.pause.as_ref().zip(review.rules.get("pause"))
        && let Value::Query(_, text) = &node.value
        && query.holds(&|_, _| false)
    {
        let message = format!(
            "`{text}` holds without any tag, so effects that grant an unrelated tag match it and \
             are never paused, cooldowns among them; pause by a tag that is present"
        );
        review.link.report.error(node.at, message);
    }
}
