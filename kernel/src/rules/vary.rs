//! Makes rules that differ from others in a few numbers, each named by the path of its keys.
//!
//! The numbers are replaced in the document, which is then written out and loaded again. So a varied
//! rule set has passed every check, and has the fingerprint that editing its files would give.

use alloc::{
    collections::BTreeMap,
    format,
    string::{String, ToString},
    vec::Vec,
};

use super::{
    Diagnostic, LoadError, Rules, RulesBuilder, Source,
    document::{self, Field, Keyed, Named, Node, Table, Value, base_of},
    report::Report,
};
use crate::{
    expr::parse::{Form, Syntax},
    id::AttributeId,
    num::Num,
    place::Place,
    shape::{Key, Kind, Noun, Shape},
};

/// How many names an error offers in place of one that is not there.
const OFFERED: usize = 20;

impl Rules {
    /// See [`Scenario::with_numbers`](crate::Scenario::with_numbers).
    pub(crate) fn with_numbers(&self, numbers: &[(&str, Num)]) -> Result<Self, LoadError> {
        let mut document = Node { at: Place::default(), value: Value::Table(self.document()) };
        let mut editor =
            Editor { rules: self, sources: self.sources().into(), edited: BTreeMap::new() };
        for &(path, number) in numbers {
            let refuse = |why: String| LoadError([Diagnostic::about(path, &why)].into());
            let keys = split(path).map_err(refuse)?;
            inherit(&mut document, &keys);
            editor.set(&mut document, &keys, number).map_err(refuse)?;
        }
        let text = document.table().map(|table| document::write(table, &editor.sources));
        let mut source = Source::new("rules.toml", text.unwrap_or_default().as_bytes());
        source.label = "(varied rules)".into();
        let builder = RulesBuilder {
            sources: [source].into(),
            functions: self.registered(),
            unregistered: self.0.compiled.glossary.unregistered,
            behaviour: self.0.behaviour,
            ..Self::builder()
        };
        builder.build()
    }
}

/// `a."b.c"[0].d` has the keys `a`, `b.c`, `0` and `d`.
fn split(path: &str) -> Result<Vec<&str>, String> {
    let mut keys = Vec::new();
    for (place, part) in path.split(['"', '\'']).enumerate() {
        match place % 2 {
            0 => {
                keys.extend(part.split(['.', '[', ']']).map(str::trim).filter(|it| !it.is_empty()))
            }
            _ => keys.push(part),
        }
    }
    let advice = "expected keys with dots between them, such as `ability.Fireball.cooldown`";
    if keys.is_empty() { Err(advice.into()) } else { Ok(keys) }
}

/// Gives an effect or an ability its own copy of a key that it inherits, so that its base stays as it is.
/// An archetype adds to its base entry by entry, and needs no copy.
fn inherit(document: &mut Node, keys: &[&str]) -> Option<()> {
    let ([kind, name, key, ..], Value::Table(top)) = (keys, &mut document.value) else {
        return None;
    };
    let is_folded = |field: &&mut Field| {
        ["effect", "ability"].contains(&field.key.name) && field.key.name.eq_ignore_ascii_case(kind)
    };
    let Value::Map(_, all) = &mut top.fields.iter_mut().find(is_folded)?.node.value else {
        return None;
    };
    let (heir, key) = (position(all, name)?, key.to_ascii_lowercase());
    // Rules that have loaded have no cycle of `extends`.
    let mut owner = heir;
    while !all[owner].node.has(&key) {
        owner = base_of(all, all[owner].node.get("extends")?)?;
    }
    let field = all[owner].node.field(&key).filter(|_| owner != heir)?.clone();
    let Value::Table(table) = &mut all[heir].node.value else { return None };
    table.fields.push(field);
    Some(())
}

fn position(entries: &[Named], name: &str) -> Option<usize> {
    entries.iter().position(|entry| entry.name.eq_ignore_ascii_case(name))
}

/// What a key that is not written starts as, if it can lead to a number.
fn blank(shape: Shape) -> Option<Value> {
    match shape {
        Shape::Value | Shape::Duration | Shape::Number | Shape::Bound | Shape::Whole(..) => {
            Some(Value::Number(Num::ZERO))
        }
        Shape::Table(kind) => Some(Value::Table(Table { kind, fields: Vec::new() })),
        Shape::Map(noun, _) => Some(Value::Map(noun, Vec::new())),
        _ => None,
    }
}

/// Turns a bare name, such as an archetype's effect, into the table that can say more of it.
fn spell_out(node: &mut Node, kind: &'static Kind) {
    if let (Value::Name(..), Some(key)) = (&node.value, kind.keys().find(|key| key.required)) {
        let field = Field { key, at: node.at, node: node.clone(), size: 0 };
        node.value = Value::Table(Table { kind, fields: [field].into() });
    }
}

fn offer<'a>(word: &str, valid: impl Iterator<Item = &'a str> + Clone) -> String {
    if let Some(near) = Report::default().nearest(word, valid.clone()) {
        return format!("did you mean `{near}`?");
    }
    let mut names: Vec<_> = valid.take(OFFERED + 1).collect();
    names.iter_mut().skip(OFFERED).for_each(|last| *last = "and more");
    format!("there are {}", if names.is_empty() { "none".into() } else { names.join(", ") })
}

struct Editor<'a> {
    rules: &'a Rules,
    /// The rules' own, and then one for each expression that has been edited, with its new text.
    sources: Vec<Source>,
    /// For each of the latter: where the expression was written, and its numbers that have been replaced.
    edited: BTreeMap<u32, (Place, BTreeMap<Place, Num>)>,
}

impl Editor<'_> {
    fn set(&mut self, mut node: &mut Node, keys: &[&str], number: Num) -> Result<(), String> {
        let mut long_form = None;
        for (depth, key) in keys.iter().enumerate() {
            long_form.into_iter().for_each(|kind| spell_out(node, kind));
            let shape = node.field(&key.to_ascii_lowercase()).map(|field| field.key.shape);
            if let Some(Shape::List(Shape::NameOr(_, kind)) | Shape::Set(Shape::NameOr(_, kind))) =
                shape
            {
                long_form = Some(*kind);
            }
            let within = match depth {
                0 => "the top level".into(),
                _ => format!("`{}`", keys[..depth].join(".")),
            };
            if let Value::Expression(_) | Value::Let(..) = node.value {
                return self.set_within(node, &within, &keys[depth..], number);
            }
            node = self.enter(node, &within, key)?;
        }
        if node.table().is_some_and(|table| table.kind.name == "global") {
            node = self.enter(node, "", "value")?;
        }
        match &node.value {
            Value::Expression(Syntax { form: Form::Number { .. }, .. })
            | Value::Number(_)
            | Value::Whole(_) => node.value = Value::Number(number),
            Value::Expression(_) | Value::Let(..) => {
                return self.set_within(node, "it", &[], number);
            }
            Value::List(_) | Value::Set(_) => {
                return Err("it is a list; add the place of an item, from 0".into());
            }
            Value::Map(_, entries) => {
                let names = entries.iter().map(|entry| entry.name.as_str());
                return Err(format!("it is a table; add a name: {}", offer("", names)));
            }
            Value::Table(table) => {
                let names = table.fields.iter().map(|field| field.key.name);
                return Err(format!("it is a table; add a key: {}", offer("", names)));
            }
            _ => return Err("it is no number".into()),
        }
        Ok(())
    }

    /// What `node` has under a key. If that is left to its default, it is added.
    fn enter<'n>(
        &self,
        node: &'n mut Node,
        within: &str,
        key: &str,
    ) -> Result<&'n mut Node, String> {
        let at = node.at;
        match &mut node.value {
            Value::Table(Table { kind, fields }) => {
                let is_meant = |it: &Key| it.name.eq_ignore_ascii_case(key);
                let place = fields.iter().position(|it| is_meant(it.key)).unwrap_or(fields.len());
                if place == fields.len() {
                    let Some(key) = kind.keys().find(|it| is_meant(it)) else {
                        let names = kind.keys().map(|it| it.name);
                        return Err(format!("{within} has no key `{key}`; {}", offer(key, names)));
                    };
                    let value = blank(key.shape);
                    let value = value.ok_or_else(|| format!("{within} has no `{}`", key.name))?;
                    fields.push(Field { key, at, node: Node { at, value }, size: 0 });
                }
                Ok(&mut fields[place].node)
            }
            Value::Map(noun, entries) => {
                let place = position(entries, key).unwrap_or(entries.len());
                if place == entries.len() {
                    // Any attribute can be given a base or a cost, as an archetype inherits most of its own.
                    let all = self.rules.defs().names.all::<AttributeId>();
                    let more = all.iter().filter(|_| *noun == Noun::Attribute).map(String::as_str);
                    let Some(name) = more.clone().find(|it| it.eq_ignore_ascii_case(key)) else {
                        let written = entries.iter().map(|it| it.name.as_str());
                        let names =
                            written.chain(more.filter(|it| position(entries, it).is_none()));
                        return Err(format!("{within} has no `{key}`; {}", offer(key, names)));
                    };
                    let node = Node { at, value: Value::Number(Num::ZERO) };
                    entries.push(Named { name: name.into(), at, node });
                }
                Ok(&mut entries[place].node)
            }
            Value::List(items) | Value::Set(items) => {
                let count = items.len();
                let item = key.parse().ok().and_then(|place: usize| items.get_mut(place));
                item.ok_or_else(|| {
                    format!("{within} is a list of {count}, which count from 0, and has no `{key}`")
                })
            }
            _ => Err(format!("{within} has nothing within it, so leave out `{key}`")),
        }
    }

    /// Replaces the number of an expression whose place `keys` give.
    fn set_within(
        &mut self,
        node: &mut Node,
        within: &str,
        keys: &[&str],
        number: Num,
    ) -> Result<(), String> {
        let mut places = Vec::new();
        if let Some(syntax) = node.syntax() {
            syntax.walk(&mut |it| {
                places.extend(matches!(it.form, Form::Number { .. }).then_some(it.at))
            });
        }
        let (whole, mut replaced) =
            self.edited.get(&node.at.file).cloned().unwrap_or((node.at, BTreeMap::new()));
        let text = self.sources[whole.file as usize].text.clone();
        let written = &text[whole.span()];
        if written.contains('\\') {
            return Err(format!("{within} is an expression with a `\\`; write it without that"));
        }
        let chosen = if let [key] = keys { key.parse::<usize>().ok() } else { None };
        let Some(&place) = chosen.and_then(|place| places.get(place)) else {
            let each = |(place, at): (_, &Place)| format!("`.{place}` for {}", &text[at.span()]);
            let advice = match places.iter().enumerate().map(each).collect::<Vec<_>>() {
                choices if choices.is_empty() => "it holds no number".into(),
                choices => format!("add {}", choices.join(", or ")),
            };
            return Err(format!("{within} is the expression {written}; {advice}"));
        };
        replaced.insert(place, number);
        let (mut new, mut from) = (String::new(), whole.span().start);
        for (place, number) in &replaced {
            new.extend([&text[from..place.span().start], &number.to_string()]);
            from = place.span().end;
        }
        new += &text[from..whole.span().end];
        node.at = Place::new(self.sources.len(), 0..new.len());
        self.edited.insert(node.at.file, (whole, replaced));
        self.sources.push(Source::new("expression", new.as_bytes()));
        Ok(())
    }
}
