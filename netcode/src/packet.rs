//! What one machine sends another.
//!
//! A packet is the version, a [`Head`], the bytes of a [`Cargo`] or of one piece of it, and a check.
//! Each restates all that the receiver has not acknowledged, so none needs to arrive.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Halt, limits::VERSION, packed::Packed, timeline::Check};

/// What any path of the internet carries without splitting it.
pub(crate) const MAX_PACKET: usize = 1200;

/// A note has a turn for each, and must leave room in its packet.
pub(crate) const MAX_MACHINES: usize = 128;

/// How much cargo fits beside the longest head, in a match of so many players' machines.
pub(crate) fn room(machines: usize) -> usize {
    MAX_PACKET - 180 - 5 * machines
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Head {
    pub serial: u64,
    pub word: Word,
    pub receipt: Option<Receipt>,
    /// None if the cargo is whole.
    pub piece: Option<Piece>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Word {
    Report(Report),
    Request(Request),
}

/// What a player's machine says.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Report {
    /// Left out once both machines play in the same epoch.
    pub note: Option<Note>,
    /// Of its confirmed tick.
    pub check: Option<Check>,
    /// None while it has no GGRS session with the receiver.
    pub flow: Option<Flow>,
}

/// Where a player's machine stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Note {
    pub terms: Terms,
    pub epoch: Epoch,
    /// The desync that has halted it: the tick, and whether the world and the game differ.
    pub desync: Option<(u64, bool, bool)>,
    pub regard: Regard,
}

/// What the sender takes the receiver for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Regard {
    /// One that it plays with, or that follows it.
    Member,
    Stranger,
    Banned,
}

/// What all machines must agree on before the first tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub fingerprint: u64,
    /// A hash of the list of players.
    pub players: u64,
    /// A hash of the first state.
    pub start: u64,
}

impl Terms {
    pub fn agree(self, theirs: Self, machine: usize) -> Result<(), Halt> {
        let (ours, other) = (self.fingerprint, theirs.fingerprint);
        if ours != other {
            return Err(Halt::OtherRules { machine, ours, theirs: other });
        }
        if self == theirs { Ok(()) } else { Err(Halt::OtherStart { machine }) }
    }
}

/// How often a machine has left and joined: even while it is in the match. The higher is the newer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Turn(u32);

impl Turn {
    pub const BANNED: Self = Self(u32::MAX);

    pub fn is_present(self) -> bool {
        self.0.is_multiple_of(2)
    }

    pub fn left(self) -> Self {
        Self(self.0 | 1)
    }

    /// A ban stays.
    pub fn joined(self) -> Self {
        Self(self.left().0.saturating_add(1))
    }
}

/// Names one GGRS session of a match: who is in it, and the tick that it starts from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Epoch {
    /// For each player's machine, from the lowest number.
    pub turns: Vec<Turn>,
    pub base: u64,
}

impl Epoch {
    /// Turns only rise, so this tells apart the epochs that two machines have shared.
    pub fn number(&self) -> u64 {
        self.turns.iter().map(|turn| u64::from(turn.0)).sum()
    }
}

/// How the inputs between two machines stand.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Flow {
    /// The [number](Epoch::number) of the sender's epoch.
    pub epoch: u64,
    /// The newest frame of the receiver's inputs that the sender has.
    pub ack: ggrs::Frame,
    /// How far the sender has run past that.
    pub lead: i8,
}

/// What a spectator says, or a player who wants to join.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Request {
    /// A player's own.
    pub turn: Turn,
    /// The machine that it follows, once it has chosen one.
    pub host: Option<usize>,
    /// The last tick whose inputs it has. None asks for a welcome.
    pub has: Option<u64>,
}

/// One of the parts that a long cargo is cut into.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Piece {
    /// A hash of the whole.
    pub cargo: u64,
    pub count: u32,
    pub index: u32,
}

/// Which pieces of a cargo have arrived.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Receipt {
    pub cargo: u64,
    pub first_missing: u32,
    /// A bit for each piece from that one on.
    pub arrived: u128,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Cargo {
    Inputs(Unacknowledged),
    History(History),
    /// A [`Welcome`](crate::welcome::Welcome).
    Welcome(Packed),
}

/// For each tick from the first, how players' slots differ from the tick before.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct History {
    pub first: u64,
    pub ticks: Vec<Vec<(usize, Change)>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Change {
    Absent,
    Input(Vec<u8>),
    Chunk(u64, Vec<u8>),
}

/// A machine's own inputs from a frame on, as GGRS has encoded them. It spends the same few bytes on
/// each frame of a held input, so they pack well.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Unacknowledged {
    pub start: ggrs::Frame,
    pub bytes: Packed,
}

/// Only for this crate's own types: writing plain data to a vector cannot fail.
pub(crate) fn to_bytes(plain: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(plain).unwrap_or_default()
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

pub(crate) fn encode(head: &Head, cargo: &[u8]) -> Vec<u8> {
    let mut bytes = [&[VERSION], &to_bytes(head)[..], cargo].concat();
    bytes.extend(check(&bytes));
    bytes
}

pub(crate) fn decode(bytes: &[u8]) -> Result<(Head, &[u8]), Unreadable> {
    match bytes.split_last_chunk().filter(|(body, end)| **end == check(body)) {
        Some(([VERSION, rest @ ..], _)) => {
            postcard::take_from_bytes(rest).map_err(|_| Unreadable::Damaged)
        }
        Some(([version, ..], _)) => Err(Unreadable::OtherVersion(*version)),
        _ => Err(Unreadable::Damaged),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_head_leaves_room_for_its_cargo() {
        let (long, short) = (u64::MAX, u32::MAX);
        for machines in [1, MAX_MACHINES] {
            let note = Note {
                terms: Terms { fingerprint: long, players: long, start: long },
                epoch: Epoch { turns: vec![Turn::BANNED; machines], base: long },
                desync: Some((long, true, true)),
                regard: Regard::Banned,
            };
            let report = Report {
                note: Some(note),
                check: Some(Check { tick: long, world: long, game: long }),
                flow: Some(Flow { epoch: long, ack: i32::MAX, lead: 0 }),
            };
            let head = Head {
                serial: long,
                word: Word::Report(report),
                receipt: Some(Receipt { cargo: long, first_missing: short, arrived: u128::MAX }),
                piece: Some(Piece { cargo: long, count: short, index: short }),
            };
            let length = encode(&head, &vec![0; room(machines)]).len();
            assert!(length <= MAX_PACKET, "{length}");
        }
    }
}
