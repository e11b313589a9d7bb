//! The hash by which a replay checks a tick's events.

use alloc::vec;

use xxhash_rust::xxh3::xxh3_64;

use super::{Event, EventKind, packer::Packer};

impl Event {
    /// A hash of events that is the same on every machine. It passes over `Saturated` and
    /// `DivideByZero`, whose number may differ between releases.
    #[inline]
    pub fn digest(events: &[Self]) -> u64 {
        if events.is_empty() { xxh3_64(&[]) } else { digest_of_some(events) }
    }
}

impl EventKind {
    pub(super) const fn is_digested(self) -> bool {
        !matches!(self, Self::Saturated | Self::DivideByZero)
    }
}

#[inline(never)]
fn digest_of_some(events: &[Event]) -> u64 {
    const SMALL: usize = 512;
    match events.len() <= SMALL / 8 {
        true => hash(events, &mut [0; SMALL]).unwrap_or_else(|len| digest_of_many(events, len)),
        false => digest_of_many(events, events.len() * 16),
    }
}

/// `len` is a guess at their bytes.
#[inline(never)]
fn digest_of_many(events: &[Event], mut len: usize) -> u64 {
    loop {
        match hash(events, &mut vec![0; len.next_power_of_two()]) {
            Ok(digest) => return digest,
            Err(needed) => len = needed,
        }
    }
}

/// If `room` is too small, says how much is needed.
#[inline(always)]
fn hash(events: &[Event], room: &mut [u8]) -> Result<u64, usize> {
    let mut packer = Packer { room, len: 0 };
    for event in events {
        event.pack(&mut packer);
    }
    packer.room.get(..packer.len).map(xxh3_64).ok_or(packer.len)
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
