//! The rows of containers: which entity each belongs to, and when they come and go.

use alloc::vec::Vec;
use core::mem;

use super::{
    container::{Container, EachKind, Logs, Stored, each_kind},
    records::{Feature, Global, Header},
    row::Row,
    store::State,
    wake_times::retain,
};
use crate::{
    id::{Entity, FeatureId, GlobalId},
    rules::Rules,
};

/// Empty rows are swept only when there are this many more than there are entities.
const SLACK: usize = 64;

impl State {
    /// A state without entities.
    pub fn new(rules: &Rules, seed: u64, checksums: bool, forbidden: &[FeatureId]) -> Self {
        let mut state = Self::empty(rules, seed, checksums);
        for (id, &value) in rules.ids::<GlobalId>().zip(&rules.defs().globals) {
            state.insert(Row::WORLD, Global { id, value });
        }
        for id in rules.ids() {
            state.insert(Row::WORLD, Feature::new(id, forbidden.contains(&id)));
        }
        state
    }

    /// Gives out the next id, with room for this many attributes.
    pub fn add_entity(&mut self, header: Header, attributes: usize) -> Row {
        let row = self.add_row(Entity(self.counters.next_entity));
        self.counters.next_entity += 1;
        self.insert(row, header);
        self.containers[row.index()].reserve_attributes(attributes);
        row
    }

    /// As [`Self::add_entity`], under an id that is the next or a later one.
    pub fn add_entity_as(&mut self, entity: Entity, header: Header, attributes: usize) -> Row {
        self.counters.next_entity = entity.0;
        self.add_entity(header, attributes)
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
        self.ledger.schedule.both().into_iter().for_each(|times| times.resize(rows));
    }

    pub fn remove_entity(&mut self, row: Row) {
        struct Clear<'a>(&'a mut State, Row);
        impl EachKind for Clear<'_> {
            fn visit<R: Stored>(&mut self) {
                let Self(state, row) = self;
                if !R::OF_WORLD {
                    for place in (0..state.list::<R>(*row).len()).rev() {
                        state.remove::<R>(*row, place);
                    }
                }
            }
        }
        each_kind(&mut Clear(self, row));
        self.containers[row.index()].release();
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
        let logged = || Header::log(&self.ledger.logs).kept().len();
        if self.ids.len() > SLACK
            && self.ids.len() > 2 * (self.count::<Header>() + logged()) + SLACK
        {
            self.sweep_now();
        }
    }

    #[inline(never)]
    fn sweep_now(&mut self) {
        let mut keep: Vec<_> = self.containers.iter().map(Container::is_living).collect();
        // A despawn follows all other writes to its entity, so this keeps every row that the journal mentions.
        for undo in Header::log(&self.ledger.logs).kept() {
            keep[undo.row as usize] = true;
        }
        let before = |kept: &mut u32, &stays| Some(mem::replace(kept, *kept + u32::from(stays)));
        self.renumber_journal(&keep.iter().scan(0, before).collect::<Vec<_>>());
        retain(&mut self.containers, &keep);
        retain(&mut self.ids, &keep);
        self.ledger.schedule.both().into_iter().for_each(|times| times.retain(&keep));
    }

    /// Follows a sweep, which has given each row that it kept a new index.
    fn renumber_journal(&mut self, indexes: &[u32]) {
        struct Renumber<'a>(&'a mut Logs, &'a [u32]);
        impl EachKind for Renumber<'_> {
            fn visit<R: Stored>(&mut self) {
                if !R::OF_WORLD {
                    R::log_mut(self.0).renumber(self.1);
                }
            }
        }
        each_kind(&mut Renumber(&mut self.ledger.logs, indexes));
        self.ledger.logs.periods.renumber(indexes);
    }
}
