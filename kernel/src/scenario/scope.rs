//! A world as the expressions of a scenario or an invariant see it.

use alloc::{format, string::String, string::ToString, vec::Vec};
use core::cell::RefCell;

use super::{
    event_counts::EventCounts,
    failure::Reading,
    script::{Probe, Topic},
};
use crate::{
    expr::{Expr, Fact, Library, Load, Read, Scope, Who},
    id::Entity,
    num::{Arithmetic, Num},
    rules::Rules,
    tag::Query,
    world::World,
};

/// The entities that expressions can name.
#[derive(Clone, Copy)]
pub(super) enum Names<'a> {
    /// Those of a script, with their names. One that was never spawned is nobody.
    Script(&'a [Entity], &'a [String]),
    /// An invariant has only `target`.
    Target(Entity),
}

pub(super) struct TestScope<'a> {
    pub world: &'a World,
    names: Names<'a>,
    probes: &'a [Probe],
    event_counts: &'a EventCounts,
    pub math: Arithmetic,
}

impl<'a> TestScope<'a> {
    pub fn new(
        world: &'a World,
        names: Names<'a>,
        probes: &'a [Probe],
        event_counts: &'a EventCounts,
    ) -> Self {
        Self { world, names, probes, event_counts, math: Arithmetic::default() }
    }

    pub fn entity(&self, who: Who) -> Entity {
        match (self.names, who) {
            (Names::Script(entities, _), Who::Named(slot)) => entities[slot as usize],
            (Names::Target(entity), _) => entity,
            _ => Entity::NOBODY,
        }
    }

    /// What an expression reads, each thing once, in the order of reading.
    pub fn readings(&self, expr: &Expr) -> Vec<Reading> {
        let witness = NotingScope { scope: self, readings: RefCell::default() };
        expr.evaluate(&witness);
        witness.readings.take()
    }

    fn probe(&self, probe: &Probe) -> Num {
        let world = self.world;
        match *probe {
            Probe::Instances(who, effect) => {
                let instances = world.effects(self.entity(who));
                Num::from_count(instances.filter(|each| each.effect == effect).count() as u64)
            }
            Probe::Running(who, ability) => {
                world.running(self.entity(who)).any(|run| run.ability == ability).into()
            }
            Probe::Exists(who) => world.exists(self.entity(who)).into(),
            Probe::Feature(feature, state) => (world.feature(feature) == Some(state)).into(),
            Probe::Events(kind, ref topics) => Num::from_count(
                topics.iter().map(|&topic| self.event_counts.get(kind, topic)).sum(),
            ),
        }
    }

    fn name(&self, who: Who) -> &str {
        match (self.names, who) {
            (Names::Script(_, names), Who::Named(slot)) => &names[slot as usize],
            _ => "target",
        }
    }

    fn probe_text(&self, probe: &Probe) -> String {
        let rules = self.world.rules();
        match *probe {
            Probe::Instances(who, id) => {
                format!("instances({}, {})", self.name(who), rules.name(id))
            }
            Probe::Running(who, id) => format!("running({}, {})", self.name(who), rules.name(id)),
            Probe::Exists(who) => format!("exists({})", self.name(who)),
            Probe::Feature(id, _) => {
                let state = self.world.feature(id).map_or("", |state| state.as_str());
                format!("feature({}, {state})", rules.name(id))
            }
            Probe::Events(kind, ref topics) => match topics.first() {
                Some(Topic::Subject(id)) => format!("events({kind}, {})", rules.name(*id)),
                Some(Topic::Reason(reason)) => format!("events({kind}, {reason})"),
                _ => format!("events({kind})"),
            },
        }
    }

    fn read_text(&self, Read { who, fact }: &Read) -> String {
        let (rules, who) = (self.world.rules(), self.name(*who));
        let by = |from: &Option<Who>| from.map(|from| format!(", {}", self.name(from)));
        match fact {
            Fact::Current(id) => format!("{who}.{}", rules.name(*id)),
            Fact::Base(id) => format!("base({who}.{})", rules.name(*id)),
            Fact::Bonus(id) => format!("bonus({who}.{})", rules.name(*id)),
            Fact::Upto(id, channel) => format!("upto({who}.{}, {channel})", rules.name(*id)),
            Fact::Has(query) => format!("has({who}, {})", query_text(query, rules)),
            Fact::Count(tag) => format!("count({who}, {})", rules.name(*tag)),
            Fact::Stacks(id, from) => {
                format!("stacks({who}, {}{})", rules.name(*id), by(from).unwrap_or_default())
            }
            Fact::Remaining(query, from) => {
                let query = query_text(query, rules);
                format!("remaining({who}, {query}{})", by(from).unwrap_or_default())
            }
        }
    }
}

fn query_text(query: &Query, rules: &Rules) -> String {
    let part = |part: &Query| match part {
        Query::All(_) | Query::Any(_) => format!("({})", query_text(part, rules)),
        _ => query_text(part, rules),
    };
    match query {
        Query::Tag(tag) => rules.name(*tag).to_string(),
        Query::Not(query) => format!("not {}", part(query)),
        Query::All(parts) => parts.iter().map(part).collect::<Vec<_>>().join(" and "),
        Query::Any(parts) => parts.iter().map(part).collect::<Vec<_>>().join(" or "),
    }
}

impl Scope for TestScope<'_> {
    fn library(&self) -> &Library {
        &self.world.rules().defs().library
    }

    fn math(&self) -> &Arithmetic {
        &self.math
    }

    fn load(&self, load: &Load) -> Num {
        match *load {
            Load::Global(global) => self.world.global(global).unwrap_or_default(),
            Load::Same(a, b) => (self.entity(a) == self.entity(b)).into(),
            Load::Probe(probe) => self.probe(&self.probes[usize::from(probe)]),
            _ => Num::ZERO,
        }
    }

    fn read(&self, Read { who, fact }: &Read) -> Num {
        self.world.fact(self.entity(*who), fact, |who| self.entity(who))
    }
}

/// A scope that notes all that is read through it.
struct NotingScope<'a> {
    scope: &'a TestScope<'a>,
    readings: RefCell<Vec<Reading>>,
}

impl NotingScope<'_> {
    fn note(&self, reading: Reading) {
        let mut readings = self.readings.borrow_mut();
        if readings.iter().all(|each| each.text != reading.text) {
            readings.push(reading);
        }
    }
}

impl Scope for NotingScope<'_> {
    fn library(&self) -> &Library {
        self.scope.library()
    }

    fn math(&self) -> &Arithmetic {
        self.scope.math()
    }

    fn load(&self, load: &Load) -> Num {
        let (scope, value) = (self.scope, self.scope.load(load));
        let (text, shown) = match *load {
            Load::Global(global) => (format!("global.{}", scope.world.rules().name(global)), value),
            Load::Probe(probe) => match &scope.probes[usize::from(probe)] {
                // The state that a feature is in says more than one that it is not in.
                probe @ Probe::Feature(..) => (scope.probe_text(probe), Num::ONE),
                probe => (scope.probe_text(probe), value),
            },
            _ => return value,
        };
        self.note(Reading { text, value: shown, explanation: None, detail: Vec::new() });
        value
    }

    fn read(&self, read: &Read) -> Num {
        let (scope, value) = (self.scope, self.scope.read(read));
        let explanation = match read.fact {
            Fact::Current(attribute) | Fact::Bonus(attribute) | Fact::Upto(attribute, _) => {
                scope.world.explain(scope.entity(read.who), attribute)
            }
            _ => None,
        };
        let name = |entity| scope.world.name(entity).map_or_else(|| entity.to_string(), Into::into);
        let detail =
            explanation.iter().flat_map(|it| it.lines(scope.world.rules(), name)).collect();
        self.note(Reading { text: scope.read_text(read), value, explanation, detail });
        value
    }
}
