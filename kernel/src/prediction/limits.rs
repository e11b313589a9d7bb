//! What bounds the work and the memory that a client can cost.

use alloc::boxed::Box;

use serde::{Deserialize, Serialize};

use super::Rejection;
use crate::{
    command::{Action, Command},
    id::Entity,
};

/// The bounds on each client of a [`Server`](super::Server), which sends them to it on joining.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct ServerLimits {
    pub(super) command_bytes: u16,
    pub(super) targets: u16,
    pub(super) undecided: u16,
    pub(super) ticks_ahead: u16,
    pub(super) history: u16,
    pub(super) snapshot_interval: u16,
}

impl Default for ServerLimits {
    fn default() -> Self {
        Self {
            command_bytes: 256,
            targets: 16,
            undecided: 32,
            ticks_ahead: 64,
            history: 128,
            snapshot_interval: 60,
        }
    }
}

impl ServerLimits {
    /// The size of a command, as [`Command::to_bytes`] gives it; 256 if not given.
    pub fn command_bytes(self, command_bytes: u16) -> Self {
        Self { command_bytes, ..self }
    }

    /// How many [`Command::targets`] a command may have; 16 if not given.
    pub fn targets(self, targets: u16) -> Self {
        Self { targets, ..self }
    }

    /// How many requests may be undecided, and so how many can run in one tick; 32 if not given.
    pub fn undecided(self, undecided: u16) -> Self {
        Self { undecided, ..self }
    }

    /// How far ahead of the server a request may be when it arrives; 64 ticks if not given.
    pub fn ticks_ahead(self, ticks_ahead: u16) -> Self {
        Self { ticks_ahead, ..self }
    }

    /// How far a client may run ahead of its last update before it needs a snapshot; 128 ticks if
    /// not given. It must be well above the round trip.
    pub fn history(self, history: u16) -> Self {
        Self { history, ..self }
    }

    /// The least number of ticks between two snapshots for one client; 60 if not given.
    pub fn snapshot_interval(self, snapshot_interval: u16) -> Self {
        Self { snapshot_interval, ..self }
    }

    /// No honest client's message is longer: it has a heading, and one for each request.
    pub(super) fn message_bytes(&self) -> u64 {
        const HEADING: u64 = 48;
        HEADING + u64::from(self.undecided) * (HEADING + u64::from(self.command_bytes))
    }

    /// The command that a request's bytes hold, if it is within bounds.
    pub(super) fn admit(&self, bytes: &[u8]) -> Result<Command, Rejection> {
        if bytes.len() > usize::from(self.command_bytes) {
            return Err(Rejection::TooLarge);
        }
        let mut command = Command::from_bytes(bytes).map_err(|_| Rejection::Malformed)?;
        if matches!(command.action, Action::Reload { .. } | Action::KeyRolls { .. }) {
            return Err(Rejection::NotAllowed);
        }
        match command.action.field_mut::<Box<[Entity]>>("targets") {
            Some(targets) if targets.len() > usize::from(self.targets) => Err(Rejection::TooLarge),
            _ => Ok(command),
        }
    }
}
