//! Checks what is derived against the records.

use super::{
    container::{EachKind, Stored, each_kind},
    index::Index,
    records::{Instance, Link, Topic},
    row::Row,
    store::State,
};
use crate::rules::defs::Traits;

/// The index worked out from the records alone, and any fault seen on the way.
struct Fresh<'a> {
    state: &'a State,
    index: Index,
    fault: Option<&'static str>,
}

impl EachKind for Fresh<'_> {
    fn visit<R: Stored>(&mut self) {
        let state = self.state;
        let mut count = 0;
        for (row, list) in state.lists::<R>() {
            count += list.len();
            if !list.is_sorted_by(|a, b| a.key() < b.key()) {
                self.fault = Some("records are out of order");
            }
            for record in list {
                self.index.add(record, row.entity, state.ledger.rules.defs());
                self.fault = state.fault_of(row, record).or(self.fault);
            }
        }
        if count != state.count::<R>() {
            self.fault = Some("records belong to no living entity");
        }
    }
}

impl State {
    /// Checks the checksum, the indexes and the summaries against the records, and says what is wrong.
    pub fn validate(&self) -> Result<(), &'static str> {
        let mut fresh = Fresh { state: self, index: Index::default(), fault: None };
        each_kind(&mut fresh);
        let defs = self.ledger.rules.defs();
        let instances = self.lists::<Instance>().flat_map(|(_, list)| list);
        let qualified = instances.filter(|it| it.traits.has(Traits::QUALIFIES)).count();
        match fresh.fault {
            Some(fault) => Err(fault),
            None if !self.containers.iter().all(|it| it.has_true_tallies(defs)) => {
                Err("a tally differs from a fresh one")
            }
            None if (&fresh.index, qualified) != (&self.ledger.index, self.ledger.qualified) => {
                Err("the index differs from a fresh one")
            }
            None if !self.rows().all(|row| self.has_wide_summaries(row)) => {
                Err("a summary leaves something out")
            }
            None if self.ledger.checksum.on && self.fresh_sum() != self.ledger.checksum.sum => {
                Err("the checksum differs from a fresh one")
            }
            None => Ok(()),
        }
    }

    fn fault_of<R: Stored>(&self, row: Row, record: &R) -> Option<&'static str> {
        let own = || self.container(row);
        let never_given = |serial| serial == 0 || serial >= self.counters.next_serial;
        if record.due() <= self.tick() {
            Some("a timer lies in the past")
        } else if !R::OF_WORLD
            && !self.ledger.schedule.covers(row, own().first_period, record.timers())
        {
            Some("the timer index misses a timer")
        } else if record.serial().is_some_and(never_given) {
            Some("a serial number was never given out")
        } else if !R::OF_WORLD
            && record.hears(self.ledger.rules.defs()) & !own().own_abilities_hear != 0
        {
            Some("a summary leaves an ability out")
        } else {
            None
        }
    }

    fn has_wide_summaries(&self, row: Row) -> bool {
        let (own, defs) = (self.container(row), self.ledger.rules.defs());
        let is_known_to_source = |instance: &Instance| {
            let source = self.row(instance.source).filter(|&source| source != row);
            let followed = defs.effects[instance.effect.index()].plan.follows_of_source;
            source
                .map(|it| self.container(it).followed_remotely)
                .is_none_or(|it| it.union(followed) == it)
        };
        let is_known_to_entity = |link: &Link| {
            let plan = &defs.links[link.link.index()].plan;
            self.row(link.to).map(|it| self.container(it)).is_none_or(|it| {
                it.followed_remotely.union(plan.followed) == it.followed_remotely
                    && (it.watched || plan.watched.is_empty())
            })
        };
        own.summary.covers(&own.fresh_summary(row.entity, defs))
            && self.instances(row).iter().all(is_known_to_source)
            && self.list(row).iter().all(is_known_to_entity)
            && (own.watched || self.about(Topic::Watch(row.entity)).next().is_none())
    }
}
