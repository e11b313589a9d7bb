//! What there is to say of an entity, or of the features, at one tick.

use std::collections::BTreeMap;

use tickwright::{AnyId, Entity, Explanation, FeatureId, FeatureState, World};

pub type Readings = BTreeMap<AnyId, Reading>;

/// It stays equal for as long as nothing but time passes.
#[derive(Debug, PartialEq)]
pub enum Reading {
    Attribute(Explanation),
    Link(Entity),
    /// The instances of an effect, or the runs of an ability.
    Held(Vec<Held>),
    ActiveFeature,
}

#[derive(Debug, PartialEq)]
pub struct Held {
    /// An instance's source, or a run's target.
    pub entity: Entity,
    pub stacks: u32,
    pub inhibited: bool,
    pub ends: Option<u64>,
}

pub fn readings_of(world: &World, entity: Entity) -> Readings {
    let end = |left: Option<u64>| left.map(|left| world.tick() + left);
    let mut held = BTreeMap::<AnyId, Vec<Held>>::new();
    for it in world.effects(entity) {
        let (stacks, inhibited, ends) = (it.stacks, it.inhibited, end(it.ticks_left));
        let instance = Held { entity: it.source, stacks, inhibited, ends };
        held.entry(it.effect.into()).or_default().push(instance);
    }
    for it in world.running(entity) {
        let ends = end(it.ticks_left);
        let run = Held { entity: it.target, stacks: 1, inhibited: false, ends };
        held.entry(it.ability.into()).or_default().push(run);
    }
    let stored = world.attributes(entity).filter(|&(id, _)| !world.rules().is_meta(id));
    let attributes = stored.filter_map(|(id, _)| world.explain(entity, id));
    (attributes.map(|it| (it.attribute.into(), Reading::Attribute(it))))
        .chain(world.links(entity).map(|(id, to)| (id.into(), Reading::Link(to))))
        .chain(held.into_iter().map(|(id, all)| (id, Reading::Held(all))))
        .collect()
}

pub fn active_features(world: &World) -> Readings {
    let features = world.rules().ids::<FeatureId>();
    let active = features.filter(|&id| world.feature(id) == Some(FeatureState::Active));
    active.map(|id| (id.into(), Reading::ActiveFeature)).collect()
}
