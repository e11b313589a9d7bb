//! What the rules alone allow to depend on what, whichever entities and effects there are.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::expr::Expr;
use super::number;
use super::rules::{Entry, LAST_CHANNEL, Rules};

/// A node of the dependency graph, without its entity or its instance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind<'r> {
    On(&'r str),
    Base(&'r str),
    Magnitude(&'r str, usize),
    Value(&'r str),
    /// An attribute up to a channel.
    Channels(&'r str, i64),
}

#[derive(Debug)]
pub struct Possible<'r> {
    /// The number of its possible cycle, for each kind that is in one.
    cycles: BTreeMap<Kind<'r>, usize>,
    /// The attributes of which a live expression reads more than the current value.
    read_bases: BTreeSet<&'r str>,
    /// Whether any modifier has `source_tags`.
    pub tests_sources: bool,
}

impl<'r> Possible<'r> {
    pub fn of(rules: &'r Rules) -> Self {
        let (mut edges, mut read_bases) = (Vec::new(), BTreeSet::new());
        for (name, attribute) in &rules.attribute {
            edges.extend(attribute.bounds().map(|bound| (Kind::Base(name), Kind::Value(bound))));
            edges.extend(channels(rules, name, LAST_CHANNEL).map(|read| (Kind::Value(name), read)));
        }
        for (name, effect) in &rules.effect {
            let mut read = |reader: Option<Kind<'r>>, expr: &'r Expr| {
                for kind in expr.live_nodes().into_iter().flat_map(|it| reads(rules, it)) {
                    edges.extend(reader.map(|reader| (reader, kind)));
                    if let Kind::Base(attribute) | Kind::Channels(attribute, _) = kind {
                        read_bases.insert(attribute);
                    }
                    if let Kind::Channels(attribute, last) = kind {
                        edges.extend(channels(rules, attribute, last).map(|read| (kind, read)));
                    }
                }
            };
            effect.r#while.iter().for_each(|expr| read(Some(Kind::On(name)), expr));
            effect.until.iter().for_each(|expr| read(None, expr));
            for (index, entry) in effect.modifiers.iter().enumerate() {
                entry.values().for_each(|expr| read(Some(Kind::Magnitude(name, index)), expr));
            }
            let modifiers = 0..effect.modifiers.len();
            edges.extend(modifiers.map(|index| (Kind::Magnitude(name, index), Kind::On(name))));
        }
        let graph = DiGraphMap::<_, (), std::hash::RandomState>::from_edges(edges);
        let is_cycle = |it: &Vec<_>| it.len() > 1 || graph.contains_edge(it[0], it[0]);
        let groups = kosaraju_scc(&graph).into_iter().filter(is_cycle).enumerate();
        let cycles = groups.flat_map(|(number, it)| it.into_iter().map(move |it| (it, number)));
        let mut entries = rules.effect.values().flat_map(|effect| &effect.modifiers);
        let tests_sources = entries.any(|entry| entry.source_tags.is_some());
        Self { cycles: cycles.collect(), read_bases, tests_sources }
    }

    pub fn cycle_of(&self, kind: Kind<'r>) -> Option<usize> {
        self.cycles.get(&kind).copied()
    }

    pub fn reads_base(&self, attribute: &str) -> bool {
        self.read_bases.contains(attribute)
    }
}

/// An attribute's base, and its modifiers up to a channel.
fn channels<'r>(rules: &'r Rules, name: &'r str, last: i64) -> impl Iterator<Item = Kind<'r>> {
    let modifiers = rules.modifiers(name).filter(move |(.., entry)| entry.channel <= last);
    modifiers
        .map(|(effect, index, _)| Kind::Magnitude(&effect.name, index))
        .chain([Kind::Base(name)])
}

/// What one node of an expression reads by itself.
fn reads<'r>(rules: &'r Rules, node: &'r Expr) -> Vec<Kind<'r>> {
    let granters = |query: &'r Expr| {
        let grants = |tag| rules.effect.values().filter(move |effect| effect.grants_within(tag));
        query.tags().into_iter().flat_map(grants).map(|effect| Kind::On(&effect.name))
    };
    if node.is_call("has") || node.is_call("count") {
        return granters(&node.arguments()[1]).collect();
    }
    let name = node.attribute();
    if node.subject().is_none() || node.is_call("stacks") || !rules.attribute.contains_key(name) {
        return Vec::new();
    }
    if node.is_call("base") {
        return vec![Kind::Base(name)];
    }
    let queries = |entry: &'r Entry| entry.source_tags.iter().chain(&entry.target_tags);
    let queries: Vec<_> = rules.qualified_modifiers(name).flat_map(queries).collect();
    let mut kinds: Vec<_> = queries.iter().copied().flat_map(granters).collect();
    if let [_, Expr::Number(last)] = node.arguments() {
        kinds.push(Kind::Channels(name, number::floor(*last)));
        return kinds;
    }
    kinds.push(Kind::Value(name));
    kinds.extend(node.is_call("bonus").then_some(Kind::Base(name)));
    kinds.extend((!queries.is_empty()).then_some(Kind::Channels(name, LAST_CHANNEL)));
    kinds
}
