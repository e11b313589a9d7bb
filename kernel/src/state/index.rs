//! Finds the records that have to do with something, on whichever entities they are.

use alloc::collections::{BTreeMap, BTreeSet};

use super::records::{Record, Topic};
use crate::{
    id::{EffectId, Entity, Indexed},
    rules::defs::Defs,
};

/// A topic, the owner of a record about it, and a number that tells it from the owner's other records.
type Entry = (Topic, Entity, u64);

/// The members of a list, each after its rank.
pub(super) type Members = BTreeSet<(u64, Entity)>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Index {
    entries: BTreeSet<Entry>,
    /// None is empty.
    lists: BTreeMap<(Entity, u16), Members>,
}

impl Index {
    #[inline(never)]
    pub fn add<R: Record>(&mut self, record: &R, owner: Entity, defs: &Defs) {
        record.topics(owner, defs, |topic, number| {
            match topic {
                Topic::List(to, link) => {
                    self.lists.entry((to, link)).or_default().insert((number, owner))
                }
                _ => self.entries.insert((topic, owner, number)),
            };
        });
    }

    #[inline(never)]
    pub fn remove<R: Record>(&mut self, record: &R, owner: Entity, defs: &Defs) {
        record.topics(owner, defs, |topic, number| match topic {
            Topic::List(to, link) => {
                let list = self.lists.get_mut(&(to, link));
                if list.is_some_and(|list| list.remove(&(number, owner)) && list.is_empty()) {
                    self.lists.remove(&(to, link));
                }
            }
            _ => _ = self.entries.remove(&(topic, owner, number)),
        });
    }

    pub fn list(&self, to: Entity, link: u16) -> &Members {
        static EMPTY: Members = Members::new();
        self.lists.get(&(to, link)).unwrap_or(&EMPTY)
    }

    pub fn links_to(&self, to: Entity) -> impl Iterator<Item = u16> {
        self.lists.range((to, 0)..=(to, u16::MAX)).map(|(key, _)| key.1)
    }

    pub fn about(&self, topic: Topic) -> impl Iterator<Item = (Entity, u64)> {
        let entries = self.entries.range((topic, Entity(0), 0)..);
        entries.take_while(move |entry| entry.0 == topic).map(|entry| (entry.1, entry.2))
    }

    pub fn effects_reading(&self, source: Entity) -> impl Iterator<Item = EffectId> {
        let from = move |effect| {
            let mut entries = self.entries.range((Topic::Source(source, effect), Entity(0), 0)..);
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
