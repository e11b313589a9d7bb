//! Runs commands and ticks in one of the three modes.

use alloc::{format, string::String, vec::Vec};

use super::{failure::Mode, view::Tally};
use crate::{
    command::{Command, Outcome, Refusal},
    event::Event,
    frame::Frame,
    rules::Rules,
    world::{Checkpoint, World},
};

/// What the library got wrong.
pub(super) type Fault = String;

/// The checksum of a tick's state, and the digest of its events.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Trace(pub Option<u64>, pub u64);

pub(super) struct Driver {
    pub world: World,
    pub tally: Tally,
    mode: Mode,
    /// The commands and events of the open frame. Unlike the world's, they outlast a restoring.
    commands: Vec<Command>,
    events: Vec<Event>,
    /// How many events of the world's open frame are among `events`.
    taken: usize,
    frame_start: Option<Checkpoint>,
}

impl Driver {
    pub fn new(rules: &Rules, seed: u64, mode: Mode) -> Self {
        let mut world = World::builder(rules).seed(seed).history(4).build();
        let frame_start = (mode == Mode::Rewinding).then(|| world.checkpoint());
        let (tally, commands, events) = Default::default();
        let mut driver = Self { world, tally, mode, commands, events, taken: 0, frame_start };
        driver.take_events();
        driver
    }

    /// Whether anything has happened since the last step.
    pub fn is_open(&self) -> bool {
        !self.commands.is_empty() || !self.events.is_empty()
    }

    pub fn run(&mut self, command: Command) -> Result<Result<Outcome, Refusal>, Fault> {
        if self.mode == Mode::Rewinding {
            let here = self.world.checkpoint();
            self.mispredict([command.clone()]);
            self.rewind(&here)?;
        }
        self.commands.push(command.clone());
        let outcome = self.world.run(command);
        self.take_events();
        self.restore()?;
        Ok(outcome)
    }

    pub fn step(&mut self) -> Result<(Frame, Trace), Fault> {
        let frame = self.world.step().clone();
        let commands = core::mem::take(&mut self.commands);
        if let Some(start) = self.frame_start.take() {
            self.rewind(&start)?;
            self.mispredict(commands.iter().rev().cloned());
            self.rewind(&start)?;
            commands.into_iter().for_each(|command| drop(self.world.run(command)));
            if *self.world.step() != frame {
                return Err("the tick went differently after a rewind".into());
            }
            self.validate("after a step")?;
            self.frame_start = Some(self.world.checkpoint());
        }
        let late = &frame.events()[core::mem::take(&mut self.taken)..];
        late.iter().for_each(|event| self.tally.add(event));
        self.events.extend_from_slice(late);
        let trace = Trace(frame.checksum(), Event::digest(&self.events));
        self.events.clear();
        self.restore()?;
        Ok((frame, trace))
    }

    fn take_events(&mut self) {
        let fresh = &self.world.open_frame().events()[self.taken..];
        fresh.iter().for_each(|event| self.tally.add(event));
        self.events.extend_from_slice(fresh);
        self.taken += fresh.len();
    }

    /// Plays a future that will not come: these commands, a death, a birth, and two ticks.
    fn mispredict(&mut self, commands: impl IntoIterator<Item = Command>) {
        commands.into_iter().for_each(|command| drop(self.world.run(command)));
        self.world.step();
        let turn = self.world.tick() % self.world.entity_count().max(1) as u64;
        let victim = self.world.entities().nth(turn as usize);
        let upheaval = victim.map(Command::despawn).into_iter().chain([Command::spawn_plain()]);
        upheaval.for_each(|command| drop(self.world.run(command)));
        self.world.step();
    }

    fn rewind(&mut self, to: &Checkpoint) -> Result<(), Fault> {
        self.world.rewind(to).map_err(|error| format!("cannot rewind: {error}"))?;
        self.validate("after a rewind")
    }

    fn validate(&self, moment: &str) -> Result<(), Fault> {
        self.world.validate().map_err(|error| format!("{moment}, {error}"))
    }

    fn restore(&mut self) -> Result<(), Fault> {
        if self.mode == Mode::Restoring {
            let restored = World::restore(self.world.rules(), &self.world.snapshot());
            self.world = restored.map_err(|error| format!("cannot restore a snapshot: {error}"))?;
            self.taken = 0;
        }
        Ok(())
    }
}
