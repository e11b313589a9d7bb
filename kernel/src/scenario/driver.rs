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

/// What a driver keeps up to date. A straight play goes faster without what nobody will read.
#[derive(Clone, Copy)]
pub(super) struct Upkeep {
    pub event_counts: bool,
    /// Any other mode than [`Mode::Straight`] needs it.
    pub trace: bool,
}

pub(super) struct Driver<'a> {
    pub world: World,
    pub mode: Mode,
    upkeep: Upkeep,
    pub event_counts: EventCounts,
    pub trace: Trace,
    /// How many events there have been.
    pub events_so_far: u64,
    /// Whether anything has happened since the last step.
    pub is_open: bool,
    /// How many commands and ticks it has run.
    pub moments: u64,
    /// The entities written to since they were last shown, if anyone has asked to know.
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
    pub fn new(
        mut world: World,
        mode: Mode,
        budget: Budget,
        excuses: &'a Excuses,
        upkeep: Upkeep,
    ) -> Self {
        let mut driver = Self {
            frame_start: (mode == Mode::Rewinding).then(|| world.checkpoint()),
            fault: excuses.first_fault(world.open_frame().events(), 0, &[]),
            is_open: !world.open_frame().events().is_empty(),
            excuses,
            world,
            upkeep,
            events_so_far: 0,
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
        driver.collect(World::open_frame);
        driver
    }

    /// From now on, notes which entities each command and tick writes to. Those that are there count as written.
    pub fn note_writes(&mut self) {
        self.written = Some(self.world.entities().collect());
    }

    /// Shows the entities written to since the last call, by id.
    pub fn with_written<T>(&mut self, see: impl FnOnce(&World, &[Entity]) -> T) -> T {
        let Some(written) = self.written.as_mut().filter(|it| !it.is_empty()) else {
            return see(&self.world, &[]);
        };
        // Writes to one entity come in runs, so dropping those first leaves less to sort.
        written.dedup();
        written.sort_unstable();
        written.dedup();
        let seen = see(&self.world, written);
        written.clear();
        seen
    }

    pub fn run(&mut self, command: Command) -> Result<Result<Outcome, Refusal>, Defect> {
        let has_trial = self.next_moment();
        if has_trial && self.mode == Mode::Rewinding {
            let here = self.world.checkpoint();
            self.mispredict([command.clone()]);
            self.rewind_and_validate(&here)?;
        }
        self.commands.extend(self.upkeep.trace.then(|| command.clone()));
        self.is_open = true;
        let (outcome, places) = self.advance(|world| world.run(command));
        // A step's own refusal is no fault, and then nothing else has happened.
        if !outcome.as_ref().is_err_and(|refusal| refusal.reason() == Reason::MissingData) {
            let events = self.world.open_frame().events();
            self.fault = self.excuses.first_fault(events, self.collected, &places);
        }
        self.collect(World::open_frame);
        if has_trial && self.mode == Mode::Restoring {
            self.restore()?;
        }
        Ok(outcome)
    }

    pub fn step(&mut self) -> Result<(), Defect> {
        let has_trial = self.next_moment();
        let ((), places) = self.advance(|world| _ = world.step());
        let events = self.world.closed_frame().events();
        self.fault = self.excuses.first_fault(events, self.collected, &places);
        self.collect(World::closed_frame);
        (self.collected, self.is_open) = (0, false);
        if !self.upkeep.trace {
            return Ok(());
        }
        let checksum = self.world.closed_frame().checksum().unwrap_or_default();
        let commands = mem::take(&mut self.commands);
        if let Some(start) = self.frame_start {
            let frame = self.world.closed_frame().clone();
            self.play_again(&start, commands, &frame, has_trial)?;
            self.frame_start = Some(self.world.checkpoint());
        }
        self.trace.add(checksum, Event::digest(&self.events));
        self.events.clear();
        if has_trial && self.mode == Mode::Restoring {
            self.restore()?;
        }
        Ok(())
    }

    /// Whether the command or tick that now begins has a trial.
    fn next_moment(&mut self) -> bool {
        self.moments += 1;
        if self.mode == Mode::Straight {
            return false;
        }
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

    /// Takes in the events that are new in the frame which is open, or has just been closed.
    fn collect(&mut self, frame: impl Fn(&World) -> &Frame) {
        let fresh = &frame(&self.world).events()[self.collected..];
        if self.upkeep.trace {
            self.events.extend_from_slice(fresh);
        }
        if self.upkeep.event_counts {
            fresh.iter().for_each(|event| self.event_counts.add(event));
        }
        self.collected += fresh.len();
        self.events_so_far += fresh.len() as u64;
        self.budget.earn(fresh.len());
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
