//! The rows of containers: which entity each belongs to, and when they come and go.

use alloc::vec::Vec;
use core::mem;

use super::{
    Attribute, Container, Header, Record, State,
    container::{EachKind, Stored, each_kind},
};
use crate::id::Entity;

/// Where an entity's records are. It is valid until the next step or rewind, and sorts as the entity does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Row {
    index: u32,
    pub entity: Entity,
}

impl Row {
    /// Stands for the row of the records that belong to no entity.
    pub const WORLD: Self = Self { index: 0, entity: Entity::NOBODY };

    #[inline]
    pub(super) fn new(index: usize, entity: Entity) -> Self {
        Self { index: index as u32, entity }
    }

    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// Empty rows are swept only when there are this many more than there are entities.
const SLACK: usize = 64;

impl State {
    /// The row of a living entity.
    #[inline(always)]
    pub fn row(&self, entity: Entity) -> Option<Row> {
        let row = self.row_even_if_empty(entity)?;
        self.is_living(row).then_some(row)
    }

    #[inline]
    fn is_living(&self, row: Row) -> bool {
        self.container(row).is_living()
    }

    /// Ids rise by at least one from row to row, so a row lies between two guesses, one counted
    /// from each end. Unless rows were swept on both sides of it, one of them is right.
    #[inline(always)]
    fn row_even_if_empty(&self, entity: Entity) -> Option<Row> {
        let latest = entity.0.wrapping_sub(self.ids.first()?.0);
        match self.ids.get(latest as usize) == Some(&entity) {
            true => Some(Row { index: latest, entity }),
            false => self.row_from_end(entity),
        }
    }

    #[inline(never)]
    fn row_from_end(&self, entity: Entity) -> Option<Row> {
        let from_end = self.ids.last()?.0.checked_sub(entity.0)? as usize;
        let earliest = (self.ids.len() - 1).saturating_sub(from_end);
        if self.ids[earliest] == entity {
            return Some(self.row_at(earliest));
        }
        self.ids.binary_search(&entity).ok().map(|index| self.row_at(index))
    }

    #[inline]
    pub fn row_at(&self, index: usize) -> Row {
        Row::new(index, self.ids[index])
    }

    /// The living entities' rows, by id.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        (0..self.ids.len()).map(|index| self.row_at(index)).filter(|&row| self.is_living(row))
    }

    /// Gives out the next id, with room for this many attributes.
    pub fn add_entity(&mut self, header: Header, attributes: usize) -> Row {
        let row = self.add_row(Entity(self.counters.next_entity));
        self.counters.next_entity += 1;
        self.insert(row, header);
        Attribute::list_mut(&mut self.containers[row.index()]).reserve_exact(attributes);
        row
    }

    pub(super) fn add_row(&mut self, entity: Entity) -> Row {
        self.ids.push(entity);
        self.fit_rows();
        self.row_at(self.ids.len() - 1)
    }

    /// Makes as many containers as there are ids.
    fn fit_rows(&mut self) {
        let rows = self.ids.len();
        // Doubling would leave more memory unused than a small entity needs.
        if rows > self.containers.capacity() {
            self.containers.reserve_exact(rows / 4 + 1);
        }
        self.containers.resize_with(rows, Container::default);
        self.ledger.schedule.both().into_iter().for_each(|wakes| wakes.resize(rows));
    }

    pub fn remove_entity(&mut self, row: Row) {
        struct Clear<'a>(&'a mut State, Row);
        impl EachKind for Clear<'_> {
            fn visit<R: Record>(&mut self) {
                let Self(state, row) = self;
                if !R::OF_WORLD {
                    for place in (0..state.list::<R>(*row).len()).rev() {
                        state.remove::<R>(*row, place);
                    }
                }
            }
        }
        each_kind(&mut Clear(self, row));
        self.containers[row.index()] = Container::default();
    }

    /// Drops the rows of ids that a rewind has taken back.
    pub(super) fn drop_unborn_rows(&mut self) {
        let next = Entity(self.counters.next_entity);
        if self.ids.last().is_some_and(|&last| last >= next) {
            self.ids.truncate(self.ids.partition_point(|&id| id < next));
            self.fit_rows();
        }
    }

    /// Drops empty rows that no rewind can fill again, once they are most of the table.
    #[inline]
    pub fn sweep(&mut self) {
        let logged = Header::log(&self.ledger.logs).entries.len();
        if self.ids.len() > 2 * (self.count::<Header>() + logged) + SLACK {
            self.sweep_now();
        }
    }

    fn sweep_now(&mut self) {
        let mut keep: Vec<_> = self.containers.iter().map(Container::is_living).collect();
        // A despawn follows all other writes to its entity, so this keeps every row that the journal mentions.
        for undo in &Header::log(&self.ledger.logs).entries {
            keep[undo.row as usize] = true;
        }
        let before = |kept: &mut u32, &stays| Some(mem::replace(kept, *kept + u32::from(stays)));
        self.renumber_journal(&keep.iter().scan(0, before).collect::<Vec<_>>());
        retain(&mut self.containers, &keep);
        retain(&mut self.ids, &keep);
        self.ledger.schedule.both().into_iter().for_each(|wakes| wakes.retain(&keep));
    }
}

/// Keeps the items whose flag is set, and gives back memory that is far beyond what they need.
pub(super) fn retain<T>(items: &mut Vec<T>, keep: &[bool]) {
    let mut flags = keep.iter();
    items.retain(|_| flags.next() == Some(&true));
    items.shrink_to(4 * items.len() + 4 * SLACK);
}
