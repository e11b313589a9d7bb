//! What a game can ask of a rule set.

use std::collections::BTreeSet;

use tickwright::{AbilityId, ArchetypeId, EffectId, FeatureId, Rules, TagId};

pub struct Repertoire {
    pub archetypes: Vec<ArchetypeId>,
    /// All but the cooldowns, which are for abilities to start.
    pub effects: Vec<EffectId>,
    /// The abilities that nothing in the rules gives. The others stay with those who get them.
    pub grants: Vec<AbilityId>,
    pub channels: Vec<TagId>,
    pub features: Vec<FeatureId>,
}

impl Repertoire {
    pub fn of(rules: &Rules) -> Self {
        let given: BTreeSet<_> = rules.given_abilities().collect();
        Self {
            archetypes: rules.ids().collect(),
            effects: rules.ids().filter(|&effect| !rules.is_cooldown(effect)).collect(),
            grants: rules.ids().filter(|ability| !given.contains(ability)).collect(),
            channels: rules.heard_channels().collect(),
            features: rules.ids().collect(),
        }
    }
}
