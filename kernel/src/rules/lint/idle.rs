//! Warns of what is written but can have no effect.

use alloc::{collections::BTreeSet, format, vec::Vec};

use super::{Review, each_key};
use crate::{
    expr::parse::{Form, Place, Syntax},
    id::{DataId, EffectId},
    rules::{
        compile::{BuiltIn, Folded, GeneralFunction},
        document::{Keyed, Node, Value},
    },
};

pub(super) fn review(review: &Review) {
    // An effect that others extend may leave the rest to them.
    let bases = review.rules.map("effect").iter().filter_map(|it| it.node.word("extends"));
    let bases: BTreeSet<EffectId> =
        bases.filter_map(|it| review.link.defs.names.find(it)).collect();
    for (_, keys) in review.effects.iter().filter(|(effect, _)| !bases.contains(effect)) {
        idle_keys(review, keys);
    }
    let mut read = BTreeSet::new();
    for field in &review.rules.fields {
        field.node.walk(&mut |node| {
            if let Value::Expression(syntax) | Value::Let(_, syntax) = &node.value {
                expression(review, syntax, &mut read);
            }
        });
    }
    unread_data(review, read);
}

fn idle_keys(review: &Review, keys: &Folded) {
    let stacking = keys.get("stacking");
    let has_limit = stacking.is_some_and(|it| it.has("limit"));
    let ends = !keys.is("duration", "infinite");
    for (field, works, needs) in [
        (keys.field("execute_on_apply"), keys.has("period"), "a `period`"),
        (keys.field("resume"), keys.has("period"), "a `period`"),
        (keys.field("on_overflow"), has_limit, "a `limit` on stacking"),
        (stacking.and_then(|it| it.field("overflow")), has_limit, "a `limit`"),
        (keys.field("on_expire"), ends, "a `duration` that ends"),
    ] {
        if let Some(field) = field.filter(|_| !works) {
            let message = format!("`{}` does nothing without {needs}", field.key.name);
            review.link.report.warn(field.at, message, None);
        }
    }
}

/// Notes the data that an expression reads, and warns of a fraction that `pow` would drop.
fn expression(review: &Review, syntax: &Syntax, read: &mut BTreeSet<DataId>) {
    match &syntax.form {
        Form::Word(word) => {
            let (head, name) = word.split_once('.').unwrap_or_default();
            if ["data", "incoming"].iter().any(|it| it.eq_ignore_ascii_case(head)) {
                read.extend(review.link.defs.names.find::<DataId>(name));
            }
        }
        Form::Call(name, arguments)
            if GeneralFunction::named(name) == Some(GeneralFunction::Pow) =>
        {
            if let [_, Syntax { at, form: Form::Number { value, .. } }] = arguments[..]
                && value != value.to_int()
            {
                let message = "`pow` uses only the whole part of this; take `sqrt` or a curve";
                review.link.report.warn(at, message, None);
            }
        }
        _ => {}
    }
    syntax.each_part(|part| expression(review, part, read));
}

/// A mention declares a data name, so a misspelt one is no error.
fn unread_data(review: &Review, mut read: BTreeSet<DataId>) {
    let link = review.link;
    read.extend(link.defs.fields.iter().flatten());
    let mut given: Vec<(&str, Place)> = Vec::new();
    each_key(review.rules, |table, key, node: &Node| match (key, &node.value) {
        // The game can hear any field of a message, and read an effect's own data.
        ("data", _) if matches!(table.kind.name, "send" | "broadcast" | "effect") => {}
        ("data" | "incoming", Value::Map(_, entries)) => {
            given.extend(entries.iter().map(|entry| (entry.name.as_str(), entry.at)));
        }
        ("set_data", Value::Name(_, name)) => given.push((name, node.at)),
        _ => {}
    });
    for (name, at) in given {
        if link.defs.names.find(name).is_some_and(|id| !read.contains(&id)) {
            let slip = link.report.slip(name, read.iter().map(|&id| link.name(id)));
            link.report.warn(at, format!("`{name}` is given, but no expression reads it"), slip);
        }
    }
}
