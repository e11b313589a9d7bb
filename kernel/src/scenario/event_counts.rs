//! How many events there have been in a play, for `events(…)`.

use alloc::collections::BTreeMap;

use super::script::Topic;
use crate::event::{Event, EventKind};

pub(super) struct EventCounts(BTreeMap<(EventKind, Topic), u64>);

impl EventCounts {
    pub const fn new() -> Self {
        Self(BTreeMap::new())
    }

    pub fn add(&mut self, event: &Event) {
        let reason = match event {
            Event::Refused { reason, .. } => Some(Topic::Reason(*reason)),
            _ => None,
        };
        let topics = [Some(Topic::Any), event.subject().map(Topic::Subject), reason];
        for topic in topics.into_iter().flatten() {
            *self.0.entry((event.kind(), topic)).or_default() += 1;
        }
    }

    pub fn get(&self, kind: EventKind, topic: Topic) -> u64 {
        self.0.get(&(kind, topic)).copied().unwrap_or(0)
    }
}
