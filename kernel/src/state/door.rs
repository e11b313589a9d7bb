//! Reading records, and the one way to write them.

use super::{Attribute, Instance, Magnitude, Record, Row, State, TagCount, table::Undo};
use crate::id::{AttributeId, TagId};

/// Lists up to this long grow one by one: most stay short, and there are very many.
const SHORT: usize = 8;

impl State {
    /// A row's records of one kind, in the order of their keys.
    #[inline(always)]
    pub fn list<R: Record>(&self, row: Row) -> &[R] {
        &R::table(&self.tables).rows[row.index()]
    }

    #[inline(always)]
    pub fn count<R: Record>(&self) -> usize {
        R::table(&self.tables).count
    }

    #[inline]
    pub fn place<R: Record>(&self, row: Row, key: R::Key) -> Option<usize> {
        self.list::<R>(row).binary_search_by_key(&key, R::key).ok()
    }

    /// As [`Self::place`], for a record that is likely to be at `guess`.
    #[inline(always)]
    pub fn place_near<R: Record>(&self, row: Row, key: R::Key, guess: usize) -> Option<usize> {
        match self.list::<R>(row).get(guess) {
            Some(record) if record.key() == key => Some(guess),
            _ => self.place::<R>(row, key),
        }
    }

    #[inline(always)]
    pub fn get<R: Record>(&self, row: Row, key: R::Key) -> Option<&R> {
        self.place::<R>(row, key).map(|place| &self.list(row)[place])
    }

    #[inline(always)]
    pub fn attribute_place(&self, row: Row, id: AttributeId) -> Option<usize> {
        // Right at once for an entity that has every attribute up to this one.
        self.place_near::<Attribute>(row, id, id.index())
    }

    #[inline(always)]
    pub fn attribute(&self, row: Row, id: AttributeId) -> Option<&Attribute> {
        self.attribute_place(row, id).map(|place| &self.list(row)[place])
    }

    #[inline(always)]
    pub fn instances(&self, row: Row) -> &[Instance] {
        self.list(row)
    }

    #[inline(always)]
    pub fn magnitude_place(&self, row: Row, serial: u64, slot: u32) -> Option<usize> {
        // Right at once for the first instance that has any.
        self.place_near::<Magnitude>(row, (serial, slot), slot as usize)
    }

    pub fn tag_count(&self, row: Row, tag: TagId) -> u64 {
        self.get::<TagCount>(row, tag).map_or(0, |count| count.total)
    }

    /// Adds a record whose key the row does not have, and returns its place.
    #[inline(always)]
    pub fn insert<R: Record>(&mut self, row: Row, record: R) -> usize {
        let list = self.list::<R>(row);
        let place = match list.last() {
            Some(last) if last.key() > record.key() => {
                list.partition_point(|each| each.key() < record.key())
            }
            _ => list.len(),
        };
        self.checksum.add(&record, row.entity);
        self.log::<R>(row, place, None);
        self.put(row, place, record);
        place
    }

    #[inline(always)]
    pub fn remove<R: Record>(&mut self, row: Row, place: usize) -> R {
        let record = self.take::<R>(row, place);
        self.checksum.subtract(&record, row.entity);
        if self.journalling {
            self.log(row, place, Some(record.clone()));
        }
        record
    }

    /// Changes a record in a way that leaves its key and its topics as they are.
    #[inline(always)]
    pub fn edit<R: Record>(&mut self, row: Row, place: usize, change: impl FnOnce(&mut R)) {
        let table = R::table_mut(&mut self.tables);
        let record = &mut table.rows[row.index()][place];
        if self.journalling {
            let undo = Undo { owner: row.entity, place: place as u32, old: Some(record.clone()) };
            table.log.push_back(undo);
        }
        self.checksum.subtract(record, row.entity);
        change(record);
        self.checksum.add(record, row.entity);
        self.wakes.lower(row, record);
    }

    /// As [`Self::edit`], for a change that may alter the record's topics.
    pub fn rewrite<R: Record>(&mut self, row: Row, place: usize, change: impl FnOnce(&mut R)) {
        self.unindex::<R>(row, place);
        self.edit(row, place, change);
        self.reindex::<R>(row, place);
    }

    /// Notes which entry of a settling's list is about an attribute. That is no part of the state.
    #[inline(always)]
    pub fn note_touch(&mut self, row: Row, place: usize, touch: u32) {
        self.unjournalled::<Attribute>(row, place).touch = touch;
    }

    /// Notes that an instance's being on or off has been reported. That is no part of the state.
    pub fn note_announced(&mut self, row: Row, place: usize) {
        let instance = self.unjournalled::<Instance>(row, place);
        instance.announced = instance.on;
    }

    #[inline(always)]
    fn unjournalled<R: Record>(&mut self, row: Row, place: usize) -> &mut R {
        &mut R::table_mut(&mut self.tables).rows[row.index()][place]
    }

    #[inline(always)]
    fn log<R: Record>(&mut self, row: Row, place: usize, old: Option<R>) {
        if self.journalling {
            let undo = Undo { owner: row.entity, place: place as u32, old };
            R::table_mut(&mut self.tables).log.push_back(undo);
        }
    }

    /// Takes back one write. The caller restores the checksum.
    #[inline(always)]
    pub(super) fn undo<R: Record>(&mut self, row: Row, place: usize, old: Option<R>) {
        match old {
            None => drop(self.take::<R>(row, place)),
            Some(old)
                if self.list::<R>(row).get(place).is_some_and(|now| now.key() == old.key()) =>
            {
                self.unindex::<R>(row, place);
                self.wakes.lower(row, &old);
                *self.unjournalled(row, place) = old;
                self.reindex::<R>(row, place);
            }
            Some(old) => self.put(row, place, old),
        }
    }

    #[inline(always)]
    fn put<R: Record>(&mut self, row: Row, place: usize, record: R) {
        self.wakes.lower(row, &record);
        self.index.add(&record, row.entity, self.rules.defs());
        let table = R::table_mut(&mut self.tables);
        let list = &mut table.rows[row.index()];
        if list.len() == list.capacity() && list.len() < SHORT {
            list.reserve_exact(1);
        }
        list.insert(place, record);
        table.count += 1;
    }

    #[inline(always)]
    fn take<R: Record>(&mut self, row: Row, place: usize) -> R {
        let table = R::table_mut(&mut self.tables);
        table.count -= 1;
        let list = &mut table.rows[row.index()];
        let last = if place + 1 == list.len() { list.pop() } else { None };
        let record = last.unwrap_or_else(|| list.remove(place));
        self.index.remove(&record, row.entity, self.rules.defs());
        record
    }

    #[inline(always)]
    fn reindex<R: Record>(&mut self, row: Row, place: usize) {
        if let Some(record) = R::table(&self.tables).rows[row.index()].get(place) {
            self.index.add(record, row.entity, self.rules.defs());
        }
    }

    #[inline(always)]
    fn unindex<R: Record>(&mut self, row: Row, place: usize) {
        if let Some(record) = R::table(&self.tables).rows[row.index()].get(place) {
            self.index.remove(record, row.entity, self.rules.defs());
        }
    }
}
