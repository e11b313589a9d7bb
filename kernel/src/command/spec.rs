//! An effect that is ready to be applied.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{Name, action::Values};
use crate::{
    id::{DataId, EffectId, Entity},
    num::Num,
};

/// An effect with its source, level, data and source snapshots: what a projectile carries.
///
/// It is a plain value, to keep in the game's own state. [`World::make_spec`](crate::World::make_spec)
/// makes one and [`Command::apply_spec`](super::Command::apply_spec) applies it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Spec {
    pub(crate) effect: Name<EffectId>,
    pub(crate) source: Entity,
    pub(crate) level: Num,
    pub(crate) data: Values<DataId>,
    /// One for each snapshot of the effect; those that read the target are 0.
    pub(crate) snapshots: Vec<Num>,
}

impl Spec {
    /// The effect.
    pub fn effect(&self) -> &Name<EffectId> {
        &self.effect
    }

    /// The entity that made it, which may have despawned since.
    pub fn source(&self) -> Entity {
        self.source
    }

    /// Its level.
    pub fn level(&self) -> Num {
        self.level
    }
}
