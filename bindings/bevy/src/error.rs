//! What can go wrong.

use bevy::prelude::*;
use tickwright::{LoadError, MigrationError, Refusal, RewindError};

/// Something that the plugin could not do. It is a message, and is logged too.
#[derive(Message, Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GameplayError {
    /// A file or a folder of the rules cannot be read. The asset stays as it was.
    #[error("{path}: cannot read it: {cause}")]
    Read {
        /// Its path among the assets.
        path: String,
        /// Why not.
        cause: String,
    },
    /// The rules have errors, each with its file and line. The asset stays as it was.
    #[error("the rules at `{path}` do not load:\n{error}")]
    Load {
        /// The path that was given to the loader.
        path: String,
        /// The diagnostics.
        error: LoadError,
    },
    /// The world holds something that the new rules lack. It keeps the old ones.
    #[error("the world keeps its old rules: {0}")]
    Migration(MigrationError),
    /// A [`SpawnGameplay`](crate::SpawnGameplay) was refused. Its Bevy entity stays, without a link.
    #[error("cannot spawn {entity} in the rules: {refusal}")]
    Spawn {
        /// The Bevy entity.
        entity: Entity,
        /// Why not.
        refusal: Refusal,
    },
    /// A rollback could not take the world back, so this machine is out of step.
    #[error("cannot roll back; `Gameplay` must stay the same for a whole session: {0}")]
    Rewind(RewindError),
}

impl GameplayError {
    pub(crate) fn logged(self) -> Self {
        error!("{self}");
        self
    }
}
