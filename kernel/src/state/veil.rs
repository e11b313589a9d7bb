//! What a client's world knows about what it does not know.

use alloc::collections::{BTreeMap, BTreeSet};

use crate::{
    id::{AttributeId, Entity},
    num::Num,
    rules::defs::Access,
};

/// It changes only with the server's updates, when nothing is predicted, so it needs no journal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Veil {
    pub owned: BTreeSet<Entity>,
    /// How far the server's current value is from what the visible records give, where it differs.
    pub offsets: BTreeMap<Entity, BTreeMap<AttributeId, Num>>,
}

impl Veil {
    /// Stands for a captured number that the client is not told.
    pub const UNKNOWN: Num = Num::MIN;

    /// A client's world holds no entity that it cannot see.
    pub fn access(&self, entity: Entity) -> Access {
        if self.owned.contains(&entity) { Access::Owned } else { Access::Seen }
    }

    pub fn offset(&self, entity: Entity, attribute: AttributeId) -> Option<Num> {
        self.offsets.get(&entity)?.get(&attribute).copied()
    }
}
