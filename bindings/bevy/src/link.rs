//! Gives each entity of the rules one Bevy entity, for as long as both live.
//!
//! The component is the truth, and its hooks keep the lookup. So a rollback, which puts the components
//! back as they were, puts the lookup right too. [`link`] then has only to compare it with the world.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use crate::{
    error::GameplayError,
    gameplay::{Gameplay, Serial},
};

/// The entity of the rules that this Bevy entity stands for, which it dereferences to.
///
/// The plugin adds it. For an entity that the rules have made, such as a summons, it spawns a Bevy entity
/// with nothing else: give that its model on `On<Add, GameplayEntity>`. Despawning either despawns the
/// other, and taking this component off despawns the entity of the rules.
#[derive(Component, Debug, PartialEq, Eq, Deref)]
#[component(immutable, on_insert = linked, on_discard = discarded)]
pub struct GameplayEntity(pub(crate) tickwright::Entity);

/// Runs a spawn or a summons as it is inserted, and gives way to the [`GameplayEntity`] of what that made.
/// If there is no [`Gameplay`] yet, it waits for one.
///
/// Ids follow the order of insertion, which under rollback must be the same on every machine.
#[derive(Component, Debug)]
#[component(immutable, on_insert = requested)]
pub struct SpawnGameplay(pub tickwright::Command);

impl SpawnGameplay {
    /// Spawns an archetype, by name or id.
    pub fn archetype(archetype: impl Into<tickwright::Name<tickwright::ArchetypeId>>) -> Self {
        Self(tickwright::Command::spawn(archetype))
    }
}

/// Keeps a Bevy entity when its entity of the rules goes, as for a death animation. It only loses its
/// [`GameplayEntity`].
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Linger;

/// Finds the Bevy entity of an entity of the rules.
#[derive(Resource, Debug, Default)]
pub struct GameplayEntities {
    /// The world that the links are to.
    of: Option<Serial>,
    living: BTreeMap<tickwright::Entity, Entity>,
    /// Those that have lost their Bevy entity since the last linking.
    dropped: BTreeSet<tickwright::Entity>,
    /// Those that events may yet tell of, each with the last tick that can.
    departed: BTreeMap<tickwright::Entity, (Entity, u64)>,
    /// Bevy entities with a [`SpawnGameplay`], in order.
    waiting: Vec<Entity>,
}

impl GameplayEntities {
    /// None if it has gone, or if it was made by a command since the last
    /// [`TickwrightSystems::Link`](crate::TickwrightSystems::Link).
    pub fn get(&self, entity: tickwright::Entity) -> Option<Entity> {
        self.living.get(&entity).copied()
    }

    pub(crate) fn living_or_departed(&self, entity: tickwright::Entity) -> Option<Entity> {
        self.get(entity).or_else(|| Some(self.departed.get(&entity)?.0))
    }

    pub(crate) fn forget_departed(&mut self, confirmed: u64) {
        self.departed.retain(|_, (_, tick)| *tick > confirmed);
    }

    /// What a rollback has despawned, it has taken out of the world too.
    #[cfg(feature = "ggrs")]
    pub(crate) fn forget_dropped(&mut self) {
        self.dropped.clear();
    }
}

fn linked(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(&GameplayEntity(id)) = world.get(entity)
        && let Some(mut links) = world.get_resource_mut::<GameplayEntities>()
    {
        links.living.insert(id, entity);
        links.departed.remove(&id);
    }
}

fn discarded(mut world: DeferredWorld, context: HookContext) {
    unlink(&mut world, context.entity);
}

/// Takes a Bevy entity out of the lookup, unless its id has gone to another since.
pub(crate) fn unlink(world: &mut DeferredWorld, entity: Entity) {
    let open_tick = world.get_resource::<Gameplay>().map_or(0, |it| it.tick() + 1);
    if let Some(&GameplayEntity(id)) = world.get(entity)
        && let Some(mut links) = world.get_resource_mut::<GameplayEntities>()
        && links.get(id) == Some(entity)
    {
        links.living.remove(&id);
        links.dropped.insert(id);
        links.departed.insert(id, (entity, open_tick));
    }
}

fn requested(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.commands().queue(move |world: &mut World| {
        world.get_resource_or_init::<GameplayEntities>().waiting.push(entity);
        spawn_waiting(world);
    });
}

/// Brings the two sides into agreement, always in the order of the ids.
pub(crate) fn link(world: &mut World) {
    // A despawn can take others along on either side, and an observer can do anything.
    loop {
        spawn_waiting(world);
        despawn_dropped(world);
        let Some(gameplay) = world.get_resource::<Gameplay>() else { return };
        let living = &world.resource::<GameplayEntities>().living;
        if gameplay.entities().eq(living.keys().copied()) {
            return;
        }
        let gone = living.iter().filter(|(id, _)| !gameplay.exists(**id));
        let gone: Vec<_> = gone.map(|(&id, &entity)| (id, entity)).collect();
        let new: Vec<_> = gameplay.entities().filter(|id| !living.contains_key(id)).collect();
        for id in new {
            world.spawn(GameplayEntity(id));
        }
        for (id, entity) in gone {
            release(world, entity);
            world.resource_mut::<GameplayEntities>().living.remove(&id);
        }
    }
}

fn release(world: &mut World, entity: Entity) {
    match world.get_entity_mut(entity) {
        Ok(mut entity) if entity.contains::<Linger>() => _ = entity.remove::<GameplayEntity>(),
        Ok(entity) => entity.despawn(),
        Err(_) => {}
    }
}

/// The ids of one world mean nothing in the next.
fn release_those_of_another_world(world: &mut World) {
    let serial = world.get_resource::<Gameplay>().map(|gameplay| gameplay.serial);
    let mut links = world.resource_mut::<GameplayEntities>();
    if links.of != serial {
        let old = mem::take(&mut links.living);
        *links =
            GameplayEntities { of: serial, waiting: mem::take(&mut links.waiting), ..default() };
        old.into_values().for_each(|entity| release(world, entity));
    }
}

fn spawn_waiting(world: &mut World) {
    release_those_of_another_world(world);
    if !world.contains_resource::<Gameplay>() {
        return;
    }
    for entity in mem::take(&mut world.resource_mut::<GameplayEntities>().waiting) {
        let request = world.get_entity_mut(entity).ok().and_then(|mut it| it.take());
        let Some(SpawnGameplay(command)) = request else { continue };
        let Some(mut gameplay) = world.get_resource_mut::<Gameplay>() else { return };
        match (gameplay.spawn_with(command), world.get_entity_mut(entity)) {
            (Ok(id), Ok(mut entity)) => _ = entity.insert(GameplayEntity(id)),
            (Ok(id), Err(_)) => _ = world.resource_mut::<GameplayEntities>().dropped.insert(id),
            (Err(refusal), _) => {
                world.write_message(GameplayError::Spawn { entity, refusal }.logged());
            }
        }
    }
}

fn despawn_dropped(world: &mut World) {
    let mut links = world.resource_mut::<GameplayEntities>();
    if links.dropped.is_empty() {
        return;
    }
    let mut dropped = mem::take(&mut links.dropped);
    dropped.retain(|id| !links.living.contains_key(id));
    let Some(mut gameplay) = world.get_resource_mut::<Gameplay>() else { return };
    for id in dropped {
        if gameplay.exists(id) {
            _ = gameplay.run(tickwright::Command::despawn(id));
        }
    }
}
