//! A world as the expressions of a scenario or an invariant see it.

use alloc::{string::String, vec::Vec};
use core::cell::{Cell, RefCell};

use super::{event_counts::EventCounts, script::Probe};
use crate::{
    expr::{Fact, Library, List, Load, Party, Read, Scope, Sum, Who, Whom, nth},
    id::Entity,
    num::{Arithmetic, Num},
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
    /// Whether a `remaining` was read.
    pub has_read_time: Cell<bool>,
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
        if let Fact::Remaining(..) = read.fact {
            self.traces.has_read_time.set(true);
        }
        self.world.fact(self.party(read.party()), &read.fact, |party| self.comparable(party))
    }

    fn member(&self, list: List, place: i32) -> Entity {
        nth(self.members(list), place)
    }

    fn add_up(&self, list: List, sum: &mut Sum<'_>) {
        self.members(list).for_each(|it| sum.add(&Self { bound: self.bound.moved(it), ..*self }));
    }
}
