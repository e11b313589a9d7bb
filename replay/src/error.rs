//! Why a replay could not be written, read or verified.

use std::{fmt, io};

use tickwright::{BEHAVIOUR, MigrationError};

/// Why a frame or a snapshot could not be recorded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// The writer failed, now or earlier. What it took before that reads as a replay cut short.
    #[error("cannot write the replay: {0}")]
    Io(#[from] io::Error),
    /// A frame was left out, or given twice.
    #[error(
        "the replay needs the frame of tick {expected}, not {found}: record each confirmed frame once, in order"
    )]
    #[non_exhaustive]
    OutOfOrder {
        /// The tick after the last one recorded.
        expected: u64,
        /// The frame's tick.
        found: u64,
    },
    /// The frame carries no checksum.
    #[error("the frame has no checksum: record closed frames, of a world with checksums on")]
    NoChecksum,
    /// The first frame lacks what was open when recording began, or a world has other rules.
    #[error("this does not come from the world that the recording began with")]
    OtherWorld,
    /// One tick, the rules or a snapshot is larger than a player would read.
    #[error("{size} bytes are past the limit of {limit} for one chunk of a replay")]
    #[non_exhaustive]
    TooLarge {
        /// Its size before compression.
        size: usize,
        /// The most that a chunk of its kind may hold.
        limit: usize,
    },
}

/// Why a replay could not be played, or did not play as it was recorded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The reader failed.
    #[error("cannot read it: {0}")]
    Io(#[from] io::Error),
    /// The bytes do not begin as a replay does.
    #[error("this is not a Tickwright replay")]
    NotAReplay,
    /// A later release wrote it, and it holds something that this one does not know: a format
    /// version, a required chunk, a command, or a key in its rules.
    #[error("this replay is too new: {cause}; upgrade Tickwright")]
    #[non_exhaustive]
    TooNew {
        /// What this release does not know.
        cause: String,
    },
    /// It was recorded by a release that computes other results, and cannot be started in this one.
    #[error(
        "this replay was recorded at behaviour number {behaviour}, and this release has {BEHAVIOUR}: play it with the release that recorded it"
    )]
    #[non_exhaustive]
    OtherBehaviour {
        /// Its behaviour number.
        behaviour: u32,
    },
    /// Its bytes have changed since they were written.
    #[error("this replay is damaged at byte {offset}: {cause}")]
    #[non_exhaustive]
    Damaged {
        /// Where the chunk at fault begins.
        offset: u64,
        /// What gave it away.
        cause: String,
    },
    /// It stops without its end, as after a crash.
    #[error("this replay is cut short{}", match intact_to {
        Some(tick) => format!(": it is intact up to tick {tick}"),
        None => " before its first tick".into(),
    })]
    #[non_exhaustive]
    CutShort {
        /// The last tick that could be read; none if even the start is missing.
        intact_to: Option<u64>,
    },
    /// Its rules call functions of the game's, and it was recorded without their answers, as release 0.1
    /// did. [`Player::with_rules`](crate::Player::with_rules) plays it.
    #[error(
        "this replay's rules call the game's functions ({}): play it through the library, with `Player::with_rules`",
        names.join(", ").escape_debug()
    )]
    #[non_exhaustive]
    NeedsFunctions {
        /// Their names.
        names: Vec<String>,
    },
    /// The match calls a function of the game's with arguments for which the replay holds no answer, as
    /// it may under changed rules. That says nothing against the recording.
    #[error(
        "cannot verify from tick {tick} on: the replay holds no answer to `{}`; play it through the library, with the game's functions",
        call.escape_debug()
    )]
    #[non_exhaustive]
    MissingAnswer {
        /// The tick of the call; the last one, if it comes after that.
        tick: u64,
        /// The function with its arguments, such as `falloff(12.5, 3)`.
        call: String,
    },
    /// The rules given are not the ones that it was recorded under.
    #[error(
        "this replay was recorded under other rules: fingerprint {recorded:016x}, not {given:016x}"
    )]
    #[non_exhaustive]
    OtherRules {
        /// The fingerprint in the replay.
        recorded: u64,
        /// The fingerprint of the rules given.
        given: u64,
    },
    /// It cannot be played under changed rules, since they refuse the snapshot that it starts from.
    #[error("this replay starts from a snapshot at tick {tick}, which does not migrate: {cause}")]
    #[non_exhaustive]
    StartsFromSnapshot {
        /// The snapshot's tick.
        tick: u64,
        /// Why it does not.
        cause: MigrationError,
    },
    /// The tick asked for lies outside it.
    #[error("this replay has no tick {tick}: it {} at tick {nearest}", if tick < nearest { "starts" } else { "ends" })]
    #[non_exhaustive]
    NoSuchTick {
        /// The tick asked for.
        tick: u64,
        /// Its first tick or its last.
        nearest: u64,
    },
    /// The player has passed the tick asked for. [`Player::seek`](crate::Player::seek) goes back.
    #[error("the player has played past tick {tick}: go back with `Player::seek`")]
    #[non_exhaustive]
    AlreadyPast {
        /// The tick asked for.
        tick: u64,
        /// The player's tick.
        reached: u64,
    },
    /// Simulating it gives something other than what was recorded.
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
}

/// The first tick whose simulation is not as it was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Mismatch {
    /// The tick; the last one, if the commands after it are at fault.
    pub tick: u64,
    /// What differs.
    pub parted: Parted,
    /// The behaviour number of the release that recorded it.
    pub behaviour: u32,
}

/// What a [`Mismatch`] is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Parted {
    /// The state after the tick.
    State,
    /// The tick's events, though the state agrees.
    Events,
    /// This tick or one shortly before, whose own short check passed by chance.
    Lately,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, behaviour, .. } = *self;
        match self.parted {
            Parted::State => write!(f, "the state differs from the recording at tick {tick}"),
            Parted::Events => write!(f, "the events differ from the recording at tick {tick}"),
            Parted::Lately => write!(f, "the match differs from the recording by tick {tick}"),
        }?;
        if behaviour > BEHAVIOUR {
            write!(
                f,
                "; it was recorded at behaviour number {behaviour}, and this release has {BEHAVIOUR}"
            )?;
        }
        Ok(())
    }
}

impl std::error::Error for Mismatch {}
