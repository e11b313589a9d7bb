//! Warns of what is written but can have no effect.

use alloc::format;

use crate::{
    expr::parse::Form,
    id::TagId,
    place::Place,
    rules::{
        compile::{BuiltIn, GeneralFunction},
        defs::Duration,
        document::{Keyed, Value},
        review::{Effect, Review},
        warning::Warning,
    },
};

pub(super) fn review(review: &Review) {
    for effect in &review.effects {
        // An effect that others extend may leave the rest to them.
        if effect.children.is_empty() {
            idle_keys(review, effect);
        }
        idle_drops(review, effect);
    }
    for (attribute, def) in review.attributes() {
        if let Some(base) = attribute.node.field("base").filter(|_| def.meta && def.base != 0) {
            let message = "`base` does nothing on a meta attribute, which always reads 0";
            review.link.report.warn(Warning::DoesNothing, &[&attribute.node], base.at, message);
        }
    }
    instant_instances(review);
}

fn idle_keys(review: &Review, Effect { keys, is_retimed, .. }: &Effect) {
    let stacking = |key| keys.get("stacking")?.field(key);
    let has_limit = stacking("limit").is_some();
    let ends =
        !keys.is("duration", "infinite") || *is_retimed || stacking("max_duration").is_some();
    for (field, works, needs) in [
        (keys.field("execute_on_apply"), keys.has("period"), "a `period`"),
        (keys.field("resume"), keys.has("period"), "a `period`"),
        (keys.field("on_overflow"), has_limit, "a `limit` on stacking"),
        (keys.field("on_expire"), ends, "a `duration` that ends"),
        (stacking("overflow"), has_limit, "a `limit`"),
        (stacking("expiry"), ends, "a `duration` that ends"),
        (stacking("period"), keys.has("period"), "a `period` of the effect's"),
    ] {
        if let Some(field) = field.filter(|_| !works) {
            let message = format!("`{}` does nothing without {needs}", field.key.name);
            review.link.report.warn(Warning::DoesNothing, &[keys], field.at, message);
        }
    }
}

fn idle_drops(review: &Review, Effect { written, keys, parent, .. }: &Effect) {
    let (link, parent) = (review.link, parent.map(|parent| &review.effects[parent].keys));
    let [tags, grants] = parent.map_or([&[][..]; 2], |keys| [&keys.tags, &keys.grants]);
    for (key, inherited) in [("tags", tags), ("grants", grants)] {
        for edit in written.node.list(key) {
            if let Value::Dropped(name) = &edit.value
                && let Some(tag) = link.defs.names.find::<TagId>(name)
                && inherited.binary_search(&tag).is_err()
            {
                let near = link.report.nearest(name, inherited.iter().map(|&tag| link.name(tag)));
                let message = format!("`{name}` is not inherited, so this drops nothing");
                link.report.warn_of_spelling(Warning::DoesNothing, &[keys], edit.at, message, near);
            }
        }
    }
}

/// An instant effect has no instances to count or remove.
fn instant_instances(review: &Review) {
    review.each_key(|written| {
        let check = |name: &str, at: Place| {
            let effect = review.place_of_effect(name).map(|place| review.effects[place].def);
            if effect.is_some_and(|def| matches!(def.duration, Duration::Instant)) {
                let message = format!(
                    "`{name}` is instant, so it is never there to find; give it a `duration`"
                );
                review.link.report.warn(Warning::DoesNothing, &[written.owner], at, message);
            }
        };
        if let Some(name) = written.node.text().filter(|_| written.key == "remove") {
            check(name, written.node.at);
        }
        written.each_value(|part| {
            if let Form::Call(function, arguments) = &part.form
                && GeneralFunction::named(function) == Some(GeneralFunction::Stacks)
                && let Some(effect) = arguments.get(1)
            {
                check(&effect.word().unwrap_or_default(), effect.at);
            }
        });
    });
}
