//! Going back: each kind of record has a log of how to undo its writes, and a mark says how far.

use super::{
    container::{EachKind, KINDS, Logs, Stored, each_kind},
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
    pub(super) periods_logged: u64,
}

impl Mark {
    /// Whether anything was written between an earlier mark and this.
    pub fn has_writes_since(&self, earlier: &Self) -> bool {
        self.logged != earlier.logged || self.periods_logged != earlier.periods_logged
    }

    /// The number of the first entry of a kind that came after it.
    pub(super) fn number<R: Stored>(&self) -> u64 {
        self.logged[usize::from(R::KIND)]
    }
}

impl State {
    /// Marks the present, and from now on journals.
    pub fn mark(&mut self) -> Mark {
        struct Measure<'a>(&'a Logs, [u64; KINDS]);
        impl EachKind for Measure<'_> {
            fn visit<R: Stored>(&mut self) {
                self.1[usize::from(R::KIND)] = R::log(self.0).end();
            }
        }
        self.ledger.journalling = true;
        let mut measure = Measure(&self.ledger.logs, [0; KINDS]);
        each_kind(&mut measure);
        let (sum, periods_logged) = (self.ledger.checksum.sum, self.ledger.logs.periods.end());
        Mark { counters: self.counters, sum, logged: measure.1, periods_logged }
    }

    /// Returns to a mark that has not been forgotten or abandoned.
    ///
    /// No record refers to the place of another kind's, so each kind can go back by itself.
    pub fn rewind(&mut self, mark: &Mark) {
        struct Rewind<'a>(&'a mut State, &'a Mark);
        impl EachKind for Rewind<'_> {
            fn visit<R: Stored>(&mut self) {
                let Self(state, mark) = self;
                if R::log(&state.ledger.logs).end() > mark.number::<R>() {
                    state.undo::<R>(mark.number::<R>());
                }
            }
        }
        each_kind(&mut Rewind(self, mark));
        self.undo_periods(mark.periods_logged);
        self.counters = mark.counters;
        self.ledger.checksum.sum = mark.sum;
        self.drop_unborn_rows();
    }

    /// Takes back the writes of one kind from this number on, last first.
    #[inline(never)]
    fn undo<R: Stored>(&mut self, number: u64) {
        let mut log = core::mem::take(R::log_mut(&mut self.ledger.logs));
        log.unwind(
            number,
            #[inline(always)]
            |undo, earlier| {
                let row = if R::OF_WORLD { Row::WORLD } else { self.row_at(undo.row as usize) };
                self.prefetch_for_undoing(earlier);
                self.undo_write(row, undo.place as usize, undo.old.as_ref());
            },
        );
        *R::log_mut(&mut self.ledger.logs) = log;
    }

    /// Runs after the instances are restored, and puts the `next_period` of each back to its value at
    /// the mark. That is right because no other write moves the period of an instance that is there.
    #[inline(never)]
    fn undo_periods(&mut self, number: u64) {
        let mut log = core::mem::take(&mut self.ledger.logs.periods);
        log.unwind(
            number,
            #[inline(always)]
            |undo, earlier| {
                self.prefetch_for_undoing_periods(earlier);
                if let Some(old) = undo.old {
                    self.writer(self.row_at(undo.row as usize))
                        .undo_period(undo.place as usize, old);
                }
            },
        );
        self.ledger.logs.periods = log;
    }

    /// Forgets how to go back beyond `oldest`. Without one, forgets everything and stops journalling.
    pub fn forget(&mut self, oldest: Option<&Mark>) {
        struct Forget<'a>(&'a mut Logs, Option<&'a Mark>);
        impl EachKind for Forget<'_> {
            fn visit<R: Stored>(&mut self) {
                let log = R::log_mut(self.0);
                log.forget_before(self.1.map_or(log.end(), Mark::number::<R>));
            }
        }
        each_kind(&mut Forget(&mut self.ledger.logs, oldest));
        let periods = &mut self.ledger.logs.periods;
        periods.forget_before(oldest.map_or(periods.end(), |oldest| oldest.periods_logged));
        self.ledger.journalling = oldest.is_some();
    }
}
