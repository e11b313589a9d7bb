//! What one machine sends another in a tick.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    Desync,
    timeline::{Check, Inputs},
};

/// Seeds the check, so that another version's packets are not taken for ours.
const VERSION: u64 = 1;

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
    /// The desync that has halted it.
    pub desync: Option<Desync>,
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

/// GGRS trusts what it is given, so a damaged or stray datagram must not get that far.
fn check(body: &[u8]) -> [u8; 4] {
    (xxh3_64_with_seed(body, VERSION) as u32).to_le_bytes()
}

impl Packet {
    pub fn encode(&self) -> Vec<u8> {
        // Writing plain data to a vector cannot fail.
        let mut bytes = postcard::to_allocvec(self).unwrap_or_default();
        bytes.extend(check(&bytes));
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (body, _) = bytes.split_last_chunk().filter(|(body, end)| **end == check(body))?;
        postcard::from_bytes(body).ok()
    }
}
