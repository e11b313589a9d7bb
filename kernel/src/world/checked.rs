//! The readings that take a name, with an error for one that the rules lack.

use super::{Explanation, FeatureError, World};
use crate::{
    id::{AbilityId, AttributeId, EffectId, Entity, FeatureId, GlobalId, TagId},
    keyword::FeatureState,
    num::Num,
    rules::{Lookup, UnknownName},
};

macro_rules! checked {
    ($($checked:ident = $plain:ident($([$entity:ident])? $name:ident: $id:ty) $(.$unwrap:ident($($value:expr)?))? -> $result:ty;)*) => {
        impl World {$(
            #[doc = concat!("As [`", stringify!($plain), "`](Self::", stringify!($plain), "), but a misspelt name is an error.")]
            ///
            /// # Errors
            ///
            /// The rules do not define the name.
            pub fn $checked(&self, $($entity: Entity,)? $name: impl Lookup<$id>) -> Result<$result, UnknownName> {
                Ok(self.$plain($($entity,)? self.rules.known($name)?)$(.$unwrap($($value)?))?)
            }
        )*}
    };
}

checked! {
    try_get = get([entity] attribute: AttributeId) -> Option<Num>;
    try_base = base([entity] attribute: AttributeId) -> Option<Num>;
    try_explain = explain([entity] attribute: AttributeId) -> Option<Explanation>;
    try_has_tag = has_tag([entity] tag: TagId) -> bool;
    try_tag_count = tag_count([entity] tag: TagId) -> u64;
    try_stacks = stacks([entity] effect: EffectId) -> u64;
    try_cooldown = cooldown([entity] ability: AbilityId) -> Num;
    try_cooldown_ticks = cooldown_ticks([entity] ability: AbilityId) -> u64;
    try_global = global(global: GlobalId) -> Option<Num>;
    try_feature = feature(feature: FeatureId).unwrap_or(FeatureState::UnknownStatus) -> FeatureState;
    try_awaits_answer = awaits_answer(feature: FeatureId) -> bool;
    try_is_forbidden = is_forbidden(feature: FeatureId) -> bool;
    try_feature_error = feature_error(feature: FeatureId) -> Option<FeatureError>;
}
