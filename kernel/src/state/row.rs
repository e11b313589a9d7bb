//! Where an entity is in the state's tables.

use crate::id::Entity;

/// Where an entity's records are. It is valid until the next step or rewind, and sorts as the entity does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Row {
    index: u32,
    pub entity: Entity,
}

impl Row {
    /// Stands for the row of the records that belong to no entity.
    pub const WORLD: Self = Self { index: 0, entity: Entity::NOBODY };

    #[inline]
    pub(super) fn new(index: usize, entity: Entity) -> Self {
        Self { index: index as u32, entity }
    }

    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }
}
