//! Writes events for their digest: as postcard does, but with each id as its place alone.
//!
//! Verifying a replay encodes every event, and postcard copies each field through a buffer of its
//! own. This writes bytes in place, and knows only the types that events are made of.

use postcard::Error;
use serde::{
    Serialize, Serializer,
    ser::{Impossible, SerializeSeq, SerializeStruct, SerializeStructVariant, SerializeTuple},
};

use crate::id::RawId;

pub(super) struct Packer<B> {
    /// Its length is a power of two. Bytes past its end wrap round, which saves a test for room.
    bytes: B,
    len: usize,
    /// Whether the next integer is an id.
    in_id: bool,
}

impl<B: AsMut<[u8]>> Packer<B> {
    #[inline]
    pub fn new(bytes: B) -> Self {
        Self { bytes, len: 0, in_id: false }
    }

    /// What was written; or if there was no room for it, how long it is.
    #[inline]
    pub fn bytes(&mut self) -> Result<&[u8], usize> {
        self.bytes.as_mut().get(..self.len).ok_or(self.len)
    }

    /// Seven bits to a byte, lowest first; the top bit says that more follow.
    #[inline(always)]
    fn varint(&mut self, mut value: u64) -> Result<(), Error> {
        let (bytes, mut len) = (self.bytes.as_mut(), self.len);
        let mask = bytes.len() - 1;
        while value >= 0x80 {
            bytes[len & mask] = value as u8 | 0x80;
            (value, len) = (value >> 7, len + 1);
        }
        bytes[len & mask] = value as u8;
        self.len = len + 1;
        Ok(())
    }
}

type Done = Result<(), Error>;
type Never = Impossible<(), Error>;

macro_rules! varints {
    ($($method:ident($type:ty);)*) => {$(
        #[inline(always)]
        fn $method(self, value: $type) -> Done {
            self.varint(value.into())
        }
    )*};
}

macro_rules! unknown {
    ($($method:ident($($type:ty),*) -> $result:ty;)*) => {$(
        fn $method(self, $(_: $type),*) -> Result<$result, Error> {
            Err(Error::WontImplement)
        }
    )*};
}

impl<B: AsMut<[u8]>> Serializer for &mut Packer<B> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeMap = Never;

    varints! {
        serialize_bool(bool);
        serialize_u16(u16);
        serialize_u32(u32);
    }

    #[inline(always)]
    fn serialize_u64(self, value: u64) -> Done {
        self.varint(if self.in_id { u64::from(value as u16) } else { value })
    }

    unknown! {
        serialize_u8(u8) -> ();
        serialize_i8(i8) -> ();
        serialize_i16(i16) -> ();
        serialize_i32(i32) -> ();
        serialize_f32(f32) -> ();
        serialize_f64(f64) -> ();
        serialize_char(char) -> ();
        serialize_str(&str) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_unit() -> ();
        serialize_unit_struct(&'static str) -> ();
        serialize_tuple_struct(&'static str, usize) -> Never;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Never;
        serialize_map(Option<usize>) -> Never;
    }

    /// The sign goes to the lowest bit.
    #[inline]
    fn serialize_i64(self, value: i64) -> Done {
        self.varint(((value << 1) ^ (value >> 63)) as u64)
    }

    #[inline]
    fn serialize_none(self) -> Done {
        self.varint(0)
    }

    #[inline]
    fn serialize_some<T: ?Sized + Serialize>(self, value: &T) -> Done {
        self.serialize_newtype_variant("", 1, "", value)
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, index: u32, _: &str) -> Done {
        self.varint(index.into())
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: ?Sized + Serialize>(self, name: &str, value: &T) -> Done {
        self.in_id = name == RawId::NAME;
        let done = value.serialize(&mut *self);
        self.in_id = false;
        done
    }

    #[inline]
    fn serialize_newtype_variant<T: ?Sized + Serialize>(
        self,
        _: &str,
        index: u32,
        _: &str,
        value: &T,
    ) -> Done {
        self.varint(index.into()).and_then(|()| value.serialize(self))
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        _: &str,
        index: u32,
        _: &str,
        _: usize,
    ) -> Result<Self, Error> {
        self.varint(index.into()).map(|()| self)
    }

    #[inline]
    fn serialize_seq(self, len: Option<usize>) -> Result<Self, Error> {
        self.varint(len.ok_or(Error::SerializeSeqLengthUnknown)? as u64).map(|()| self)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }
}

/// The parts of a value follow one another with nothing between.
macro_rules! parts {
    ($($kind:ident::$method:ident($($name:ty)?);)*) => {$(
        impl<B: AsMut<[u8]>> $kind for &mut Packer<B> {
            type Ok = ();
            type Error = Error;

            #[inline(always)]
            fn $method<T: ?Sized + Serialize>(&mut self, $(_: $name,)? value: &T) -> Done {
                value.serialize(&mut **self)
            }

            #[inline]
            fn end(self) -> Done {
                Ok(())
            }
        }
    )*};
}

parts! {
    SerializeSeq::serialize_element();
    SerializeTuple::serialize_element();
    SerializeStruct::serialize_field(&'static str);
    SerializeStructVariant::serialize_field(&'static str);
}
