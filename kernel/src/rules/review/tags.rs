//! Where tags are given, and where they are tested or removed.

use alloc::{collections::BTreeMap, vec::Vec};

use super::{Review, Written};
use crate::{
    expr::parse::Syntax,
    id::TagId,
    place::Place,
    rules::{
        compile::{Linker, Tagged, each_tag, query_within},
        document::{Keyed, Node, Value},
    },
    tag::lineage,
};

/// What can have a tag.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bearer {
    Entity,
    /// An entity, by a count of its own of this very tag, which `remove_tag` can take.
    OwnCount,
    /// An entity, or the effect that it is the source of.
    Source,
    Effect,
    Ability,
    /// A message on this channel or one below it.
    Message,
    /// A message on this very channel.
    ExactMessage,
}

pub(crate) struct Test<'a> {
    pub bearer: Bearer,
    pub tag: TagId,
    pub at: Place,
    pub owner: &'a dyn Keyed,
}

pub(crate) struct TagUses<'a> {
    link: Linker<'a>,
    /// With the first place that gives it. A child gives its parents.
    pub given: BTreeMap<(Bearer, TagId), Place>,
    pub tests: Vec<Test<'a>>,
}

impl<'a> TagUses<'a> {
    pub fn of(review: &'a Review) -> Self {
        let mut uses = Self { link: review.link, given: BTreeMap::new(), tests: Vec::new() };
        review.each_key(|written| uses.note(written));
        for (ability, def) in review.abilities().filter(|(_, def)| def.cooldown.is_some()) {
            let at = ability.node.get("cooldown_tag").map_or(ability.at, |node| node.at);
            if let Some(tag) = def.cooldown_tag {
                uses.give(&[Bearer::Entity, Bearer::Source, Bearer::Effect], tag, at);
            }
        }
        uses
    }

    pub fn note(&mut self, written: Written<'a>) {
        use Bearer::*;
        let Written { table, key, node, .. } = written;
        match (table.kind.name, key) {
            ("file", "tags") => {
                let all = [Entity, OwnCount, Source, Effect, Ability, Message, ExactMessage];
                self.gives(&all, node);
            }
            ("effect", "tags") => self.gives(&[Source, Effect], node),
            ("effect", "grants") => self.gives(&[Entity, Source, Effect], node),
            ("ability", "tags") => self.gives(&[Ability], node),
            ("archetype", "tags") | (_, "add_tag") => self.gives(&[Entity, OwnCount, Source], node),
            (_, "tags" | "grants") => self.gives(&[Entity, Source], node),
            (_, "send" | "broadcast") => self.gives(&[Message, ExactMessage], node),
            (_, "remove_tag") => self.tests(OwnCount, written),
            (_, "pause" | "target_tags" | "tag_added" | "tag_present") => {
                self.tests(Entity, written);
            }
            ("ability", "cooldown_tag") if !table.has("cooldown") => self.tests(Entity, written),
            (_, "source_tags") => self.tests(Source, written),
            (_, "immune_to" | "removes" | "remove_matching" | "adjust" | "copy")
            | ("intercept", "effects") => self.tests(Effect, written),
            (_, "blocks" | "cancels" | "cancel") => self.tests(Ability, written),
            (_, "message" | "wait_for") => {
                let bearer = if table.is("match", "partial") { Message } else { ExactMessage };
                self.tests(bearer, written);
            }
            _ => written.each_value(|syntax| match query_within(syntax) {
                Some((query, Tagged::Entity)) => self.query(Entity, query, written),
                Some((query, Tagged::Effect)) => self.query(Effect, query, written),
                Some((query, Tagged::Message)) => self.query(Message, query, written),
                None => {}
            }),
        }
        // Under `qualified`, an ability's tags count as its source's.
        if (table.kind.name, key) == ("ability", "tags") {
            let mut qualifies = false;
            for field in &table.fields {
                field.node.each_value(self.link, |it| {
                    qualifies |= it.arguments_of("qualified").is_some()
                });
            }
            if qualifies {
                self.gives(&[Source], node);
            }
        }
    }

    fn gives(&mut self, bearers: &[Bearer], node: &Node) {
        for node in node.items().iter().chain([node]) {
            if let Some(tag) = node.text().and_then(|name| self.link.defs.names.find(name)) {
                self.give(bearers, tag, node.at);
            }
        }
    }

    fn give(&mut self, bearers: &[Bearer], tag: TagId, at: Place) {
        for &bearer in bearers {
            let is_exact = matches!(bearer, Bearer::ExactMessage | Bearer::OwnCount);
            let reach = if is_exact { 1 } else { usize::MAX };
            for tag in lineage(tag, &self.link.defs.parents).take(reach) {
                let first = self.given.entry((bearer, tag)).or_insert(at);
                *first = at.min(*first);
            }
        }
    }

    fn tests(&mut self, bearer: Bearer, written: Written<'a>) {
        match &written.node.value {
            Value::Query(query, _) => self.query(bearer, query, written),
            Value::Name(_, name) => self.test(bearer, name, written.node.at, written),
            _ => {}
        }
    }

    fn query(&mut self, bearer: Bearer, query: &Syntax, written: Written<'a>) {
        each_tag(query, &mut |name, at| self.test(bearer, name, at, written));
    }

    fn test(&mut self, bearer: Bearer, name: &str, at: Place, Written { owner, .. }: Written<'a>) {
        let tag = self.link.defs.names.find(name);
        self.tests.extend(tag.map(|tag| Test { bearer, tag, at, owner }));
    }
}
