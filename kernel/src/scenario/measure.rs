//! What a play measures, and what a simulator sees of it.

use alloc::{string::String, vec, vec::Vec};

use xxhash_rust::xxh3::xxh3_64;

use super::{Failure, Scenario, play::Purpose};
use crate::{
    event::{Cause, Event},
    frame::Frame,
    id::{AnyId, Entity},
    num::Num,
    rules::Rules,
    world::World,
};

/// What the `measure` steps of one play noted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Measurements {
    /// The last value of each of [`Scenario::measures`], to 0.0001; none if its steps were skipped.
    pub values: Vec<Option<Num>>,
    /// Whether a `wait_until` ended by its `timeout`.
    pub timed_out: bool,
    /// How many ticks the script took.
    pub ticks: u64,
}

impl Measurements {
    pub(super) fn none(measures: usize) -> Self {
        Self { values: vec![None; measures], timed_out: false, ticks: 0 }
    }
}

/// A world, and the events that have brought it there since the last scene. All happened at its tick.
#[derive(Debug)]
pub struct Scene<'a> {
    pub(super) world: &'a World,
    pub(super) cast: &'a [Entity],
    pub(super) frame: &'a Frame,
    /// How many of the frame's events were in earlier scenes.
    pub(super) seen: usize,
}

impl Scene<'_> {
    /// The world after the events.
    pub fn world(&self) -> &World {
        self.world
    }

    /// The entity that each of [`Scenario::cast`] names, or nobody as yet.
    pub fn cast(&self) -> &[Entity] {
        self.cast
    }

    /// Each event with its cause, and what that is about: an ability, an effect, or what a command names.
    pub fn events(&self) -> impl Iterator<Item = (&Event, Cause, Option<AnyId>)> {
        let mut commands = self.frame.spans.iter().zip(self.frame.commands()).peekable();
        let fresh = self.frame.events_with_causes().enumerate().skip(self.seen);
        fresh.map(move |(place, (event, cause))| {
            while commands.next_if(|(span, _)| span.end <= place).is_some() {}
            let command = commands.peek().filter(|(span, _)| span.contains(&place));
            (event, cause, cause.subject().or_else(|| command?.1.action().subject()))
        })
    }
}

impl Scenario {
    /// The rules that it is played under.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The names in its `measure` steps, in the order of their first mention.
    pub fn measures(&self) -> &[String] {
        &self.script.measures
    }

    /// As [`play`](Self::play), and gives what it measured too.
    ///
    /// # Errors
    ///
    /// The first step or invariant that fails.
    #[doc(hidden)]
    pub fn play_and_measure(
        &self,
        mut watch: impl FnMut(&World, Option<&Frame>),
    ) -> Result<(World, Measurements), Failure> {
        self.play_for(Purpose::Show(&mut watch))
    }

    /// For the simulator: measures the same, but faster. `watch` sees the start, every event, and the end.
    #[doc(hidden)]
    pub fn measure(&self, mut watch: impl FnMut(&Scene)) -> Result<Measurements, Failure> {
        self.play_for(Purpose::Measure(&mut watch)).map(|(_, measurements)| measurements)
    }

    /// For the simulator: the names that it gives to entities.
    #[doc(hidden)]
    pub fn cast(&self) -> &[String] {
        &self.script.cast
    }

    /// For the simulator: stands for its rules, its script and its save.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> u64 {
        let save = self.script.start.as_ref().map_or(0, |start| xxh3_64(&start.snapshot));
        // The script's hash ignores the order of keys, which gives the measures their places.
        let measures = xxh3_64(self.measures().join(" ").as_bytes());
        let parts = [self.rules.fingerprint(), self.script.hash, save, measures];
        xxh3_64(parts.map(u64::to_le_bytes).as_flattened())
    }
}
