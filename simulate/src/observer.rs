//! Writes the events of one play into a ledger.

use std::{collections::BTreeMap, mem};

use tickwright::{ArchetypeId, EffectId, Entity, Event, Scene};

use crate::{
    grid,
    ledger::{ChangeKey, Ledger, Root, Who},
};

pub struct Observer<'a> {
    ledger: &'a mut Ledger,
    /// Those that have gone stay, since what they applied may outlive them.
    entities: BTreeMap<Entity, Life>,
    /// As it was in the last scene.
    cast: Vec<Entity>,
    /// The entities whose effects may have changed in this scene.
    stirred: Vec<Entity>,
    /// The tick of the last scene, once there has been one.
    now: Option<u64>,
}

struct Life {
    who: Who,
    /// The tick at which it came.
    since: u64,
    is_living: bool,
    /// The effects that are on, each with the tick at which it came on.
    on: Vec<(EffectId, u64)>,
}

impl<'a> Observer<'a> {
    pub fn new(ledger: &'a mut Ledger) -> Self {
        Self { ledger, entities: BTreeMap::new(), cast: Vec::new(), stirred: Vec::new(), now: None }
    }

    pub fn see(&mut self, scene: &Scene) {
        let world = scene.world();
        if self.now.replace(world.tick()).is_none() {
            world.entities().for_each(|entity| _ = self.who(scene, entity));
        }
        if self.cast != scene.cast() {
            self.learn_names(scene);
        }
        for (event, cause, subject) in scene.events() {
            match *event {
                Event::Spawned { entity, archetype, .. } => _ = self.meet(scene, entity, archetype),
                Event::AttributeChanged { entity, source, attribute, old, new, .. } => {
                    let (entity, root) = (self.who(scene, entity), Root::of(cause));
                    let source = self.known(scene, Some(source));
                    let change = grid::steps(new) - grid::steps(old);
                    let [gained, lost] = [change, -change].map(|it| it.max(0) as u128);
                    let key = ChangeKey { entity, attribute, source, root, subject };
                    self.ledger.changes.add(key, [1, gained, lost]);
                }
                Event::AbilityActivated { entity, ability, .. } => {
                    let who = self.who(scene, entity);
                    self.ledger.casts.add((who, ability), [1, 0]);
                }
                Event::AbilityCancelled { entity, ability, .. } => {
                    let who = self.who(scene, entity);
                    self.ledger.casts.add((who, ability), [0, 1]);
                }
                Event::Refused { entity, source, subject, reason, .. } => {
                    let who = self.known(scene, source.or(entity));
                    self.ledger.refusals.add((who, subject, reason), [1]);
                }
                Event::Despawned { entity, .. } => self.stirred.push(entity),
                Event::EffectApplied { handle: Some(handle), effect, .. }
                | Event::EffectInhibited { handle, effect, .. }
                | Event::EffectResumed { handle, effect, .. }
                | Event::EffectRemoved { handle, effect, .. }
                    if !world.rules().is_cooldown(effect) =>
                {
                    self.stirred.push(handle.entity());
                }
                _ => {}
            }
        }
        self.stirred.sort_unstable();
        self.stirred.dedup();
        while let Some(entity) = self.stirred.pop() {
            self.entities.entry(entity).and_modify(|life| life.review(scene, entity, self.ledger));
        }
    }

    /// Counts what is still going on at the end.
    pub fn finish(self) {
        let now = self.now.unwrap_or_default();
        self.entities.into_values().for_each(|mut life| life.end(now, self.ledger));
    }

    /// One that the script has found leaves its group from now on.
    fn learn_names(&mut self, scene: &Scene) {
        let now = scene.world().tick();
        for (slot, &entity) in scene.cast().iter().enumerate() {
            if self.cast.get(slot) != Some(&entity)
                && let Some(life) = self.entities.get_mut(&entity)
            {
                life.end(now, self.ledger);
                (life.who, life.since, life.is_living) = (Who::Named(slot), now, true);
                self.stirred.push(entity);
            }
        }
        self.cast = scene.cast().into();
    }

    fn known(&mut self, scene: &Scene, entity: Option<Entity>) -> Option<Who> {
        entity.filter(|it| !it.is_nobody()).map(|entity| self.who(scene, entity))
    }

    fn who(&mut self, scene: &Scene, entity: Entity) -> Who {
        match self.entities.get(&entity) {
            Some(life) => life.who,
            None => self.meet(scene, entity, scene.world().archetype(entity)),
        }
    }

    fn meet(&mut self, scene: &Scene, entity: Entity, archetype: Option<ArchetypeId>) -> Who {
        let slot = scene.cast().iter().position(|&it| it == entity);
        let (who, since) = (slot.map_or(Who::Group(archetype), Who::Named), scene.world().tick());
        self.entities.entry(entity).or_insert(Life { who, since, is_living: true, on: Vec::new() });
        self.stirred.push(entity);
        who
    }
}

impl Life {
    /// Compares the effects that were on with those that are.
    fn review(&mut self, scene: &Scene, entity: Entity, ledger: &mut Ledger) {
        let (world, now) = (scene.world(), scene.world().tick());
        if !world.exists(entity) {
            return self.end(now, ledger);
        }
        let mut before = mem::take(&mut self.on);
        self.on.reserve(before.len() + 1);
        for effect in world.effects(entity).filter(|it| !it.inhibited).map(|it| it.effect) {
            if !world.rules().is_cooldown(effect) && self.on.iter().all(|it| it.0 != effect) {
                let place = before.iter().position(|it| it.0 == effect);
                self.on.push(place.map_or((effect, now), |place| before.swap_remove(place)));
            }
        }
        self.count(before, now, ledger);
    }

    fn end(&mut self, now: u64, ledger: &mut Ledger) {
        if mem::take(&mut self.is_living) {
            ledger.lives.add(self.who, [(now - self.since).into()]);
            let on = mem::take(&mut self.on);
            self.count(on, now, ledger);
        }
    }

    fn count(&self, ended: Vec<(EffectId, u64)>, now: u64, ledger: &mut Ledger) {
        for (effect, since) in ended {
            ledger.uptimes.add((self.who, effect), [(now - since).into()]);
        }
    }
}
