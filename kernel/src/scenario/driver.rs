//! Gives a world its commands and ticks, in one of the three modes.
//!
//! Whatever a mode does besides must leave no mark. [`Mode::Rewinding`] plays every tick twice, with a
//! rewind between. At the moments that its [`Budget`] chooses, it also plays a wrong future and takes
//! that back, and [`Mode::Restoring`] replaces the world with one restored from its snapshot.

use alloc::{format, string::String, vec::Vec};
use core::mem;

use super::{
    budget::Budget,
    event_counts::EventCounts,
    failure::Mode,
    faults::{Excuses, Fault},
    trace::Trace,
};
use crate::{
    command::{Command, Outcome, Refusal},
    event::Event,
    frame::Frame,
    id::Entity,
    keyword::Reason,
    place::Place,
    world::{Checkpoint, World},
};

/// What the library got wrong.
pub(super) type Defect = String;

/// Reaches back over the two ticks of a misprediction, with room to spare.
pub(super) const HISTORY: u64 = 4;

pub(super) struct Driver<'a> {
    pub world: World,
    pub mode: Mode,
    pub event_counts: EventCounts,
    pub trace: Trace,
    /// How many commands and ticks it has run.
    pub moments: u64,
    /// The entities written to since they were last taken, if anyone has asked to know.
    written: Option<Vec<Entity>>,
    budget: Budget,
    excuses: &'a Excuses,
    /// The first that is not excused.
    pub fault: Option<Fault>,
    /// The commands and events of the open frame. Unlike the world's, they outlast a restoring.
    commands: Vec<Command>,
    events: Vec<Event>,
    /// How many events of the world's open frame are among `events`.
    collected: usize,
    /// Where the open frame began, in [`Mode::Rewinding`].
    frame_start: Option<Checkpoint>,
}

impl<'a> Driver<'a> {
    /// The world must have a history of [`HISTORY`].
    pub fn new(mut world: World, mode: Mode, budget: Budget, excuses: &'a Excuses) -> Self {
        let mut driver = Self {
            frame_start: (mode == Mode::Rewinding).then(|| world.checkpoint()),
            fault: excuses.first_fault(world.open_frame().events(), 0, &[]),
            excuses,
            world,
            event_counts: EventCounts::new(),
            trace: Trace::default(),
            moments: 0,
            written: None,
            mode,
            budget,
            commands: Vec::new(),
            events: Vec::new(),
            collected: 0,
        };
        driver.collect_open_events();
        driver
    }

    /// Whether anything has happened since the last step.
    pub fn is_open(&self) -> bool {
        !self.commands.is_empty() || !self.events.is_empty()
    }

    /// From now on, notes which entities each command and tick writes to. Those that are there count as written.
    pub fn note_writes(&mut self) {
        self.written = Some(self.world.entities().collect());
    }

    /// The entities written to since the last call.
    pub fn take_written(&mut self) -> Vec<Entity> {
        self.written.as_mut().map(mem::take).unwrap_or_default()
    }

    pub fn run(&mut self, command: Command) -> Result<Result<Outcome, Refusal>, Defect> {
        let has_trial = self.next_moment();
        if has_trial && self.mode == Mode::Rewinding {
            let here = self.world.checkpoint();
            self.mispredict([command.clone()]);
            self.rewind_and_validate(&here)?;
        }
        self.commands.push(command.clone());
        let (outcome, places) = self.advance(|world| world.run(command));
        // A step's own refusal is no fault, and then nothing else has happened.
        if !outcome.as_ref().is_err_and(|refusal| refusal.reason() == Reason::MissingData) {
            let events = self.world.open_frame().events();
            self.fault = self.excuses.first_fault(events, self.collected, &places);
        }
        self.collect_open_events();
        if has_trial && self.mode == Mode::Restoring {
            self.restore()?;
        }
        Ok(outcome)
    }

    pub fn step(&mut self) -> Result<Frame, Defect> {
        let has_trial = self.next_moment();
        let (frame, places) = self.advance(|world| world.step().clone());
        let collected = mem::take(&mut self.collected);
        self.fault = self.excuses.first_fault(frame.events(), collected, &places);
        let commands = mem::take(&mut self.commands);
        if let Some(start) = self.frame_start {
            self.play_again(&start, commands, &frame, has_trial)?;
            self.frame_start = Some(self.world.checkpoint());
        }
        let timers_events = &frame.events()[collected..];
        self.events.extend_from_slice(timers_events);
        self.count_latest_events(timers_events.len());
        self.trace.add(frame.checksum().unwrap_or_default(), Event::digest(&self.events));
        self.events.clear();
        if has_trial && self.mode == Mode::Restoring {
            self.restore()?;
        }
        Ok(frame)
    }

    /// Whether the command or tick that now begins has a trial.
    fn next_moment(&mut self) -> bool {
        self.moments += 1;
        let last = self.world.last_frame().map_or(0, |it| it.commands().len() + it.events().len());
        let frame_items = last + self.commands.len() + self.events.len();
        self.budget.has_trial(self.moments, self.world.record_count(), frame_items)
    }

    /// Runs a command or a tick for real, as opposed to one that is mispredicted or played again.
    fn advance<T>(&mut self, work: impl FnOnce(&mut World) -> T) -> (T, Vec<(usize, Place)>) {
        self.world.noting_faults(|world| match &mut self.written {
            Some(written) => world.noting_writes(written, work),
            None => work(world),
        })
    }

    fn collect_open_events(&mut self) {
        let fresh = &self.world.open_frame().events()[self.collected..];
        self.events.extend_from_slice(fresh);
        self.collected += fresh.len();
        self.count_latest_events(fresh.len());
    }

    fn count_latest_events(&mut self, count: usize) {
        self.events.iter().rev().take(count).for_each(|event| self.event_counts.add(event));
        self.budget.earn(count);
    }

    /// Goes back to the start of the tick that gave `frame`, and requires the same frame once more.
    fn play_again(
        &mut self,
        start: &Checkpoint,
        commands: Vec<Command>,
        frame: &Frame,
        has_trial: bool,
    ) -> Result<(), Defect> {
        if has_trial {
            self.rewind_and_validate(start)?;
            self.mispredict(commands.iter().rev().cloned());
            self.rewind_and_validate(start)?;
        } else {
            self.rewind(start)?;
        }
        commands.into_iter().for_each(|command| drop(self.world.run(command)));
        if self.world.step() != frame {
            return Err("the tick went differently after a rewind".into());
        }
        if has_trial { self.validate("after a step") } else { Ok(()) }
    }

    /// Plays a future that will not come: these commands and a tick, then a despawn, a spawn and a tick.
    fn mispredict(&mut self, commands: impl IntoIterator<Item = Command>) {
        commands.into_iter().for_each(|command| drop(self.world.run(command)));
        self.world.step();
        let turn = self.world.tick() % self.world.entity_count().max(1) as u64;
        let victim = self.world.entities().nth(turn as usize);
        let more = victim.map(Command::despawn).into_iter().chain([Command::spawn_plain()]);
        more.for_each(|command| drop(self.world.run(command)));
        self.world.step();
    }

    fn rewind(&mut self, to: &Checkpoint) -> Result<(), Defect> {
        self.world.rewind(to).map_err(|error| format!("cannot rewind: {error}"))
    }

    fn rewind_and_validate(&mut self, to: &Checkpoint) -> Result<(), Defect> {
        self.rewind(to)?;
        self.validate("after a rewind")
    }

    fn validate(&self, moment: &str) -> Result<(), Defect> {
        self.world.validate().map_err(|error| format!("{moment}, {error}"))
    }

    fn restore(&mut self) -> Result<(), Defect> {
        let restored = World::restore(self.world.rules(), &self.world.snapshot());
        self.world = restored.map_err(|error| format!("cannot restore a snapshot: {error}"))?;
        // A snapshot leaves the open frame out.
        self.collected = 0;
        Ok(())
    }
}
