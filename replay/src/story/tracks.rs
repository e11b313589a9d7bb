//! How attributes, links, effects, abilities and features stood after each tick.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    mem,
};

use serde::{Serialize, Serializer};
use tickwright::{AnyId, Lookup, Rules, World};

use super::{
    details::{Details, Value},
    readings::{Reading, Readings},
    words::{Ticks, Word, Words},
};
use crate::narrator::Narrator;

/// The history of one thing.
#[derive(Debug, Default, Serialize)]
pub struct Track {
    kind: &'static str,
    name: Word,
    ticks: Ticks,
    values: Vec<Option<Value>>,
    details: Vec<u32>,
    pub activations: Ticks,
    pub cancellations: Ticks,
    pub hits: u64,
    /// What its last point was made from.
    #[serde(skip)]
    reading: Option<Reading>,
}

impl Track {
    /// Gives it a value and a detail, or none, from this tick on. Returns how many points that adds.
    fn note(&mut self, tick: u64, point: Option<(Value, u32)>) -> usize {
        // A chart has one value for a tick, and a replay's tail brings a second.
        let is_new = !self.ticks.ends_with(tick);
        if is_new {
            self.ticks.push(tick);
        } else {
            self.values.pop();
            self.details.pop();
        }
        self.values.push(point.map(|it| it.0));
        self.details.push(point.map_or(0, |it| it.1));
        is_new.into()
    }
}

/// The tracks of one entity, or of the features.
#[derive(Debug, Default)]
pub struct Tracks {
    /// Ids are in order only within one rule set, so these are all of the present one.
    current: BTreeMap<AnyId, Track>,
    /// Of what a reload has removed. A later one may bring it back.
    ended: Vec<(AnyId, Track)>,
}

impl Tracks {
    /// `rules` are the present ones.
    pub fn track(&mut self, id: AnyId, rules: &Rules, words: &mut Words) -> &mut Track {
        self.current.entry(id).or_insert_with(|| {
            let kind = match id {
                AnyId::Effect(effect) if rules.is_cooldown(effect) => "cooldown",
                AnyId::Effect(_) => "effect",
                AnyId::Ability(_) => "ability",
                AnyId::Feature(_) => "feature",
                AnyId::Link(_) => "link",
                _ => "attribute",
            };
            Track { kind, name: words.of(rules.name(id)), ..Track::default() }
        })
    }

    /// Adds a point to each track that has changed, and returns how many.
    pub fn sample(
        &mut self,
        mut readings: Readings,
        world: &World,
        narrator: &Narrator,
        details: &mut Details,
    ) -> usize {
        for &id in readings.keys() {
            self.track(id, world.rules(), &mut details.words);
        }
        let mut added = 0;
        for (id, track) in &mut self.current {
            let reading = readings.remove(id);
            if reading != track.reading {
                let point = reading.as_ref().map(|it| details.point(it, world, narrator));
                added += track.note(world.tick(), point);
                track.reading = reading;
            }
        }
        added
    }

    /// After a reload, gives each track its new id and name, or ends it. Returns how many points that adds.
    pub fn follow(&mut self, world: &World, words: &mut Words) -> usize {
        let (Self { current, ended }, mut added) = (mem::take(self), 0);
        for (id, mut track) in current.into_iter().chain(ended) {
            if let Some(Entry::Vacant(place)) =
                follow(id, world.rules()).map(|id| self.current.entry(id))
            {
                track.name = words.of(world.rules().name(id));
                place.insert(track);
            } else {
                added += track.reading.take().map_or(0, |_| track.note(world.tick(), None));
                self.ended.push((id, track));
            }
        }
        added
    }
}

/// The id that these rules have for one of the kinds that have tracks.
fn follow(id: AnyId, rules: &Rules) -> Option<AnyId> {
    match id {
        AnyId::Attribute(id) => id.lookup(rules).map(AnyId::from),
        AnyId::Effect(id) => id.lookup(rules).map(AnyId::from),
        AnyId::Ability(id) => id.lookup(rules).map(AnyId::from),
        AnyId::Link(id) => id.lookup(rules).map(AnyId::from),
        AnyId::Feature(id) => id.lookup(rules).map(AnyId::from),
        _ => None,
    }
}

impl Serialize for Tracks {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.current.values().chain(self.ended.iter().map(|(_, track)| track)))
    }
}
