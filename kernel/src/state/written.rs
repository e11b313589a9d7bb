//! Which entities have been written to since a mark, as the journal tells it.

use super::{
    container::{EachKind, Stored, each_kind},
    journal::Mark,
    store::State,
};
use crate::id::Entity;

impl State {
    /// Visits the owner of each entity's record that was inserted, edited or removed since a mark
    /// that could still be returned to. An entity may be visited many times, and may be gone by now.
    pub fn each_written_since(&self, mark: &Mark, visit: impl FnMut(Entity)) {
        struct Owners<'a, F>(&'a State, &'a Mark, F);
        impl<F: FnMut(Entity)> EachKind for Owners<'_, F> {
            fn visit<R: Stored>(&mut self) {
                let Self(state, mark, visit) = self;
                if !R::OF_WORLD {
                    let log = R::log(&state.ledger.logs);
                    for undo in log.since(mark.number::<R>()) {
                        visit(state.row_at(undo.row as usize).entity);
                    }
                }
            }
        }
        each_kind(&mut Owners(self, mark, visit));
    }

    /// How many records there are, which is what a validation or a snapshot costs.
    pub fn record_count(&self) -> usize {
        self.ledger.counts.iter().sum()
    }
}
