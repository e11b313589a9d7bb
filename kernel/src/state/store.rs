//! The state, and what is kept beside it.

use alloc::{boxed::Box, vec::Vec};

use super::{
    checksum::Checksum,
    container::{Container, KINDS, Logs},
    encoding::{Word, word},
    index::Index,
    sample::Sample,
    schedule::Schedule,
    veil::Veil,
};
use crate::{id::Entity, rules::Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counters {
    pub tick: u64,
    pub next_entity: u32,
    /// Numbers instances, runs and grants, in the order in which they began.
    pub next_serial: u64,
}

impl Counters {
    /// As the checksum and a snapshot have them, after the seed.
    #[inline]
    pub(super) fn words(self, seed: u64) -> [Word; 4] {
        [seed, self.tick, self.next_entity.into(), self.next_serial].map(word)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub seed: u64,
    pub counters: Counters,
    /// Only a client's world has one.
    pub veil: Option<Box<Veil>>,
    /// Only during a preview.
    pub sample: Option<Box<Sample>>,
    /// The entity of each row, rising. A despawned entity keeps an empty row for a while.
    pub(super) ids: Vec<Entity>,
    pub(super) containers: Vec<Container>,
    /// The records that belong to no entity.
    pub(super) world: Container,
    pub(super) ledger: Ledger,
}

/// What is derived from the records and their history. Every write keeps it true.
#[derive(Clone, Debug)]
pub(super) struct Ledger {
    pub rules: Rules,
    pub checksum: Checksum,
    pub journalling: bool,
    pub logs: Logs,
    /// How many records of each kind there are.
    pub counts: [usize; KINDS],
    pub index: Index,
    pub schedule: Schedule,
    /// How many instances have a modifier with `source_tags` or `target_tags`.
    pub qualified: usize,
}

impl State {
    /// A state without even the world's own records.
    pub(super) fn empty(rules: &Rules, seed: u64, checksums: bool) -> Self {
        Self {
            seed,
            counters: Counters { tick: 0, next_entity: 0, next_serial: 1 },
            veil: None,
            sample: None,
            ids: Vec::new(),
            containers: Vec::new(),
            world: Container::default(),
            ledger: Ledger {
                rules: rules.clone(),
                checksum: Checksum::new(checksums),
                journalling: false,
                logs: Logs::default(),
                counts: [0; KINDS],
                index: Index::default(),
                schedule: Schedule::default(),
                qualified: 0,
            },
        }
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
