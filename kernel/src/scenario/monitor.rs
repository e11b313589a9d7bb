//! Keeps the invariants checked throughout a play, at a cost that follows what changes.
//!
//! A play ends at its first failure, so every invariant held for every entity at the last check. It can
//! be broken now only for an entity that has been written to since, through another that it then
//! looked at, or through one of its [`OutsideInputs`]. Testing just those, in the order of a full check, finds the same first failure.

use alloc::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    vec::Vec,
};

use super::{failure::Failure, inputs::OutsideInputs, scope::Traces, script::Invariant};
use crate::{id::Entity, num::Num, world::World};

pub(super) struct Monitor<'a> {
    all: Vec<Monitored<'a>>,
    /// Before this tick, only a write can break an invariant.
    quiet_until: u64,
}

struct Monitored<'a> {
    invariant: &'a Invariant,
    inputs: OutsideInputs<'a>,
    /// What its shared inputs were at the last check.
    shared_values: Vec<Num>,
    retests: Retests,
    /// An entity, and one for which it was looked at since it last changed.
    readers: BTreeSet<(Entity, Entity)>,
}

impl<'a> Monitor<'a> {
    /// The first check must count every entity as written.
    pub fn new(invariants: &'a [Arc<Invariant>]) -> Self {
        let monitored = |invariant: &'a Arc<Invariant>| Monitored {
            invariant,
            inputs: OutsideInputs::of(invariant),
            shared_values: Vec::new(),
            retests: Retests::default(),
            readers: BTreeSet::new(),
        };
        Self { all: invariants.iter().map(monitored).collect(), quiet_until: 0 }
    }

    /// Gives what a full check would. `written` has the entities written to since the last call, by id.
    #[inline]
    pub fn check(&mut self, world: &World, written: &[Entity]) -> Result<(), Failure> {
        if written.is_empty() && world.tick() < self.quiet_until {
            return Ok(());
        }
        self.check_each(world, written)
    }

    #[inline(never)]
    fn check_each(&mut self, world: &World, written: &[Entity]) -> Result<(), Failure> {
        self.all.iter_mut().try_for_each(|monitored| monitored.check(world, written))?;
        self.quiet_until = self.all.iter().map(Monitored::quiet_until).min().unwrap_or(u64::MAX);
        Ok(())
    }
}

impl Monitored<'_> {
    fn quiet_until(&self) -> u64 {
        let retest = self.retests.by_tick.first().map_or(u64::MAX, |&(tick, _)| tick);
        if self.inputs.has_shared() { 0 } else { retest }
    }

    fn check(&mut self, world: &World, written: &[Entity]) -> Result<(), Failure> {
        for &entity in &*self.suspects(world, written) {
            let mut retest = None;
            if self.invariant.applies_to(world, entity) {
                let traces = Traces { subject: Some(entity), ..Traces::default() };
                self.invariant.check(world, entity, &traces)?;
                retest = self.inputs.ticks_to_change(&self.invariant.scope(world, entity, &traces));
                self.readers.extend(traces.visited.take().into_iter().map(|other| (other, entity)));
            }
            self.retests.set(entity, retest.map(|ticks| world.tick() + ticks));
        }
        Ok(())
    }

    /// The entities for which the answer may have changed, by id. Some may be gone.
    fn suspects<'w>(&mut self, world: &World, written: &'w [Entity]) -> Cow<'w, [Entity]> {
        if self.readers.is_empty() && world.tick() < self.quiet_until() {
            return written.into();
        }
        let mut suspects: Vec<_> = self.retests.due(world.tick()).collect();
        suspects.extend(written);
        for &entity in written {
            let readers =
                self.readers.extract_if((entity, Entity(0))..=(entity, Entity::NOBODY), |_| true);
            suspects.extend(readers.map(|it| it.1));
        }
        let traces = Traces::default();
        let scope = self.invariant.scope(world, Entity::NOBODY, &traces);
        if !self.inputs.shared_values(&scope).eq(self.shared_values.iter().copied()) {
            self.shared_values = self.inputs.shared_values(&scope).collect();
            suspects.extend(world.entities());
        }
        // The stable sort, because it merges runs that are in order already, as most of these are.
        suspects.sort();
        suspects.dedup();
        suspects.into()
    }
}

/// The tick at which an entity must be tested again, even if nothing writes to it.
#[derive(Default)]
struct Retests {
    by_entity: BTreeMap<Entity, u64>,
    by_tick: BTreeSet<(u64, Entity)>,
}

impl Retests {
    fn set(&mut self, entity: Entity, tick: Option<u64>) {
        let old = match tick {
            Some(tick) => self.by_entity.insert(entity, tick),
            None => self.by_entity.remove(&entity),
        };
        if old != tick {
            old.inspect(|&old| _ = self.by_tick.remove(&(old, entity)));
            self.by_tick.extend(tick.map(|tick| (tick, entity)));
        }
    }

    fn due(&self, now: u64) -> impl Iterator<Item = Entity> {
        self.by_tick.iter().take_while(move |&&(tick, _)| tick <= now).map(|&(_, entity)| entity)
    }
}
