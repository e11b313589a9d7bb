//! A world as the expressions of a scenario or an invariant see it.

use alloc::{format, string::String, string::ToString, vec::Vec};
use core::cell::RefCell;

use super::{
    event_counts::EventCounts,
    failure::Reading,
    script::{Probe, Topic},
};
use crate::{
    expr::{Expr, Fact, Library, List, Load, Party, Read, Scope, Sum, Who, Whom, nth},
    id::{Entity, Indexed, LinkId},
    num::{Arithmetic, Num},
    rules::Rules,
    tag::Query,
    world::World,
};

/// The entities of a script, with their names. One that was never spawned is nobody.
#[derive(Clone, Copy, Default)]
pub(super) struct Cast<'a>(pub &'a [Entity], pub &'a [String]);

/// What the lists, groups and sums around an expression give it. An invariant has a `target` of its own.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    pub source: Entity,
    pub target: Entity,
    pub outer: Entity,
    pub index: u32,
}

impl Bound {
    pub const NOTHING: Self =
        Self { source: Entity::NOBODY, target: Entity::NOBODY, outer: Entity::NOBODY, index: 0 };

    pub fn moved(self, target: Entity) -> Self {
        Self { target, outer: self.target, ..self }
    }
}

/// What evaluating leaves behind.
#[derive(Default)]
pub(super) struct Traces {
    pub math: Arithmetic,
    /// The entities that were looked at, some more than once.
    pub visited: RefCell<Vec<Entity>>,
    /// One that is looked at so often that it is left out of them.
    pub subject: Option<Entity>,
}

impl Traces {
    fn visit(&self, entity: Entity) {
        if self.subject != Some(entity) {
            self.visited.borrow_mut().push(entity);
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct TestScope<'a> {
    pub world: &'a World,
    pub cast: Cast<'a>,
    pub bound: Bound,
    pub probes: &'a [Probe],
    pub event_counts: &'a EventCounts,
    /// The tick at which `time` is 0.
    pub first_tick: u64,
    pub traces: &'a Traces,
}

impl TestScope<'_> {
    pub fn party(&self, party: Party) -> Entity {
        let first = match party.who {
            Who::Named(slot) => self.cast.0[slot as usize],
            Who::Source => self.bound.source,
            Who::Target => self.bound.target,
            Who::Outer => self.bound.outer,
            Who::Picked(entity) => entity,
            Who::Sender | Who::Old | Who::New | Who::Local(_) => Entity::NOBODY,
        };
        if party.route.is_empty() {
            // Only an invariant needs them, and it has no cast.
            if !matches!(party.who, Who::Named(_)) {
                self.traces.visit(first);
            }
            return first;
        }
        let way = party.route.hops().map(|hop| hop.0).chain([party.route]);
        way.for_each(|route| self.traces.visit(self.world.follow(first, route)));
        self.world.follow(first, party.route)
    }

    fn comparable(&self, party: Party) -> Option<Entity> {
        party.comparable(self.party(party))
    }

    pub fn whom(&self, whom: &Whom) -> Entity {
        match whom {
            Whom::Party(party) => self.party(*party),
            Whom::Picked(code) => Entity::from_number(code.evaluate(self)),
        }
    }

    /// A scenario has no `targets`.
    fn members(&self, list: List) -> impl DoubleEndedIterator<Item = Entity> + ExactSizeIterator {
        match list {
            List::Linked(party, link) => self.world.list(self.party(party), link),
            List::Targets => self.world.list(Entity::NOBODY, 0),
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
            Probe::Instances(ref whom, effect) => {
                let instances = world.effects(self.whom(whom));
                Num::from_count(instances.filter(|each| each.effect == effect).count() as u64)
            }
            Probe::Running(ref whom, ability) => {
                world.running(self.whom(whom)).any(|run| run.ability == ability).into()
            }
            Probe::Feature(feature, state) => (world.feature(feature) == Some(state)).into(),
            Probe::Events(kind, ref topics) => Num::from_count(
                topics.iter().map(|&topic| self.event_counts.get(kind, topic)).sum(),
            ),
        }
    }

    fn name(&self, party: Party) -> String {
        let first = match party.who {
            Who::Named(slot) => self.cast.1[slot as usize].clone(),
            Who::Target if self.cast.0.is_empty() => "target".into(),
            who => self.name_of(self.party(who.into())),
        };
        party
            .route
            .links()
            .iter()
            .fold(first, |way, &link| format!("{way}.{}", self.link_name(link)))
    }

    fn name_of(&self, entity: Entity) -> String {
        let unnamed = || entity.somebody().map_or_else(|| "nobody".into(), |it| it.to_string());
        self.world.name(entity).map_or_else(unnamed, Into::into)
    }

    fn whom_text(&self, whom: &Whom) -> String {
        if let Whom::Party(party) = whom {
            self.name(*party)
        } else {
            self.name_of(self.whom(whom))
        }
    }

    fn link_name(&self, place: u16) -> &str {
        &self.world.rules().defs().names.all::<LinkId>()[LinkId::at(place).index()]
    }

    fn probe_text(&self, probe: &Probe) -> String {
        let rules = self.world.rules();
        match *probe {
            Probe::Instances(ref whom, id) => {
                format!("instances({}, {})", self.whom_text(whom), rules.name(id))
            }
            Probe::Running(ref whom, id) => {
                format!("running({}, {})", self.whom_text(whom), rules.name(id))
            }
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

    fn read_text(&self, read: &Read) -> String {
        let (rules, who) = (self.world.rules(), self.name(read.party()));
        let by = |from: &Option<Party>| from.map(|from| format!(", {}", self.name(from)));
        match &read.fact {
            Fact::Size(link) => format!("size(linked({who}, {}))", self.link_name(*link)),
            Fact::Current(id) | Fact::Qualified(id) => format!("{who}.{}", rules.name(*id)),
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
        Query::Exactly(tag) => format!("exactly({})", rules.name(*tag)),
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
        &self.traces.math
    }

    fn load(&self, load: &Load) -> Num {
        match *load {
            Load::Global(global) => self.world.global(global).unwrap_or_default(),
            Load::Same(a, b) => {
                self.comparable(a).is_some_and(|a| Some(a) == self.comparable(b)).into()
            }
            Load::Exists(party) => self.world.exists(self.party(party)).into(),
            Load::Entity(party) => self.party(party).to_number(),
            Load::Index => Num::from_count(self.bound.index.into()),
            Load::Probe(probe) => self.probe(&self.probes[usize::from(probe)]),
            Load::Time => {
                self.math().seconds(self.world.tick() - self.first_tick, self.library().tick_rate)
            }
            _ => Num::ZERO,
        }
    }

    fn read(&self, read: &Read) -> Num {
        self.world.fact(self.party(read.party()), &read.fact, |party| self.comparable(party))
    }

    fn member(&self, list: List, place: i32) -> Entity {
        nth(self.members(list), place)
    }

    fn add_up(&self, list: List, sum: &mut Sum<'_>) {
        self.members(list).for_each(|it| sum.add(&Self { bound: self.bound.moved(it), ..*self }));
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
            Load::Time => ("time".into(), value),
            Load::Exists(party) => (format!("exists({})", scope.name(party)), value),
            Load::Same(a, b) if a.is_indirect() || b.is_indirect() => {
                let [a, b] = [a, b].map(|it| scope.name_of(scope.party(it)));
                (format!("{a} == {b}"), value)
            }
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
                scope.world.explain(scope.party(read.party()), attribute)
            }
            _ => None,
        };
        let name = |entity| scope.world.name(entity).map_or_else(|| entity.to_string(), Into::into);
        let detail =
            explanation.iter().flat_map(|it| it.lines(scope.world.rules(), name)).collect();
        self.note(Reading { text: scope.read_text(read), value, explanation, detail });
        value
    }

    fn member(&self, list: List, place: i32) -> Entity {
        self.scope.member(list, place)
    }

    fn add_up(&self, list: List, sum: &mut Sum<'_>) {
        self.scope.add_up(list, sum);
    }
}
