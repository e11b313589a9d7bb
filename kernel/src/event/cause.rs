//! Why an event happened.

use serde::{Deserialize, Serialize};

use super::follow::Follow;
use crate::{
    id::{AbilityId, AnyId, EffectId, Entity},
    rules::Rules,
};

/// What is at the root of an event's chain. All that follows from it has the same cause, through hooks,
/// messages and triggers: a hit that thorns throw back is still the fireball's.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`entity` is the one that has the ability or the effect")]
pub enum Cause {
    /// A command other than an activation: see [`Frame::events_of`](crate::Frame::events_of). On a
    /// client, also whatever that client may not see.
    #[default]
    Command,
    /// A command activated this ability, or its wait was over.
    #[non_exhaustive]
    Ability { entity: Entity, ability: AbilityId },
    /// A period of this effect came round.
    #[non_exhaustive]
    Period { entity: Entity, effect: EffectId },
    /// This effect's time ran out.
    #[non_exhaustive]
    Expiry { entity: Entity, effect: EffectId },
}

impl Cause {
    /// The ability's owner, or the effect's holder.
    pub fn entity(self) -> Option<Entity> {
        self.parts().map(|parts| parts.0)
    }

    /// The ability or the effect.
    pub fn subject(self) -> Option<AnyId> {
        self.parts().map(|parts| parts.1)
    }

    /// `"command"`, `"ability"`, `"period"` or `"expiry"`.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Command => "command",
            Self::Ability { .. } => "ability",
            Self::Period { .. } => "period",
            Self::Expiry { .. } => "expiry",
        }
    }

    pub(crate) fn parts(self) -> Option<(Entity, AnyId)> {
        match self {
            Self::Command => None,
            Self::Ability { entity, ability } => Some((entity, ability.into())),
            Self::Period { entity, effect } | Self::Expiry { entity, effect } => {
                Some((entity, effect.into()))
            }
        }
    }

    /// Gives it the id that these rules have for its name.
    pub(crate) fn follow(&mut self, rules: &Rules) {
        match self {
            Self::Command => {}
            Self::Ability { ability, .. } => ability.follow(rules),
            Self::Period { effect, .. } | Self::Expiry { effect, .. } => effect.follow(rules),
        }
    }
}
