//! Writes events for their digest: as postcard does, but with each id as its place alone.
//!
//! Verifying a replay encodes every event, and serde would keep the length in memory between fields.

use alloc::{boxed::Box, vec::Vec};

use super::{Message, NewRules, RequestEnding};
use crate::{
    id::{AnyId, Entity, Handle, Id},
    keyword::{FeatureState, Reason},
    num::Num,
};

/// Its room is a power of two. Bytes past the end wrap round, which saves a test for room.
pub(super) struct Packer<'a> {
    pub room: &'a mut [u8],
    pub len: usize,
}

impl Packer<'_> {
    /// Seven bits to a byte, lowest first; the top bit says that more follow.
    #[inline(always)]
    pub fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.byte(value as u8 | 0x80);
            value >>= 7;
        }
        self.byte(value as u8);
    }

    #[inline(always)]
    pub fn byte(&mut self, byte: u8) {
        self.room[self.len & (self.room.len() - 1)] = byte;
        self.len += 1;
    }
}

/// A field of an event.
pub(super) trait Pack {
    fn pack(&self, to: &mut Packer<'_>);
}

macro_rules! packs {
    ($(impl$(<$($name:ident: $bound:ident),*>)? for $type:ty: |$value:pat_param, $to:pat_param| $body:expr;)*) => {$(
        impl$(<$($name: $bound),*>)? Pack for $type {
            #[inline(always)]
            fn pack(&self, $to: &mut Packer<'_>) {
                let $value = self;
                $body
            }
        }
    )*};
}

packs! {
    impl for bool: |&flag, to| to.byte(flag.into());
    impl for u32: |&count, to| to.varint(count.into());
    impl for Entity: |entity, to| entity.0.pack(to);
    impl<I: Id> for I: |id, to| to.varint(id.raw().place().into());
    impl for FeatureState: |&state, to| to.byte(state as u8);
    impl for Reason: |&reason, to| to.byte(reason as u8);
    impl for RequestEnding: |&ending, to| to.byte(ending as u8);
    impl for NewRules: |_, _| ();
    // The sign goes to the lowest bit.
    impl for Num: |number, to| to.varint((number.to_bits() << 1 ^ number.to_bits() >> 63) as u64);
    impl for Handle: |handle, to| {
        to.varint(handle.serial());
        handle.entity().pack(to);
    };
    impl for AnyId: |id, to| {
        let (table, raw) = id.split();
        to.byte(table as u8);
        to.varint(raw.place().into());
    };
    impl for Box<Message>: |message, to| {
        let Message { channel, sender, recipient, fields, targets } = &**message;
        channel.pack(to);
        sender.pack(to);
        recipient.pack(to);
        fields.pack(to);
        targets.pack(to);
    };
    impl<T: Pack> for Option<T>: |option, to| {
        option.is_some().pack(to);
        if let Some(value) = option {
            value.pack(to);
        }
    };
    impl<A: Pack, B: Pack> for (A, B): |(first, second), to| {
        first.pack(to);
        second.pack(to);
    };
    impl<T: Pack> for Vec<T>: |items, to| pack_list(items, to);
    impl<T: Pack> for Box<[T]>: |items, to| pack_list(items, to);
}

#[inline(always)]
fn pack_list(items: &[impl Pack], to: &mut Packer<'_>) {
    to.varint(items.len() as u64);
    for item in items {
        item.pack(to);
    }
}
