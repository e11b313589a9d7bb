//! What all parts of a translation share: the two sides, the clock, the numbering and the notes.

use alloc::{collections::BTreeMap, rc::Rc, string::String};

use super::{
    gifts::GiftChanges,
    instances::InstanceLayout,
    report::{MigrationError, MigrationKind, Notes, Who},
    runs::RunLayout,
};
use crate::{
    id::{AbilityId, AnyId, EffectId, Entity},
    rules::{Rules, defs::Defs},
    state::{Counters, Legend, NEVER, Save, damaged},
};

/// An id that is called *old* is a place in the legend. Any other is one of the new rules'.
pub(super) struct Translator<'a> {
    pub rules: &'a Rules,
    pub defs: &'a Defs,
    pub save: &'a Save,
    pub legend: &'a Legend,
    /// Those of the world that the save comes to, before it does. Its numbers follow on from these.
    start: Counters,
    /// For each old id, what has its name now.
    pub successors: BTreeMap<AnyId, Option<AnyId>>,
    /// What has been worked out for each old definition so far.
    pub instance_layouts: BTreeMap<EffectId, Rc<InstanceLayout>>,
    pub run_layouts: BTreeMap<AbilityId, Rc<RunLayout>>,
    pub gift_changes: BTreeMap<AnyId, Rc<GiftChanges>>,
    /// The entity at hand.
    pub who: Option<Who>,
    /// Whether that entity is about to be dropped whole, so that its parts need no word.
    pub is_leaving: bool,
    notes: Notes<'a>,
    fits_legend: bool,
}

impl<'a> Translator<'a> {
    pub fn new(rules: &'a Rules, save: &'a Save, start: Counters) -> Self {
        let (successors, instance_layouts, run_layouts, gift_changes, notes) = Default::default();
        let mut translator = Self {
            rules,
            defs: rules.defs(),
            save,
            legend: &save.legend,
            start,
            successors,
            instance_layouts,
            run_layouts,
            gift_changes,
            who: None,
            is_leaving: false,
            notes,
            fits_legend: true,
        };
        translator.match_names();
        translator
    }

    /// Gives the world's counters after the arrival, and the notes so far.
    pub fn finish(self) -> Result<(Counters, Notes<'a>), MigrationError> {
        if !self.fits_legend {
            return Err(damaged("a record does not fit its legend").into());
        }
        self.notes.check()?;
        let next_entity = self.start.next_entity + self.save.counters.next_entity;
        let next_serial = self.serial(self.save.counters.next_serial);
        Ok((Counters { tick: self.start.tick, next_entity, next_serial }, self.notes))
    }

    /// For what the legend must say of a record. If it does not, the save is damaged.
    pub fn expect<T>(&mut self, found: Option<T>) -> Option<T> {
        self.fits_legend &= found.is_some();
        found
    }

    pub fn note(&mut self, kind: MigrationKind, id: impl Into<AnyId>, why: &'a str) {
        self.note_with(kind, id, why, || why.into());
    }

    /// `id` is old if it is only a place, and then goes by its successor's name if it has one. Notes with
    /// the same `key` make one entry.
    pub fn note_with(
        &mut self,
        kind: MigrationKind,
        id: impl Into<AnyId>,
        key: &'a str,
        detail: impl FnOnce() -> String,
    ) {
        let id = id.into();
        let new = match id.split().1.stamp() {
            Some(_) => Some(id),
            None => self.successors.get(&id).copied().flatten(),
        };
        let name = match new {
            Some(new) => self.rules.name(new),
            None => self.old_name(id),
        };
        if !self.is_leaving {
            self.notes.add((kind, id.kind(), name, key), self.who.as_ref(), detail);
        }
    }

    /// A number that the save never gave out stays past all that it did.
    pub fn entity_id(&self, old: Entity) -> Entity {
        Entity(old.0.saturating_add(self.start.next_entity))
    }

    pub fn serial(&self, old: u64) -> u64 {
        old + (self.start.next_serial - 1)
    }

    /// As many seconds at the new rate: the nearest whole number of ticks, and at least one.
    pub fn ticks(&self, old: u64) -> u64 {
        let [then, now] = [self.legend.tick_rate, self.defs.library.tick_rate].map(u128::from);
        let ticks = (u128::from(old) * now * 2 + then) / (then * 2);
        ticks.clamp(1, u64::MAX.into()) as u64
    }

    /// A timer with as much time left.
    pub fn timer(&self, old: u64) -> u64 {
        match old {
            NEVER => NEVER,
            _ => {
                let left = self.ticks(old - self.save.counters.tick);
                self.start.tick.saturating_add(left).min(NEVER - 1)
            }
        }
    }
}
