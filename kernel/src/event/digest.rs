//! The hash by which a replay checks a tick's events.

use alloc::vec::Vec;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::{Event, packer::Packer};

impl Event {
    /// A hash of events that is the same on every machine. It passes over `Saturated` and
    /// `DivideByZero`, whose number may differ between releases.
    #[inline]
    pub fn digest(events: &[Self]) -> u64 {
        if events.is_empty() { xxh3_64(&[]) } else { digest_of_some(events) }
    }
}

fn digest_of_some(events: &[Event]) -> u64 {
    let fixed =
        events.iter().filter(|event| !matches!(event, Event::Saturated | Event::DivideByZero));
    if events.len() <= Packer::ROOM / 8 {
        let mut packer = Packer::default();
        let packed = fixed.clone().try_for_each(|event| event.serialize(&mut packer));
        if let Some(bytes) = packed.ok().and_then(|()| packer.bytes()) {
            return xxh3_64(bytes);
        }
    }
    // Writing plain data to a vector cannot fail.
    let write = |bytes, event| postcard::to_extend(event, bytes).unwrap_or_default();
    xxh3_64(&fixed.fold(Vec::with_capacity(events.len() * 16), write))
}
