//! The bytes of a replay, which `docs/formats.md` describes.

mod answers;
mod chunk;
mod frames;
mod heading;
mod pack;
mod tail;
mod tape;

pub(crate) use answers::{Answers, Callee, MOST as MOST_ANSWERS, Table};
pub use chunk::peek;
pub(crate) use chunk::{ChunkWriter, Kind};
pub(crate) use frames::{Batch, Check, Seal, Tick};
pub(crate) use heading::{Heading, Origin, Start, reload};
pub(crate) use pack::{pack, pack_value};
pub(crate) use tail::Tail;
pub(crate) use tape::{HostSnapshot, Tape};
