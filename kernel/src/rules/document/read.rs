//! Parses TOML, and checks its tables and lists against the grammar.

use alloc::{borrow::Cow, collections::BTreeSet, format, string::String, vec, vec::Vec};
use core::{cell::Cell, ops::Range};

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{Field, Keyed, Named, Node, Table, Value, advice, rows::complete_rows};
use crate::{
    expr::parse::is_name,
    place::Place,
    rules::{
        defs::Names,
        grammar::{HOOK, RULES, TESTS},
        report::Report,
        source::Source,
    },
    shape::{Key, Kind, Menu, Noun, Shape},
};

/// What to take from the files.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    /// All but scenarios and invariants.
    Rules,
    /// Scenarios and invariants, from files whose other faults have been reported.
    Tests,
    /// Scenarios and invariants, from files that may hold nothing else.
    OnlyTests,
}

pub(super) type Raw<'a> = Spanned<DeValue<'a>>;
type RawKey<'a> = Spanned<Cow<'a, str>>;

/// Reads one part of all the TOML files and transcripts, and joins their top levels.
pub(crate) fn read(sources: &[Source], part: Part, report: &Report) -> Table {
    let (kind, other) = if part == Part::Rules { (&RULES, &TESTS) } else { (&TESTS, &RULES) };
    let mut root = Table { kind, fields: Vec::new() };
    let files = sources.iter().enumerate().filter(|(_, it)| it.is_toml() || part == Part::Rules);
    let texts = files.flat_map(|(file, it)| it.toml_parts().map(move |span| (file, it, span)));
    for (file, source, span) in texts {
        let mut reader = DocumentReader {
            file,
            start: span.start,
            text: &source.text[span],
            report,
            size: Cell::new(0),
            broken: Vec::new(),
        };
        let Some(raw) = reader.parse(source, part != Part::Tests) else { continue };
        for (name, value) in in_order(&raw) {
            if let Some(key) = find(kind.keys(), name) {
                join(&mut root, reader.field(key, name, value), report);
            } else if part == Part::OnlyTests {
                reader.unknown_key(name, "a file of scenarios", kind.keys());
            } else if part == Part::Rules && find(other.keys(), name).is_none() {
                reader.unknown_key(name, "the top level", kind.keys().chain(other.keys()));
            }
        }
    }
    sort_joined(&mut root, report);
    if root.has("import") {
        complete_rows(&mut root, sources, report);
    }
    root
}

fn sort_joined(table: &mut Table, report: &Report) {
    for field in &mut table.fields {
        match &mut field.node.value {
            Value::Map(noun, entries) => sort_names(*noun, entries, report),
            Value::Table(inner) => sort_joined(inner, report),
            _ => {}
        }
    }
}

/// Adds a top-level key. Lists and tables may be spread over several files.
fn join(table: &mut Table, field: Field, report: &Report) {
    let Some(first) = table.fields.iter_mut().find(|each| each.key.name == field.key.name) else {
        return table.fields.push(field);
    };
    match (&mut first.node.value, field.node.value) {
        (Value::List(all), Value::List(more)) | (Value::Set(all), Value::Set(more)) => {
            all.extend(more);
        }
        (Value::Map(_, all), Value::Map(_, more)) => all.extend(more),
        (Value::Table(all), Value::Table(more)) => {
            more.fields.into_iter().for_each(|field| join(all, field, report));
        }
        (_, Value::Bad) => {}
        (all @ Value::Bad, more) => *all = more,
        _ => report.twice(first.at, field.at, &format!("`{}`", field.key.name)),
    }
}

fn sort_names(noun: Noun, entries: &mut Vec<Named>, report: &Report) {
    entries.sort_by(|a, b| Names::compare(&a.name, &b.name));
    entries.dedup_by(|again, first| {
        let same = again.name.eq_ignore_ascii_case(&first.name);
        if same {
            report.twice(first.at, again.at, &format!("{} `{}`", noun.as_str(), again.name));
        }
        same
    });
}

fn in_order<'t, 'a>(table: &'t DeTable<'a>) -> Vec<(&'t RawKey<'a>, &'t Raw<'a>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(name, _)| name.span().start);
    entries
}

fn find(mut keys: impl Iterator<Item = &'static Key>, name: &RawKey) -> Option<&'static Key> {
    keys.find(|key| key.name.eq_ignore_ascii_case(name.get_ref()))
}

pub(super) fn quoted<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
}

pub(super) struct DocumentReader<'a> {
    file: usize,
    /// Where `text` starts in that of the file.
    start: usize,
    pub text: &'a str,
    pub report: &'a Report,
    /// Grows by about the bytes of each value that is read.
    size: Cell<usize>,
    /// The lines that are not TOML, in order. What the parser made of them is only a guess.
    broken: Vec<Range<usize>>,
}

impl<'a> DocumentReader<'a> {
    fn parse(&mut self, source: &Source, complain: bool) -> Option<DeTable<'a>> {
        if source.garbled && source.is_toml() || self.text.contains('\0') {
            if complain {
                let start = self.text.find(['\0', char::REPLACEMENT_CHARACTER]).unwrap_or(0);
                let message = "this is not UTF-8 text; save the file as UTF-8";
                self.report.error(self.place(start..start + 1), message);
            }
            return None;
        }
        let (table, mut errors) = DeTable::parse_recoverable(self.text);
        errors.sort_by_key(|error| error.span().map(|span| span.start));
        for error in errors {
            let span = error.span().unwrap_or_default();
            let start = self.text.floor_char_boundary(span.start);
            if self.broken.last().is_some_and(|line| line.contains(&start)) {
                continue;
            }
            let line_start = self.text[..start].rfind('\n').map_or(0, |end| end + 1);
            let line_end = self.text[start..].find('\n').map_or(self.text.len(), |end| start + end);
            self.broken.push(line_start..line_end + 1);
            // The parser stumbles only some way past such a value, and blames what it finds there.
            let advice = advice::value_in_line(&self.text[line_start..line_end]);
            let advice =
                advice.map(|(at, text)| (line_start + at.start..line_start + at.end, text));
            if let Some((at, advice)) = advice.filter(|(at, _)| at.start <= span.start) {
                if complain {
                    self.report.error(self.place(at), format!("not valid TOML: {advice}"));
                }
                continue;
            }
            let message = match (error.message(), self.text.get(span.clone())) {
                ("duplicate key", Some(name)) => format!("`{name}` is defined twice"),
                (_, Some(text))
                    if text.contains('\u{a0}') || self.text[start..].starts_with('\u{a0}') =>
                {
                    "not valid TOML: there is a no-break space here; use a plain one".into()
                }
                (message, Some(name)) if message.contains("unquoted key") && !name.is_ascii() => {
                    "in TOML, a key with letters beyond ASCII needs quotes around it".into()
                }
                (message, _) => format!("not valid TOML: {message}"),
            };
            if complain {
                self.report.error(self.place(span), message);
            }
        }
        Some(table.into_inner())
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        Place::new(self.file, self.start + span.start..self.start + span.end)
    }

    fn is_broken(&self, span: Range<usize>) -> bool {
        let next = self.broken.partition_point(|line| line.end <= span.start);
        self.broken.get(next).is_some_and(|line| line.start <= span.start)
    }

    pub fn bad(&self, span: Range<usize>, message: impl Into<String>) -> Value {
        if !self.is_broken(span.clone()) {
            self.report.error(self.place(span), message);
        }
        Value::Bad
    }

    pub fn expected(&self, what: &str, raw: &Raw) -> Value {
        let found = match raw.get_ref() {
            DeValue::String(_) => "a string",
            DeValue::Integer(_) | DeValue::Float(_) => "a number",
            DeValue::Boolean(_) => "a boolean",
            DeValue::Datetime(_) => "a date",
            DeValue::Array(_) => "a list",
            DeValue::Table(_) => "a table",
        };
        self.bad(raw.span(), format!("expected {what}, found {found}"))
    }

    fn unknown_key(&self, name: &RawKey, within: &str, keys: impl Iterator<Item = &'static Key>) {
        if !self.is_broken(name.span()) {
            let (at, name) = (self.place(name.span()), name.get_ref());
            let message = format!("unknown key `{name}` in {within}");
            self.report.misspelt(at, message, name, keys.map(|key| key.name));
        }
    }

    fn field(&self, key: &'static Key, name: &RawKey, raw: &Raw) -> Field {
        let before = self.size.get();
        let node = self.node(key.shape, raw);
        Field { key, at: self.place(name.span()), node, size: self.size.get() - before }
    }

    fn node(&self, shape: Shape, raw: &Raw) -> Node {
        self.size.set(self.size.get() + 4 + raw.get_ref().as_str().map_or(0, str::len));
        let each = |shape, items: &[Raw]| items.iter().map(|raw| self.node(shape, raw)).collect();
        let shape = if let Shape::Actions = shape { HOOK } else { shape };
        let value = match (shape, raw.get_ref()) {
            (Shape::List(item) | Shape::OneOrList(item), DeValue::Array(items)) => {
                Value::List(each(*item, items))
            }
            (Shape::Set(item), DeValue::Array(items)) => Value::Set(each(*item, items)),
            (Shape::Free, DeValue::Array(items)) => Value::List(each(shape, items)),
            (Shape::Free, DeValue::Table(table)) => self.map(Noun::Ui, shape, table),
            (Shape::OneOrList(item), _) => Value::List(vec![self.node(*item, raw)]),
            (Shape::List(_) | Shape::Set(_), _) => self.expected("a list in `[ ]`", raw),
            (Shape::Point, DeValue::Array(items)) if items.len() == 2 => {
                Value::List(each(Shape::Number, items))
            }
            (Shape::Point, _) => self.bad(raw.span(), "expected a point, as `[x, y]`"),
            (Shape::Map(noun, shape), DeValue::Table(table)) => self.map(noun, *shape, table),
            (
                Shape::Table(kind) | Shape::NumberOr(kind) | Shape::NameOr(_, kind),
                DeValue::Table(table),
            ) => self.table(kind, &[], &format!("this {}", kind.name), table, raw.span()),
            (Shape::Choice(menu), DeValue::Table(table)) => self.choice(menu, table, raw.span()),
            (Shape::Table(kind), _) => {
                let keys = quoted(kind.keys().take(3).map(|key| key.name));
                self.expected(&format!("a table with keys such as {keys}"), raw)
            }
            (Shape::Map(..) | Shape::Choice(_), _) => self.expected("a table", raw),
            _ if self.is_broken(raw.span()) => Value::Bad,
            (Shape::NumberOr(_), _) => self.scalar(Shape::Number, raw),
            (Shape::NameOr(noun, _), _) => self.scalar(Shape::Name(noun), raw),
            (Shape::Cell, DeValue::Boolean(flag)) => Value::Text(format!("{flag}")),
            (Shape::Cell, DeValue::Integer(_) | DeValue::Float(_)) => {
                self.scalar(Shape::Number, raw)
            }
            (Shape::Cell, _) => self.scalar(Shape::Text, raw),
            _ => self.scalar(shape, raw),
        };
        Node { at: self.place(raw.span()), value }
    }

    fn map(&self, noun: Noun, shape: Shape, table: &DeTable) -> Value {
        let mut entries = Vec::with_capacity(table.len());
        for (name, raw) in in_order(table) {
            self.size.set(self.size.get() + name.get_ref().len());
            // A cost may be paid through links.
            let is_cost = noun == Noun::Attribute && matches!(shape, Shape::Value);
            if is_cost
                && let Some((inner, _)) = raw.get_ref().as_table().and_then(|it| it.iter().next())
            {
                let path = format!("{}.{}", name.get_ref(), inner.get_ref());
                self.bad(name.span(), format!("a name with dots needs quotes, as in `\"{path}\"`"));
                continue;
            }
            let node = self.node(shape, raw);
            let is_path = is_cost && name.get_ref().split('.').all(is_name);
            if is_path || self.check_name(noun, name.get_ref(), name.span()) {
                let at = self.place(name.span());
                entries.push(Named { name: name.get_ref().as_ref().into(), at, node });
            }
        }
        sort_names(noun, &mut entries, self.report);
        Value::Map(noun, entries)
    }

    fn table(
        &self,
        kind: &'static Kind,
        shared: &'static [Key],
        called: &str,
        raw: &DeTable,
        span: Range<usize>,
    ) -> Value {
        let keys = kind.keys().chain(shared);
        let mut table = Table { kind, fields: Vec::with_capacity(raw.len()) };
        // A missing key is most likely the misspelt one, which is reported already.
        let mut misspelt = false;
        let entries = in_order(raw);
        let found: Vec<_> = entries.iter().map(|(name, _)| find(keys.clone(), name)).collect();
        let written: Vec<_> = found.iter().flatten().map(|key| key.name).collect();
        for ((name, value), key) in entries.into_iter().zip(found) {
            let Some(key) = key else {
                if kind.name == "message" && value.get_ref().is_table() {
                    let advice = "a channel with dots needs quotes, as in `[message.\"A.B\"]`";
                    self.bad(name.span(), advice);
                } else if let Some(advice) = advice::misplaced_key(kind, name.get_ref()) {
                    self.bad(name.span(), format!("unknown key `{name}` in {called}; {advice}"));
                } else {
                    let is_free = |key: &&Key| {
                        let is_rival =
                            |it: &str| kind.one_of.contains(&key.name) && kind.one_of.contains(&it);
                        !written.iter().any(|&it| it == key.name || is_rival(it))
                    };
                    self.unknown_key(name, called, keys.clone().filter(is_free));
                }
                misspelt = true;
                continue;
            };
            let field = self.field(key, name, value);
            match table.field(key.name) {
                Some(first) => self.report.twice(first.at, field.at, &format!("`{}`", key.name)),
                None => table.fields.push(field),
            }
        }
        for key in keys.filter(|key| key.required && !misspelt && !table.has(key.name)) {
            self.bad(span.clone(), format!("{called} needs `{}`", key.name));
        }
        let chosen = kind.one_of.iter().filter(|key| table.has(key)).count();
        if chosen > 1 || (chosen == 0 && !misspelt && !kind.one_of.is_empty()) {
            let choices = quoted(kind.one_of.iter().copied());
            self.bad(span, format!("{called} needs exactly one of {choices}"));
        }
        Value::Table(table)
    }

    fn choice(&self, menu: &'static Menu, raw: &DeTable, span: Range<usize>) -> Value {
        let names = in_order(raw);
        let named = names.iter().filter_map(|(name, _)| {
            menu.kinds().find(|kind| kind.name.eq_ignore_ascii_case(name.get_ref()))
        });
        // One kind's verb may be a key of another: a summons has `do`.
        let takes =
            |kind: &Kind, key| kind.groups.iter().copied().flatten().any(|it| it.name == key);
        let mut picked = named.clone().filter(|it| !named.clone().any(|kind| takes(kind, it.name)));
        let verbs = menu.kinds().map(|kind| kind.name);
        match (picked.next(), picked.next()) {
            (Some(kind), None) => {
                self.table(kind, menu.shared, &format!("this `{}`", kind.name), raw, span)
            }
            (Some(first), Some(second)) => {
                let (first, second, noun) = (first.name, second.name, menu.name);
                let advice = match [first, second] {
                    ["summon", "link"] | ["link", "summon"] => "; a summons takes `links`",
                    _ => "",
                };
                self.bad(
                    span,
                    format!("one {noun} cannot be both `{first}` and `{second}`{advice}"),
                )
            }
            (None, _) => {
                let keys = menu.kinds().flat_map(Kind::keys).chain(menu.shared);
                match names.iter().find(|(name, _)| find(keys.clone(), name).is_none()) {
                    Some((name, _)) if !self.is_broken(name.span()) => {
                        let at = self.place(name.span());
                        match advice::misplaced_verb(name.get_ref()) {
                            Some(advice) => self
                                .report
                                .error(at, format!("unknown {} `{name}`; {advice}", menu.name)),
                            None => self.report.unknown(at, menu.name, name.get_ref(), verbs),
                        }
                        Value::Bad
                    }
                    _ => {
                        let (noun, verbs) = (menu.name, quoted(verbs.collect::<BTreeSet<_>>()));
                        self.bad(span, format!("this {noun} needs one of {verbs}"))
                    }
                }
            }
        }
    }
}
