//! The sum of every record's hash, from which the checksum is made.
//!
//! A sum has no order, so one write moves it by the hashes of the old record and the new.

use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_64;

use super::{encoding::Word, records::Record};
use crate::id::Entity;

#[derive(Clone, Debug)]
pub(super) struct Checksum {
    pub on: bool,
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
        match record.usual_words(owner) {
            Some(words) => xxh3_64(words.as_ref().as_flattened()),
            None => self.hash_any(record, owner),
        }
    }

    #[cold]
    #[inline(never)]
    fn hash_any<R: Record>(&mut self, record: &R, owner: Entity) -> u64 {
        self.buffer.clear();
        record.encode(owner, &mut self.buffer);
        xxh3_64(self.buffer.as_flattened())
    }
}
