//! The hash by which a replay checks a tick's events.

use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_64;

use super::Event;

impl Event {
    /// A hash of events that is the same on every machine. It passes over `Saturated` and
    /// `DivideByZero`, whose number may differ between releases.
    pub fn digest(events: &[Self]) -> u64 {
        let fixed =
            events.iter().filter(|event| !matches!(event, Self::Saturated | Self::DivideByZero));
        // Writing plain data to a vector cannot fail.
        let write = |bytes, event| postcard::to_extend(event, bytes).unwrap_or_default();
        xxh3_64(&fixed.fold(Vec::with_capacity(events.len() * 16), write))
    }
}
