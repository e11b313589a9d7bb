//! What a world was given after its last step.

use serde::{Deserialize, Serialize};
use tickwright::Command;

/// It is stored by position. The checksum that it leads to is in the end chunk.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Tail {
    pub commands: Vec<Command>,
    pub attachment: Vec<u8>,
    /// Of the open frame's events.
    pub digest: u64,
}
