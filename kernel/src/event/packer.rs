//! Writes a tick's events as postcard does, several times as quickly.
//!
//! Verifying a replay encodes every event, and postcard copies each field through a buffer of its
//! own. This writes bytes in place, and knows only the types that events are made of. For another
//! type, or too many bytes, it gives up, and the caller turns to postcard.

use postcard::Error;
use serde::{
    Serialize, Serializer,
    ser::{Impossible, SerializeSeq, SerializeStruct, SerializeStructVariant, SerializeTuple},
};

pub(super) struct Packer {
    /// Bytes past its end wrap round, which saves a test for room. `len` shows that they did.
    bytes: [u8; Self::ROOM],
    len: usize,
}

impl Default for Packer {
    #[inline]
    fn default() -> Self {
        Self { bytes: [0; Self::ROOM], len: 0 }
    }
}

impl Packer {
    pub const ROOM: usize = 512;

    pub fn bytes(&self) -> Option<&[u8]> {
        self.bytes.get(..self.len)
    }

    /// Seven bits to a byte, lowest first; the top bit says that more follow.
    #[inline(always)]
    fn varint(&mut self, mut value: u64) -> Result<(), Error> {
        let mut len = self.len;
        while value >= 0x80 {
            self.bytes[len % Self::ROOM] = value as u8 | 0x80;
            (value, len) = (value >> 7, len + 1);
        }
        self.bytes[len % Self::ROOM] = value as u8;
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

impl Serializer for &mut Packer {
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
        serialize_u64(u64);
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

    #[inline]
    fn serialize_newtype_struct<T: ?Sized + Serialize>(self, _: &str, value: &T) -> Done {
        value.serialize(self)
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
        impl $kind for &mut Packer {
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
