//! Commands: the only way to change a world.

mod action;
mod build;
mod name;
mod refusal;
mod spec;

use alloc::vec::Vec;

pub use action::{Action, Instances, Pick};
pub use name::Name;
pub use refusal::{Outcome, Refusal};
use serde::{Deserialize, Serialize};
pub use spec::Spec;

use crate::id::Entity;

/// One change to a world: an [`Action`], with its target and its source.
///
/// Start from a constructor and add options. A command given an option that its action does not
/// take is refused as [`Reason::Invalid`](crate::Reason::Invalid).
///
/// ```
/// # use tickwright::{Command, Entity};
/// # let (hero, witch) = (Entity::from_bits(0), Entity::from_bits(1));
/// let curse = Command::apply("Frostbite", hero).by(witch).stacks(2).data("Power", 40);
/// assert_eq!(Command::from_bytes(&curse.to_bytes()), Ok(curse));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Command {
    pub(crate) action: Action,
    #[serde(with = "entity_bytes")]
    pub(crate) on: Entity,
    #[serde(with = "entity_bytes")]
    pub(crate) by: Entity,
}

/// Bytes that do not hold a command.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("these bytes are not a command of this version of Tickwright")]
#[non_exhaustive]
pub struct DecodeCommandError;

impl Command {
    /// What it does.
    pub fn action(&self) -> &Action {
        &self.action
    }

    /// The entity that it acts on: its `on`.
    pub fn target(&self) -> Option<Entity> {
        self.on.somebody()
    }

    /// The entity that it comes from: its `by`. For an activation, the owner.
    pub fn source(&self) -> Option<Entity> {
        self.by.somebody()
    }

    /// A few portable bytes, and fewer after [`Command::resolve`].
    pub fn to_bytes(&self) -> Vec<u8> {
        // Writing plain data to a vector cannot fail.
        postcard::to_allocvec(self).unwrap_or_default()
    }

    /// Reads what [`Command::to_bytes`] wrote, with nothing after it.
    ///
    /// # Errors
    ///
    /// The bytes are damaged, or hold a command of a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeCommandError> {
        match postcard::take_from_bytes(bytes) {
            Ok((command, [])) => Ok(command),
            _ => Err(DecodeCommandError),
        }
    }
}

/// Stores an entity plus one, so that nobody takes one byte and not five.
mod entity_bytes {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::id::Entity;

    pub fn serialize<S: Serializer>(entity: &Entity, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u32(entity.0.wrapping_add(1))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Entity, D::Error> {
        u32::deserialize(from).map(|stored| Entity(stored.wrapping_sub(1)))
    }
}
