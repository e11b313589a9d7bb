//! All that the match viewer shows of a match, gathered frame by frame.
//!
//! It uses no file, thread or clock, so it runs in WebAssembly too. The viewer reads it as JSON, and
//! `viewer/src/data/story.ts` describes each field.

mod details;
mod log;
mod readings;
mod replay;
mod tracks;
mod words;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tickwright::{AnyId, Checkpoint, Entity, Event, Frame, Lookup, World};

pub use self::replay::StoryError;
use self::{
    details::Details,
    log::Log,
    readings::{active_features, readings_of},
    tracks::Tracks,
    words::Word,
};
use crate::narrator::{Clock, Narrator, reloads};

/// The events of a match with their causes, and how everything stood after each tick, and why.
#[derive(Debug, Serialize)]
pub struct Story {
    paces: Clock,
    first_tick: u64,
    last_tick: u64,
    #[serde(flatten)]
    details: Details,
    entities: Vec<Character>,
    features: Tracks,
    log: Log,
    #[serde(skip)]
    narrator: Narrator,
    /// Where each entity is in `entities`.
    #[serde(skip)]
    places: BTreeMap<Entity, usize>,
    #[serde(skip)]
    points: usize,
    /// The world when it was last sampled.
    #[serde(skip)]
    sampled: Option<Checkpoint>,
}

#[derive(Debug, Default, Serialize)]
struct Character {
    name: Word,
    archetype: Word,
    summoner: Word,
    spawned: Option<u64>,
    despawned: Option<u64>,
    tracks: Tracks,
}

impl Story {
    /// Begins with the world as it is. Here and in [`add`](Self::add) it takes a checkpoint, whose
    /// journal says what the next frame has changed, and leaves the world otherwise as it was.
    pub fn new(world: &mut World) -> Self {
        let mut story = Self::blank(world.tick(), Narrator::new(world));
        story.sample(world.entities().collect(), world);
        story
    }

    fn blank(first_tick: u64, narrator: Narrator) -> Self {
        let paces = narrator.clock().clone();
        let (details, entities, features, log, places, points, sampled) = Default::default();
        let last_tick = first_tick;
        Self {
            paces,
            first_tick,
            last_tick,
            details,
            entities,
            features,
            log,
            narrator,
            places,
            points,
            sampled,
        }
    }

    /// The tick of its first state.
    pub fn first_tick(&self) -> u64 {
        self.first_tick
    }

    /// The tick of its last state.
    pub fn last_tick(&self) -> u64 {
        self.last_tick
    }

    /// How many events it holds.
    pub fn events(&self) -> usize {
        self.log.len()
    }

    /// How many entities it holds, with those that are gone.
    pub fn entities(&self) -> usize {
        self.entities.len()
    }

    /// Its events, the points of its tracks and their details, by which a viewer's memory grows.
    pub fn size(&self) -> usize {
        self.events() + self.points + self.details.size()
    }

    /// Adds the frame that brought the world to where it is. Every frame must be added, once and in
    /// order. An open frame, such as a replay's tail, may come last, and counts toward the last tick.
    pub fn add(&mut self, frame: &Frame, world: &mut World) {
        self.narrator.meet(frame, world);
        if reloads(frame) {
            self.follow(world);
        }
        if self.sampled.is_none() {
            self.cast(frame, world);
        }
        self.log.add(frame, world.tick(), &self.narrator, &mut self.details.words);
        frame.events().iter().for_each(|event| self.mark(event, world));
        // Events would not do: a modifier that does not count, or a time left, changes without one.
        let written = self.sampled.and_then(|checkpoint| world.written_since(&checkpoint));
        let mut changed = written.unwrap_or_else(|| world.entities().collect());
        let despawns = frame.events().iter().filter(|it| matches!(it, Event::Despawned { .. }));
        changed.extend(despawns.filter_map(Event::entity));
        self.sample(changed, world);
    }

    /// Lists those that were there before a story's first frame, so that they keep their order.
    fn cast(&mut self, frame: &Frame, world: &World) {
        let spawns = frame.events().iter().filter(|it| matches!(it, Event::Spawned { .. }));
        let first_new = spawns.filter_map(Event::entity).min();
        for entity in world.entities().filter(|&it| first_new.is_none_or(|new| it < new)) {
            self.place(entity, world);
        }
    }

    /// Carries every track over to the rules that the world has reloaded.
    fn follow(&mut self, world: &World) {
        self.paces = self.narrator.clock().clone();
        for tracks in self.entities.iter_mut().map(|it| &mut it.tracks).chain([&mut self.features])
        {
            self.points += tracks.follow(world, &mut self.details.words);
        }
    }

    /// Notes what no sample would show. Most abilities, for one, are over within their tick.
    fn mark(&mut self, event: &Event, world: &World) {
        // A reload later in the frame may have removed an ability or an attribute.
        let (tick, rules) = (world.tick(), world.rules());
        match *event {
            // What a world begins with is there before the frame that tells of it.
            Event::Spawned { entity, archetype, .. } if !self.places.contains_key(&entity) => {
                let archetype = archetype.map_or("", |id| self.narrator.name_of(id));
                let archetype = self.details.words.of(archetype);
                let character = self.character(entity, world);
                (character.archetype, character.spawned) = (archetype, Some(tick));
            }
            Event::Despawned { entity, .. } => self.character(entity, world).despawned = Some(tick),
            Event::AbilityActivated { entity, ability, .. } => {
                let Some(id) = ability.lookup(rules) else { return };
                self.track(entity, id.into(), world).activations.push(tick);
            }
            Event::AbilityCancelled { entity, ability, .. } => {
                let Some(id) = ability.lookup(rules) else { return };
                self.track(entity, id.into(), world).cancellations.push(tick);
            }
            Event::AttributeChanged { entity, source, attribute, .. } if source != entity => {
                let Some(id) = attribute.lookup(rules).filter(|&id| !rules.is_meta(id)) else {
                    return;
                };
                self.track(entity, id.into(), world).hits += 1;
            }
            _ => {}
        }
    }

    fn sample(&mut self, entities: BTreeSet<Entity>, world: &mut World) {
        for entity in entities {
            let place = self.place(entity, world);
            let (tracks, readings) = (&mut self.entities[place].tracks, readings_of(world, entity));
            self.points += tracks.sample(readings, world, &self.narrator, &mut self.details);
        }
        let active = active_features(world);
        self.points += self.features.sample(active, world, &self.narrator, &mut self.details);
        (self.last_tick, self.sampled) = (world.tick(), Some(world.checkpoint()));
    }

    fn track(&mut self, entity: Entity, id: AnyId, world: &World) -> &mut tracks::Track {
        let place = self.place(entity, world);
        self.entities[place].tracks.track(id, world.rules(), &mut self.details.words)
    }

    fn character(&mut self, entity: Entity, world: &World) -> &mut Character {
        let place = self.place(entity, world);
        &mut self.entities[place]
    }

    fn place(&mut self, entity: Entity, world: &World) -> usize {
        *self.places.entry(entity).or_insert_with(|| {
            let words = &mut self.details.words;
            let name = words.name(Some(entity), &self.narrator);
            let archetype =
                words.of(world.archetype(entity).map_or("", |id| world.rules().name(id)));
            let summoner = words.name(self.narrator.summoner(entity), &self.narrator);
            self.entities.push(Character { name, archetype, summoner, ..Character::default() });
            self.entities.len() - 1
        })
    }
}
