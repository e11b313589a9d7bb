//! Asks the processor for memory a little before a loop needs it.
//!
//! A crowd is larger than the cache, and each record lies behind two pointers. So a loop asks for the
//! container of a far item and for the records of a near one, and they arrive while it works. These
//! are hints: any address is allowed, and a wrong one changes nothing.

use super::{
    Attribute, Container, Instance, NEVER, Record, Row, State, container::Stored, journal::Undo,
    wakes::short,
};
use crate::rules::defs::EffectDef;

/// How many items ahead of a loop a container is asked for, and then its records.
const FAR: usize = 16;
const NEAR: usize = 8;

/// Taking back a write is quicker than firing a timer, so a rewind looks this many times as far.
const UNDO_PACE: usize = 3;

/// How many bytes ahead of a list that grows. The processor does not follow so many at once by itself.
const STREAM: usize = 1024;

const CACHE_LINE: usize = 64;

/// Of an entity with more instances than this, no more are asked for.
const INSTANCES: usize = 8;

#[inline(always)]
fn fetch<T>(address: *const T) {
    branches::prefetch_read_data::<T, 0>(address);
}

/// For a list to which this item has just been added, and more will be.
#[inline(always)]
pub(crate) fn fetch_room_after<T>(last: Option<&T>) {
    if let Some(last) = last {
        fetch(core::ptr::from_ref(last).wrapping_byte_add(STREAM));
    }
}

impl Container {
    /// Asks for both ends of a record, which may lie in two cache lines.
    #[inline(always)]
    fn fetch<R: Record>(&self, place: usize) {
        let start = self.list::<R>().as_ptr().wrapping_add(place);
        fetch(start);
        fetch(start.wrapping_byte_add(size_of::<R>() - 1));
    }

    /// Asks for the first attribute that an effect modifies.
    #[inline(always)]
    pub fn fetch_modified(&self, effect: &EffectDef) {
        if let Some(share) = effect.plan.shares.first() {
            self.fetch::<Attribute>(share.attribute.index());
        }
    }

    #[inline(always)]
    pub fn fetch_instances(&self) {
        let instances = self.list::<Instance>();
        let (start, bytes) =
            (instances.as_ptr(), instances.len().min(INSTANCES) * size_of::<Instance>());
        for line in 0..bytes.div_ceil(CACHE_LINE) {
            fetch(start.wrapping_byte_add(line * CACHE_LINE));
        }
        fetch(start.wrapping_byte_add(bytes.saturating_sub(1)));
    }
}

impl State {
    /// Asks for the far row's container, and gives the near one's.
    #[inline(always)]
    fn look_ahead(&self, row_in: impl Fn(usize) -> Option<usize>) -> Option<&Container> {
        if let Some(far) = row_in(FAR) {
            fetch(self.containers.as_ptr().wrapping_add(far));
        }
        self.containers.get(row_in(NEAR)?)
    }

    /// For a loop that fires the periods of these rows next.
    #[inline(always)]
    pub fn before_periods(&self, rows: &[Row]) {
        let Some(near) = self.look_ahead(|items| Some(rows.get(items)?.index())) else { return };
        let first = near.first_period;
        if first.others <= short(self.tick()) {
            near.fetch_instances();
        } else {
            near.fetch::<Instance>(first.place.into());
            near.fetch::<Attribute>(first.attribute.into());
        }
    }

    /// For a loop that looks for the ends of these rows next.
    #[inline(always)]
    pub fn before_ends(&self, rows: &[Row]) {
        if let Some(near) = self.look_ahead(|items| Some(rows.get(items)?.index())) {
            near.fetch_instances();
        }
    }

    /// For a loop that takes back these writes next, last first.
    #[inline(always)]
    pub(super) fn before_undoing<R: Record>(&self, entries: &[Undo<R>]) {
        fetch(entries.as_ptr_range().end.wrapping_sub(2 * UNDO_PACE * FAR));
        let undo_in = |items| entries.get(entries.len().wrapping_sub(UNDO_PACE * items));
        if !R::OF_WORLD
            && let Some(near) = self.look_ahead(|items| Some(undo_in(items)?.row as usize))
            && let Some(undo) = undo_in(NEAR)
        {
            near.fetch::<R>(undo.place as usize);
            // This may have been an expiry, and an instance that comes back moves all those after it.
            let expires = |old: &R| old.timers().end != NEVER;
            if R::KIND == Instance::KIND && undo.old.as_ref().is_some_and(expires) {
                near.fetch_instances();
            }
        }
    }
}
