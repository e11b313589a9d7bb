//! Finds the records that have to do with something, on whichever entities they are.

use alloc::collections::BTreeSet;

use super::records::{Record, Topic};
use crate::{
    id::{EffectId, Entity, Indexed},
    rules::defs::Defs,
};

/// A topic, the owner of a record about it, and a number that tells it from the owner's other records.
type Entry = (Topic, Entity, u64);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Index(BTreeSet<Entry>);

impl Index {
    #[inline(never)]
    pub fn add<R: Record>(&mut self, record: &R, owner: Entity, defs: &Defs) {
        record.topics(owner, defs, |topic, serial| _ = self.0.insert((topic, owner, serial)));
    }

    #[inline(never)]
    pub fn remove<R: Record>(&mut self, record: &R, owner: Entity, defs: &Defs) {
        record.topics(owner, defs, |topic, serial| _ = self.0.remove(&(topic, owner, serial)));
    }

    pub fn about(&self, topic: Topic) -> impl Iterator<Item = (Entity, u64)> {
        let entries = self.0.range((topic, Entity(0), 0)..);
        entries.take_while(move |entry| entry.0 == topic).map(|entry| (entry.1, entry.2))
    }

    pub fn effects_reading(&self, source: Entity) -> impl Iterator<Item = EffectId> {
        let from = move |effect| {
            let mut entries = self.0.range((Topic::Source(source, effect), Entity(0), 0)..);
            match entries.next()?.0 {
                Topic::Source(found, effect) if found == source => Some(effect),
                _ => None,
            }
        };
        core::iter::successors(from(EffectId::at(0)), move |last| {
            from(EffectId::at(last.place().checked_add(1)?))
        })
    }
}
