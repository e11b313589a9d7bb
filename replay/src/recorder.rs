//! Writes a replay as the match goes on.

mod rehearsal;

use std::{collections::BTreeSet, fmt, io::Write};

use tickwright::{Command, Event, Frame, Patch, World};

use self::rehearsal::Rehearsal;
use crate::{
    RecordError,
    format::{Batch, ChunkWriter, Heading, Kind, Origin, Start, Tail, pack, pack_value, reload},
};

/// Streams a replay to a writer, which needs no buffer of its own.
///
/// Give it each confirmed frame once, in order, however far the world has run ahead. It writes and
/// flushes every 256 ticks. If it is dropped before [`finish_with`](Self::finish_with) it writes the
/// ticks that it holds, and the replay reads as cut short.
///
/// While the rules call functions of the game's, it records their answers too, so that the replay plays
/// without the game. To learn them it simulates each frame once more, in a world of its own.
pub struct Recorder<W: Write> {
    chunks: ChunkWriter<W>,
    batch: Batch,
    /// None if it records no answers.
    rehearsal: Option<Rehearsal>,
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
        Self::begin(ChunkWriter::new(writer)?, world, true)
    }

    /// As [`new`](Self::new), but it spends no time or space on the answers of the game's functions. If
    /// the rules call any, only [`Player::with_rules`](crate::Player::with_rules) plays the replay.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new).
    pub fn without_answers(writer: W, world: &World) -> Result<Self, RecordError> {
        Self::begin(ChunkWriter::new(writer)?, world, false)
    }

    /// For the command line: as [`new`](Self::new), with a label that only `peek` reads.
    #[doc(hidden)]
    pub fn labelled(writer: W, world: &World, label: u64) -> Result<Self, RecordError> {
        let mut chunks = ChunkWriter::new(writer)?;
        chunks.write(Kind::Label, &label.to_le_bytes())?;
        Self::begin(chunks, world, true)
    }

    fn begin(
        mut chunks: ChunkWriter<W>,
        world: &World,
        with_answers: bool,
    ) -> Result<Self, RecordError> {
        let (start, open) = (Start::of(world), world.open_frame());
        let heading = Heading::of(world.rules());
        chunks.write(Kind::Rules, &pack_value(Kind::Rules, &heading)?)?;
        let mut rehearsal =
            with_answers.then(|| Rehearsal::new(world.rules(), &heading.rules, &start));
        write_answers(&mut chunks, &mut rehearsal)?;
        chunks.write(Kind::Start, &pack_value(Kind::Start, &start)?)?;
        Ok(Self {
            chunks,
            batch: Batch::default(),
            rehearsal,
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
        self.check_order(frame)?;
        let checksum = frame.checksum().ok_or(RecordError::NoChecksum)?;
        let (commands, digest) = self.news_in(frame)?;
        self.batch.push(commands, frame.attachment(), checksum, digest)?;
        self.follow(commands);
        let has_many_answers = self.rehearsal.as_mut().is_some_and(Rehearsal::step);
        (self.tick, self.checksum) = (frame.tick(), checksum);
        (self.open_commands, self.unseen_events) = (Vec::new(), 0);
        if self.batch.is_full() || has_many_answers { self.flush() } else { Ok(()) }
    }

    fn check_order(&self, frame: &Frame) -> Result<(), RecordError> {
        let (expected, found) = (self.tick + 1, frame.tick());
        if found == expected { Ok(()) } else { Err(RecordError::OutOfOrder { expected, found }) }
    }

    /// The commands that the start does not hold, and the digest of the events that a player will see.
    fn news_in<'a>(&self, frame: &'a Frame) -> Result<(&'a [Command], u64), RecordError> {
        let commands = frame.commands().strip_prefix(&self.open_commands[..]);
        let events = frame.events().get(self.unseen_events..);
        commands.zip(events.map(Event::digest)).ok_or(RecordError::OtherWorld)
    }

    /// Notes the rules that these commands bring, and the answers that they need.
    fn follow(&mut self, commands: &[Command]) {
        let mut reloads = commands.iter().filter_map(reload).peekable();
        if let Some(rehearsal) = &mut self.rehearsal
            && (reloads.peek().is_some() || rehearsal.is_playing())
        {
            rehearsal.run(commands);
        }
        self.fingerprints.extend(reloads.map(Patch::fingerprint));
    }

    fn check_rules(&self, world: &World) -> Result<(), RecordError> {
        let are_known = self.fingerprints.contains(&world.rules().fingerprint());
        if are_known { Ok(()) } else { Err(RecordError::OtherWorld) }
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
        self.check_rules(world)?;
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
        write_answers(&mut self.chunks, &mut self.rehearsal)?;
        if let Some(payload) = self.batch.take()? {
            self.chunks.write(Kind::Frames, &payload)?;
        }
        Ok(())
    }

    /// Ends the replay with the world as it is now, and gives the writer back.
    ///
    /// It keeps the commands and the game's bytes that came after the last step, such as the blow that
    /// ended the match. So a [`Player`](crate::Player) ends with this world's tick and checksum.
    ///
    /// # Errors
    ///
    /// If the writer fails, or has failed before. The world must be at the [tick](Self::tick) of the
    /// last frame recorded, and be the one that was recorded. The replay then reads as cut short.
    pub fn finish_with(mut self, world: &World) -> Result<W, RecordError> {
        let open = world.open_frame();
        self.check_order(open)?;
        let (commands, digest) = self.news_in(open)?;
        self.follow(commands);
        self.check_rules(world)?;
        if !commands.is_empty() || !open.attachment().is_empty() {
            let commands = commands.iter().map(Command::bare).collect();
            let tail = Tail { commands, attachment: open.attachment().into(), digest };
            self.flush()?;
            self.chunks.write(Kind::Tail, &pack_value(Kind::Tail, &tail)?)?;
        }
        self.checksum = world.checksum();
        self.finish()
    }

    /// Ends the replay with the last frame recorded, and gives the writer back.
    ///
    /// This is for a world that has run ahead of its confirmed frames. Any command after that frame is
    /// left out; [`finish_with`](Self::finish_with) keeps those.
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

fn write_answers(
    chunks: &mut ChunkWriter<impl Write>,
    rehearsal: &mut Option<Rehearsal>,
) -> Result<(), RecordError> {
    if let Some(answers) = rehearsal.as_mut().and_then(Rehearsal::take) {
        chunks.write(Kind::Answers, &pack_value(Kind::Answers, &answers)?)?;
    }
    Ok(())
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
