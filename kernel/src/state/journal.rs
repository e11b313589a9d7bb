//! Going back: each table logs how to undo its writes, and a mark says how far.

use super::{
    Counters, Record, Row, State,
    table::{EachKind, KINDS, Table, Tables, each_kind},
};

/// A moment that the state can return to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark {
    pub counters: Counters,
    sum: u64,
    /// How many entries each table's log had ever held.
    logged: [u64; KINDS],
}

impl Mark {
    /// How many of the entries that a table still has came before this mark.
    fn kept<R: Record>(&self, table: &Table<R>) -> usize {
        (self.logged[usize::from(R::KIND)] - table.forgotten) as usize
    }
}

impl State {
    /// Marks the present, and from now on journals.
    pub fn mark(&mut self) -> Mark {
        struct Measure<'a>(&'a Tables, [u64; KINDS]);
        impl EachKind for Measure<'_> {
            fn visit<R: Record>(&mut self) {
                let table = R::table(self.0);
                self.1[usize::from(R::KIND)] = table.forgotten + table.log.len() as u64;
            }
        }
        self.journalling = true;
        let mut measure = Measure(&self.tables, [0; KINDS]);
        each_kind(&mut measure);
        Mark { counters: self.counters, sum: self.checksum.sum, logged: measure.1 }
    }

    /// Returns to a mark that has not been forgotten or abandoned.
    ///
    /// No record refers to the place of another kind's, so each table can go back by itself.
    pub fn rewind(&mut self, mark: &Mark) {
        struct Rewind<'a>(&'a mut State, &'a Mark);
        impl EachKind for Rewind<'_> {
            fn visit<R: Record>(&mut self) {
                let Self(state, mark) = self;
                let table = R::table_mut(&mut state.tables);
                let (kept, mut log) = (mark.kept(table), core::mem::take(&mut table.log));
                for undo in log.drain(kept..).rev() {
                    let row = match R::OF_WORLD {
                        true => Some(Row::WORLD),
                        false => state.row_even_if_empty(undo.owner),
                    };
                    let row = row.expect("a row stays while the journal mentions its entity");
                    state.undo(row, undo.place as usize, undo.old);
                }
                R::table_mut(&mut state.tables).log = log;
            }
        }
        each_kind(&mut Rewind(self, mark));
        self.counters = mark.counters;
        self.checksum.sum = mark.sum;
        self.drop_unborn_rows();
    }

    /// Forgets how to go back beyond `oldest`. Without one, forgets everything and stops journalling.
    pub fn forget(&mut self, oldest: Option<&Mark>) {
        struct Forget<'a>(&'a mut Tables, Option<&'a Mark>);
        impl EachKind for Forget<'_> {
            fn visit<R: Record>(&mut self) {
                let table = R::table_mut(self.0);
                let count = self.1.map_or(table.log.len(), |oldest| oldest.kept(table));
                table.log.drain(..count);
                table.forgotten += count as u64;
            }
        }
        each_kind(&mut Forget(&mut self.tables, oldest));
        self.journalling = oldest.is_some();
    }
}
