//! Finding a row's records.

use super::{Attribute, Container, Header, Instance, Record, Row, State, TagCount};
use crate::id::{AttributeId, TagId};

impl State {
    /// An entity's container.
    #[inline(always)]
    pub fn container(&self, row: Row) -> &Container {
        &self.containers[row.index()]
    }

    /// The container of a row's records of one kind.
    #[inline(always)]
    fn home<R: Record>(&self, row: Row) -> &Container {
        if R::OF_WORLD { &self.world } else { self.container(row) }
    }

    /// A row's records of one kind, in the order of their keys.
    #[inline(always)]
    pub fn list<R: Record>(&self, row: Row) -> &[R] {
        self.home::<R>(row).list()
    }

    /// How many records of a kind there are in all rows.
    #[inline(always)]
    pub fn count<R: Record>(&self) -> usize {
        self.ledger.counts[usize::from(R::KIND)]
    }

    #[inline]
    pub fn place<R: Record>(&self, row: Row, key: R::Key) -> Option<usize> {
        self.home::<R>(row).place::<R>(key)
    }

    /// As [`Self::place`], for a record that is likely to be at `guess`.
    #[inline(always)]
    pub fn place_near<R: Record>(&self, row: Row, key: R::Key, guess: usize) -> Option<usize> {
        self.home::<R>(row).find_near::<R>(key, guess).map(|found| found.0)
    }

    #[inline(always)]
    pub fn get<R: Record>(&self, row: Row, key: R::Key) -> Option<&R> {
        self.place::<R>(row, key).map(|place| &self.list(row)[place])
    }

    pub fn header(&self, row: Row) -> &Header {
        &self.list(row)[0]
    }

    #[inline(always)]
    pub fn attribute_place(&self, row: Row, id: AttributeId) -> Option<usize> {
        self.container(row).attribute(id).map(|found| found.0)
    }

    #[inline(always)]
    pub fn attribute(&self, row: Row, id: AttributeId) -> Option<&Attribute> {
        self.container(row).attribute(id).map(|found| found.1)
    }

    #[inline(always)]
    pub fn instances(&self, row: Row) -> &[Instance] {
        self.list(row)
    }

    #[inline(always)]
    pub fn magnitude_place(&self, row: Row, serial: u64, slot: u32) -> Option<usize> {
        self.container(row).magnitude(serial, slot).map(|found| found.0)
    }

    pub fn tag_count(&self, row: Row, tag: TagId) -> u64 {
        self.get::<TagCount>(row, tag).map_or(0, |count| count.total)
    }
}
