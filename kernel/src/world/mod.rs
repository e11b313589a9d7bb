//! The public face: commands in, frames out, checkpoints, and reading.

mod abilities;
mod builder;
mod checked;
mod describe;
mod explain;
mod fields;
mod history;
mod migrating;
mod outline;
mod preview;
mod reading;
mod serving;
mod tooltip;
mod written;

use alloc::{boxed::Box, string::String, vec::Vec};
use core::{fmt, mem};

pub use abilities::{Cost, GrantedAbility, RunningAbility};
pub use builder::WorldBuilder;
pub use explain::{ChannelStep, Contribution, Explanation, Standing};
pub use fields::Field;
pub use history::{Checkpoint, RewindError};
pub use preview::{Preview, Spread};
pub use reading::{ActiveEffect, FeatureError};
pub use tooltip::{Casting, Tooltip};

use self::history::History;
use crate::{
    command::{Action, Command, Name, Outcome, Refusal, Spec},
    frame::{Extent, Frame},
    id::{ArchetypeId, Entity},
    keyword::Reason,
    num::Arithmetic,
    rules::Rules,
    sim::{Sim, View, Work},
    state::{SnapshotError, State},
};

/// One match: its entities and all that is on them, at one tick.
///
/// Every change is a [`Command`]; [`step`](Self::step) closes a [`Frame`]. Reading changes nothing.
/// A clone carries no history, so this world's checkpoints mean nothing to it.
pub struct World {
    rules: Rules,
    state: State,
    /// Boxed, so that a step swaps two pointers.
    open: Box<Frame>,
    closed: Box<Frame>,
    /// The most that a frame has held since the last trimming, and since the one before.
    peak: Extent,
    usual: Extent,
    history: History,
    work: Work,
}

/// A world whose caches disagree with its state. That is a fault in Tickwright, or an impure function.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the world is not valid: {0}")]
pub struct InvalidWorld(String);

impl World {
    /// A world with the default options.
    pub fn new(rules: &Rules) -> Self {
        Self::builder(rules).build()
    }

    /// Chooses a world's options, then builds or restores it.
    pub fn builder(rules: &Rules) -> WorldBuilder {
        WorldBuilder::new(rules)
    }

    /// The world that a [`snapshot`](Self::snapshot) holds, with the default options.
    ///
    /// # Errors
    ///
    /// As [`WorldBuilder::restore`].
    pub fn restore(rules: &Rules, snapshot: &[u8]) -> Result<Self, SnapshotError> {
        Self::builder(rules).restore(snapshot)
    }

    fn of(rules: &Rules, state: State, history: u64) -> Self {
        let open = Box::new(Frame { tick: state.tick() + 1, ..Frame::default() });
        let (closed, history) = (Box::default(), History::new(history));
        let mut work = Work::default();
        // They know nothing of what hidden things add to a value.
        if state.veil.is_some() {
            work.disable_shortcuts();
        }
        Self {
            rules: rules.clone(),
            state,
            open,
            closed,
            peak: Extent::default(),
            usual: Extent::default(),
            history,
            work,
        }
    }

    #[inline]
    fn sim(&mut self) -> Sim<'_> {
        Sim::new(self.rules.defs(), &mut self.state, &mut self.work, &mut self.open.events)
    }

    /// A reading reports no event, so a saturation or a division by zero in it is dropped.
    #[inline]
    fn viewing<T>(&self, read: impl FnOnce(View<'_>) -> T) -> T {
        read(View { defs: self.rules.defs(), state: &self.state, math: &Arithmetic::default() })
    }

    /// For a reading that may call the game's functions, of which a replay's world knows only some answers.
    fn evaluating<T>(&self, read: impl FnOnce(View<'_>) -> T) -> Result<T, Refusal> {
        let lack = "it calls a function of the game's, and the replay holds no answer to that call";
        let found = self.viewing(|view| Some(read(view)).filter(|_| !view.math.lacks_answer()));
        found.ok_or_else(|| Refusal::explained(Reason::Invalid, lack.into()))
    }

    /// Runs a command at once, with every hook that it causes.
    ///
    /// # Errors
    ///
    /// The first check that fails. A refused command may still spend a roll, or run a hook such as
    /// `on_overflow`, so every peer must run it too.
    pub fn run(&mut self, mut command: Command) -> Result<Outcome, Refusal> {
        let mut query = None;
        if !command.is_prepared(&self.rules) {
            match &command.action {
                Action::Import { export } => return self.run_import(export),
                Action::Reload { patch } => return self.run_reload(patch),
                _ => query = self.viewing(|view| view.prepare(&mut command, &self.rules))?,
            }
        }
        let first = self.open.events.len();
        let result = match self.state.veil {
            None => self.sim().command(&command, query.as_deref()),
            Some(_) => self.veiled(|sim| sim.predict(&command, query.as_deref())),
        };
        let result = result.map_err(|refused| command.refusal(&self.rules, refused));
        self.open.spans.push(first..self.open.events.len());
        self.open.commands.push(command);
        result
    }

    /// Runs [`Command::spawn`], and gives the entity.
    ///
    /// # Errors
    ///
    /// The archetype is unknown, or there are as many entities as `[limits]` allows.
    pub fn spawn(&mut self, archetype: impl Into<Name<ArchetypeId>>) -> Result<Entity, Refusal> {
        self.spawn_with(Command::spawn(archetype))
    }

    /// Runs a summons, or a spawn command that has options or no archetype, and gives the entity.
    ///
    /// # Errors
    ///
    /// As [`spawn`](Self::spawn), or the command is no spawn.
    pub fn spawn_with(&mut self, command: Command) -> Result<Entity, Refusal> {
        let not_a_spawn = || Refusal::explained(Reason::Invalid, "it is not a spawn".into());
        match command.action {
            Action::Spawn { .. } | Action::SpawnLinked { .. } | Action::Summon { .. } => {
                self.run(command)?.entity().ok_or_else(not_a_spawn)
            }
            _ => Err(command.resolve(&self.rules).err().unwrap_or_else(not_a_spawn)),
        }
    }

    /// Makes a spec now, to apply later. It takes the source, level and data of a [`Command::spec`],
    /// or of a [`Command::apply`], whose target is ignored.
    ///
    /// ```
    /// # use tickwright::{Command, Rules, World};
    /// # let rules = Rules::parse(r#"
    /// # attribute = { Health = { base = 100 }, Power = { base = 7 } }
    /// # effect.Arrow.execute = [{ attribute = "Health", add = "-snapshot(source.Power)" }]
    /// # "#)?;
    /// # let mut world = World::new(&rules);
    /// # let archer = world.spawn_with(Command::spawn_plain())?;
    /// # let knight = world.spawn_with(Command::spawn_plain())?;
    /// let arrow = world.make_spec(Command::spec("Arrow", archer))?;
    /// world.run(Command::despawn(archer))?;
    /// world.run(Command::apply_spec(arrow, knight))?;
    /// assert_eq!(world.get(knight, "Health"), Some(93.into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The command is of another kind, or has a name that the rules lack.
    pub fn make_spec(&self, apply: Command) -> Result<Spec, Refusal> {
        let apply = apply.resolve(&self.rules)?;
        let not_an_apply =
            || Refusal::explained(Reason::Invalid, "a spec is made from an apply".into());
        self.evaluating(|view| view.make_spec(apply))?.ok_or_else(not_an_apply)
    }

    /// Adds bytes of the game's own to the open frame, such as its inputs. They are no part of the state.
    pub fn attach(&mut self, bytes: &[u8]) {
        self.open.attachment.extend_from_slice(bytes);
    }

    /// Moves on one tick, and closes the frame.
    pub fn step(&mut self) -> &Frame {
        self.advance();
        self.open.checksum = self.state.keeps_checksum().then(|| self.state.checksum());
        mem::swap(&mut self.open, &mut self.closed);
        if !self.history.is_empty() {
            self.history.keep(&mut self.open, &mut self.state, self.usual.max(self.peak));
        }
        self.open.reopen(self.state.tick() + 1, Extent::default());
        self.trim_frames();
        &self.closed
    }

    /// Moves on one tick, and leaves the frame open.
    #[inline]
    fn advance(&mut self) {
        match self.state.veil {
            None => self.sim().step(),
            Some(_) => self.veiled(|sim| sim.step()),
        }
    }

    /// A burst, such as spawning a level, should not hold its memory for the whole match.
    fn trim_frames(&mut self) {
        self.peak = self.peak.max(self.closed.extent());
        if self.tick().is_multiple_of(64) {
            self.usual = mem::take(&mut self.peak);
            self.open.trim(self.usual);
            self.closed.trim(self.usual);
        }
    }

    /// The commands run since the last step, and their events.
    pub fn open_frame(&self) -> &Frame {
        &self.open
    }

    /// What the step to the present tick gave, for reading it beside the world. A rewind, a clone and a
    /// snapshot keep it. There is none at tick 0, or from a snapshot of format 1.
    pub fn last_frame(&self) -> Option<&Frame> {
        Some(&*self.closed).filter(|frame| frame.tick == self.tick() && frame.tick > 0)
    }

    /// The frame of a step that has just been taken.
    pub(crate) fn closed_frame(&self) -> &Frame {
        &self.closed
    }

    /// The checksum of the state as it is now. With checksums off, this reads the whole state.
    pub fn checksum(&self) -> u64 {
        self.state.checksum()
    }

    /// The whole state as portable bytes, with the last frame, but not the open one or any history.
    /// They say what their contents are, so that [`migrate`](Self::migrate) opens them under other rules.
    pub fn snapshot(&self) -> Vec<u8> {
        self.state.snapshot(&self.last_frame().map(Frame::to_bytes).unwrap_or_default())
    }

    /// For Tickwright's own tests: switches off the simulation's shortcuts, which changes no result.
    #[doc(hidden)]
    pub fn disable_shortcuts(&mut self) {
        self.work.disable_shortcuts();
    }

    /// For Tickwright's own tests and benchmarks: how often each of the three shortcuts was taken.
    #[doc(hidden)]
    pub fn shortcuts_taken(&self) -> [u64; 3] {
        self.work.shortcuts_taken()
    }

    /// Checks every cache, index and settled value against a recomputation. It reads the whole state.
    ///
    /// # Errors
    ///
    /// The first disagreement found.
    pub fn validate(&self) -> Result<(), InvalidWorld> {
        self.viewing(|view| view.validate()).map_err(InvalidWorld)
    }
}

impl Clone for World {
    fn clone(&self) -> Self {
        let mut state = self.state.clone();
        state.forget(None);
        let (open, closed) = (self.open.clone(), self.closed.clone());
        Self { open, closed, ..Self::of(&self.rules, state, self.history.ticks) }
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut world = f.debug_struct("World");
        world
            .field("tick", &self.tick())
            .field("entities", &self.entity_count())
            .finish_non_exhaustive()
    }
}
