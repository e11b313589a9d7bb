//! A world's options.

use alloc::{string::ToString, vec::Vec};

use super::World;
use crate::{
    BEHAVIOUR,
    command::Command,
    frame::Frame,
    id::FeatureId,
    migration::{self, Migration, MigrationError},
    rules::{Lookup, Rules},
    state::{Envelope, RollKey, Row, Save, SnapshotError, State, damaged},
};

/// The options of a new, restored or migrated [`World`].
#[derive(Clone, Debug)]
#[must_use]
pub struct WorldBuilder {
    rules: Rules,
    seed: u64,
    history: u64,
    checksums: bool,
    forbidden: Vec<FeatureId>,
    old_rules: Option<Rules>,
}

impl WorldBuilder {
    pub(super) fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            seed: 0,
            history: 16,
            checksums: true,
            forbidden: Vec::new(),
            old_rules: None,
        }
    }

    /// Seeds every roll; 0 if not given. A snapshot brings its own.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// For how many ticks a checkpoint can be rewound to; 16 if not given.
    pub fn history(self, ticks: u64) -> Self {
        Self { history: ticks, ..self }
    }

    /// Whether the checksum is kept up to date and each frame carries it; it is if not given.
    pub fn checksums(self, on: bool) -> Self {
        Self { checksums: on, ..self }
    }

    /// The game's policy: requests for this feature are refused. A snapshot brings its own, for the
    /// features that it knows.
    pub fn forbid(mut self, feature: FeatureId) -> Self {
        self.forbidden.extend(feature.lookup(&self.rules));
        self
    }

    /// The rules that a snapshot of format 1 was taken under, which [`migrate`](Self::migrate) needs,
    /// since that format holds no names. Any later snapshot does without them. Load them with
    /// [`RulesBuilder::behaviour`](crate::RulesBuilder::behaviour), so that no newer check refuses them.
    pub fn old_rules(self, rules: &Rules) -> Self {
        Self { old_rules: Some(rules.clone()), ..self }
    }

    /// A world at tick 0. Features with a `start` have moved, and their events open the first frame.
    pub fn build(self) -> World {
        let state = State::new(&self.rules, self.seed, self.checksums, &self.forbidden);
        let mut world = World::of(&self.rules, state, self.history);
        world.sim().start(self.rules.ids());
        world
    }

    /// The world that a snapshot holds. Any bytes give a valid world or an error.
    ///
    /// # Errors
    ///
    /// The bytes are no snapshot, are damaged, or were written under other rules or by a later release.
    pub fn restore(self, snapshot: &[u8]) -> Result<World, SnapshotError> {
        self.open(&Envelope::of_snapshot(snapshot)?).map(|(world, _)| world)
    }

    /// Under rules that say the same, if perhaps at a later behaviour number.
    fn open(&self, snapshot: &Envelope<'_>) -> Result<(World, Migration), SnapshotError> {
        let valid = |world: World| world.validate().map(|()| world).map_err(|it| damaged(&it.0));
        match self.load(&self.rules, snapshot).and_then(valid) {
            Ok(world) => Ok((world, Migration::default())),
            // A result has been corrected since, so what is derived must be worked out again.
            Err(error)
                if snapshot.is_of(&self.rules) && snapshot.behaviour < self.rules.behaviour() =>
            {
                let old_rules = self.rules.at_behaviour(snapshot.behaviour).map_err(|_| error)?;
                let described = self.load(&old_rules, snapshot)?.snapshot();
                self.carry_over(&Envelope::of_snapshot(&described)?)
                    .map_err(|error| damaged(&error.to_string()))
            }
            Err(error) => Err(error),
        }
    }

    /// The world that a snapshot holds, under rules that may have changed since, and what that changed.
    /// Under the same rules it is [`restore`](Self::restore). See [`World::migrate`].
    ///
    /// # Errors
    ///
    /// The snapshot holds something that the rules lack and do not list as `removed`; it is of format 1,
    /// and [`old_rules`](Self::old_rules) are not its own; or it cannot be read.
    pub fn migrate(self, snapshot: &[u8]) -> Result<(World, Migration), MigrationError> {
        let envelope = Envelope::of_snapshot(snapshot)?;
        if envelope.is_of(&self.rules) {
            return Ok(self.open(&envelope)?);
        }
        if envelope.behaviour > BEHAVIOUR {
            return Err(MigrationError::LaterBehaviour { behaviour: envelope.behaviour });
        }
        if envelope.has_legend() {
            return self.carry_over(&envelope);
        }
        let old_rules = self.old_rules.as_ref().ok_or(MigrationError::NeedsOldRules)?;
        let described = self.load(old_rules, &envelope)?.snapshot();
        self.carry_over(&Envelope::of_snapshot(&described)?)
    }

    /// The records as they are stored.
    fn load(&self, rules: &Rules, snapshot: &Envelope<'_>) -> Result<World, SnapshotError> {
        let state = State::restore(rules, snapshot, self.checksums)?;
        World::of(rules, state, self.history).with_last_frame(snapshot)
    }

    fn carry_over(&self, snapshot: &Envelope<'_>) -> Result<(World, Migration), MigrationError> {
        let save = Save::read(snapshot)?;
        let mut state = State::new(&self.rules, save.seed, self.checksums, &self.forbidden);
        let plan = migration::plan_world(&self.rules, &save, &mut state)?;
        let mut world = World::of(&self.rules, state, self.history).with_last_frame(snapshot)?;
        let report = plan.carry_out(&mut world.sim());
        world.validate().map_err(|invalid| damaged(&invalid.0))?;
        Ok((world, report))
    }
}

impl World {
    /// Gives other rolls to a world that has just been opened, even if it is a server's.
    pub(crate) fn reseed(&mut self, seed: u64) {
        self.state.seed = seed;
        if !self.state.list::<RollKey>(Row::WORLD).is_empty() {
            let mut key = [0; 32];
            key[..8].copy_from_slice(&seed.to_le_bytes());
            _ = self.sim().command(&Command::key_rolls(key), None);
        }
    }

    fn with_last_frame(mut self, snapshot: &Envelope<'_>) -> Result<Self, SnapshotError> {
        if !snapshot.last_frame.is_empty() {
            let frame = Frame::from_bytes(snapshot.last_frame, self.tick(), &self.rules);
            *self.closed = frame.ok_or_else(|| damaged("its last frame makes no sense"))?;
        }
        Ok(self)
    }
}
