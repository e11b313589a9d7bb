//! Checks invariants against a world.

use alloc::{format, sync::Arc};

use super::{
    failure::{Failure, written},
    script::Invariant,
    view::{Cast, Tally, View},
};
use crate::{id::Entity, world::World};

/// Fails at the first invariant that is broken, for the first entity that breaks it.
pub(super) fn check(invariants: &[Arc<Invariant>], world: &World) -> Result<(), Failure> {
    for invariant in invariants {
        let is_subject = |&entity: &Entity| {
            let archetype = world.archetype(entity);
            let is_a = |wanted| archetype.is_some_and(|own| world.rules().is_a(own, wanted));
            invariant.archetype.is_none_or(is_a)
        };
        world
            .entities()
            .filter(is_subject)
            .try_for_each(|entity| invariant.check(world, entity))?;
    }
    Ok(())
}

impl Invariant {
    fn check(&self, world: &World, entity: Entity) -> Result<(), Failure> {
        let no_events = Tally::default();
        let view = View::new(world, Cast::Target(entity), &self.probes, &no_events);
        if self.holds.holds(&view) {
            return Ok(());
        }
        let (name, condition) = (&self.name, written(&self.sources, self.at));
        let culprit = world.name(entity).map_or_else(|| format!("{entity}"), Into::into);
        let message = format!("{culprit} breaks the invariant \"{name}\": `{condition}` is false");
        let mut failure = Failure::new(&self.sources, self.at, message, world.tick());
        failure.0.condition = Some(condition);
        failure.0.invariant = Some(name.clone());
        failure.0.readings = view.readings(&self.holds);
        Err(failure)
    }
}
