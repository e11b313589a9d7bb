//! One player's input for one tick, as GGRS carries it.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Halt, limits::WIDTH};

/// The length of a [`Slot`] as GGRS encodes it, with bincode.
pub(crate) const SLOT_BYTES: usize = 2 * (1 + WIDTH) + size_of::<u64>();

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

    /// Halts on an input that would not arrive as it is: postcard writes some types that it cannot read.
    pub fn encode<T: Serialize + DeserializeOwned>(input: &T, player: usize) -> Result<Self, Halt> {
        let (mut bytes, mut again) = ([0; WIDTH], [0; WIDTH]);
        let used = postcard::to_slice(input, &mut bytes).map_err(|error| match error {
            postcard::Error::SerializeBufferFull => Halt::InputTooLarge,
            other => unreadable(player, format!("postcard cannot write it ({other})")),
        })?;
        match postcard::to_slice(&read::<T>(used, player)?, &mut again) {
            Ok(again) if again == used => Ok(Self::fill(used.iter())),
            _ => Err(unreadable(player, "it changes when it is read back".into())),
        }
    }

    /// The default for the empty slots that an input delay begins with.
    pub fn decode<T: DeserializeOwned + Default>(&self, player: usize) -> Result<T, Halt> {
        if self.length == 0 { Ok(T::default()) } else { read(self.as_slice(), player) }
    }

    pub fn as_slice(&self) -> &[u8] {
        self.bytes.get(..self.length.into()).unwrap_or_default()
    }
}

fn read<T: DeserializeOwned>(bytes: &[u8], player: usize) -> Result<T, Halt> {
    let cause = match postcard::take_from_bytes(bytes) {
        Ok((input, [])) => return Ok(input),
        Ok(_) => "it has more bytes than its type reads".into(),
        Err(postcard::Error::DeserializeUnexpectedEnd) => {
            "it has fewer bytes than its type reads".into()
        }
        Err(postcard::Error::WontImplement) => {
            "its type needs a format that describes itself, which postcard does not".into()
        }
        Err(other) => format!("postcard cannot read it ({other})"),
    };
    Err(unreadable(player, cause))
}

fn unreadable(player: usize, cause: String) -> Halt {
    Halt::UnreadableInput { player, cause }
}
