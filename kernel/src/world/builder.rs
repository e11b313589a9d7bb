//! A world's options.

use alloc::vec::Vec;

use super::World;
use crate::{
    id::FeatureId,
    rules::Rules,
    state::{SnapshotError, State},
};

/// The options of a new or restored [`World`].
#[derive(Clone, Debug)]
#[must_use]
pub struct WorldBuilder {
    rules: Rules,
    seed: u64,
    history: u64,
    checksums: bool,
    forbidden: Vec<FeatureId>,
}

impl WorldBuilder {
    pub(super) fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone(), seed: 0, history: 16, checksums: true, forbidden: Vec::new() }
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

    /// The game's policy: requests for this feature are refused. A snapshot brings its own.
    pub fn forbid(mut self, feature: FeatureId) -> Self {
        self.forbidden.push(feature);
        self
    }

    /// A world at tick 0. Features with a `start` have moved, and their events open the first frame.
    pub fn build(self) -> World {
        let state = State::new(&self.rules, self.seed, self.checksums, &self.forbidden);
        let mut world = World::of(&self.rules, state, self.history);
        world.sim().start();
        world
    }

    /// The world that a snapshot holds. Any bytes give a valid world or an error.
    ///
    /// # Errors
    ///
    /// The bytes are no snapshot, are damaged, or were written under other rules or by a later release.
    pub fn restore(self, snapshot: &[u8]) -> Result<World, SnapshotError> {
        let state = State::restore(&self.rules, snapshot, self.checksums)?;
        let world = World::of(&self.rules, state, self.history);
        world.validate().map_err(|invalid| SnapshotError::Damaged { cause: invalid.0 })?;
        Ok(world)
    }
}
