//! What the expressions and actions of scenarios and invariants may name.

use alloc::{collections::BTreeMap, format, string::String, vec, vec::Vec};
use core::cell::RefCell;

use super::script::{Probe, Topic};
use crate::{
    action::Allowed,
    event::EventKind,
    expr::{Load, Op, Who, parse::Syntax},
    id::{AbilityId, AnyId, EffectId},
    keyword::{FeatureState, Reason},
    place::Place,
    rules::{
        compile::{
            ActionNamespace, Around, Defaults, Linker, Namespace, NotAllowed, ScenarioFunction,
        },
        document::Node,
        report::MAX_DEFINITIONS,
    },
};

/// Names that a script has given so far, each with its place in the order of giving.
#[derive(Default)]
pub(super) struct Slots {
    pub names: Vec<String>,
    by_name: BTreeMap<String, usize>,
}

impl Slots {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(&name.to_ascii_lowercase()).copied()
    }

    pub fn add(&mut self, name: &str) -> usize {
        *self.by_name.entry(name.to_ascii_lowercase()).or_insert_with(|| {
            self.names.push(name.into());
            self.names.len() - 1
        })
    }
}

/// One step of a scenario, or one invariant.
pub(super) struct ScenarioNamespace<'a> {
    link: Linker<'a>,
    /// The entities spawned so far. An invariant has `target` instead.
    cast: Option<&'a Slots>,
    /// The specs made so far.
    specs: Option<&'a Slots>,
    probes: RefCell<Vec<Probe>>,
}

impl<'a> ScenarioNamespace<'a> {
    pub fn of_step(link: Linker<'a>, cast: &'a Slots, specs: &'a Slots) -> Self {
        Self { cast: Some(cast), specs: Some(specs), ..Self::of_invariant(link) }
    }

    pub fn of_invariant(link: Linker<'a>) -> Self {
        Self { link, cast: None, specs: None, probes: RefCell::default() }
    }

    pub fn probes(self) -> Vec<Probe> {
        self.probes.take()
    }

    fn keyword<K: Copy>(
        &self,
        syntax: &Syntax,
        noun: &str,
        all: &[K],
        word_for: fn(K) -> &'static str,
    ) -> Option<K> {
        let word = syntax.word().unwrap_or_default();
        let found = all.iter().copied().find(|&each| word_for(each).eq_ignore_ascii_case(&word));
        if found.is_none() {
            self.link.report.unknown(syntax.at, noun, &word, all.iter().copied().map(word_for));
        }
        found
    }

    fn topics(&self, kind: EventKind, name: &Syntax) -> Option<Vec<Topic>> {
        if kind == EventKind::Refused {
            return self.refusals(name);
        }
        let Some(noun) = kind.subject() else {
            self.link.report.error(name.at, format!("`{kind}` events have no name"));
            return None;
        };
        self.link.argument_of(noun, name).map(|id| vec![Topic::Subject(id)])
    }

    /// A refusal goes by its reason, or by the thing refused, which can be of any kind.
    fn refusals(&self, name: &Syntax) -> Option<Vec<Topic>> {
        let (names, word) = (&self.link.defs.names, name.word().unwrap_or_default());
        if let Some(reason) = Reason::from_name(&word) {
            return Some(vec![Topic::Reason(reason)]);
        }
        let subjects = [
            names.find(&word).map(AnyId::Effect),
            names.find(&word).map(AnyId::Ability),
            names.find(&word).map(AnyId::Tag),
            names.find(&word).map(AnyId::Feature),
            names.find(&word).map(AnyId::Attribute),
            names.find(&word).map(AnyId::Archetype),
            names.find(&word).map(AnyId::Link),
        ];
        let topics: Vec<_> = subjects.into_iter().flatten().map(Topic::Subject).collect();
        if topics.is_empty() {
            let things = names.all::<EffectId>().iter().chain(names.all::<AbilityId>());
            let reasons = Reason::ALL.iter().map(|reason| reason.as_str());
            let valid = reasons.chain(things.map(String::as_str));
            self.link.report.unknown(name.at, "reason or name", &word, valid);
            return None;
        }
        Some(topics)
    }

    fn probe(
        &self,
        function: ScenarioFunction,
        arguments: &[Syntax],
        around: Around,
    ) -> Option<Probe> {
        let (first, second) = (arguments.first()?, arguments.get(1));
        Some(match function {
            ScenarioFunction::Instances => {
                let (who, effect) =
                    self.site(around).whom_argument(first).zip(self.link.argument(second?))?;
                Probe::Instances(who, effect)
            }
            ScenarioFunction::Running => {
                let (who, ability) =
                    self.site(around).whom_argument(first).zip(self.link.argument(second?))?;
                Probe::Running(who, ability)
            }
            ScenarioFunction::Feature => {
                let state = self.keyword(second?, "state", FeatureState::ALL, FeatureState::as_str);
                Probe::Feature(self.link.argument(first)?, state?)
            }
            ScenarioFunction::Events => {
                let kind =
                    self.keyword(first, "kind of event", EventKind::ALL, EventKind::as_str)?;
                let topics = second.map_or(Some(vec![Topic::Any]), |name| self.topics(kind, name));
                Probe::Events(kind, topics?)
            }
        })
    }
}

impl Namespace for ScenarioNamespace<'_> {
    type Function = ScenarioFunction;

    fn link(&self) -> Linker<'_> {
        self.link
    }

    fn entity(&self, word: &str) -> Option<Result<Who, NotAllowed>> {
        match self.cast {
            Some(cast) => cast.find(word).map(|slot| Ok(Who::Named(slot as u32))),
            None => word.eq_ignore_ascii_case("target").then_some(Ok(Who::Target)),
        }
    }

    /// An entity may be called `time`, and then has the name to itself.
    fn word(&self, word: &str, _: Place) -> Option<Result<Load, NotAllowed>> {
        let is_time = word.eq_ignore_ascii_case("time") && self.cast?.find(word).is_none();
        is_time.then_some(Ok(Load::Time))
    }

    fn vocabulary(&self) -> impl Iterator<Item = &str> {
        let cast = self.cast.into_iter().flat_map(|cast| &cast.names);
        cast.map(String::as_str).chain([if self.cast.is_some() { "time" } else { "target" }])
    }

    fn offers(&self, function: ScenarioFunction) -> bool {
        function != ScenarioFunction::Events || self.cast.is_some()
    }

    fn call(
        &self,
        function: ScenarioFunction,
        arguments: &[Syntax],
        at: Place,
        around: Around,
    ) -> Option<Op> {
        if !self.offers(function) {
            self.link.report.error(at, "an invariant is about a state, and cannot count events");
            return None;
        }
        let probe = self.probe(function, arguments, around)?;
        let mut probes = self.probes.borrow_mut();
        if probes.len() == MAX_DEFINITIONS {
            self.link.report.too_many(at, "questions in one step");
            return None;
        }
        probes.push(probe);
        Some(Op::Load(Load::Probe(probes.len() as u16 - 1)))
    }
}

impl ActionNamespace for ScenarioNamespace<'_> {
    fn defaults(&self) -> Defaults {
        Defaults::EachOther
    }

    fn allows(&self, written: &str, allowed: Allowed, _: Around) -> Result<(), NotAllowed> {
        match allowed {
            Allowed::Anywhere | Allowed::WithEntity | Allowed::InScenario => Ok(()),
            Allowed::InEffect => {
                Err("a scenario has no effect at hand; this belongs in an effect's hook".into())
            }
            Allowed::Nowhere => Err(format!("`{written}` can be used only by the game")),
        }
    }

    fn spec(&self, node: &Node) -> Option<usize> {
        let (specs, name) = (self.specs?, node.text()?);
        let slot = specs.find(name);
        if slot.is_none() {
            self.link.report.unknown(node.at, "spec", name, specs.names.iter().map(String::as_str));
        }
        slot
    }
}
