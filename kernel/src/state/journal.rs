//! Going back: each kind of record has a log of how to undo its writes, and a mark says how far.

use super::{
    container::{EachKind, KINDS, Logs, Stored, each_kind},
    log::{Log, Undo},
    row::Row,
    store::{Counters, State},
};

/// A moment that the state can return to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark {
    pub counters: Counters,
    sum: u64,
    /// How many entries each log had ever held.
    logged: [u64; KINDS],
}

impl Mark {
    /// How many of the entries that a log still has came before this mark.
    pub(super) fn kept<R: Stored>(&self, log: &Log<R>) -> usize {
        (self.logged[usize::from(R::KIND)] - log.forgotten) as usize
    }
}

impl State {
    /// Marks the present, and from now on journals.
    pub fn mark(&mut self) -> Mark {
        struct Measure<'a>(&'a Logs, [u64; KINDS]);
        impl EachKind for Measure<'_> {
            fn visit<R: Stored>(&mut self) {
                let log = R::log(self.0);
                self.1[usize::from(R::KIND)] = log.forgotten + log.entries.len() as u64;
            }
        }
        self.ledger.journalling = true;
        let mut measure = Measure(&self.ledger.logs, [0; KINDS]);
        each_kind(&mut measure);
        Mark { counters: self.counters, sum: self.ledger.checksum.sum, logged: measure.1 }
    }

    /// Returns to a mark that has not been forgotten or abandoned.
    ///
    /// No record refers to the place of another kind's, so each kind can go back by itself.
    pub fn rewind(&mut self, mark: &Mark) {
        struct Rewind<'a>(&'a mut State, &'a Mark);
        impl EachKind for Rewind<'_> {
            fn visit<R: Stored>(&mut self) {
                let Self(state, mark) = self;
                let log = R::log_mut(&mut state.ledger.logs);
                let (kept, mut entries) = (mark.kept(log), core::mem::take(&mut log.entries));
                let (older, newer) = entries.as_mut_slices();
                let kept_older = kept.min(older.len());
                state.undo(&mut newer[kept - kept_older..]);
                state.undo(&mut older[kept_older..]);
                entries.truncate(kept);
                R::log_mut(&mut state.ledger.logs).entries = entries;
            }
        }
        each_kind(&mut Rewind(self, mark));
        self.counters = mark.counters;
        self.ledger.checksum.sum = mark.sum;
        self.drop_unborn_rows();
    }

    /// Takes back these writes, last first.
    #[inline(never)]
    fn undo<R: Stored>(&mut self, mut entries: &mut [Undo<R>]) {
        while let Some(undo) = entries.split_off_last_mut() {
            let row = if R::OF_WORLD { Row::WORLD } else { self.row_at(undo.row as usize) };
            self.prefetch_for_undoing(entries);
            self.undo_write(row, undo.place as usize, undo.old.take());
        }
    }

    /// Follows a sweep, which has given each row that it kept a new index.
    pub(super) fn renumber_journal(&mut self, indexes: &[u32]) {
        struct Renumber<'a>(&'a mut Logs, &'a [u32]);
        impl EachKind for Renumber<'_> {
            fn visit<R: Stored>(&mut self) {
                if !R::OF_WORLD {
                    for undo in &mut R::log_mut(self.0).entries {
                        undo.row = self.1[undo.row as usize];
                    }
                }
            }
        }
        each_kind(&mut Renumber(&mut self.ledger.logs, indexes));
    }

    /// Forgets how to go back beyond `oldest`. Without one, forgets everything and stops journalling.
    pub fn forget(&mut self, oldest: Option<&Mark>) {
        struct Forget<'a>(&'a mut Logs, Option<&'a Mark>);
        impl EachKind for Forget<'_> {
            fn visit<R: Stored>(&mut self) {
                let log = R::log_mut(self.0);
                let count = self.1.map_or(log.entries.len(), |oldest| oldest.kept(log));
                log.entries.drain(..count);
                log.forgotten += count as u64;
            }
        }
        each_kind(&mut Forget(&mut self.ledger.logs, oldest));
        self.ledger.journalling = oldest.is_some();
    }
}
