//! How attributes, effects, abilities and features stood after each tick.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use tickwright::{AnyId, Entity, FeatureId, FeatureState, Rules, World};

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

/// The tracks of one entity, or of the features.
#[derive(Default)]
pub struct Tracks(BTreeMap<AnyId, Track>);

impl Tracks {
    pub fn track(&mut self, id: AnyId, rules: &Rules, words: &mut Words) -> &mut Track {
        self.0.entry(id).or_insert_with(|| {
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
        let mut added = 0;
        for (id, track) in &mut self.0 {
            let level = levels.get(id).copied();
            if level != track.values.last().copied().flatten() {
                track.ticks.push(world.tick());
                track.values.push(level);
                added += 1;
            }
        }
        added
    }
}

impl Serialize for Tracks {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0.values())
    }
}
