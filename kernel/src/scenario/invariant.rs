//! Checks invariants against a world.

use alloc::{format, sync::Arc};

use super::{
    event_counts::EventCounts,
    failure::{Failure, written},
    scope::{Bound, Cast, TestScope, Traces},
    script::Invariant,
};
use crate::{id::Entity, world::World};

/// The full check: fails at the first invariant that is broken, for the first entity that breaks it.
pub(super) fn check(invariants: &[Arc<Invariant>], world: &World) -> Result<(), Failure> {
    invariants.iter().try_for_each(|invariant| {
        let mut subjects = world.entities().filter(|&entity| invariant.applies_to(world, entity));
        subjects.try_for_each(|entity| invariant.check(world, entity, &Traces::default()))
    })
}

impl Invariant {
    /// Whether the entity is living, and of the invariant's archetype if it names one.
    pub fn applies_to(&self, world: &World, entity: Entity) -> bool {
        match self.archetype {
            Some(wanted) => {
                world.archetype(entity).is_some_and(|it| world.rules().is_a(it, wanted))
            }
            None => world.exists(entity),
        }
    }

    /// The world as the condition sees it, with this entity as its `target`.
    pub fn scope<'a>(
        &'a self,
        world: &'a World,
        target: Entity,
        traces: &'a Traces,
    ) -> TestScope<'a> {
        static NO_EVENTS: EventCounts = EventCounts::new();
        let (cast, bound) = (Cast::default(), Bound::NOTHING.moved(target));
        let (probes, event_counts) = (&self.probes, &NO_EVENTS);
        TestScope { world, cast, bound, probes, event_counts, first_tick: 0, traces }
    }

    pub fn check(&self, world: &World, entity: Entity, traces: &Traces) -> Result<(), Failure> {
        let scope = self.scope(world, entity, traces);
        if self.holds.holds(&scope) {
            return Ok(());
        }
        let (name, condition) = (&self.name, written(&self.sources, self.at));
        let culprit = world.name(entity).map_or_else(|| format!("{entity}"), Into::into);
        let message = format!("{culprit} breaks the invariant \"{name}\": `{condition}` is false");
        let mut failure = Failure::new(&self.sources, self.at, message, world.tick());
        failure.0.condition = Some(condition);
        failure.0.invariant = Some(name.clone());
        failure.0.readings = scope.readings(&self.holds);
        Err(failure)
    }
}
