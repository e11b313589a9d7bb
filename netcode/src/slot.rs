//! One player's input for one tick, as GGRS carries it.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::Halt;

/// The room for the game's input, and again for commands. GGRS sends only what changes.
pub(crate) const WIDTH: usize = 32;

/// Always of one width: GGRS cuts a packet into equal parts, and drops it if they do not decode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub input: Padded,
    pub chunk: Chunk,
}

/// A piece of a player's stream of commands, numbered by its place in the stream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chunk {
    pub offset: u64,
    pub bytes: Padded,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Padded {
    length: u8,
    bytes: [u8; WIDTH],
}

impl Padded {
    /// As many of the bytes as fit.
    pub fn fill<'a>(bytes: impl Iterator<Item = &'a u8>) -> Self {
        let mut padded = Self::default();
        for (place, byte) in padded.bytes.iter_mut().zip(bytes) {
            *place = *byte;
            padded.length += 1;
        }
        padded
    }

    pub fn encode(input: &impl Serialize) -> Result<Self, Halt> {
        let mut bytes = [0; WIDTH];
        let used = postcard::to_slice(input, &mut bytes).map_err(|_| Halt::InputTooLarge)?;
        Ok(Self::fill(used.iter()))
    }

    /// The default for the empty slots that an input delay begins with, and for any that make no sense.
    pub fn decode<T: DeserializeOwned + Default>(&self) -> T {
        postcard::from_bytes(self.as_slice()).unwrap_or_default()
    }

    pub fn as_slice(&self) -> &[u8] {
        self.bytes.get(..self.length.into()).unwrap_or_default()
    }
}
