//! What a world says has happened.

mod declare;
mod digest;
mod list;
mod packer;
mod table;

pub(crate) use list::EventList;
pub use table::{Event, EventKind, Message, RequestEnding};
