//! A world as the expressions of a scenario or an invariant see it.

use alloc::{collections::BTreeMap, format, string::String, string::ToString, vec::Vec};
use core::cell::RefCell;

use super::{
    failure::Reading,
    script::{Probe, Topic},
};
use crate::{
    event::Event,
    expr::{Expr, Fact, Library, Load, Read, Scope, Who},
    id::Entity,
    keyword::EventKind,
    num::{Arithmetic, Num},
    rules::Rules,
    tag::Query,
    world::World,
};

/// How many events there have been, for `events(…)`.
pub(super) struct EventCounts(BTreeMap<(EventKind, Topic), u64>);

impl EventCounts {
    pub const fn new() -> Self {
        Self(BTreeMap::new())
    }

    pub fn add(&mut self, event: &Event) {
        let reason = match event {
            Event::Refused { reason, .. } => Some(Topic::Reason(*reason)),
            _ => None,
        };
        let topics = [Some(Topic::Any), event.subject().map(Topic::Subject), reason];
        for topic in topics.into_iter().flatten() {
            *self.0.entry((event.kind(), topic)).or_default() += 1;
        }
    }
}

/// The entities that expressions can name.
#[derive(Clone, Copy)]
pub(super) enum Cast<'a> {
    /// Those of a script, with their names. One that was never spawned is nobody.
    Named(&'a [Entity], &'a [String]),
    Target(Entity),
}

pub(super) struct View<'a> {
    pub world: &'a World,
    cast: Cast<'a>,
    probes: &'a [Probe],
    event_counts: &'a EventCounts,
    pub math: Arithmetic,
}

impl<'a> View<'a> {
    pub fn new(
        world: &'a World,
        cast: Cast<'a>,
        probes: &'a [Probe],
        event_counts: &'a EventCounts,
    ) -> Self {
        Self { world, cast, probes, event_counts, math: Arithmetic::default() }
    }

    pub fn entity(&self, who: Who) -> Entity {
        match (self.cast, who) {
            (Cast::Named(entities, _), Who::Named(slot)) => entities[slot as usize],
            (Cast::Target(entity), _) => entity,
            _ => Entity::NOBODY,
        }
    }

    /// What an expression reads, each thing once, in the order of reading.
    pub fn readings(&self, expr: &Expr) -> Vec<Reading> {
        let witness = Witness { view: self, readings: RefCell::default() };
        expr.evaluate(&witness);
        witness.readings.take()
    }

    fn ask(&self, probe: &Probe) -> Num {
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
            Probe::Events(kind, ref topics) => {
                let counts =
                    topics.iter().filter_map(|&topic| self.event_counts.0.get(&(kind, topic)));
                Num::from_count(counts.sum())
            }
        }
    }

    fn name(&self, who: Who) -> &str {
        match (self.cast, who) {
            (Cast::Named(_, names), Who::Named(slot)) => &names[slot as usize],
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

impl Scope for View<'_> {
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
            Load::Probe(probe) => self.ask(&self.probes[usize::from(probe)]),
            _ => Num::ZERO,
        }
    }

    fn read(&self, Read { who, fact }: &Read) -> Num {
        self.world.fact(self.entity(*who), fact, |who| self.entity(who))
    }
}

/// A view that notes all that is read through it.
struct Witness<'a> {
    view: &'a View<'a>,
    readings: RefCell<Vec<Reading>>,
}

impl Witness<'_> {
    fn note(&self, reading: Reading) {
        let mut readings = self.readings.borrow_mut();
        if readings.iter().all(|each| each.text != reading.text) {
            readings.push(reading);
        }
    }
}

impl Scope for Witness<'_> {
    fn library(&self) -> &Library {
        self.view.library()
    }

    fn math(&self) -> &Arithmetic {
        self.view.math()
    }

    fn load(&self, load: &Load) -> Num {
        let (view, value) = (self.view, self.view.load(load));
        let (text, shown) = match *load {
            Load::Global(global) => (format!("global.{}", view.world.rules().name(global)), value),
            Load::Probe(probe) => match &view.probes[usize::from(probe)] {
                // The state that a feature is in says more than one that it is not in.
                probe @ Probe::Feature(..) => (view.probe_text(probe), Num::ONE),
                probe => (view.probe_text(probe), value),
            },
            _ => return value,
        };
        self.note(Reading { text, value: shown, explanation: None, detail: Vec::new() });
        value
    }

    fn read(&self, read: &Read) -> Num {
        let (view, value) = (self.view, self.view.read(read));
        let explanation = match read.fact {
            Fact::Current(attribute) | Fact::Bonus(attribute) | Fact::Upto(attribute, _) => {
                view.world.explain(view.entity(read.who), attribute)
            }
            _ => None,
        };
        let name = |entity| view.world.name(entity).map_or_else(|| entity.to_string(), Into::into);
        let detail = explanation.iter().flat_map(|it| it.lines(view.world.rules(), name)).collect();
        self.note(Reading { text: view.read_text(read), value, explanation, detail });
        value
    }
}
