//! Compressed bytes.

use serde::{Deserialize, Serialize};

/// LZ4 cannot shrink anything by more.
const MAX_RATIO: usize = 255;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Packed {
    size: usize,
    lz4: Vec<u8>,
}

impl Packed {
    pub fn new(bytes: &[u8]) -> Self {
        Self { size: bytes.len(), lz4: lz4_flex::compress(bytes) }
    }

    /// None if they are damaged.
    pub fn unpack(&self) -> Option<Vec<u8>> {
        let size = self.size.min(self.lz4.len().saturating_mul(MAX_RATIO));
        lz4_flex::decompress(&self.lz4, size).ok()
    }
}
