//! Which entities one client sees.

use alloc::{collections::BTreeSet, vec::Vec};
use core::mem;

use crate::{id::Entity, rules::defs::Access};

#[derive(Debug, Default)]
pub(super) struct Sight {
    /// Whether it sees only the exceptions, and not all but them. It always sees what it owns.
    is_listed: bool,
    exceptions: BTreeSet<Entity>,
    owned: BTreeSet<Entity>,
    changes: Changes,
}

/// To which entities a client may have come to stand otherwise.
#[derive(Debug, Default)]
pub(super) struct Changes {
    pub entities: Vec<Entity>,
    /// To any other too.
    pub is_sweeping: bool,
}

impl Sight {
    #[inline]
    pub fn access(&self, entity: Entity) -> Access {
        if self.owned.contains(&entity) {
            Access::Owned
        } else if self.exceptions.contains(&entity) == self.is_listed {
            Access::Seen
        } else {
            Access::Unseen
        }
    }

    pub fn is_listed(&self) -> bool {
        self.is_listed
    }

    pub fn owned(&self) -> impl Iterator<Item = Entity> {
        self.owned.iter().copied()
    }

    pub fn replace(&mut self, is_listed: bool, exceptions: BTreeSet<Entity>) {
        let old = mem::replace(&mut self.exceptions, exceptions);
        if mem::replace(&mut self.is_listed, is_listed) == is_listed {
            self.changes.entities.extend(old.symmetric_difference(&self.exceptions));
        } else {
            self.changes.entities.extend(old.iter().chain(&self.exceptions).chain(&self.owned));
            self.changes.is_sweeping = true;
        }
    }

    pub fn set_seen(&mut self, entity: Entity, is_seen: bool) {
        let has_changed = set(&mut self.exceptions, entity, is_seen == self.is_listed);
        self.changes.entities.extend(has_changed.then_some(entity));
    }

    pub fn set_owned(&mut self, entity: Entity, is_owned: bool) {
        let has_changed = set(&mut self.owned, entity, is_owned);
        self.changes.entities.extend(has_changed.then_some(entity));
    }

    pub fn take_changes(&mut self) -> Changes {
        mem::take(&mut self.changes)
    }
}

fn set(entities: &mut BTreeSet<Entity>, entity: Entity, is_in: bool) -> bool {
    if is_in { entities.insert(entity) } else { entities.remove(&entity) }
}
