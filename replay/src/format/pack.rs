//! Compressed bytes: their size, then one LZ4 block.

use serde::{Serialize, de::DeserializeOwned};

use super::Kind;
use crate::RecordError;

/// No LZ4 block grows by more than this.
const GREATEST_RATIO: usize = 255;

/// Why the contents of a chunk cannot be read.
#[derive(Clone, Copy)]
pub(super) enum Unreadable {
    Nonsense,
    /// A variant past the last that this release has.
    UnknownVariant,
}

impl From<postcard::Error> for Unreadable {
    fn from(error: postcard::Error) -> Self {
        // This is what postcard makes of serde's complaint about a variant's number.
        match error {
            postcard::Error::SerdeDeCustom => Self::UnknownVariant,
            _ => Self::Nonsense,
        }
    }
}

pub(crate) fn pack(kind: Kind, bytes: &[u8]) -> Result<Vec<u8>, RecordError> {
    if bytes.len() > kind.limit() {
        return Err(RecordError::TooLarge { size: bytes.len(), limit: kind.limit() });
    }
    Ok(lz4_flex::block::compress_prepend_size(bytes))
}

pub(crate) fn pack_value(kind: Kind, value: &impl Serialize) -> Result<Vec<u8>, RecordError> {
    pack(kind, &encode(value))
}

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    // Writing plain data to a vector cannot fail.
    postcard::to_allocvec(value).unwrap_or_default()
}

pub(super) fn unpack(kind: Kind, packed: &[u8]) -> Option<Vec<u8>> {
    let (size, block) = lz4_flex::block::uncompressed_size(packed).ok()?;
    if size > kind.limit().min(block.len().saturating_mul(GREATEST_RATIO)) {
        return None;
    }
    lz4_flex::block::decompress(block, size).ok().filter(|bytes| bytes.len() == size)
}

pub(super) fn unpack_value<T: DeserializeOwned>(
    kind: Kind,
    packed: &[u8],
) -> Result<T, Unreadable> {
    match postcard::take_from_bytes(&unpack(kind, packed).ok_or(Unreadable::Nonsense)?)? {
        (value, []) => Ok(value),
        _ => Err(Unreadable::Nonsense),
    }
}
