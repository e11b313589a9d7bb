//! Visits the keys, tables and expressions of a document. The grammar bounds the depth.

use alloc::{collections::BTreeSet, vec::Vec};

use super::Effect;
use crate::{
    expr::parse::{Form, Syntax},
    rules::{
        compile::{Formula, Linker, named_argument},
        document::{Keyed, Node, Table, Value},
    },
};

/// One key, where it is written.
#[derive(Clone, Copy)]
pub(crate) struct Written<'a> {
    /// The definition, scenario or invariant that it is in, or else the top level.
    pub owner: &'a dyn Keyed,
    pub table: &'a Table,
    pub key: &'static str,
    pub node: &'a Node,
}

impl<'a> Written<'a> {
    /// Visits each part of the key's own expressions, but not those of the tables within it.
    pub fn each_value(&self, mut visit: impl FnMut(&'a Syntax)) {
        fn own<'a>(node: &'a Node, visit: &mut impl FnMut(&'a Syntax)) {
            match &node.value {
                Value::Expression(syntax) | Value::Let(_, syntax) => each_value(syntax, visit),
                Value::List(items) => items.iter().for_each(|item| own(item, visit)),
                Value::Map(_, entries) => entries.iter().for_each(|entry| own(&entry.node, visit)),
                _ => {}
            }
        }
        own(self.node, &mut visit);
    }
}

/// Visits each key of a document once. If `effects` are given, an effect owns what it inherits too.
pub(crate) fn each_key<'a>(
    document: &'a Table,
    effects: &'a [Effect<'a>],
    mut visit: impl FnMut(Written<'a>),
) {
    for field in &document.fields {
        let (key, node) = (field.key.name, &field.node);
        visit(Written { owner: document, table: document, key, node });
        let named = document.map(key).iter().map(|definition| &definition.node);
        for (place, definition) in named.chain(node.items()).enumerate() {
            let owner: &dyn Keyed = match effects.get(place).filter(|_| key == "effect") {
                Some(effect) => &effect.keys,
                None => definition,
            };
            each_table(definition, |table| {
                for field in &table.fields {
                    visit(Written { owner, table, key: field.key.name, node: &field.node });
                }
            });
        }
    }
}

pub(crate) fn each_table<'a>(within: &'a Node, mut visit: impl FnMut(&'a Table)) {
    within.walk(&mut |node| node.table().into_iter().for_each(&mut visit));
}

/// Visits an expression and its parts, apart from the arguments that are names or queries.
pub(crate) fn each_value<'a>(syntax: &'a Syntax, visit: &mut impl FnMut(&'a Syntax)) {
    visit(syntax);
    let named = named_argument(syntax).map(|(argument, _)| argument);
    syntax.each_part(|part| {
        if !named.is_some_and(|named| core::ptr::eq(named, part)) {
            each_value(part, visit);
        }
    });
}

/// As [`each_value`], and then the body of each formula that this reaches, once and without its arguments.
pub(crate) fn each_reached<'a>(
    link: Linker<'a>,
    syntax: &'a Syntax,
    visit: &mut impl FnMut(&'a Syntax),
) {
    let (mut open, mut seen, mut next) = (Vec::new(), BTreeSet::new(), Some((syntax, None)));
    while let Some((syntax, within)) = next {
        each_value(syntax, &mut |part| {
            if let Form::Call(name, _) = &part.form
                && let Some(formula) = link.formula(name).filter(|it| seen.insert(&it.name))
            {
                open.extend(formula.body().map(|body| (body, Some(formula))));
            }
            if within.is_none_or(|formula: &Formula| formula.argument(part).is_none()) {
                visit(part);
            }
        });
        next = open.pop();
    }
}

impl Node {
    /// Visits each part of each expression within it, and of the formulas that those call.
    pub(in crate::rules) fn each_value<'a>(
        &'a self,
        link: Linker<'a>,
        mut visit: impl FnMut(&'a Syntax),
    ) {
        self.each_expression(|syntax| each_reached(link, syntax, &mut visit));
    }
}

/// The `Name` of `head.Name`.
pub(crate) fn name_after<'a>(head: &str, syntax: &'a Syntax) -> Option<&'a str> {
    let Form::Word(word) = &syntax.form else { return None };
    word.split_once('.').filter(|parts| parts.0.eq_ignore_ascii_case(head)).map(|parts| parts.1)
}
