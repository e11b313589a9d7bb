//! Who sees an entity, among the clients that see only some. So a tick costs each only what it sees.

use alloc::collections::BTreeMap;

use smallvec::SmallVec;

use crate::id::Entity;

/// A client is known by its place among the seats.
#[derive(Debug, Default)]
pub(super) struct Audiences(BTreeMap<Entity, SmallVec<[u32; 4]>>);

impl Audiences {
    #[inline]
    pub fn of(&self, entity: Entity) -> &[u32] {
        self.0.get(&entity).map_or(&[], |seats| seats)
    }

    pub fn set(&mut self, entity: Entity, seat: u32, sees: bool) {
        let seats = self.0.entry(entity).or_default();
        seats.retain(|it| *it != seat);
        seats.extend(sees.then_some(seat));
        if seats.is_empty() {
            self.0.remove(&entity);
        }
    }

    /// The later seats move up.
    pub fn remove_seat(&mut self, seat: u32) {
        self.0.retain(|_, seats| {
            seats.retain(|it| *it != seat);
            seats.iter_mut().for_each(|it| *it -= u32::from(*it > seat));
            !seats.is_empty()
        });
    }
}
