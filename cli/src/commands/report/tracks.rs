//! How attributes, effects, abilities and features stood after each tick.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    mem,
};

use serde::{Serialize, Serializer};
use tickwright::{AnyId, Entity, FeatureId, FeatureState, Lookup, Rules, World};

use super::words::{Ticks, Word, Words, decimal};

/// What there is at one tick: an attribute's value, an ability's runs, 1 for an active feature, or
/// an effect's stacks. Those are negative if all of them are inhibited.
pub type Levels = BTreeMap<AnyId, f64>;

pub fn levels_of(world: &World, entity: Entity) -> Levels {
    let stored = world.attributes(entity).filter(|&(id, _)| !world.rules().is_meta(id));
    let mut levels: Levels = stored.map(|(id, value)| (id.into(), decimal(value))).collect();
    for run in world.running(entity) {
        *levels.entry(run.ability.into()).or_default() += 1.0;
    }
    for on in world.effects(entity).filter(|instance| !instance.inhibited) {
        *levels.entry(on.effect.into()).or_default() += f64::from(on.stacks);
    }
    for off in world.effects(entity).filter(|instance| instance.inhibited) {
        let level = levels.entry(off.effect.into()).or_default();
        if *level <= 0.0 {
            *level -= f64::from(off.stacks);
        }
    }
    levels
}

pub fn active_features(world: &World) -> Levels {
    let features = world.rules().ids::<FeatureId>();
    let active = features.filter(|&id| world.feature(id) == Some(FeatureState::Active));
    active.map(|id| (id.into(), 1.0)).collect()
}

/// The history of one thing.
#[derive(Default, Serialize)]
pub struct Track {
    kind: &'static str,
    name: Word,
    ticks: Ticks,
    values: Vec<Option<f64>>,
    pub activations: Ticks,
    pub cancellations: Ticks,
}

impl Track {
    /// Adds a point if the level has changed, and returns how many.
    fn note(&mut self, tick: u64, level: Option<f64>) -> usize {
        // A chart has one value for a tick, and a replay's tail brings a second.
        if let Some(last) = self.values.last_mut().filter(|_| self.ticks.ends_with(tick)) {
            *last = level;
        }
        let has_changed = level != self.values.last().copied().flatten();
        if has_changed {
            self.ticks.push(tick);
            self.values.push(level);
        }
        has_changed.into()
    }
}

/// The tracks of one entity, or of the features.
#[derive(Default)]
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
                _ => "attribute",
            };
            Track { kind, name: words.of(rules.name(id)), ..Track::default() }
        })
    }

    /// Adds a point to each track that has changed, and returns how many.
    pub fn sample(&mut self, levels: &Levels, world: &World, words: &mut Words) -> usize {
        for &id in levels.keys() {
            self.track(id, world.rules(), words);
        }
        let tracks = self.current.iter_mut();
        tracks.map(|(id, track)| track.note(world.tick(), levels.get(id).copied())).sum()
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
                added += track.note(world.tick(), None);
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
        AnyId::Feature(id) => id.lookup(rules).map(AnyId::from),
        _ => None,
    }
}

impl Serialize for Tracks {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.current.values().chain(self.ended.iter().map(|(_, track)| track)))
    }
}
