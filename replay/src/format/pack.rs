//! Compressed bytes: their size, then one LZ4 block.

use serde::Serialize;

use super::Kind;
use crate::RecordError;

/// No LZ4 block grows by more than this.
const GREATEST_RATIO: usize = 255;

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

pub(super) fn unpack_value<T: serde::de::DeserializeOwned>(kind: Kind, packed: &[u8]) -> Option<T> {
    let bytes = unpack(kind, packed)?;
    postcard::take_from_bytes(&bytes).ok().filter(|(_, rest)| rest.is_empty()).map(|read| read.0)
}
