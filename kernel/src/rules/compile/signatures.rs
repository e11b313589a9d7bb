//! Makes the signatures under which a save keeps its captures and its places in scripts.

use alloc::{boxed::Box, collections::BTreeMap, vec, vec::Vec};

use super::functions::{BuiltIn, GeneralFunction, query_within};
use crate::{
    expr::parse::{Form, Syntax},
    id::{RawId, table_of},
    place::Place,
    rules::{
        canonical::Canonical,
        document::{Field, Node, Value},
    },
    shape::Noun,
    signature::Signature,
};

#[derive(Clone, Default)]
struct Signer {
    form: Canonical,
    names: Vec<(u8, u64)>,
}

impl Signer {
    fn finish(&self) -> Signature {
        Signature { form: self.form.hash(), names: self.names.as_slice().into() }
    }

    fn name(&mut self, noun: Noun, name: &str) {
        if noun == Noun::Attribute && name.contains('.') {
            return name.split('.').for_each(|part| self.name(noun, part));
        }
        let table = table_of(noun).or((noun == Noun::Curve).then_some(Signature::CURVES));
        match table {
            Some(table) => {
                self.form.count(b'N', table.into());
                self.names.push((table, RawId::stamp_of(name)));
            }
            None => self.form.text(b't', name),
        }
    }

    /// `noun` says what a bare word here names.
    fn syntax(&mut self, syntax: &Syntax, noun: Option<Noun>) {
        if let Some((noun, word)) = noun.zip(syntax.word()) {
            return self.name(noun, &word);
        }
        if let Form::Word(word) = &syntax.form
            && let Some((head, name)) = word.split_once('.')
        {
            self.form.text(b'w', head);
            return self.name(noun_after(head), name);
        }
        if let Form::Dotted(call, names) = &syntax.form {
            self.syntax(call, noun);
            return self.name(Noun::Attribute, names);
        }
        self.form.syntax_without_parts(syntax);
        if let Some([base, exponent]) = syntax.arguments_of("pow") {
            self.syntax(base, noun);
            // A save must keep its value whether or not the rules have been given this `floor`.
            let floored = exponent.arguments_of("floor").and_then(<[_]>::first);
            return self.syntax(floored.unwrap_or(exponent), noun);
        }
        let named = named_argument(syntax);
        syntax.each_part(|part| {
            let here = named.filter(|named| core::ptr::eq(named.0, part));
            self.syntax(part, here.map(|named| named.1).or(noun));
        });
    }

    /// A table of names is in the order of those names, which a rename changes. So each of its entries
    /// goes to `apart`, as a signature of its own.
    fn node(&mut self, node: &Node, apart: &mut Vec<Signature>) {
        match &node.value {
            Value::Name(noun, name) => self.name(*noun, name),
            // Likewise for a step's `by`.
            Value::Text(text) if text.eq_ignore_ascii_case("outer") => {
                self.form.text(b't', "target")
            }
            Value::Expression(syntax) => self.syntax(syntax, None),
            Value::Query(syntax, _) => self.syntax(syntax, Some(Noun::Tag)),
            Value::Map(noun, entries) => {
                for entry in entries {
                    let mut signer = Self::default();
                    signer.name(*noun, &entry.name);
                    signer.node(&entry.node, apart);
                    apart.push(signer.finish());
                }
            }
            Value::Table(table) => {
                for field in by_key(&table.fields) {
                    self.form.text(b'k', field.key.name);
                    self.node(&field.node, apart);
                }
            }
            Value::List(items) if items.iter().any(|it| it.text().is_none()) => {
                self.form.count(b'[', items.len() as u64);
                items.iter().for_each(|item| self.node(item, apart));
            }
            _ => self.form.node(node),
        }
    }

    /// Notes the place of each expression under `node`, which stands at the place that this has so far.
    fn places(mut self, node: &Node, all: &mut BTreeMap<Place, Signature>) {
        match &node.value {
            Value::Expression(_) => _ = all.insert(start_of(node.at), self.finish()),
            Value::Let(name, _) => {
                self.form.text(b'=', name);
                all.insert(start_of(node.at), self.finish());
            }
            Value::List(items) => items.iter().for_each(|item| self.clone().places(item, all)),
            Value::Map(noun, entries) => {
                for entry in entries {
                    let mut signer = self.clone();
                    signer.name(*noun, &entry.name);
                    signer.places(&entry.node, all);
                }
            }
            Value::Table(table) => {
                for field in by_key(&table.fields) {
                    if let Value::Name(noun, name) = &field.node.value {
                        self.name(*noun, name);
                    }
                }
                table.fields.iter().for_each(|field| self.clone().field_places(field, all));
            }
            _ => {}
        }
    }

    fn field_places(mut self, field: &Field, all: &mut BTreeMap<Place, Signature>) {
        self.form.text(b'k', field.key.name);
        self.places(&field.node, all);
    }
}

fn by_key(fields: &[Field]) -> Vec<&Field> {
    let mut fields: Vec<_> = fields.iter().collect();
    fields.sort_by_key(|field| field.key.name);
    fields
}

fn start_of(at: Place) -> Place {
    Place { end: at.start, ..at }
}

/// What the name in `head.Name` is.
fn noun_after(head: &str) -> Noun {
    match head.to_ascii_lowercase().as_str() {
        "global" => Noun::Global,
        "data" | "message" | "incoming" => Noun::Data,
        _ => Noun::Attribute,
    }
}

/// The argument of a call that is a name or a query.
pub(crate) fn named_argument(syntax: &Syntax) -> Option<(&Syntax, Noun)> {
    let Form::Call(name, arguments) = &syntax.form else { return None };
    match GeneralFunction::named(name) {
        Some(GeneralFunction::Stacks) => Some((arguments.get(1)?, Noun::Effect)),
        Some(GeneralFunction::Curve) => Some((arguments.first()?, Noun::Curve)),
        _ if let Some([_, link]) = syntax.arguments_of("linked") => Some((link, Noun::Link)),
        _ => query_within(syntax).map(|(query, _)| (query, Noun::Tag)),
    }
}

pub(crate) fn of_expression(syntax: &Syntax) -> Signature {
    let mut signer = Signer::default();
    signer.syntax(syntax, None);
    signer.finish()
}

/// The parts of a script's step, sorted.
pub(super) fn of_step(step: &Node) -> Box<[Signature]> {
    let (mut signer, mut parts) = (Signer::default(), vec![]);
    signer.node(step, &mut parts);
    parts.push(signer.finish());
    parts.sort_unstable();
    parts.into()
}

/// For the expression at each of `spots`, where it stands in a definition: by the keys above it and the
/// names beside it, and not by its position in any list. It tells one `snapshot(random())` from another.
pub(super) fn of_places<'a>(
    definition: impl Iterator<Item = &'a Field>,
    spots: impl ExactSizeIterator<Item = Place>,
) -> Box<[Signature]> {
    let mut all = BTreeMap::new();
    if spots.len() > 0 {
        definition.for_each(|field| Signer::default().field_places(field, &mut all));
    }
    let around = |spot| all.range(..=spot).next_back().map(|found| found.1.clone());
    spots.map(|spot| around(spot).unwrap_or_else(|| Signer::default().finish())).collect()
}
