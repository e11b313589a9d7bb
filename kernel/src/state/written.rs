//! Which entities have been written to since a mark, as the journal tells it.

use super::{
    container::{EachKind, Stored, each_kind},
    journal::Mark,
    records::Link,
    store::State,
};
use crate::id::Entity;

impl State {
    /// Visits the owner of each record that was inserted, edited or removed since a mark that could
    /// still be returned to: nobody for the world's. One may be visited many times, and may be gone by now.
    /// A list counts as its entity's.
    pub fn each_written_since(&self, mark: &Mark, visit: impl FnMut(Entity)) {
        struct Owners<'a, F>(&'a State, &'a Mark, F);
        impl<F: FnMut(Entity)> EachKind for Owners<'_, F> {
            fn visit<R: Stored>(&mut self) {
                let Self(state, mark, visit) = self;
                for undo in R::log(&state.ledger.logs).since(mark.number::<R>()) {
                    visit(if R::OF_WORLD { Entity::NOBODY } else { state.ids[undo.row as usize] });
                }
            }
        }
        let mut owners = Owners(self, mark, visit);
        each_kind(&mut owners);
        for undo in Link::log(&self.ledger.logs).since(mark.number::<Link>()) {
            let now = self.list::<Link>(self.row_at(undo.row as usize));
            undo.old.iter().chain(now).for_each(|link| owners.2(link.to));
        }
        for undo in self.ledger.logs.periods.since(mark.periods_logged) {
            owners.2(self.ids[undo.row as usize]);
        }
    }

    /// How many records there are, which is what a validation or a snapshot costs.
    pub fn record_count(&self) -> usize {
        self.ledger.counts.iter().sum()
    }
}
