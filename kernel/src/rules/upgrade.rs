//! Rewrites rules of an earlier behaviour, so that they say its results outright.
//!
//! So the simulation never asks how old its rules are.
//! The fingerprint is taken before it, so old rules keep the one that they had.

use alloc::{string::String, vec, vec::Vec};
use core::mem;

use super::{
    compile::{declared_tags, default_cooldown_tag, is_on_targets},
    defs::Defs,
    document::{Field, Keyed, Named, Node, Table, Value},
};
use crate::{
    expr::parse::{Form, Syntax},
    num::Num,
    place::Place,
};

/// Brings a document of rules up from `behaviour`.
pub(super) fn rules(document: &mut Table, behaviour: u32) {
    if behaviour != 1 {
        return;
    }
    set(document, "order", Value::Word("queued"));
    set(document, "requests", Value::Word("in_turn"));
    for (_, attribute) in definitions(document, "attribute") {
        set(attribute, "precision", Value::Number(Num::ten_thousandths(1)));
        set(attribute, "absent", Value::Number(Num::ZERO));
    }
    let extends =
        |effect: &Named| effect.node.get("stacking").is_some_and(|it| it.is("duration", "extend"));
    let any_extends = document.map("effect").iter().any(extends);
    definitions(document, "effect").for_each(|(_, keys)| effect(keys, any_extends));
    let is_declared = declared_tags(document);
    definitions(document, "ability").for_each(|(name, keys)| ability(name, keys, &is_declared));
    each_node(document, &mut |node| {
        floor_exponents_in(node);
        if is_on_targets(node)
            && node.word("by").is_some_and(|by| by.eq_ignore_ascii_case("target"))
        {
            value_mut(node, "by").into_iter().for_each(|by| *by = Value::Text("outer".into()));
        }
    });
}

/// Keeps the results of `behaviour` that were plain faults, which no key offers.
pub(super) fn faults(defs: &mut Defs, behaviour: u32) {
    defs.bounds_cut_bases_late = behaviour == 1;
}

/// Brings a document of scenarios and invariants up from `behaviour`.
pub(crate) fn tests(document: &mut Table, behaviour: u32) {
    if behaviour != 1 {
        return;
    }
    each_node(document, &mut |node| {
        floor_exponents_in(node);
        if let Value::Table(table) = &mut node.value {
            set(table, "allow_faults", Value::Flag(true));
        }
    });
}

/// Each key goes beside the one that it is about, so that the two are inherited together.
fn effect(keys: &mut Table, may_extend: bool) {
    if keys.has("period") {
        set(keys, "period_remainder", Value::Word("drop"));
    }
    if keys.has("while") || keys.has("until") {
        set(keys, "source_gone", Value::Word("keep"));
    }
    let duration = keys.fields.iter_mut().find(|field| may_extend && field.key.name == "duration");
    if let Some(Value::Expression(seconds)) = duration.map(|field| &mut field.node.value) {
        let mut tick = Syntax { at: seconds.at, form: Form::literal(Num::ONE) };
        wrap(&mut tick, "ticks", None);
        wrap(seconds, "max", Some(tick));
    }
}

fn ability(name: &str, keys: &mut Table, is_declared: impl Fn(&str) -> bool) {
    set(keys, "max_targets", Value::Whole(i32::MAX as u64));
    set(keys, "precheck_cost", Value::Flag(true));
    let tag = default_cooldown_tag(name);
    if !keys.has("cooldown") && is_declared(&tag) {
        set(keys, "cooldown_tag", Value::Text(tag));
    }
}

fn floor_exponents_in(node: &mut Node) {
    fn floor_exponents(syntax: &mut Syntax) {
        syntax.each_part_mut(floor_exponents);
        if let Form::Call(name, arguments) = &mut syntax.form
            && let ([_, exponent], true) = (&mut arguments[..], name.eq_ignore_ascii_case("pow"))
            && exponent.arguments_of("floor").is_none()
        {
            wrap(exponent, "floor", None);
        }
    }
    if let Value::Expression(syntax) | Value::Let(_, syntax) = &mut node.value {
        floor_exponents(syntax);
    }
}

/// Makes an expression the first argument of a call.
fn wrap(syntax: &mut Syntax, function: &str, second: Option<Syntax>) {
    let first =
        Syntax { at: syntax.at, form: mem::replace(&mut syntax.form, Form::All(Vec::new())) };
    let mut arguments = vec![first];
    arguments.extend(second);
    syntax.form = Form::Call(String::from(function), arguments);
}

/// Adds a key, if this kind of table takes it and it is not there.
fn set(table: &mut Table, key: &str, value: Value) {
    let key = table.kind.keys().find(|each| each.name == key).filter(|_| !table.has(key));
    let at = table.fields.first().map_or(Place::default(), |field| field.at);
    table.fields.extend(key.map(|key| Field { key, at, node: Node { at, value }, size: 0 }));
}

fn value_mut<'a>(node: &'a mut Node, key: &str) -> Option<&'a mut Value> {
    let Value::Table(table) = &mut node.value else { return None };
    table.fields.iter_mut().find(|field| field.key.name == key).map(|field| &mut field.node.value)
}

fn definitions<'a>(
    document: &'a mut Table,
    key: &'a str,
) -> impl Iterator<Item = (&'a str, &'a mut Table)> {
    let fields = document.fields.iter_mut().filter(move |field| field.key.name == key);
    let entries = fields.flat_map(|field| match &mut field.node.value {
        Value::Map(_, entries) => &mut entries[..],
        _ => &mut [],
    });
    entries.filter_map(|Named { name, node, .. }| match &mut node.value {
        Value::Table(table) => Some((name.as_str(), table)),
        _ => None,
    })
}

/// The grammar bounds the depth.
fn each_node(table: &mut Table, visit: &mut impl FnMut(&mut Node)) {
    fn walk(node: &mut Node, visit: &mut impl FnMut(&mut Node)) {
        visit(node);
        match &mut node.value {
            Value::List(items) | Value::Set(items) => {
                items.iter_mut().for_each(|it| walk(it, visit))
            }
            Value::Map(_, entries) => entries.iter_mut().for_each(|it| walk(&mut it.node, visit)),
            Value::Table(table) => each_node(table, visit),
            _ => {}
        }
    }
    table.fields.iter_mut().for_each(|field| walk(&mut field.node, visit));
}
