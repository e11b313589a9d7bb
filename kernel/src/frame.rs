//! What one tick was given and what it said.

use alloc::vec::Vec;
use core::ops::Range;

use crate::{
    command::Command,
    event::{Cause, Event, EventList},
    rules::Rules,
};

/// One tick: the commands run since the last step, and all that they and the step reported.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub(crate) tick: u64,
    pub(crate) commands: Vec<Command>,
    pub(crate) events: EventList,
    /// For each command, where its events are.
    pub(crate) spans: Vec<Range<usize>>,
    pub(crate) attachment: Vec<u8>,
    pub(crate) checksum: Option<u64>,
}

/// How much an open frame held at some moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    commands: usize,
    events: usize,
    attachment: usize,
}

impl Extent {
    pub fn max(self, other: Self) -> Self {
        let (commands, events) = (self.commands.max(other.commands), self.events.max(other.events));
        Self { commands, events, attachment: self.attachment.max(other.attachment) }
    }
}

impl Frame {
    /// The tick that its step arrives at. A world's first frame has tick 1.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The commands, in order. Refused ones are here too, since they may spend rolls, apart from
    /// those that made no sense under the rules (`unknown_name`, `invalid`), and imports.
    pub fn commands(&self) -> &[Command] {
        &self.commands
    }

    /// The events, in order.
    #[inline]
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Where in [`events`](Self::events) those are that the command at this place caused.
    pub fn events_of(&self, command: usize) -> Range<usize> {
        self.spans.get(command).cloned().unwrap_or_default()
    }

    /// Why the event at this place happened.
    pub fn cause_of(&self, event: usize) -> Cause {
        self.events.cause_of(event)
    }

    /// The events, each with its cause.
    pub fn events_with_causes(&self) -> impl Iterator<Item = (&Event, Cause)> {
        self.events.iter().zip(self.events.causes())
    }

    /// The bytes that the game attached.
    pub fn attachment(&self) -> &[u8] {
        &self.attachment
    }

    /// The checksum of the state after the step; none if checksums are off or the frame is open.
    #[inline]
    pub fn checksum(&self) -> Option<u64> {
        self.checksum
    }

    #[inline]
    pub(crate) fn extent(&self) -> Extent {
        let (commands, events) = (self.commands.len(), self.events.len());
        Extent { commands, events, attachment: self.attachment.len() }
    }

    /// What a snapshot holds of it.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let events = (self.events(), self.events.turns());
        let parts = (&self.commands, events, &self.spans, &self.attachment, self.checksum);
        // Writing plain data to a vector cannot fail.
        postcard::to_allocvec(&parts).unwrap_or_default()
    }

    /// Its events get the ids that `rules` have for their names.
    pub(crate) fn from_bytes(bytes: &[u8], tick: u64, rules: &Rules) -> Option<Self> {
        let (commands, (events, turns), spans, attachment, checksum) =
            postcard::from_bytes(bytes).ok()?;
        let events = EventList::of(events, turns)?;
        let mut frame = Self { tick, commands, events, spans, attachment, checksum };
        frame.follow(rules);
        let fits = |span: &Range<usize>| frame.events.get(span.clone()).is_some();
        (frame.spans.len() == frame.commands.len() && frame.spans.iter().all(fits)).then_some(frame)
    }

    /// Gives its events the ids that these rules have for their names. Commands keep theirs.
    pub(crate) fn follow(&mut self, rules: &Rules) {
        self.events.follow(rules);
    }

    /// Gives back the memory that is well beyond `needed`.
    pub(crate) fn trim(&mut self, needed: Extent) {
        let room = |count: usize| 4 * count + 64;
        self.commands.shrink_to(room(needed.commands));
        self.spans.shrink_to(room(needed.commands));
        self.events.shrink_to(room(needed.events));
        self.attachment.shrink_to(room(needed.attachment));
    }

    /// Opens it for `tick` with only what `extent` counts, keeping its buffers.
    #[inline]
    pub(crate) fn reopen(&mut self, tick: u64, extent: Extent) {
        self.tick = tick;
        self.commands.truncate(extent.commands);
        self.spans.truncate(extent.commands);
        self.events.truncate(extent.events);
        self.events.begin(Cause::Command);
        self.attachment.truncate(extent.attachment);
        self.checksum = None;
    }
}
