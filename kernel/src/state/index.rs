//! Finds the records that have to do with something, on whichever entities they are.

use alloc::collections::BTreeSet;

use super::{Record, State};
use crate::{
    id::{ArchetypeId, EffectId, Entity, FeatureId, TagId},
    rules::defs::Defs,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    /// Instances of an effect that read this source, and are on another entity.
    Source(Entity, EffectId),
    /// Instances of an effect that follows globals.
    Globals(EffectId),
    /// Runs whose `while` may read this entity, or with nobody, globals.
    Watch(Entity),
    /// Whatever may hear this channel.
    Channel(TagId),
    /// Entities that can receive components.
    Archetype(ArchetypeId),
    /// Entities with a tag that `pause` mentions.
    Pause,
    /// Instances and runs that belong to a feature.
    Feature(FeatureId),
}

/// A topic, the owner of a record about it, and a number that tells it from the owner's other records.
type Entry = (Topic, Entity, u64);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Index(BTreeSet<Entry>);

impl Index {
    #[inline(always)]
    pub fn add<R: Record>(&mut self, record: &R, owner: Entity, defs: &Defs) {
        if record.may_have_topics(defs) {
            self.enter(record, owner, defs, true);
        }
    }

    #[inline(always)]
    pub fn remove<R: Record>(&mut self, record: &R, owner: Entity, defs: &Defs) {
        if record.may_have_topics(defs) {
            self.enter(record, owner, defs, false);
        }
    }

    #[inline(never)]
    fn enter<R: Record>(&mut self, record: &R, owner: Entity, defs: &Defs, present: bool) {
        record.topics(owner, defs, |topic, serial| {
            let entry = (topic, owner, serial);
            _ = if present { self.0.insert(entry) } else { self.0.remove(&entry) };
        });
    }
}

impl State {
    /// The owners and serials of the records about a topic, in order.
    pub fn about(&self, topic: Topic) -> impl Iterator<Item = (Entity, u64)> {
        let entries = self.ledger.index.0.range((topic, Entity(0), 0)..);
        entries.take_while(move |entry| entry.0 == topic).map(|entry| (entry.1, entry.2))
    }

    /// The effects of which an instance on another entity reads `source`.
    pub fn effects_reading(&self, source: Entity) -> impl Iterator<Item = EffectId> {
        let from = move |effect| {
            let mut entries =
                self.ledger.index.0.range((Topic::Source(source, effect), Entity(0), 0)..);
            match entries.next()?.0 {
                Topic::Source(found, effect) if found == source => Some(effect),
                _ => None,
            }
        };
        core::iter::successors(from(EffectId(0)), move |last| {
            from(EffectId(last.0.checked_add(1)?))
        })
    }
}
