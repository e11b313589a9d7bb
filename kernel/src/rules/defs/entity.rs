//! What entities are made of, and the features that add to them.

use alloc::boxed::Box;
use core::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use super::{
    action::HookId,
    plan::{AttributePlan, LinkPlan},
};
use crate::{
    id::{AbilityId, ArchetypeId, AttributeId, ComponentId, DataId, EffectId, FeatureId, TagId},
    keyword::FeatureState,
    num::Num,
};

#[derive(Debug, Default)]
pub(crate) struct AttributeDef {
    pub base: Num,
    /// In steps of the grid.
    pub precision: Option<NonZeroU64>,
    /// As written, and on the grid like a bound. The plan has the default too.
    pub absent: Option<Num>,
    pub min: Option<Bound>,
    pub max: Option<Bound>,
    pub round: Option<Rounding>,
    /// Only where `max` names an attribute.
    pub follow_max: Option<FollowMax>,
    pub meta: bool,
    pub on_change: Option<HookId>,
    pub plan: AttributePlan,
}

impl AttributeDef {
    /// What writing this value makes of the base, before its bounds.
    #[inline]
    pub fn written(&self, value: Num) -> Num {
        self.precision.map_or(value, |steps| value.to_multiple(steps))
    }

    /// The attributes that are its bounds.
    pub fn bounding(&self) -> impl Iterator<Item = AttributeId> + use<> {
        [self.min, self.max].into_iter().filter_map(|bound| bound?.attribute())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Number(Num),
    Attribute(AttributeId),
}

impl Bound {
    pub fn attribute(self) -> Option<AttributeId> {
        match self {
            Self::Attribute(attribute) => Some(attribute),
            Self::Number(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    Down,
    Nearest,
    Up,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FollowMax {
    Ratio,
    Gain,
}

#[derive(Debug, Default)]
pub(crate) struct LinkDef {
    /// `gone = "despawn"`.
    pub despawns: bool,
    pub on_change: Option<HookId>,
    pub plan: LinkPlan,
}

/// What a component gives, or an archetype by itself.
#[derive(Debug, Default)]
pub(crate) struct ComponentDef {
    /// Sorted by attribute.
    pub attributes: Box<[(AttributeId, Num)]>,
    /// Sorted and distinct.
    pub tags: Box<[TagId]>,
    /// Sorted, each once, with its level.
    pub abilities: Box<[(AbilityId, Num)]>,
    /// In the order written.
    pub effects: Box<[GivenEffect]>,
}

impl ComponentDef {
    /// The level at which it gives an ability.
    #[inline]
    pub fn level_of(&self, ability: AbilityId) -> Option<Num> {
        let place = self.abilities.binary_search_by_key(&ability, |each| each.0);
        place.ok().map(|place| self.abilities[place].1)
    }
}

/// An effect as an archetype or a component applies it. A snapshot's legend stores it by position.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct GivenEffect {
    pub effect: EffectId,
    pub level: Num,
    /// Sorted by id.
    pub data: Box<[(DataId, Num)]>,
}

/// An archetype's own keys; a spawn walks up `parent` for the rest. There is no cycle.
#[derive(Debug, Default)]
pub(crate) struct ArchetypeDef {
    pub parent: Option<ArchetypeId>,
    pub gives: ComponentDef,
    pub components: Box<[ComponentId]>,
    /// With inheritance already folded in.
    pub receiver: bool,
}

#[derive(Debug, Default)]
pub(crate) struct FeatureDef {
    /// Sorted and distinct. There is no cycle.
    pub requires: Box<[FeatureId]>,
    /// In the order written.
    pub add: Box<[(ComponentId, ArchetypeId)]>,
    /// A resting state.
    pub start: Option<FeatureState>,
    /// Upward steps.
    pub waits: Box<[FeatureState]>,
    pub on_register: Option<HookId>,
    pub on_load: Option<HookId>,
    pub on_activate: Option<HookId>,
    pub on_deactivate: Option<HookId>,
    pub on_unload: Option<HookId>,
    pub on_unregister: Option<HookId>,
}
