//! All that a page shows of a match, gathered frame by frame.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tickwright::{Cause, Entity, Event, Frame, Lookup, World};

use super::{
    tracks::{Tracks, active_features, levels_of},
    words::{Ticks, Word, Words},
};
use crate::narrate::{Clock, Narrator, reloads};

/// `page/match.js` reads this, and describes each field.
#[derive(Default, Serialize)]
pub struct Story {
    paces: Clock,
    pub first_tick: u64,
    pub last_tick: u64,
    words: Words,
    entities: Vec<Character>,
    features: Tracks,
    log: Log,
    /// Where each entity is in `entities`.
    #[serde(skip)]
    places: BTreeMap<Entity, usize>,
    #[serde(skip)]
    points: usize,
}

#[derive(Serialize)]
struct Character {
    name: Word,
    tracks: Tracks,
}

#[derive(Default, Serialize)]
struct Log {
    ticks: Ticks,
    kinds: Vec<Word>,
    entities: Vec<Word>,
    sources: Vec<Word>,
    texts: Vec<Word>,
    /// Such as `Fireball of mage`; empty for a command.
    causes: Vec<Word>,
}

impl Story {
    /// Begins with the world as it is.
    pub fn new(world: &World, narrator: &Narrator) -> Self {
        let (paces, first_tick) = (narrator.clock().clone(), world.tick());
        let mut story = Self { paces, first_tick, ..Self::default() };
        story.sample(world.entities(), world, narrator);
        story
    }

    pub fn events(&self) -> usize {
        self.log.texts.len()
    }

    pub fn entities(&self) -> usize {
        self.entities.len()
    }

    /// Its events and the points of its tracks, by which a page's memory grows.
    pub fn size(&self) -> usize {
        self.events() + self.points
    }

    /// Adds the frame that brought the world to where it is. A replay's tail counts toward the last tick.
    pub fn add(&mut self, frame: &Frame, world: &World, narrator: &Narrator) {
        if reloads(frame) {
            self.follow(world, narrator);
        }
        for (event, cause) in frame.events_with_causes() {
            self.log(event, cause, world.tick(), narrator);
            self.mark(event, world, narrator);
        }
        // Whatever else changes an entity's tracks is reported. A refusal may name one that never was.
        let changes = frame.events().iter().filter(|event| !matches!(event, Event::Refused { .. }));
        let mut changed: BTreeSet<_> = changes.filter_map(Event::entity).collect();
        changed.extend(reloads(frame).then(|| world.entities()).into_iter().flatten());
        self.sample(changed, world, narrator);
    }

    /// Carries every track over to the rules that the world has reloaded.
    fn follow(&mut self, world: &World, narrator: &Narrator) {
        self.paces = narrator.clock().clone();
        for tracks in self.entities.iter_mut().map(|it| &mut it.tracks).chain([&mut self.features])
        {
            self.points += tracks.follow(world, &mut self.words);
        }
    }

    fn log(&mut self, event: &Event, cause: Cause, tick: u64, narrator: &Narrator) {
        let Self { log, words, .. } = self;
        let mut name = |entity: Option<Entity>| {
            entity.map(|entity| words.of(&narrator.name(entity))).unwrap_or_default()
        };
        log.entities.push(name(event.entity()));
        log.sources.push(name(event.source()));
        log.ticks.push(tick);
        log.kinds.push(words.of(event.kind().as_str()));
        log.texts.push(words.of(&narrator.event(event)));
        let cause = (cause != Cause::Command).then(|| words.of(&narrator.cause(cause)));
        log.causes.push(cause.unwrap_or_default());
    }

    /// Most abilities are over within their tick, so no sample would show them.
    fn mark(&mut self, event: &Event, world: &World, narrator: &Narrator) {
        let (Event::AbilityActivated { entity, ability, .. }
        | Event::AbilityCancelled { entity, ability, .. }) = *event
        else {
            return;
        };
        // A reload later in the frame may have removed it.
        let Some(ability) = ability.lookup(world.rules()) else { return };
        let place = self.place(entity, narrator);
        let tracks = &mut self.entities[place].tracks;
        let track = tracks.track(ability.into(), world.rules(), &mut self.words);
        match event {
            Event::AbilityActivated { .. } => track.activations.push(world.tick()),
            _ => track.cancellations.push(world.tick()),
        }
    }

    fn sample(
        &mut self,
        entities: impl IntoIterator<Item = Entity>,
        world: &World,
        narrator: &Narrator,
    ) {
        for entity in entities {
            let (place, levels) = (self.place(entity, narrator), levels_of(world, entity));
            self.points += self.entities[place].tracks.sample(&levels, world, &mut self.words);
        }
        self.points += self.features.sample(&active_features(world), world, &mut self.words);
        self.last_tick = world.tick();
    }

    fn place(&mut self, entity: Entity, narrator: &Narrator) -> usize {
        *self.places.entry(entity).or_insert_with(|| {
            let name = self.words.of(&narrator.name(entity));
            self.entities.push(Character { name, tracks: Tracks::default() });
            self.entities.len() - 1
        })
    }
}
