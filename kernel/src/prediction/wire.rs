//! What a client and a server say to each other, and its bytes.

use alloc::{borrow::Cow, collections::VecDeque, vec::Vec};
use core::ops::Range;

use serde::{Deserialize, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

use super::ServerLimits;
use crate::{
    command::{Patch, Refusal},
    feed::Key,
    keyword::Reason,
    state::SnapshotError,
};

/// The first byte of every message.
const VERSION: u8 = 2;

/// Why a request did not run. Messages hold a variant's position, so new ones go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// The game does not let this client issue this command.
    #[error("the server does not allow this client to issue this command")]
    NotAllowed,
    /// The world refused the command.
    #[error("the command was refused ({0})")]
    Refused(Reason),
    /// The request that it depends on was rejected, or was decided too long ago to say.
    #[error("the request that it depends on was not accepted")]
    Parent,
    /// Its tick was further ahead of the server than [`ServerLimits::ticks_ahead`].
    #[error("the request is too far ahead of the server: see `ServerLimits::ticks_ahead`")]
    TooEarly,
    /// It is past [`ServerLimits::command_bytes`] or [`ServerLimits::targets`].
    #[error("the command is too large: see `ServerLimits::command_bytes` and `targets`")]
    TooLarge,
    /// As many requests are undecided as [`ServerLimits::undecided`] allows.
    #[error("too many requests are undecided: see `ServerLimits::undecided`")]
    TooMany,
    /// Its bytes are not a command.
    #[error("the request does not hold a command")]
    Malformed,
}

impl From<Refusal> for Rejection {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.reason())
    }
}

/// A message that was not taken. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MessageError {
    /// No client or server of this release writes such bytes.
    #[error(
        "the message is damaged, was meant for someone else, or holds a command of a later release"
    )]
    Malformed,
    /// It is in another version of the protocol.
    #[error(
        "the message is in version {version} of the protocol, and this release speaks {VERSION}"
    )]
    #[non_exhaustive]
    OtherVersion {
        /// That version.
        version: u8,
    },
    /// It holds more than the server's limits allow.
    #[error("the message holds more than the server's limits allow")]
    TooLarge,
    /// The client has left, or never joined this server.
    #[error("the client has left, or never joined this server")]
    UnknownClient,
    /// A client was made from a message that is not the server's first to it.
    #[error("a client joins with the server's first message to it, and this is a later one")]
    NoSnapshot,
    /// Its snapshot cannot be used, as when the server has other rules.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
}

/// How a request ended.
pub(super) type Verdict = Result<(), Rejection>;

/// From a client: all of its undecided requests, so that any one message that arrives is enough.
#[derive(Serialize, Deserialize)]
pub(super) struct Asking<'a> {
    /// The key before that of the first request; the rest count up.
    pub decided: u64,
    #[serde(borrow)]
    pub requests: Vec<Asked<'a>>,
    /// If it needs a snapshot, the latest tick of which it has had an update.
    pub lost_at: Option<u64>,
    /// Its clock's beat, to be sent back.
    pub ping: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Asked<'a> {
    pub tick: u64,
    pub parent: Option<Key>,
    pub command: &'a [u8],
}

/// From the server: one tick.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Update<'a> {
    pub tick: u64,
    /// The low bytes of the checksum of the view.
    pub checksum: [u8; 4],
    pub ping: Option<u64>,
    /// The requests of this client that were decided in this tick, by key.
    pub decisions: Cow<'a, [Decision]>,
    pub attachment: &'a [u8],
    /// With the tick of a reload, and with each snapshot after that.
    pub rules: Option<Cow<'a, Patch>>,
    /// Makes it a snapshot: its changes are those from an empty view, and it has no events.
    pub start: Option<Start>,
    /// The changes and the events.
    pub bits: &'a [u8],
}

/// Most updates hold nothing but their bits, and go without the other fields.
#[derive(Serialize, Deserialize)]
enum Packed<'a> {
    Plain(u64, [u8; 4], #[serde(serialize_with = "as_bytes")] &'a [u8]),
    Whole(#[serde(borrow)] Update<'a>),
}

/// Writes the same as a list of bytes would, in one go.
fn as_bytes<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
    to.serialize_bytes(bytes)
}

impl<'a> Update<'a> {
    pub fn encode(self) -> Vec<u8> {
        encode(&match self {
            Self {
                tick,
                checksum,
                bits,
                ping: None,
                attachment: [],
                rules: None,
                start: None,
                ref decisions,
            } if decisions.is_empty() => Packed::Plain(tick, checksum, bits),
            whole => Packed::Whole(whole),
        })
    }

    pub fn decode(message: &'a [u8]) -> Result<Self, MessageError> {
        Ok(match decode(message)? {
            Packed::Plain(tick, checksum, bits) => Self { tick, checksum, bits, ..Self::default() },
            Packed::Whole(whole) => whole,
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Decision {
    pub key: Key,
    pub verdict: Verdict,
    /// Where its events are, if it got as far as the world.
    pub events: Option<Range<usize>>,
}

/// What a client needs beside its view, to go on from a snapshot.
#[derive(Serialize, Deserialize)]
pub(super) struct Start {
    pub fingerprint: u64,
    pub behaviour: u32,
    pub limits: ServerLimits,
    pub verdicts: Verdicts,
    /// How many instances it has been told of before.
    pub named: u64,
}

/// The last decided key, and the verdicts up to it: as many as can be undecided at once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Verdicts {
    pub decided: u64,
    recent: VecDeque<Verdict>,
}

impl Verdicts {
    /// Decides the next key.
    pub fn push(&mut self, verdict: Verdict, limits: &ServerLimits) -> Key {
        self.recent.push_front(verdict);
        self.recent.truncate(limits.undecided.into());
        self.decided += 1;
        Key(self.decided)
    }

    pub fn get(&self, key: Key) -> Option<Verdict> {
        let age = self.decided.checked_sub(key.0)?;
        self.recent.get(usize::try_from(age).ok()?).copied()
    }

    pub fn is_accepted(&self, key: Key) -> bool {
        self.get(key) == Some(Ok(()))
    }
}

fn check(bytes: &[u8]) -> [u8; 4] {
    (xxh3_64(bytes) as u32).to_le_bytes()
}

/// The version, the message, and a check of both. It shows damage, and is no defence against forgery.
pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(96);
    bytes.push(VERSION);
    // Writing plain data to a vector cannot fail.
    let mut bytes = postcard::to_extend(message, bytes).unwrap_or_default();
    bytes.extend(check(&bytes));
    bytes
}

pub(super) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, MessageError> {
    match (bytes.first(), bytes.split_last_chunk()) {
        (Some(&version), _) if version != VERSION => Err(MessageError::OtherVersion { version }),
        (_, Some((sealed @ [_, body @ ..], &found)))
            if found == check(sealed)
                && let Ok((message, [])) = postcard::take_from_bytes(body) =>
        {
            Ok(message)
        }
        _ => Err(MessageError::Malformed),
    }
}
