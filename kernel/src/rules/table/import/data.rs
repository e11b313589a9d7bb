//! Finds out which data an imported effect or ability reads, before anything is compiled.

use alloc::{collections::BTreeSet, string::String, vec::Vec};

use crate::{
    expr::parse::{Form, Syntax, is_name_part},
    rules::{
        document::{Keyed, Named, Node, Table, Value, place_of},
        review::{each_table, each_value, name_after},
        source::Source,
    },
    shape::Noun,
};

pub(super) struct DataReaders<'a> {
    document: &'a Table,
    /// All that the rules mention. These three are lowercased.
    mentioned: BTreeSet<String>,
    /// What any interception reads of an incoming effect.
    intercepted: BTreeSet<String>,
    /// What follows `data.` in any table.
    in_cells: BTreeSet<String>,
}

impl<'a> DataReaders<'a> {
    pub fn new(document: &'a Table, sources: &[Source]) -> Self {
        let [mut mentioned, mut intercepted, mut in_cells] = [const { BTreeSet::new() }; 3];
        for field in &document.fields {
            each_part(&field.node, |part| {
                mentioned.extend(name_after("data", part).map(str::to_ascii_lowercase));
                intercepted.extend(name_after("incoming", part).map(str::to_ascii_lowercase));
            });
            field.node.walk(&mut |node| match &node.value {
                Value::Name(Noun::Data, name) => _ = mentioned.insert(name.to_ascii_lowercase()),
                Value::Text(text) => mentioned.extend(names_in(text)),
                Value::Map(Noun::Data, entries) => {
                    mentioned.extend(entries.iter().map(|it| it.name.to_ascii_lowercase()));
                }
                _ => {}
            });
        }
        let tables = sources.iter().filter(|source| !source.is_toml());
        in_cells.extend(tables.flat_map(|table| names_in(table.written())));
        mentioned.extend(intercepted.iter().chain(&in_cells).cloned());
        Self { document, mentioned, intercepted, in_cells }
    }

    pub fn is_mentioned(&self, name: &str) -> bool {
        self.mentioned.contains(&name.to_ascii_lowercase())
    }

    pub fn is_read_by_a_cell(&self, name: &str) -> bool {
        self.in_cells.contains(&name.to_ascii_lowercase())
    }

    pub fn mentioned(&self) -> impl Iterator<Item = &str> {
        self.mentioned.iter().map(String::as_str)
    }

    /// The definition of this kind that a file of rules has.
    pub fn written(&self, kind: &str, name: &str) -> Option<&'a Named> {
        let all = self.document.map(kind);
        place_of(all, name).map(|place| &all[place])
    }

    /// Whether a row of this kind that extends any of `parents` reads the data, or passes it to
    /// something that does.
    pub fn reads(&self, kind: &'static str, parents: &BTreeSet<&'a str>, name: &str) -> bool {
        if !self.is_mentioned(name) {
            return false;
        }
        let is_intercepted = self.intercepted.contains(&name.to_ascii_lowercase());
        let has = |entries: &[Named]| place_of(entries, name).is_some();
        let mut open: Vec<_> = parents.iter().map(|&parent| (kind, Some(parent))).collect();
        let (mut seen, mut is_read) = (BTreeSet::new(), is_intercepted && kind == "effect");
        while let Some((kind, holder)) = open.pop().filter(|_| !is_read) {
            if !seen.insert((kind, holder)) {
                continue;
            }
            // `None` stands for any imported one, which reads what its parent does.
            let Some(holder) = holder else {
                let imports = self.document.list("import").iter().filter(|it| it.is("into", kind));
                open.extend(imports.map(|import| (kind, import.word("extends"))));
                continue;
            };
            let Some(Named { node, .. }) = self.written(kind, holder) else {
                open.push((kind, None));
                continue;
            };
            is_read |= has(node.map("data")) || is_intercepted && kind == "effect";
            each_part(node, |part| {
                if let Form::Call(called, _) = &part.form {
                    open.extend(
                        self.written("formula", called).map(|_| ("formula", Some(&**called))),
                    );
                }
                is_read |= name_after("data", part).is_some_and(|it| it.eq_ignore_ascii_case(name));
            });
            for entry in node.map("ui") {
                entry.node.walk(&mut |it| {
                    let shown = it.text().map(names_in).unwrap_or_default();
                    is_read |= shown.iter().any(|it| it.eq_ignore_ascii_case(name));
                });
            }
            open.extend(node.word("extends").map(|parent| (kind, Some(parent))));
            each_table(node, |action| match (action.kind.name, action.word(action.kind.name)) {
                _ if has(action.map("data")) => {}
                ("apply" | "make_spec", Some(effect)) => open.push(("effect", Some(effect))),
                ("activate", Some(ability)) => open.push(("ability", Some(ability))),
                ("send" | "broadcast", Some(channel)) => is_read |= self.carries(channel, name),
                _ => {}
            });
        }
        is_read
    }

    fn carries(&self, channel: &str, name: &str) -> bool {
        let lineage = channel.match_indices('.').map(|(end, _)| &channel[..end]).chain([channel]);
        let messages = lineage.filter_map(|tag| self.written("message", tag));
        let mut fields = messages.flat_map(|it| it.node.list("fields")).filter_map(Node::text);
        fields.any(|field| field.eq_ignore_ascii_case(name))
    }
}

/// What follows each `data.` in a text that has not been parsed, lowercased.
fn names_in(text: &str) -> Vec<String> {
    let text = text.to_ascii_lowercase();
    let names =
        text.split("data.").skip(1).filter_map(|it| it.split(|it| !is_name_part(it)).next());
    names.filter(|name| !name.is_empty()).map(String::from).collect()
}

/// Visits each part of each expression within a node.
fn each_part<'a>(within: &'a Node, mut visit: impl FnMut(&'a Syntax)) {
    within.each_expression(|syntax| each_value(syntax, &mut visit));
}
