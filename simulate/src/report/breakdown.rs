//! Turns a ledger into rows with names.

use std::cmp::Reverse;

use tickwright::{AnyId, Scenario};

use super::{Cast, Change, Refusal, Uptime};
use crate::{
    grid,
    ledger::{ChangeKey, Ledger, Who},
};

pub struct Breakdown<'a> {
    pub ledger: &'a Ledger,
    pub scenario: &'a Scenario,
    pub runs: u64,
}

impl Breakdown<'_> {
    pub fn changes(&self) -> Vec<Change> {
        let mut all: Vec<_> = self.ledger.changes.0.iter().collect();
        all.sort_by_key(|(key, [_, gained, lost])| {
            (key.entity, key.attribute, Reverse(gained + lost))
        });
        let row = |(key, &[count, gained, lost]): (&ChangeKey, &[u128; 3])| Change {
            entity: self.entity(key.entity),
            attribute: self.name(key.attribute),
            source: key.source.map(|it| self.entity(it)),
            cause: key.root.as_str(),
            name: key.subject.map(|it| self.name(it)),
            count: self.in_a_run(count),
            gained: grid::mean(gained as i128, self.runs),
            lost: grid::mean(lost as i128, self.runs),
        };
        all.into_iter().map(row).collect()
    }

    pub fn uptimes(&self) -> Vec<Uptime> {
        let rows = self.ledger.uptimes.0.iter().filter_map(|(&(who, effect), &[ticks])| {
            let [life] = *self.ledger.lives.0.get(&who).filter(|_| ticks > 0)?;
            let share = ticks as f64 / life as f64;
            Some(Uptime { entity: self.entity(who), effect: self.name(effect), share })
        });
        rows.collect()
    }

    pub fn casts(&self) -> Vec<Cast> {
        let rows = self.ledger.casts.0.iter().map(|(&(who, ability), &[count, cancelled])| Cast {
            entity: self.entity(who),
            ability: self.name(ability),
            count: self.in_a_run(count),
            cancelled: self.in_a_run(cancelled),
        });
        rows.collect()
    }

    pub fn refusals(&self) -> Vec<Refusal> {
        let rows =
            self.ledger.refusals.0.iter().map(|(&(who, subject, reason), &[count])| Refusal {
                entity: who.map(|it| self.entity(it)),
                name: subject.map(|it| self.name(it)),
                reason: reason.as_str(),
                count: self.in_a_run(count),
            });
        rows.collect()
    }

    fn in_a_run(&self, count: u128) -> f64 {
        count as f64 / self.runs as f64
    }

    fn name(&self, id: impl Into<AnyId>) -> String {
        self.scenario.rules().name(id).into()
    }

    /// A group is told from an entity that the script has named after its archetype.
    fn entity(&self, who: Who) -> String {
        let cast = self.scenario.cast();
        let group = match who {
            Who::Named(slot) => return cast.get(slot).cloned().unwrap_or_default(),
            Who::Group(archetype) => archetype.map_or("unnamed".into(), |it| self.name(it)),
        };
        if cast.contains(&group) { format!("{group} (others)") } else { group }
    }
}
