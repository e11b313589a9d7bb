//! What a game can ask of a rule set.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tickwright::{
    AbilityId, AnyId, ArchetypeId, DataId, EffectId, FeatureId, GlobalId, Suite, TagId,
};

use crate::linking::Linking;

pub struct Repertoire {
    pub archetypes: Vec<ArchetypeId>,
    /// All but the cooldowns, which are for abilities to start.
    pub effects: Vec<EffectId>,
    /// The abilities that nothing in the rules gives. The others stay with those who get them.
    pub grants: Vec<AbilityId>,
    pub channels: Vec<TagId>,
    pub features: Vec<FeatureId>,
    pub globals: Vec<GlobalId>,
    /// What an effect or an ability is given.
    pub data: Arc<BTreeMap<AnyId, BTreeSet<DataId>>>,
    pub linking: Arc<Linking>,
}

impl Repertoire {
    pub fn of(suite: &Suite) -> Self {
        let (rules, linking) = (suite.rules(), Linking::of(suite));
        let given: BTreeSet<_> = rules.given_abilities().collect();
        Self {
            archetypes: linking.archetypes.clone(),
            effects: rules.ids().filter(|&effect| !rules.is_cooldown(effect)).collect(),
            grants: rules.ids().filter(|ability| !given.contains(ability)).collect(),
            channels: rules.heard_channels().collect(),
            features: rules.ids().collect(),
            globals: rules.outside_globals().collect(),
            data: rules.usual_data().into(),
            linking: linking.into(),
        }
    }
}
