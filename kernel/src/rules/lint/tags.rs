//! Warns of tags that are tested but never given, and of messages that nobody sends.

use alloc::{collections::BTreeSet, format, vec::Vec};

use super::{Review, each_key};
use crate::{
    expr::parse::{Place, Syntax},
    id::{Indexed, TagId},
    rules::{
        compile::{Linker, Tagged, each_tag, query_within},
        document::{Keyed, Node, Table, Value},
    },
    tag::lineage,
};

/// What can have a tag.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bearer {
    Entity,
    /// An entity, or the effect that it is the source of.
    Source,
    Effect,
    Ability,
    /// A message on this channel or one below it.
    Message,
    /// A message on this very channel.
    ExactMessage,
}

struct TagUses<'a> {
    link: Linker<'a>,
    given: BTreeSet<(Bearer, TagId)>,
    tested: Vec<(Bearer, TagId, Place)>,
}

pub(super) fn review(review: &Review, tests: &Table) {
    let link = review.link;
    let mut ledger = TagUses { link, given: BTreeSet::new(), tested: Vec::new() };
    each_key(review.rules, |table, key, node| ledger.note(table, key, node));
    // A scenario that sends a message or gives a tag shows that the game does.
    each_key(tests, |table, key, node| {
        if matches!(key, "send" | "broadcast" | "add_tag") {
            ledger.note(table, key, node);
        }
    });
    for &cooldown in &link.glossary.cooldowns {
        for &tag in &link.defs.effects[cooldown.index()].grants {
            ledger.give(&[Bearer::Entity, Bearer::Source, Bearer::Effect], tag);
        }
    }
    ledger.warn();
}

impl TagUses<'_> {
    fn note(&mut self, table: &Table, key: &str, node: &Node) {
        use Bearer::*;
        match (table.kind.name, key) {
            ("file", "tags") => {
                self.gives(&[Entity, Source, Effect, Ability, Message, ExactMessage], node);
            }
            ("effect", "tags") => self.gives(&[Source, Effect], node),
            ("effect", "grants") => self.gives(&[Entity, Source, Effect], node),
            ("ability", "tags") => self.gives(&[Ability], node),
            (_, "tags" | "grants" | "add_tag") => self.gives(&[Entity, Source], node),
            (_, "send" | "broadcast") => self.gives(&[Message, ExactMessage], node),
            (_, "pause" | "target_tags" | "tag_added" | "tag_present") => self.tests(Entity, node),
            (_, "source_tags") => self.tests(Source, node),
            (_, "immune_to" | "removes" | "remove_matching" | "adjust")
            | ("intercept", "effects") => self.tests(Effect, node),
            (_, "blocks" | "cancels" | "cancel") => self.tests(Ability, node),
            (_, "message" | "wait_for") => {
                self.tests(if table.is("match", "partial") { Message } else { ExactMessage }, node);
            }
            _ => self.values(node),
        }
    }

    fn gives(&mut self, bearers: &[Bearer], node: &Node) {
        for name in node.items().iter().chain([node]).filter_map(Node::text) {
            self.link.defs.names.find(name).into_iter().for_each(|tag| self.give(bearers, tag));
        }
    }

    fn give(&mut self, bearers: &[Bearer], tag: TagId) {
        for &bearer in bearers {
            let reach = if bearer == Bearer::ExactMessage { 1 } else { usize::MAX };
            let tags = lineage(tag, &self.link.defs.parents).take(reach);
            self.given.extend(tags.map(|tag| (bearer, tag)));
        }
    }

    fn tests(&mut self, bearer: Bearer, node: &Node) {
        match &node.value {
            Value::Query(query, _) => self.query(bearer, query),
            Value::Name(_, name) => self.test(bearer, name, node.at),
            _ => {}
        }
    }

    fn query(&mut self, bearer: Bearer, query: &Syntax) {
        each_tag(query, &mut |name, at| self.test(bearer, name, at));
    }

    fn test(&mut self, bearer: Bearer, name: &str, at: Place) {
        self.tested.extend(self.link.defs.names.find(name).map(|tag| (bearer, tag, at)));
    }

    /// Notes the expressions of one key, but not those of the tables within it.
    fn values(&mut self, node: &Node) {
        match &node.value {
            Value::Expression(syntax) | Value::Let(_, syntax) => self.expression(syntax),
            Value::List(items) => items.iter().for_each(|item| self.values(item)),
            Value::Map(_, entries) => entries.iter().for_each(|entry| self.values(&entry.node)),
            _ => {}
        }
    }

    fn expression(&mut self, syntax: &Syntax) {
        match query_within(syntax) {
            Some((query, Tagged::Entity)) => self.query(Bearer::Entity, query),
            Some((query, Tagged::Effect)) => self.query(Bearer::Effect, query),
            Some((query, Tagged::Message)) => self.query(Bearer::Message, query),
            None => syntax.each_part(|part| self.expression(part)),
        }
    }

    /// Warns of each tag once, where it is first tested.
    fn warn(mut self) {
        self.tested.retain(|&(bearer, tag, _)| !self.given.contains(&(bearer, tag)));
        self.tested.sort_unstable();
        self.tested.dedup_by_key(|&mut (bearer, tag, _)| (bearer, tag));
        for (bearer, tag, at) in self.tested {
            let name = self.link.name(tag);
            let declare = "list it in the top-level `tags`";
            let message = match bearer {
                Bearer::Entity | Bearer::Source => {
                    format!("`{name}` is tested but never given; if the game gives it, {declare}")
                }
                Bearer::Effect => format!("`{name}` is tested, but no effect has or grants it"),
                Bearer::Ability => format!("`{name}` is tested, but no ability has it in `tags`"),
                Bearer::ExactMessage if self.given.contains(&(Bearer::Message, tag)) => {
                    format!(
                        "nobody sends `{name}` itself; `match = \"partial\"` hears its children"
                    )
                }
                Bearer::Message | Bearer::ExactMessage => {
                    format!("nobody sends `{name}`; if the game does, {declare}")
                }
            };
            let given = self.given.range((bearer, TagId::at(0))..=(bearer, TagId::at(u16::MAX)));
            let others = given.map(|&(_, other)| self.link.name(other));
            self.link.report.warn(at, message, self.link.report.slip(name, others));
        }
    }
}
