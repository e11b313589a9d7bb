//! Turns names into ids, and reports those that the rules lack.

use alloc::{borrow::Cow, boxed::Box, format, string::String, vec::Vec};

use super::{Unregistered, formula::Formula};
use crate::{
    expr::{
        Route,
        parse::{Form, Syntax},
    },
    id::{AnyId, AttributeId, EffectId, Id, LinkId, TagId},
    num::Num,
    place::Place,
    rules::{
        defs::{Defs, Names},
        document::{Named, Node, Value},
        report::Report,
    },
    shape::Noun,
    tag::Query,
};

/// The names that the simulation has no ids for. Each list is by name.
#[derive(Debug, Default)]
pub(crate) struct Glossary {
    pub curves: Vec<String>,
    pub groups: Vec<String>,
    pub(super) formulas: Vec<Formula>,
    /// The effects that are cooldowns.
    pub cooldowns: Vec<EffectId>,
    /// It holds for the scenarios too.
    pub unregistered: Unregistered,
}

/// After an error it gives a stand-in, so that compiling goes on and finds the other errors.
#[derive(Clone, Copy)]
pub(crate) struct Linker<'a> {
    /// Only its names, library, tags and fields need be there yet.
    pub defs: &'a Defs,
    pub glossary: &'a Glossary,
    pub report: &'a Report,
}

pub(crate) fn position(sorted: &[String], name: &str) -> Option<usize> {
    sorted.binary_search_by(|each| Names::compare(each, name)).ok()
}

impl<'a> Linker<'a> {
    pub fn formula(&self, name: &str) -> Option<&'a Formula> {
        let formulas = &self.glossary.formulas;
        Some(&formulas[formulas.binary_search_by(|it| Names::compare(&it.name, name)).ok()?])
    }

    pub fn find<I: Id>(&self, name: &str, at: Place) -> Option<I> {
        self.find_among(name, at, |_| true)
    }

    /// Suggests only a name that `fits` this place.
    pub fn find_among<I: Id>(&self, name: &str, at: Place, fits: impl Fn(I) -> bool) -> Option<I> {
        let found = self.defs.names.find(name);
        if found.is_none() && !self.confuses_link::<I>(name, at) {
            let valid = self.defs.names.ids().filter(|&id| fits(id)).map(|id| self.name(id));
            self.report.unknown(at, I::KIND, name, valid);
        }
        found
    }

    /// Says so, if a link stands for an attribute or an attribute for a link.
    fn confuses_link<I: Id>(&self, name: &str, at: Place) -> bool {
        let is_link = |name| self.defs.names.find::<LinkId>(name).is_some();
        let message = match (I::NOUN, name.rsplit_once('.')) {
            (Noun::Link, _) if self.defs.names.find::<AttributeId>(name).is_some() => {
                format!("`{name}` is an attribute, and a link to an entity is needed here")
            }
            (Noun::Link, _) if ["source", "target"].contains(&name) => {
                format!("`{name}` is an entity, and the name of a link is needed here")
            }
            (Noun::Attribute, _) if is_link(name) => format!(
                "`{name}` is a link, and an attribute is needed here; set it with \
                 `{{ link = \"{name}\", to = … }}`, or with `links` in a summons"
            ),
            (Noun::Attribute, Some((links, attribute))) if links.split('.').all(is_link) => {
                format!(
                    "only an attribute's own name can stand here; change that of a linked entity with an \
                 action, as in `{{ set = \"{attribute}\", on = \"target.{links}\", … }}`"
                )
            }
            _ => return false,
        };
        self.report.error(at, message);
        true
    }

    pub fn name<I: Id>(&self, id: I) -> &str {
        &self.defs.names.all::<I>()[usize::from(id.raw().place())]
    }

    pub fn id<I: Id>(&self, node: &Node) -> Option<I> {
        self.find(node.text()?, node.at)
    }

    /// The ids of a list of names, sorted and distinct.
    pub fn set<I: Id>(&self, nodes: &[Node]) -> Box<[I]> {
        sorted(nodes.iter().filter_map(|node| self.id(node)))
    }

    /// A table from names to anything, in the order of the ids.
    pub fn map<I: Id, T>(&self, entries: &[Named], value: impl Fn(&Node) -> T) -> Box<[(I, T)]> {
        let entry = |entry: &Named| {
            let value = value(&entry.node);
            Some((self.find(&entry.name, entry.at)?, value))
        };
        entries.iter().filter_map(entry).collect()
    }

    pub fn bases(&self, entries: &[Named]) -> Box<[(AttributeId, Num)]> {
        self.map(entries, Node::number)
    }

    /// A route that goes on by the links with these names.
    pub fn route<'n>(
        &self,
        from: Route,
        names: impl Iterator<Item = &'n str>,
        at: Place,
    ) -> Option<Route> {
        names.into_iter().try_fold(from, |route, name| {
            let longer = route.then(self.find::<LinkId>(name, at)?.place());
            if longer.is_none() {
                let message =
                    format!("this is past the limit of {} links in a row", Route::LONGEST);
                self.report.error(at, message);
            }
            longer
        })
    }

    /// An effect that is to be applied, which a cooldown cannot be.
    pub fn applied(&self, node: &Node) -> Option<EffectId> {
        let is_cooldown = |effect| self.glossary.cooldowns.binary_search(&effect).is_ok();
        let effect = self.find_among(node.text()?, node.at, |effect| !is_cooldown(effect))?;
        if is_cooldown(effect) {
            let name = self.name(effect);
            let message = format!("`{name}` is a cooldown, which only its ability can start");
            self.report.error(node.at, message);
        }
        Some(effect)
    }

    /// The id that an argument of a function names.
    pub fn argument<I: Id>(&self, syntax: &Syntax) -> Option<I> {
        self.find(&self.name_in(syntax, I::KIND)?, syntax.at)
    }

    /// As [`argument`](Self::argument), where the kind is known only now. Curves and groups have no ids.
    pub fn argument_of(&self, noun: Noun, syntax: &Syntax) -> Option<AnyId> {
        match noun {
            Noun::Attribute => self.argument(syntax).map(AnyId::Attribute),
            Noun::Effect => self.argument(syntax).map(AnyId::Effect),
            Noun::Ability => self.argument(syntax).map(AnyId::Ability),
            Noun::Archetype => self.argument(syntax).map(AnyId::Archetype),
            Noun::Component => self.argument(syntax).map(AnyId::Component),
            Noun::Feature => self.argument(syntax).map(AnyId::Feature),
            Noun::Global => self.argument(syntax).map(AnyId::Global),
            Noun::Tag => self.argument(syntax).map(AnyId::Tag),
            Noun::Data => self.argument(syntax).map(AnyId::Data),
            Noun::Link => self.argument(syntax).map(AnyId::Link),
            Noun::Column
            | Noun::Measure
            | Noun::Curve
            | Noun::Formula
            | Noun::Function
            | Noun::Group
            | Noun::Ui => None,
        }
    }

    /// The name that an argument must be; `None` after an error.
    pub fn name_in<'s>(&self, syntax: &'s Syntax, kind: &str) -> Option<Cow<'s, str>> {
        let word = syntax.word();
        let why = match syntax.form {
            Form::Number { .. } => "; this reads as a number, so put a letter in the name",
            _ => "",
        };
        if word.is_none() {
            self.report.error(syntax.at, format!("expected the name of some {kind}{why}"));
        }
        word
    }

    pub fn query(&self, node: Option<&Node>) -> Option<Query> {
        match &node?.value {
            Value::Query(syntax, _) => Some(self.tags(syntax)),
            _ => None,
        }
    }

    pub fn tags(&self, syntax: &Syntax) -> Query {
        self.query_of(syntax, &|tag| self.argument(tag))
    }

    pub fn query_of(&self, syntax: &Syntax, tag: &impl Fn(&Syntax) -> Option<TagId>) -> Query {
        let each = |parts: &[Syntax]| parts.iter().map(|part| self.query_of(part, tag)).collect();
        match &syntax.form {
            Form::Not(part) => Query::Not(Box::new(self.query_of(part, tag))),
            Form::All(parts) => Query::All(each(parts)),
            Form::Any(parts) => Query::Any(each(parts)),
            Form::Word(_) | Form::Number { .. } => {
                tag(syntax).map_or(Query::Any([].into()), Query::Tag)
            }
            _ if let Some([named]) = syntax.arguments_of("exactly") => {
                tag(named).map_or(Query::Any([].into()), Query::Exactly)
            }
            _ => {
                let message = "a query is tags joined by `and`, `or`, `not` and parentheses";
                self.report.error(syntax.at, message);
                Query::Any([].into())
            }
        }
    }
}

pub(crate) fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Box<[T]> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort_unstable();
    items.dedup();
    items.into()
}
