//! What can go wrong.

use std::fmt;

use tickwright::Refusal;
use tickwright_replay::RecordError;

use crate::limits::{MAX_COMMAND, MAX_TICKS, VERSION, WIDTH};

/// Why a session could not be started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The players, this machine and its spectators do not fit together.
    #[error("{cause}")]
    #[non_exhaustive]
    Machines {
        /// What does not fit.
        cause: String,
    },
    /// The prediction window or the input delay is too long.
    #[error("the prediction window and the input delay may each be at most {MAX_TICKS} ticks")]
    TooLong,
    /// The world cannot be rewound as far as the session may need.
    #[error("the world's history is too short: build it with `history({needed})` or more")]
    #[non_exhaustive]
    History {
        /// The least that would do.
        needed: u64,
    },
    /// The game's state does not serialise, so it has no checksum.
    #[error("the game's state cannot be serialised: {cause}")]
    #[non_exhaustive]
    Unserialisable {
        /// What the serialiser said.
        cause: String,
    },
    /// The replay could not be begun.
    #[error(transparent)]
    Record(#[from] RecordError),
}

/// Why a match cannot go on. The world is left at the last confirmed tick.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Halt {
    /// A machine has a release whose packets this one cannot read. No tick has run.
    #[error(
        "machine {machine} speaks version {version} of the protocol, and this release speaks {VERSION}"
    )]
    #[non_exhaustive]
    OtherVersion {
        /// Which.
        machine: usize,
        /// Its version of the protocol.
        version: u32,
    },
    /// A machine has other rules, or a release with another behaviour number. No tick has run.
    #[error("machine {machine} has other rules: fingerprint {theirs:016x}, not {ours:016x}")]
    #[non_exhaustive]
    OtherRules {
        /// Which.
        machine: usize,
        /// This machine's fingerprint.
        ours: u64,
        /// That machine's.
        theirs: u64,
    },
    /// A machine starts from another world, game state or list of players. No tick has run.
    #[error("machine {machine} starts from another seed, world, game state or list of players")]
    #[non_exhaustive]
    OtherStart {
        /// Which.
        machine: usize,
    },
    /// Two machines ran the same inputs to different states. The replay has been given a snapshot.
    #[error("desync with machine {machine}: {desync}")]
    #[non_exhaustive]
    Desync {
        /// The machine that disagrees with this one, or that passed on the report.
        machine: usize,
        /// What parted, and by when.
        desync: Desync,
    },
    /// A sync test ran one tick twice, to different states.
    #[error("a tick went differently when it was run again: {0}")]
    NotRepeatable(Desync),
    /// This machine has left, or the others have gone on without it. It may
    /// [`rejoin`](crate::Session::rejoin).
    #[error("this machine is no longer in the match")]
    Dropped,
    /// A spectator's host has gone silent, or has left the match.
    #[error("the spectator has lost its host")]
    HostLost,
    /// The state that a joining machine was sent cannot be restored.
    #[error("the state of the match cannot be restored: {cause}")]
    #[non_exhaustive]
    CannotJoin {
        /// Why not.
        cause: String,
    },
    /// An input does not come out of its bytes as it went in.
    #[error(
        "player {player}'s input cannot be carried: {cause}. All machines need the same input type, \
         without serde's `tag`, `untagged`, `flatten` or `skip_serializing_if`"
    )]
    #[non_exhaustive]
    UnreadableInput {
        /// Whose.
        player: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// An input does not fit.
    #[error("an input must serialise to at most {WIDTH} bytes")]
    InputTooLarge,
    /// The game's state does not serialise, so it has no checksum.
    #[error("the game's state cannot be serialised: {cause}")]
    #[non_exhaustive]
    Unserialisable {
        /// What the serialiser said.
        cause: String,
    },
    /// [`Game::tick`](crate::Game::tick) stepped, rewound or replaced the world.
    #[error("`Game::tick` must leave stepping and rewinding the world to the session")]
    WorldMoved,
    /// GGRS refused something that it should not have.
    #[error("GGRS failed: {cause}")]
    #[non_exhaustive]
    Ggrs {
        /// What it said.
        cause: String,
    },
}

/// Not a `From`, which would put GGRS's type in the public API.
pub(crate) fn ggrs_failed(error: ggrs::GgrsError) -> Halt {
    Halt::Ggrs { cause: error.to_string() }
}

/// Two runs of one match that differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Desync {
    /// They parted at this tick or shortly before. `diff` on the replays names the very tick.
    pub tick: u64,
    /// Whether the worlds differ.
    pub world: bool,
    /// Whether the game's own states differ.
    pub game: bool,
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match (self.world, self.game) {
            (true, true) => "the world and the game's own state",
            (true, false) => "the world",
            (false, _) => "the game's own state",
        };
        write!(f, "{what} had parted by tick {}", self.tick)
    }
}

/// Why a command was not taken for sending.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum IssueError {
    /// The player is not on this machine.
    #[error("only a player on this machine can issue a command")]
    NotLocal,
    /// The command makes no sense under the rules.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The command's bytes are too many.
    #[error("a command may be at most {MAX_COMMAND} bytes")]
    TooLarge,
    /// Too many of the player's commands are still waiting.
    #[error("too many commands are waiting: a player can send {WIDTH} bytes of them in a tick")]
    Backlog,
}
