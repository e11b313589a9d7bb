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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{AttributeId, Entity, Message, Num, TagId};

    #[test]
    fn a_digest_is_that_of_postcards_bytes_on_either_side_of_the_packers_room() {
        let (entity, new) = (Entity(300), Num::MIN);
        let (attribute, old) = (AttributeId(u16::MAX), Num::ONE);
        let message = Message {
            channel: TagId(1),
            sender: Some(entity),
            recipient: None,
            fields: [(crate::DataId(200), Num::MAX)].into(),
            targets: [entity, Entity(0)].into(),
        };
        let kinds = [
            Event::AttributeChanged { entity, source: Entity(0), attribute, old, new },
            Event::Message(message.into()),
            Event::TagAdded { entity, tag: TagId(128) },
        ];
        for count in 0..100 {
            let events: Vec<_> = kinds.iter().cycle().take(count).cloned().collect();
            let write = |bytes, event| postcard::to_extend(event, bytes).unwrap();
            let bytes = events.iter().fold(Vec::new(), write);
            assert_eq!(Event::digest(&events), xxh3_64(&bytes), "{count} events");
        }
    }
}
