//! The events of one frame.

use alloc::vec::Vec;
use core::{
    fmt,
    mem::{self, ManuallyDrop},
    ops::Deref,
};

use super::Event;

/// A vector that is emptied without a pass over it, and whose items are written in place.
///
/// Few events own memory, but a `Vec` would look at every one to drop it, and would copy each new one
/// from the stack, which stalls the processor. Here old events stay until new ones replace them.
#[derive(Default)]
pub(crate) struct EventList {
    slots: Vec<Event>,
    len: usize,
}

impl EventList {
    #[inline(always)]
    pub fn push(&mut self, event: Event) {
        // With nothing to drop on a panic, the compiler keeps its fields in registers.
        let (event, place) = (ManuallyDrop::new(event), self.len);
        self.len += 1;
        let slot = match self.slots.get_mut(place) {
            Some(slot) if slot.is_frequent() => slot,
            _ => self.cleared(place),
        };
        // What is there owns no memory, so nothing is lost by not dropping it.
        mem::forget(mem::replace(slot, ManuallyDrop::into_inner(event)));
    }

    #[cold]
    fn cleared(&mut self, place: usize) -> &mut Event {
        match self.slots.get_mut(place) {
            Some(slot) => *slot = Event::Saturated,
            None => self.slots.push(Event::Saturated),
        }
        &mut self.slots[place]
    }

    pub fn extend(&mut self, events: impl IntoIterator<Item = Event>) {
        events.into_iter().for_each(|event| self.push(event));
    }

    /// Keeps those from `first` on only if they are `wanted`.
    pub fn retain_from(&mut self, first: usize, wanted: impl Fn(&Event) -> bool) {
        let mut kept = first;
        for place in first..self.len {
            if wanted(&self.slots[place]) {
                self.slots.swap(kept, place);
                kept += 1;
            }
        }
        self.len = kept;
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Event> {
        self.slots[..self.len].iter_mut()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Gives back the memory of old events, and room beyond so many.
    pub fn shrink_to(&mut self, room: usize) {
        self.slots.truncate(self.len.max(room));
        self.slots.shrink_to(room);
    }
}

impl Event {
    /// Whether it is of the kinds that fill most frames. None of them may own memory.
    #[inline(always)]
    fn is_frequent(&self) -> bool {
        matches!(
            self,
            Self::Spawned { .. }
                | Self::Despawned { .. }
                | Self::AttributeChanged { .. }
                | Self::TagAdded { .. }
                | Self::TagRemoved { .. }
                | Self::EffectApplied { .. }
                | Self::EffectExecuted { .. }
                | Self::EffectStacksChanged { .. }
                | Self::EffectInhibited { .. }
                | Self::EffectResumed { .. }
                | Self::EffectRemoved { .. }
                | Self::AbilityActivated { .. }
                | Self::AbilityEnded { .. }
                | Self::AbilityCancelled { .. }
                | Self::Refused { .. }
                | Self::CueAdded { .. }
                | Self::CueRemoved { .. }
                | Self::CueExecuted { .. }
        )
    }
}

impl Deref for EventList {
    type Target = [Event];

    #[inline]
    fn deref(&self) -> &[Event] {
        &self.slots[..self.len]
    }
}

impl Clone for EventList {
    fn clone(&self) -> Self {
        Self { slots: self.to_vec(), len: self.len }
    }
}

impl PartialEq for EventList {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for EventList {}

impl fmt::Debug for EventList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
