//! Commands: the only way to change a world. [`crate::action`] declares what each one does.

mod build;
mod name;
mod refusal;

use alloc::vec::Vec;

pub use refusal::{Outcome, Refusal};

pub use crate::action::{Action, Command, Instances, Lasting, Name, Patch, Pick, Spec};
use crate::id::Entity;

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
