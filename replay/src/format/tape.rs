//! Reads a replay's parts in their order, and simulates nothing.

use std::io::{self, Read, Seek};

use tickwright::{Rules, SnapshotError, World};

use super::{
    Heading, Kind, Start, Table, Tail, Tick,
    chunk::{ChunkReader, Mark},
    frames::{Check, Ticks},
    pack::{Unreadable, unpack, unpack_value},
};
use crate::{ReplayError, shared::Shared};

/// A snapshot that the host added, still compressed.
pub(crate) struct HostSnapshot {
    pub tick: u64,
    packed: Vec<u8>,
}

impl HostSnapshot {
    pub fn bytes(&self) -> Option<Vec<u8>> {
        unpack(Kind::Snapshot, &self.packed)
    }
}

/// How the ticks ran out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Whole { checksum: u64 },
    Cut,
}

pub(crate) struct Tape<R> {
    chunks: ChunkReader<R>,
    pub behaviour: u32,
    /// What the game's functions answered, up to the end of the ticks that have been read.
    pub answers: Shared<Table>,
    /// Whether it has come to a chunk of those.
    pub has_answers: bool,
    /// Those that the start needs.
    first_answers: Table,
    first_frames: Mark,
    ticks: Ticks,
    tail: Option<Tail>,
    ending: Option<Ending>,
    /// What stopped the reading, which must not pass on a second try.
    fault: Option<ReplayError>,
}

impl<R: Read> Tape<R> {
    pub fn open(reader: R) -> Result<(Self, Heading, Start), ReplayError> {
        let (mut chunks, behaviour) = ChunkReader::new(reader)?;
        let heading = first_chunk(&mut chunks)?;
        let heading = expect(&chunks, heading, Kind::Rules)?;
        let (mut start, mut first_answers) = (first_chunk(&mut chunks)?, Table::default());
        let has_answers = start.0 == Kind::Answers;
        if has_answers {
            learn(&chunks, &mut first_answers, &start.1)?;
            start = first_chunk(&mut chunks)?;
        }
        let start = expect(&chunks, start, Kind::Start)?;
        let (answers, ticks, tail, ending, fault): (Shared<_>, _, _, _, _) = Default::default();
        *answers.lock() = first_answers.clone();
        let first_frames = chunks.mark();
        let tape = Self {
            chunks,
            behaviour,
            answers,
            has_answers,
            first_answers,
            first_frames,
            ticks,
            tail,
            ending,
            fault,
        };
        Ok((tape, heading, start))
    }

    /// The next tick, if it has been read already and was given nothing. Most are such.
    #[inline]
    pub fn next_if_idle(&mut self) -> Option<Check> {
        self.ticks.pop_if_idle()
    }

    /// The next tick; none at the end or at a cut. `keep` is given the snapshots on the way to it.
    pub fn next(
        &mut self,
        mut keep: impl FnMut(HostSnapshot),
    ) -> Result<Option<Tick>, ReplayError> {
        while self.ticks.is_empty() && self.ending.is_none() {
            if let Some(fault) = &self.fault {
                return Err(again(fault));
            }
            self.read_chunk(&mut keep).inspect_err(|error| self.fault = Some(again(error)))?;
        }
        Ok(self.ticks.pop())
    }

    fn read_chunk(&mut self, keep: impl FnOnce(HostSnapshot)) -> Result<(), ReplayError> {
        let Some((kind, payload)) = self.chunks.next()? else {
            self.ending = Some(Ending::Cut);
            return Ok(());
        };
        match (kind, payload.split_first_chunk()) {
            (Kind::Tail, _) if self.tail.is_none() => {
                let tail = unpack_value(kind, &payload).map_err(|why| self.chunks.refuse(why))?;
                self.tail = Some(tail);
            }
            (Kind::Frames, _) if self.tail.is_none() => {
                self.ticks = Ticks::read(&payload).map_err(|why| self.chunks.refuse(why))?;
            }
            (Kind::Answers, _) if self.tail.is_none() => {
                learn(&self.chunks, &mut self.answers.lock(), &payload)?;
                self.has_answers = true;
            }
            (Kind::Snapshot, Some((&tick, packed))) => {
                keep(HostSnapshot { tick: u64::from_le_bytes(tick), packed: packed.into() });
            }
            (Kind::End, Some((&checksum, []))) => {
                self.chunks.expect_end()?;
                self.ending = Some(Ending::Whole { checksum: u64::from_le_bytes(checksum) });
            }
            _ => return Err(self.chunks.refuse(Unreadable::Nonsense)),
        }
        Ok(())
    }

    /// Gives this error, or one like it, in place of any further tick.
    pub fn stop(&mut self, error: &ReplayError) {
        (self.ticks, self.ending, self.fault) = (Ticks::default(), None, Some(again(error)));
    }

    /// The checksum that the match ended on, once a proper end has been read.
    pub fn final_checksum(&self) -> Option<u64> {
        match self.ending? {
            Ending::Whole { checksum } => Some(checksum),
            Ending::Cut => None,
        }
    }

    /// What came after the last step, once a proper end has been read: only that can check it.
    pub fn tail(&self) -> Option<&Tail> {
        self.final_checksum().and(self.tail.as_ref())
    }

    pub fn is_cut(&self) -> bool {
        self.ending == Some(Ending::Cut)
    }

    /// The world in one of its snapshots.
    pub fn restore(&self, rules: &Rules, snapshot: &[u8]) -> Result<World, ReplayError> {
        World::restore(rules, snapshot).map_err(|why| self.refuse_snapshot(why))
    }

    pub fn refuse_snapshot(&self, why: SnapshotError) -> ReplayError {
        match why {
            SnapshotError::TooNew { version, .. } => ReplayError::TooNew {
                cause: format!("a snapshot in it has format version {version}"),
            },
            why => self.chunks.damaged(why),
        }
    }
}

impl<R: Read + Seek> Tape<R> {
    pub fn rewind(&mut self) -> Result<(), ReplayError> {
        self.chunks.return_to(self.first_frames)?;
        (self.ticks, self.tail, self.ending, self.fault) = Default::default();
        self.answers.lock().clone_from(&self.first_answers);
        Ok(())
    }
}

/// A chunk that comes before the first tick.
fn first_chunk(chunks: &mut ChunkReader<impl Read>) -> Result<(Kind, Vec<u8>), ReplayError> {
    chunks.next()?.ok_or(ReplayError::CutShort { intact_to: None })
}

fn learn(
    chunks: &ChunkReader<impl Read>,
    table: &mut Table,
    payload: &[u8],
) -> Result<(), ReplayError> {
    let answers =
        unpack_value(Kind::Answers, payload).map_err(|_| chunks.refuse(Unreadable::Nonsense))?;
    table.learn(answers).ok_or_else(|| chunks.damaged("it holds more answers than the limit"))
}

fn expect<T: serde::de::DeserializeOwned>(
    chunks: &ChunkReader<impl Read>,
    (kind, payload): (Kind, Vec<u8>),
    expected: Kind,
) -> Result<T, ReplayError> {
    let value =
        if kind == expected { unpack_value(kind, &payload) } else { Err(Unreadable::Nonsense) };
    value.map_err(|why| chunks.refuse(why))
}

/// A copy of an error that reading a chunk gave.
fn again(error: &ReplayError) -> ReplayError {
    match error {
        ReplayError::Damaged { offset, cause } => {
            ReplayError::Damaged { offset: *offset, cause: cause.clone() }
        }
        ReplayError::TooNew { cause } => ReplayError::TooNew { cause: cause.clone() },
        ReplayError::NeedsFunctions { names } => {
            ReplayError::NeedsFunctions { names: names.clone() }
        }
        _ => io::Error::other("an earlier read failed").into(),
    }
}
