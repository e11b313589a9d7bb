//! Finds every name of a rule set, so that ids can follow their order.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};

use super::{ability::cooldown_tag, functions::query_within};
use crate::{
    expr::parse::{Form, MAX_NESTING, Syntax, is_name},
    place::Place,
    rules::{
        document::{Keyed, Node, Table, Value},
        report::{MAX_DEFINITIONS, Report},
    },
    shape::Noun,
};

/// Names of one kind, each with a spelling and a place, under its lowercased form.
#[derive(Default)]
pub(super) struct NameSet(BTreeMap<String, (String, Place)>);

impl NameSet {
    /// Of several spellings the least is kept, so that no order of files decides.
    pub fn add(&mut self, name: &str, at: Place) {
        let entry = self.0.entry(name.to_ascii_lowercase()).or_insert_with(|| (name.into(), at));
        if name < entry.0.as_str() {
            *entry = (name.into(), at);
        }
    }

    /// Adds a tag and its ancestors. Past the limit there is no need to go on.
    fn add_tag(&mut self, tag: &str, at: Place) {
        if self.0.len() <= MAX_DEFINITIONS && tag.split('.').count() <= MAX_NESTING {
            tag.match_indices('.').for_each(|(end, _)| self.add(&tag[..end], at));
            self.add(tag, at);
        }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(&name.to_ascii_lowercase())
    }

    /// The names in order; `None` if there are too many.
    pub fn close(self, plural: &str, report: &Report) -> Option<Vec<String>> {
        if let Some((_, at)) = self.0.values().nth(MAX_DEFINITIONS) {
            report.too_many(*at, plural);
            return None;
        }
        Some(self.0.into_values().map(|(name, _)| name).collect())
    }
}

/// The names that one top-level key defines.
pub(super) fn defined(document: &Table, key: &str) -> NameSet {
    let mut names = NameSet::default();
    document.map(key).iter().for_each(|each| names.add(&each.name, each.at));
    names
}

/// The names that are declared by being mentioned.
#[derive(Default)]
pub(super) struct Mentions {
    pub tags: NameSet,
    pub data: NameSet,
    pub groups: NameSet,
}

impl Mentions {
    pub fn of(document: &Table) -> Self {
        let mut mentions = Self::default();
        // A misspelt name in `was` must be an error, and not a new name.
        for field in document.fields.iter().filter(|field| field.key.name != "was") {
            field.node.walk(&mut |node| mentions.node(node));
        }
        for ability in document.map("ability").iter().filter(|each| each.node.has("cooldown")) {
            mentions.tags.add_tag(&cooldown_tag(ability), ability.at);
        }
        mentions
    }

    fn node(&mut self, node: &Node) {
        match &node.value {
            Value::Name(noun, name) => self.name(*noun, name, node.at),
            Value::Dropped(tag) => self.tags.add_tag(tag, node.at),
            Value::Map(noun, entries) => {
                entries.iter().for_each(|entry| self.name(*noun, &entry.name, entry.at));
            }
            Value::Expression(syntax) | Value::Let(_, syntax) => self.expression(syntax),
            Value::Query(syntax, _) => each_tag(syntax, &mut |tag, at| self.tags.add_tag(tag, at)),
            _ => {}
        }
    }

    fn name(&mut self, noun: Noun, name: &str, at: Place) {
        match noun {
            Noun::Tag => self.tags.add_tag(name, at),
            Noun::Data => self.data.add(name, at),
            Noun::Group => self.groups.add(name, at),
            _ => {}
        }
    }

    fn expression(&mut self, syntax: &Syntax) {
        if let Some((query, _)) = query_within(syntax) {
            each_tag(query, &mut |tag, at| self.tags.add_tag(tag, at));
        }
        if let Form::Word(word) = &syntax.form {
            let (head, name) = word.split_once('.').unwrap_or_default();
            let is_data = ["data", "incoming"].iter().any(|is| is.eq_ignore_ascii_case(head));
            if is_data && is_name(name) {
                self.data.add(name, syntax.at);
            }
        }
        syntax.each_part(|part| self.expression(part));
    }
}

pub(crate) fn each_tag(query: &Syntax, visit: &mut impl FnMut(&str, Place)) {
    match query.word() {
        Some(tag) => visit(&tag, query.at),
        None => query.each_part(|part| each_tag(part, visit)),
    }
}

/// The name of a cooldown's effect: that of its tag, unless an effect of the rules has it.
pub(super) fn cooldown_name(tag: &str, effects: &NameSet) -> String {
    if effects.contains(tag) { cooldown_name_if_taken(tag) } else { tag.into() }
}

pub(crate) fn cooldown_name_if_taken(tag: &str) -> String {
    format!("{tag} (cooldown)")
}

/// Gives a test of whether the rules declare a tag.
pub(crate) fn declared_tags(document: &Table) -> impl Fn(&str) -> bool + use<> {
    let tags = Mentions::of(document).tags;
    move |tag| tags.contains(tag)
}
