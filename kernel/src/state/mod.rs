//! What a world remembers.
//!
//! The state is a few counters and a set of small *records*, each belonging to one entity or to the
//! world. One door writes records. It journals the old one, moves the checksum by the difference, and
//! keeps the derived indexes true, so all three cost what changed and not what exists.

mod ahead;
mod checksum;
mod container;
mod door;
mod due;
mod entities;
mod index;
mod journal;
mod read;
mod records;
mod snapshot;
mod tally;
mod wakes;
mod words;
mod written;

use alloc::vec::Vec;

pub(crate) use ahead::fetch_room_after;
pub(crate) use container::Container;
pub(crate) use door::Door;
pub(crate) use due::{Due, Timer};
pub(crate) use entities::Row;
pub(crate) use index::Topic;
pub(crate) use journal::Mark;
pub(crate) use records::{
    Attribute, Component, Data, Extra, Feature, Global, Grant, Header, Heard, Instance, Magnitude,
    NEVER, Parked, Record, Request, Run, TagCount, Vars, Wait,
};
pub use snapshot::SnapshotError;

use self::door::Ledger;
use crate::{
    id::{Entity, FeatureId, GlobalId},
    rules::Rules,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counters {
    pub tick: u64,
    pub next_entity: u32,
    /// Numbers instances, runs and grants, in the order in which they began.
    pub next_serial: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub seed: u64,
    pub counters: Counters,
    /// The entity of each row, rising. A despawned entity keeps an empty row for a while.
    ids: Vec<Entity>,
    containers: Vec<Container>,
    /// The records that belong to no entity.
    world: Container,
    ledger: Ledger,
}

impl State {
    /// A state without even the world's own records.
    fn empty(rules: &Rules, seed: u64, checksums: bool) -> Self {
        Self {
            seed,
            counters: Counters { tick: 0, next_entity: 0, next_serial: 1 },
            ids: Vec::new(),
            containers: Vec::new(),
            world: Container::default(),
            ledger: Ledger::new(rules, checksums),
        }
    }

    pub fn new(rules: &Rules, seed: u64, checksums: bool, forbidden: &[FeatureId]) -> Self {
        let mut state = Self::empty(rules, seed, checksums);
        for (id, &value) in (0..).map(GlobalId).zip(&rules.defs().globals) {
            state.insert(Row::WORLD, Global { id, value });
        }
        for id in rules.ids() {
            state.insert(Row::WORLD, Feature::new(id, forbidden.contains(&id)));
        }
        state
    }

    #[inline]
    pub fn tick(&self) -> u64 {
        self.counters.tick
    }

    #[inline]
    pub fn take_serial(&mut self) -> u64 {
        self.counters.next_serial += 1;
        self.counters.next_serial - 1
    }
}
