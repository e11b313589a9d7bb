//! Asks the processor for memory a little before a loop needs it.
//!
//! A crowd is larger than the cache, and each record lies behind two pointers. So a loop asks for the
//! container of a far item and for the records of a near one, and they arrive while it works. These
//! are hints: any address is allowed, and a wrong one changes nothing.

use super::{
    container::{Container, Stored},
    log::Undo,
    records::{Attribute, Instance, NEVER, Record, TagCount},
    row::Row,
    store::State,
    wake_times::short,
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

/// So many cache lines of an entity's instances are asked for, however many it has: counting costs more.
const INSTANCE_LINES: usize = 6;

#[inline]
fn prefetch<T>(address: *const T) {
    branches::prefetch_read_data::<T, 0>(address);
}

/// For a list to which this item has just been added, and more will be.
#[inline]
pub(super) fn prefetch_room_after<T>(last: Option<&T>) {
    if let Some(last) = last {
        prefetch(core::ptr::from_ref(last).wrapping_byte_add(STREAM));
    }
}

impl Container {
    /// Asks for both ends of a record, which may lie in two cache lines.
    #[inline]
    fn prefetch<R: Stored>(&self, place: usize) {
        let start = self.list::<R>().as_ptr().wrapping_add(place);
        prefetch(start);
        prefetch(start.wrapping_byte_add(size_of::<R>() - 1));
    }

    /// Asks for the first attribute that an effect modifies.
    #[inline]
    pub fn prefetch_modified(&self, effect: &EffectDef) {
        if let Some(attribute) = effect.plan.attributes.first() {
            self.prefetch::<Attribute>(attribute.index());
        }
    }

    /// Asks at once for all that a lasting effect will touch, which would otherwise arrive piece by piece.
    #[inline]
    pub fn prefetch_for_landing(&self, effect: &EffectDef) {
        self.prefetch_instances();
        self.prefetch_tags();
        self.prefetch_modified(effect);
    }

    #[inline]
    fn prefetch_tags(&self) {
        let start = self.list::<TagCount>().as_ptr();
        prefetch(start);
        prefetch(start.wrapping_byte_add(CACHE_LINE));
    }

    #[inline]
    fn prefetch_instances(&self) {
        let start = self.list::<Instance>().as_ptr();
        (0..INSTANCE_LINES).for_each(|line| prefetch(start.wrapping_byte_add(line * CACHE_LINE)));
    }
}

impl State {
    /// Asks for so many cache lines of the far row's container, and gives the near one's.
    #[inline]
    fn look_ahead(
        &self,
        lines: usize,
        row_in: impl Fn(usize) -> Option<usize>,
    ) -> Option<&Container> {
        if let Some(far) = row_in(FAR) {
            let container = self.containers.as_ptr().wrapping_add(far);
            (0..lines).for_each(|line| prefetch(container.wrapping_byte_add(line * CACHE_LINE)));
        }
        self.containers.get(row_in(NEAR)?)
    }

    /// For a loop that fires the periods of these rows next.
    #[inline]
    pub fn prefetch_for_periods(&self, rows: &[Row]) {
        let Some(near) = self.look_ahead(2, |items| Some(rows.get(items)?.index())) else { return };
        let first = near.first_period;
        if first.others <= short(self.tick()) {
            near.prefetch_instances();
        } else {
            near.prefetch::<Instance>(first.place.into());
            near.prefetch::<Attribute>(first.attribute.into());
        }
    }

    /// For a loop that looks for the ends of these rows next.
    #[inline]
    pub fn prefetch_for_ends(&self, rows: &[Row]) {
        if let Some(near) = self.look_ahead(3, |items| Some(rows.get(items)?.index())) {
            near.prefetch_instances();
            near.prefetch_tags();
        }
    }

    /// For a loop that takes back these writes next, last first.
    #[inline]
    pub(super) fn prefetch_for_undoing<R: Stored>(&self, entries: &[Undo<R>]) {
        prefetch(entries.as_ptr_range().end.wrapping_sub(2 * UNDO_PACE * FAR));
        let undo_in = |items| entries.get(entries.len().wrapping_sub(UNDO_PACE * items));
        if !R::OF_WORLD
            && let Some(near) = self.look_ahead(3, |items| Some(undo_in(items)?.row as usize))
            && let Some(undo) = undo_in(NEAR)
        {
            near.prefetch::<R>(undo.place as usize);
            // This may have been an expiry, and an instance that comes back moves all those after it.
            let expires = |old: &R| old.timers().end != NEVER;
            if R::KIND == Instance::KIND && undo.old.as_ref().is_some_and(expires) {
                near.prefetch_instances();
            }
        }
    }
}
