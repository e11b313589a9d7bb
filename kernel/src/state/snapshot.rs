//! The whole state as portable bytes, and back again under the same rules.

use alloc::vec::Vec;

use super::{
    body::{Body, Sink, read_counters, read_records},
    container::Stored,
    encoding::Decoder,
    envelope::{Envelope, SNAPSHOT, SnapshotError, damaged, seal},
    records::{Feature, Global, Header, Magnitude, Record},
    row::Row,
    store::State,
};
use crate::{
    id::Entity,
    rules::{Rules, defs::Defs},
};

impl State {
    fn body(&self) -> Body<'_> {
        let entities = self.rows().map(|row| (row.entity, self.container(row))).collect();
        Body { entities, world: &self.world }
    }

    pub fn snapshot(&self, last_frame: &[u8]) -> Vec<u8> {
        let (rules, body) = (&self.ledger.rules, self.body());
        let words = body.words(self.counters.words(self.seed));
        seal((SNAPSHOT, rules), &body.legend(rules.defs()), last_frame, &words)
    }

    /// Checks each record, but not that they agree with one another: `sim` does that.
    pub fn restore(
        rules: &Rules,
        snapshot: &Envelope<'_>,
        checksums: bool,
    ) -> Result<Self, SnapshotError> {
        if !snapshot.is_of(rules) {
            return Err(snapshot.other_rules(rules));
        }
        let defs = rules.defs();
        let mut words = Decoder { words: snapshot.body, names: Some(&defs.names) };
        let (seed, counters) = read_counters(&mut words)?;
        let mut state = Self { counters, ..Self::empty(rules, seed, checksums) };
        read_records(&mut words, &mut state)?;
        state.check_world(defs)?;
        // One state has one encoding, so this finds stray bits, and records out of order.
        if state.body().words(counters.words(seed)) != snapshot.body {
            return Err(damaged("it is not encoded as this release would encode it"));
        }
        Ok(state)
    }

    fn check_world(&self, defs: &Defs) -> Result<(), SnapshotError> {
        let counts = [self.count::<Global>(), self.count::<Feature>()];
        match counts == [defs.globals.len(), defs.features.len()] {
            true => Ok(()),
            false => Err(damaged("a global or a feature is missing")),
        }
    }

    /// An entity whose header is still to come has a row all the same.
    fn row_for<R: Stored>(&self, owner: Entity) -> Option<Row> {
        match R::KIND {
            _ if R::OF_WORLD => Some(Row::WORLD),
            Header::KIND => self.row_even_if_empty(owner),
            _ => self.row(owner),
        }
    }
}

impl Sink for State {
    fn list<R: Stored>(&self, owner: Entity) -> Option<&[R]> {
        self.row_for::<R>(owner).map(|row| State::list(self, row))
    }

    fn add_entity(&mut self, entity: Entity) -> Option<()> {
        let rises = self.ids.last().is_none_or(|&last| last < entity);
        (rises && entity.0 < self.counters.next_entity).then(|| _ = self.add_row(entity))
    }

    fn add<R: Stored>(&mut self, owner: Entity, mut record: R) -> Option<()> {
        let row = self.row_for::<R>(owner)?;
        record.fit(self.ledger.rules.defs()).then(|| _ = self.insert(row, record))
    }
}

impl State {
    /// The records under rules that have only their names.
    pub fn outline(rules: &Rules, snapshot: &Envelope<'_>) -> Result<Self, SnapshotError> {
        let mut words = Decoder { words: snapshot.body, names: Some(&rules.defs().names) };
        let (seed, counters) = read_counters(&mut words)?;
        let mut outline = Outline(Self { counters, ..Self::empty(rules, seed, true) });
        read_records(&mut words, &mut outline)?;
        outline.0.check_world(rules.defs())?;
        Ok(outline.0)
    }
}

/// Takes records as they are. The magnitudes only count toward the checksum, since no modifier has them.
struct Outline(State);

impl Sink for Outline {
    fn list<R: Stored>(&self, owner: Entity) -> Option<&[R]> {
        Sink::list(&self.0, owner)
    }

    fn add_entity(&mut self, entity: Entity) -> Option<()> {
        Sink::add_entity(&mut self.0, entity)
    }

    fn add<R: Stored>(&mut self, owner: Entity, mut record: R) -> Option<()> {
        let (row, state) = (self.0.row_for::<R>(owner)?, &mut self.0);
        record.fit(state.ledger.rules.defs());
        match R::KIND {
            Magnitude::KIND => state.ledger.checksum.add(&record, owner),
            _ => _ = state.insert(row, record),
        }
        Some(())
    }
}
