//! The events of one frame.

use alloc::vec::Vec;
use core::{
    fmt,
    mem::{self, ManuallyDrop},
    ops::Deref,
};

use super::{Cause, Event};
use crate::{id::Entity, rules::Rules};

/// A vector that is emptied without a pass over it, and whose items are written in place.
///
/// Few events own memory, but a `Vec` would look at every one to drop it, and would copy each new one
/// from the stack, which stalls the processor. Here old events stay until new ones replace them.
#[derive(Default)]
pub(crate) struct EventList {
    slots: Vec<Event>,
    len: usize,
    /// The place from which each cause holds, rising. Before the first it is a command.
    causes: Vec<(usize, Cause)>,
}

impl EventList {
    /// Gives the events from now on this cause. The period of nobody is that of each event's own entity.
    #[inline]
    pub fn begin(&mut self, cause: Cause) {
        match self.causes.last_mut() {
            Some(last) if last.0 == self.len => last.1 = cause,
            None if matches!(cause, Cause::Command) => {}
            _ => self.causes.push((self.len, cause)),
        }
    }

    pub fn cause_of(&self, place: usize) -> Cause {
        let begun = &self.causes[..self.causes.partition_point(|it| it.0 <= place)];
        begun.last().zip(self.get(place)).map_or(Cause::Command, |(turn, event)| turn.1.at(event))
    }

    /// The cause of each event, in one pass.
    pub fn causes(&self) -> impl Iterator<Item = Cause> {
        let (mut turns, mut cause) = (self.causes.iter().peekable(), Cause::Command);
        self.iter().enumerate().map(move |(place, event)| {
            while let Some(turn) = turns.next_if(|it| it.0 <= place) {
                cause = turn.1;
            }
            cause.at(event)
        })
    }

    /// Where the cause of the events changes, and to what.
    pub fn turns(&self) -> Vec<(usize, Cause)> {
        let mut last = Cause::Command;
        self.causes().enumerate().filter(|it| mem::replace(&mut last, it.1) != it.1).collect()
    }

    /// These events, with causes as [`Self::turns`] gives them.
    pub fn of(events: Vec<Event>, turns: Vec<(usize, Cause)>) -> Option<Self> {
        let fits =
            turns.is_sorted_by(|a, b| a.0 < b.0) && turns.iter().all(|it| it.0 < events.len());
        fits.then(|| Self { len: events.len(), slots: events, causes: turns })
    }

    /// Gives them the ids that these rules have for their names.
    pub fn follow(&mut self, rules: &Rules) {
        self.iter_mut().for_each(|event| event.follow(rules));
        self.causes.iter_mut().for_each(|it| it.1.follow(rules));
    }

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
        let (mut kept, mut mark) = (first, self.causes.partition_point(|it| it.0 < first));
        for place in first..=self.len {
            while let Some(begun) = self.causes.get_mut(mark).filter(|it| it.0 == place) {
                (begun.0, mark) = (kept, mark + 1);
            }
            if place < self.len && wanted(&self.slots[place]) {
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
        self.causes.truncate(self.causes.partition_point(|it| it.0 <= len));
    }

    /// Gives back the memory of old events, and room beyond so many.
    pub fn shrink_to(&mut self, room: usize) {
        self.slots.truncate(self.len.max(room));
        self.slots.shrink_to(room);
        self.causes.shrink_to(room);
    }
}

impl Cause {
    #[inline]
    fn at(self, event: &Event) -> Self {
        match self {
            Self::Period { entity: Entity::NOBODY, effect } => {
                Self::Period { entity: event.entity().unwrap_or(Entity::NOBODY), effect }
            }
            cause => cause,
        }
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
                | Self::LinkChanged { .. }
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
        Self { slots: self.to_vec(), len: self.len, causes: self.causes.clone() }
    }
}

impl PartialEq for EventList {
    fn eq(&self, other: &Self) -> bool {
        **self == **other && (self.causes == other.causes || self.turns() == other.turns())
    }
}

impl Eq for EventList {}

impl fmt::Debug for EventList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (&**self, self.turns()).fmt(f)
    }
}
