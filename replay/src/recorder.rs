//! Writes a replay as the match goes on.

use std::{collections::BTreeSet, fmt, io::Write};

use tickwright::{Command, Event, Frame, Patch, World};

use crate::{
    RecordError,
    format::{Batch, ChunkWriter, Heading, Kind, Origin, Start, pack, pack_value, reload},
};

/// Streams a replay to a writer, which needs no buffer of its own.
///
/// Give it each confirmed frame once, in order, however far the world has run ahead. It writes and
/// flushes every 256 ticks. If it is dropped without [`finish`](Self::finish) it writes the ticks that
/// it holds, and the replay reads as cut short.
pub struct Recorder<W: Write> {
    chunks: ChunkWriter<W>,
    batch: Batch,
    /// Those of the rules that it began with, and of each reload.
    fingerprints: BTreeSet<u64>,
    tick: u64,
    checksum: u64,
    /// What the first frame begins with, and the start holds already.
    open_commands: Vec<Command>,
    /// How many of the first frame's events a player will not see.
    unseen_events: usize,
}

impl<W: Write> Recorder<W> {
    /// Writes the rules, and the world as it is now.
    ///
    /// Start before the world's first step if you can; commands that have run already are no
    /// obstacle. A later start is stored as a snapshot, which [`rebalance`](crate::rebalance) migrates,
    /// so a changed base in an archetype does not reach it.
    ///
    /// # Errors
    ///
    /// If the writer fails, or the world is [too large](RecordError::TooLarge).
    pub fn new(writer: W, world: &World) -> Result<Self, RecordError> {
        let (start, open) = (Start::of(world), world.open_frame());
        let mut chunks = ChunkWriter::new(writer)?;
        chunks.write(Kind::Rules, &pack_value(Kind::Rules, &Heading::of(world.rules()))?)?;
        chunks.write(Kind::Start, &pack_value(Kind::Start, &start)?)?;
        Ok(Self {
            chunks,
            batch: Batch::default(),
            fingerprints: [world.rules().fingerprint()].into(),
            tick: world.tick(),
            checksum: start.checksum,
            open_commands: open.commands().into(),
            unseen_events: match start.origin {
                Origin::New { .. } => 0,
                Origin::Snapshot(_) => open.events().len(),
            },
        })
    }

    /// The tick of the last frame recorded, or of the start.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Adds the next frame: its commands, the game's bytes, and a check of its state and events.
    ///
    /// # Errors
    ///
    /// If the writer fails. A frame that is out of order, too large, without a checksum or of another
    /// world is refused, and the recording stays as it was.
    pub fn record(&mut self, frame: &Frame) -> Result<(), RecordError> {
        if frame.tick() != self.tick + 1 {
            return Err(RecordError::OutOfOrder { expected: self.tick + 1, found: frame.tick() });
        }
        let checksum = frame.checksum().ok_or(RecordError::NoChecksum)?;
        let commands = frame.commands().strip_prefix(&self.open_commands[..]);
        let events = frame.events().get(self.unseen_events..);
        let (commands, events) = commands.zip(events).ok_or(RecordError::OtherWorld)?;
        self.batch.push(commands, frame.attachment(), checksum, Event::digest(events))?;
        self.fingerprints.extend(commands.iter().filter_map(reload).map(Patch::fingerprint));
        (self.tick, self.checksum) = (frame.tick(), checksum);
        (self.open_commands, self.unseen_events) = (Vec::new(), 0);
        if self.batch.is_full() { self.flush() } else { Ok(()) }
    }

    /// Adds a snapshot, as at a desync. From it [`diff`](crate::diff) names what changed in the state
    /// without a command.
    ///
    /// Take it straight after a step. It serves best if its tick is confirmed, and is recorded too,
    /// before or afterwards.
    ///
    /// # Errors
    ///
    /// If the writer fails, or the world is too large or has rules that are not in the recording.
    pub fn snapshot(&mut self, world: &World) -> Result<(), RecordError> {
        if !self.fingerprints.contains(&world.rules().fingerprint()) {
            return Err(RecordError::OtherWorld);
        }
        let packed = pack(Kind::Snapshot, &world.snapshot())?;
        self.flush()?;
        Ok(self
            .chunks
            .write(Kind::Snapshot, &[&world.tick().to_le_bytes()[..], &packed].concat())?)
    }

    /// Writes the ticks that it holds now, at a cost of about 32 bytes.
    ///
    /// # Errors
    ///
    /// If the writer fails.
    pub fn flush(&mut self) -> Result<(), RecordError> {
        if let Some(payload) = self.batch.take()? {
            self.chunks.write(Kind::Frames, &payload)?;
        }
        Ok(())
    }

    /// Writes the end, and gives the writer back.
    ///
    /// # Errors
    ///
    /// If the writer fails, or has failed before.
    pub fn finish(mut self) -> Result<W, RecordError> {
        self.flush()?;
        self.chunks.write(Kind::End, &self.checksum.to_le_bytes())?;
        Ok(self.chunks.take()?)
    }
}

impl<W: Write> Drop for Recorder<W> {
    fn drop(&mut self) {
        // There is nobody left to tell of a failure.
        _ = self.flush();
    }
}

impl<W: Write> fmt::Debug for Recorder<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").field("tick", &self.tick).finish_non_exhaustive()
    }
}
