//! Recording replays and playing them, in memory. The game moves their bytes.

use std::{
    io::{self, Cursor, Write},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use tickwright_replay as replay;

use crate::{Error, Feed, Result, Rules, Status, Verified, View};

/// Shared, since a recorder does not lend its writer.
#[derive(Clone, Debug, Default)]
struct Written(Arc<Mutex<Vec<u8>>>);

impl Written {
    fn lock(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Written {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes a replay as the match goes on. Give it each frame once, in order, when that can no longer be rewound.
#[derive(Debug)]
pub struct Recorder {
    /// None once it is finished.
    recorder: Option<replay::Recorder<Written>>,
    written: Written,
}

fn finished() -> Error {
    Error::new(Status::NotRecorded, "the recording is finished")
}

impl Recorder {
    /// Begins with the rules, and the world as it is now: best before its first step.
    pub fn new(world: View<'_>) -> Result<Self> {
        let written = Written::default();
        Ok(Self { recorder: Some(replay::Recorder::new(written.clone(), world.0)?), written })
    }

    /// A recorder that spends no time on the answers of the game's functions. If the rules call any,
    /// playing its replay takes those rules.
    pub fn without_answers(world: View<'_>) -> Result<Self> {
        let written = Written::default();
        let recorder = replay::Recorder::without_answers(written.clone(), world.0)?;
        Ok(Self { recorder: Some(recorder), written })
    }

    fn open(&mut self) -> Result<&mut replay::Recorder<Written>> {
        self.recorder.as_mut().ok_or_else(finished)
    }

    /// Adds the world's last frame.
    pub fn record(&mut self, world: View<'_>) -> Result<()> {
        Ok(self.open()?.record(world.last_frame()?)?)
    }

    /// Adds the frames that the latest [`Feed::confirm`] made final.
    pub fn record_confirmed(&mut self, feed: &Feed) -> Result<()> {
        let recorder = self.open()?;
        Ok(feed.confirmed.iter().try_for_each(|frame| recorder.record(frame))?)
    }

    /// Adds a snapshot, as at a desync, for `tickwright diff` to look into.
    pub fn snapshot(&mut self, world: View<'_>) -> Result<()> {
        Ok(self.open()?.snapshot(world.0)?)
    }

    /// Writes the ticks that it holds now. By itself it does so every 256 ticks.
    pub fn flush(&mut self) -> Result<()> {
        Ok(self.open()?.flush()?)
    }

    /// Ends the replay with the world as it is now, which must be at the last tick recorded.
    pub fn finish_with(&mut self, world: View<'_>) -> Result<()> {
        let (recorded, tick) = (self.open()?.tick(), world.tick());
        // Finishing uses the recorder up, even if it fails.
        if recorded != tick {
            let message = format!("the world is at tick {tick}, and the recording at {recorded}");
            return Err(Error::new(Status::NotRecorded, message));
        }
        self.recorder.take().ok_or_else(finished)?.finish_with(world.0)?;
        Ok(())
    }

    /// Ends the replay with the last frame recorded, for a world that has run ahead of that.
    pub fn finish(&mut self) -> Result<()> {
        self.recorder.take().ok_or_else(finished)?.finish()?;
        Ok(())
    }

    /// What it has written since it began, or since [`clear`]. Once it is finished, that is a whole replay.
    pub fn bytes(&self) -> Vec<u8> {
        self.written.lock().clone()
    }

    /// Forgets the [`bytes`] so far, once the game has added them to its file.
    pub fn clear(&mut self) {
        self.written.lock().clear();
    }
}

/// Simulates a replay again, and checks each tick against the recording.
#[derive(Debug)]
pub struct Player(pub replay::Player<Cursor<Vec<u8>>>);

impl Player {
    /// Opens a replay at its start. Without rules, the replay answers for the game's functions; with the
    /// game's own rules, those functions are put to the test too.
    pub fn new(bytes: &[u8], rules: Option<&Rules>) -> Result<Self> {
        let reader = Cursor::new(bytes.to_vec());
        Ok(Self(match rules {
            Some(rules) => replay::Player::with_rules(reader, &rules.0)?,
            None => replay::Player::new(reader)?,
        }))
    }

    /// The world after the last tick played.
    pub fn view(&self) -> View<'_> {
        View(self.0.world())
    }

    /// The tick at which the replay starts.
    pub fn first_tick(&self) -> u64 {
        self.0.first_tick()
    }

    /// Plays one tick. At the end it runs the commands after the last step, and gives false.
    pub fn step(&mut self) -> Result<bool> {
        Ok(self.0.step()?.is_some())
    }

    /// Goes to any tick. Going back plays again from the start.
    pub fn seek(&mut self, tick: u64) -> Result<()> {
        self.0.seek(tick)?;
        Ok(())
    }

    /// Plays on to the end. The error names the first tick that does not go as recorded.
    // Not `verify`, which is a macro in Unreal.
    pub fn verify_to_end(&mut self) -> Result<Verified> {
        let replay::Verified { first_tick, last_tick, commands, checksum, .. } = self.0.verify()?;
        Ok(Verified { first_tick, last_tick, commands, checksum })
    }
}
