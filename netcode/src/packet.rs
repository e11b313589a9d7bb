//! What one machine sends another in a tick.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::timeline::{Check, Inputs};

/// In every version a packet begins with this byte and ends with the same check.
pub(crate) const VERSION: u8 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Packet {
    pub note: Note,
    /// From the sender's GGRS session of the note's epoch.
    pub messages: Vec<ggrs::Message>,
}

/// Where the sender stands. Each replaces the last, so none needs to arrive.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Note {
    pub serial: u64,
    pub terms: Terms,
    pub epoch: Epoch,
    /// Of its confirmed tick.
    pub check: Check,
    /// The desync that has halted it: the tick, and whether the world and the game differ.
    pub desync: Option<(u64, bool, bool)>,
    /// Whether it has stopped talking with the receiver.
    pub dismissed: bool,
    /// Confirmed ticks that the receiver lacks to reach the epoch's base.
    pub history: Vec<(u64, Inputs)>,
}

/// What all machines must agree on before the first tick.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub fingerprint: u64,
    /// A hash of the first state and of the list of players.
    pub start: u64,
}

/// Names one GGRS session of a match: who is not in it, and the tick that it starts from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Epoch {
    pub gone: BTreeSet<usize>,
    pub base: u64,
}

/// Why bytes are no packet.
pub(crate) enum Unreadable {
    Damaged,
    OtherVersion(u8),
}

/// GGRS trusts what it is given, so a damaged or stray datagram must not get that far.
fn check(body: &[u8]) -> [u8; 4] {
    (xxh3_64(body) as u32).to_le_bytes()
}

impl Packet {
    pub fn encode(&self) -> Vec<u8> {
        // Writing plain data to a vector cannot fail.
        let mut bytes = postcard::to_extend(self, vec![VERSION]).unwrap_or_default();
        bytes.extend(check(&bytes));
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Unreadable> {
        match bytes.split_last_chunk().filter(|(body, end)| **end == check(body)) {
            Some(([VERSION, rest @ ..], _)) => {
                postcard::from_bytes(rest).map_err(|_| Unreadable::Damaged)
            }
            Some(([version, ..], _)) => Err(Unreadable::OtherVersion(*version)),
            _ => Err(Unreadable::Damaged),
        }
    }
}
