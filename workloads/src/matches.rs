//! The ten-player fight under `examples/arena`: played, recorded and verified.

use std::fs::File;
use std::io::BufReader;

use crate::arena::{self, Bots};
use tempfile::NamedTempFile;
use tickwright::{Command, Frame, World};
use tickwright_replay::{Player, Recorder};

use super::Workload;

/// The ticks of a match of 30 minutes at 60 Hz.
pub const MATCH: usize = 108_000;

const SEED: u64 = 1;

fn kick_off() -> World {
    let rules = arena::rules();
    assert_eq!(rules.tick_rate(), 60);
    World::builder(&rules).seed(SEED).build()
}

fn play(world: &mut World, ticks: usize, mut each: impl FnMut(&Frame)) {
    let mut bots = Bots::new(world.rules(), SEED);
    for _ in 0..ticks {
        bots.play(world);
        each(world.step());
    }
}

/// What the bots did in a tick, and what came of it.
struct Tick {
    commands: Vec<Command>,
    events: usize,
    checksum: Option<u64>,
}

/// `arena`: one tick an iteration, with the checksum on and a checkpoint. The bots have played
/// beforehand, so that their thinking is not timed. At the end of the match it starts again.
pub struct Arena {
    start: World,
    world: World,
    ticks: Vec<Tick>,
}

impl Arena {
    /// A match of so many ticks.
    pub fn new(length: usize) -> Self {
        let (start, mut ticks) = (kick_off(), Vec::new());
        play(&mut start.clone(), length, |frame| {
            let (commands, events) = (frame.commands().to_vec(), frame.events().len());
            ticks.push(Tick { commands, events, checksum: frame.checksum() });
        });
        Self { world: start.clone(), start, ticks }
    }
}

impl Workload for Arena {
    fn run(&mut self, iterations: u64) {
        for _ in 0..iterations {
            if self.world.tick() == self.ticks.len() as u64 {
                self.world = self.start.clone();
            }
            let tick = &self.ticks[self.world.tick() as usize];
            for command in &tick.commands {
                // A refusal is part of the match, and counts among its events.
                let _ = self.world.run(command.clone());
            }
            let frame = self.world.step();
            assert_eq!((frame.events().len(), frame.checksum()), (tick.events, tick.checksum));
            self.world.checkpoint();
        }
    }

    fn check(&mut self) {
        self.world.validate().unwrap();
    }
}

/// `verify`: a recorded match, from file to verdict.
pub struct Verify {
    file: NamedTempFile,
    ticks: u64,
    commands: u64,
    checksum: u64,
}

impl Verify {
    /// Records a match of so many ticks in a temporary file.
    pub fn new(length: usize) -> Self {
        let (file, mut world, mut commands) = (NamedTempFile::new().unwrap(), kick_off(), 0);
        let mut recorder = Recorder::new(file.as_file(), &world).unwrap();
        play(&mut world, length, |frame| {
            commands += frame.commands().len() as u64;
            recorder.record(frame).unwrap();
        });
        recorder.finish().unwrap();
        Self { file, ticks: length as u64, commands, checksum: world.checksum() }
    }

    /// How many commands the match has.
    pub fn commands(&self) -> u64 {
        self.commands
    }

    /// The size of the file.
    pub fn bytes(&self) -> u64 {
        self.file.as_file().metadata().unwrap().len()
    }

    /// One iteration, which several threads can do at once.
    pub fn once(&self) {
        let file = BufReader::new(File::open(&self.file).unwrap());
        let verdict = Player::new(file).unwrap().verify().unwrap();
        assert_eq!(
            (verdict.last_tick, verdict.commands, verdict.checksum),
            (self.ticks, self.commands, self.checksum)
        );
    }
}

impl Workload for Verify {
    fn run(&mut self, iterations: u64) {
        (0..iterations).for_each(|_| self.once());
    }
}
