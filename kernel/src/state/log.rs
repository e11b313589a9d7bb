//! The journal of one kind of record.

use alloc::vec::Vec;
use core::num::NonZeroU64;

use super::{list::push_with, row::Row};

/// How to take back one write: put `old` at `place`, or without one, remove what is there.
#[derive(Debug)]
pub(super) struct Undo<R> {
    /// The index of the row. A sweep keeps the rows that are mentioned here, and renumbers them.
    pub row: u32,
    pub place: u32,
    pub old: Option<R>,
}

/// When an instance's next period was, before it moved. That is by far the most frequent write to an
/// instance, so it has a small entry in a log of its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NextPeriod {
    pub serial: NonZeroU64,
    pub tick: u64,
}

/// Entries are numbered from the first that it ever held.
#[derive(Debug)]
pub(crate) struct Log<R> {
    /// Forgotten entries stay at the front until they are half of it, which spreads the cost of moving the rest.
    entries: Vec<Undo<R>>,
    /// The number of the first in `entries`, and of the first that is not forgotten.
    first: u64,
    oldest: u64,
}

impl<R> Log<R> {
    #[inline(always)]
    pub(super) fn push(&mut self, row: Row, place: usize, old: impl FnOnce() -> Option<R>) {
        let undo = || Undo { row: row.index() as u32, place: place as u32, old: old() };
        push_with(&mut self.entries, undo);
    }

    /// The number that the next entry will have.
    #[inline]
    pub(super) fn end(&self) -> u64 {
        self.first + self.entries.len() as u64
    }

    pub(super) fn since(&self, number: u64) -> &[Undo<R>] {
        &self.entries[(number - self.first) as usize..]
    }

    /// All that is not forgotten.
    pub(super) fn kept(&self) -> &[Undo<R>] {
        self.since(self.oldest)
    }

    /// Gives each entry that is not forgotten its row's new index.
    pub(super) fn renumber(&mut self, indexes: &[u32]) {
        for undo in &mut self.entries[(self.oldest - self.first) as usize..] {
            undo.row = indexes[undo.row as usize];
        }
    }

    /// Visits the entries from this number on, last first, each with those before it. Then drops them.
    #[inline(always)]
    pub(super) fn unwind(&mut self, number: u64, mut undo: impl FnMut(&Undo<R>, &[Undo<R>])) {
        let kept = (number - self.first) as usize;
        let mut later = &self.entries[kept..];
        while let Some(last) = later.split_off_last() {
            undo(last, later);
        }
        self.entries.truncate(kept);
    }

    #[inline]
    pub(super) fn forget_before(&mut self, number: u64) {
        self.oldest = number;
        let forgotten = (number - self.first) as usize;
        if forgotten > 0 && 2 * forgotten >= self.entries.len() {
            self.entries.drain(..forgotten);
            self.first = number;
        }
    }
}

impl<R> Default for Log<R> {
    fn default() -> Self {
        Self { entries: Vec::new(), first: 0, oldest: 0 }
    }
}

/// A clone carries no history.
impl<R> Clone for Log<R> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
