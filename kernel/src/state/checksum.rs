//! The checksum: a hash of the counters and of the sum of every record's hash.
//!
//! A sum has no order, so one write moves it by the hashes of the old record and the new.

use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_64;

use super::{
    Record, Row, State,
    container::{EachKind, each_kind},
    index::Index,
    words::{Word, word},
};
use crate::id::Entity;

#[derive(Clone, Debug)]
pub(super) struct Checksum {
    on: bool,
    pub sum: u64,
    buffer: Vec<Word>,
}

impl Checksum {
    pub fn new(on: bool) -> Self {
        Self { on, sum: 0, buffer: Vec::new() }
    }

    #[inline(always)]
    pub fn add<R: Record>(&mut self, record: &R, owner: Entity) {
        if self.on {
            self.sum = self.sum.wrapping_add(self.hash(record, owner));
        }
    }

    #[inline(always)]
    pub fn subtract<R: Record>(&mut self, record: &R, owner: Entity) {
        if self.on {
            self.sum = self.sum.wrapping_sub(self.hash(record, owner));
        }
    }

    /// Moves the sum along with a change to a record.
    #[inline(always)]
    pub fn follow<R: Record>(
        &mut self,
        record: &mut R,
        owner: Entity,
        change: impl FnOnce(&mut R),
    ) {
        if !self.on {
            return change(record);
        }
        // Side by side, the two hashes share the work on the words that stay.
        let old = self.hash_in_line(record, owner);
        change(record);
        self.sum = self.sum.wrapping_add(self.hash_in_line(record, owner).wrapping_sub(old));
    }

    #[inline(never)]
    fn hash<R: Record>(&mut self, record: &R, owner: Entity) -> u64 {
        self.hash_in_line(record, owner)
    }

    #[inline(always)]
    fn hash_in_line<R: Record>(&mut self, record: &R, owner: Entity) -> u64 {
        // The same words either way, but xxh3 is much faster with a length known at compile time.
        match record.has_tail() {
            false => xxh3_64(record.head(owner).as_ref().as_flattened()),
            true => self.hash_with_tail(record, owner),
        }
    }

    #[inline(never)]
    fn hash_with_tail<R: Record>(&mut self, record: &R, owner: Entity) -> u64 {
        self.buffer.clear();
        record.encode(owner, &mut self.buffer);
        xxh3_64(self.buffer.as_flattened())
    }
}

/// The index worked out from the records alone, and any fault seen on the way.
struct Fresh<'a> {
    state: &'a State,
    index: Index,
    fault: Option<&'static str>,
}

impl EachKind for Fresh<'_> {
    fn visit<R: Record>(&mut self) {
        let state = self.state;
        let mut count = 0;
        for (row, list) in state.lists::<R>() {
            count += list.len();
            if !list.is_sorted_by(|a, b| a.key() < b.key()) {
                self.fault = Some("records are out of order");
            }
            for record in list {
                self.index.add(record, row.entity, state.ledger.rules.defs());
                if record.due() <= state.tick() {
                    self.fault = Some("a timer lies in the past");
                } else if !R::OF_WORLD
                    && !state.ledger.schedule.covers(
                        row,
                        state.container(row).first_period,
                        record.timers(),
                    )
                {
                    self.fault = Some("the timer index misses a timer");
                } else if record.serial().is_some_and(|n| n == 0 || n >= state.counters.next_serial)
                {
                    self.fault = Some("a serial number was never given out");
                }
            }
        }
        if count != state.count::<R>() {
            self.fault = Some("records belong to no living entity");
        }
    }
}

impl State {
    /// Each row that can have records of a kind, with those records.
    pub(super) fn lists<R: Record>(&self) -> impl Iterator<Item = (Row, &[R])> {
        let entities = self.rows().take_while(|_| !R::OF_WORLD);
        entities.chain(R::OF_WORLD.then_some(Row::WORLD)).map(|row| (row, self.list(row)))
    }

    pub fn keeps_checksum(&self) -> bool {
        self.ledger.checksum.on
    }

    /// Costs nothing to speak of if it is kept, and a pass over every record if not.
    pub fn checksum(&self) -> u64 {
        let sum = if self.ledger.checksum.on { self.ledger.checksum.sum } else { self.fresh_sum() };
        let [seed, tick, entity, serial] = self.counter_words();
        xxh3_64([seed, tick, entity, serial, word(sum)].as_flattened())
    }

    pub(super) fn counter_words(&self) -> [Word; 4] {
        let counters = self.counters;
        [self.seed, counters.tick, counters.next_entity.into(), counters.next_serial].map(word)
    }

    fn fresh_sum(&self) -> u64 {
        struct Sum<'a>(&'a State, Checksum);
        impl EachKind for Sum<'_> {
            fn visit<R: Record>(&mut self) {
                for (row, list) in self.0.lists::<R>() {
                    list.iter().for_each(|record| self.1.add(record, row.entity));
                }
            }
        }
        let mut sum = Sum(self, Checksum::new(true));
        each_kind(&mut sum);
        sum.1.sum
    }

    /// Checks the checksum and the indexes against the records, and says what is wrong.
    pub fn validate(&self) -> Result<(), &'static str> {
        let mut fresh = Fresh { state: self, index: Index::default(), fault: None };
        each_kind(&mut fresh);
        let defs = self.ledger.rules.defs();
        match fresh.fault {
            Some(fault) => Err(fault),
            None if !self.containers.iter().all(|it| it.has_true_tallies(defs)) => {
                Err("a tally differs from a fresh one")
            }
            None if fresh.index != self.ledger.index => Err("the index differs from a fresh one"),
            None if self.ledger.checksum.on && self.fresh_sum() != self.ledger.checksum.sum => {
                Err("the checksum differs from a fresh one")
            }
            None => Ok(()),
        }
    }
}
