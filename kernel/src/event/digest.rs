//! The hash by which a replay checks a tick's events.

use alloc::vec;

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
    const SMALL: usize = 512;
    let mut result = match events.len() <= SMALL / 8 {
        true => hash(events, [0; SMALL]),
        false => Err(events.len() * 16),
    };
    loop {
        match result {
            Ok(digest) => return digest,
            Err(len) => result = hash(events, vec![0; len.next_power_of_two()]),
        }
    }
}

/// If `room` is too small, says how much is needed.
#[inline]
fn hash(events: &[Event], room: impl AsMut<[u8]>) -> Result<u64, usize> {
    let mut packer = Packer::new(room);
    for event in events {
        if !matches!(event, Event::Saturated | Event::DivideByZero) {
            let packed = event.serialize(&mut packer);
            debug_assert!(packed.is_ok(), "the packer does not know a type in {event:?}");
        }
    }
    packer.bytes().map(xxh3_64)
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;
    use crate::{AttributeId, Entity, Message, Num, TagId, id::Indexed};

    #[test]
    fn a_digest_is_that_of_postcards_bytes_on_either_side_of_the_packers_room() {
        let (entity, new) = (Entity(300), Num::MIN);
        let (attribute, old) = (AttributeId::at(u16::MAX), Num::ONE);
        let message = Message {
            channel: TagId::at(1),
            sender: Some(entity),
            recipient: None,
            fields: [(crate::DataId::at(200), Num::MAX)].into(),
            targets: [entity, Entity(0)].into(),
        };
        let kinds = [
            Event::AttributeChanged { entity, source: Entity(0), attribute, old, new },
            Event::Message(message.into()),
            Event::TagAdded { entity, tag: TagId::at(128) },
        ];
        for count in 0..100 {
            let events: Vec<_> = kinds.iter().cycle().take(count).cloned().collect();
            let write = |bytes, event| postcard::to_extend(event, bytes).unwrap();
            let bytes = events.iter().fold(Vec::new(), write);
            assert_eq!(Event::digest(&events), xxh3_64(&bytes), "{count} events");
        }
    }
}
