//! Asks the processor for memory a little before a loop needs it.
//!
//! A crowd is larger than the cache, and each record lies behind two pointers. So a loop asks for the
//! container of a far item and for the records of a near one, and they arrive while it works. These
//! are hints: any address is allowed, and a wrong one changes nothing.

use super::{
    container::{Container, Stored},
    log::{NextPeriod, Undo},
    records::{Attribute, Instance, NEVER, Record, TagCount},
    row::Row,
    store::State,
};
use crate::rules::defs::EffectDef;

/// How many items ahead of a loop a container is asked for, and then its records.
const FAR: usize = 16;
const NEAR: usize = 8;

/// Taking back a write is quicker than firing a timer, so a rewind looks this many times as far.
const UNDO_PACE: usize = 3;

const CACHE_LINE: usize = 64;

/// So many cache lines of an entity's lists are asked for, however long they are: counting costs more.
const INSTANCE_LINES: usize = 6;
const TAG_LINES: usize = 3;

#[inline]
fn prefetch<T>(address: *const T) {
    branches::prefetch_read_data::<T, 0>(address);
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
        (0..TAG_LINES).for_each(|line| prefetch(start.wrapping_byte_add(line * CACHE_LINE)));
    }

    #[inline]
    fn prefetch_instances(&self) {
        let start = self.list::<Instance>().as_ptr();
        (0..INSTANCE_LINES).for_each(|line| prefetch(start.wrapping_byte_add(line * CACHE_LINE)));
    }
}

impl State {
    /// Asks for so many cache lines of a container.
    #[inline]
    fn prefetch_container(&self, index: usize, lines: usize) {
        let container = self.containers.as_ptr().wrapping_add(index);
        (0..lines).for_each(|line| prefetch(container.wrapping_byte_add(line * CACHE_LINE)));
    }

    /// Asks for the far row's container, and gives the near one's.
    #[inline]
    fn look_ahead(&self, rows: &[Row], lines: usize) -> Option<&Container> {
        if let Some(far) = rows.get(FAR) {
            self.prefetch_container(far.index(), lines);
        }
        self.containers.get(rows.get(NEAR)?.index())
    }

    /// For a loop that fires the periods of these rows next.
    #[inline]
    pub fn prefetch_for_periods(&self, rows: &[Row]) {
        if let Some(near) = self.look_ahead(rows, 2) {
            near.prefetch::<Instance>(near.first_period.place.into());
            near.prefetch::<Attribute>(near.first_period.attribute.into());
        }
    }

    /// For a loop that looks for the ends of these rows next.
    #[inline]
    pub fn prefetch_for_ends(&self, rows: &[Row]) {
        if let Some(near) = self.look_ahead(rows, 3) {
            near.prefetch_instances();
            near.prefetch_tags();
        }
    }

    /// For a loop that takes back these moves of periods next, last first.
    #[inline]
    pub(super) fn prefetch_for_undoing_periods(&self, entries: &[Undo<NextPeriod>]) {
        if let Some((near, container)) = self.look_back(entries, 2) {
            container.prefetch::<Instance>(near.place as usize);
        }
    }

    /// As [`Self::look_ahead`], for a rewind.
    #[inline]
    fn look_back<'e, R>(
        &self,
        entries: &'e [Undo<R>],
        lines: usize,
    ) -> Option<(&'e Undo<R>, &Container)> {
        let next = entries.last_chunk::<{ UNDO_PACE * FAR }>()?;
        let (far, near) = (&next[0], &next[UNDO_PACE * (FAR - NEAR)]);
        self.prefetch_container(far.row as usize, lines);
        Some((near, self.containers.get(near.row as usize)?))
    }

    /// For a loop that takes back these writes next, last first.
    #[inline(always)]
    pub(super) fn prefetch_for_undoing<R: Stored>(&self, entries: &[Undo<R>]) {
        let lines = match R::KIND {
            Attribute::KIND => 1,
            Instance::KIND => 2,
            _ => 3,
        };
        if !R::OF_WORLD
            && let Some((near, container)) = self.look_back(entries, lines)
        {
            container.prefetch::<R>(near.place as usize);
            // This may have been an expiry, and an instance that comes back moves all those after it.
            let expires = |old: &R| old.timers().end != NEVER;
            if R::KIND == Instance::KIND && near.old.as_ref().is_some_and(expires) {
                container.prefetch_instances();
            }
        }
    }
}
