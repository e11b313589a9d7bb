//! What a world says has happened.

mod declare;
mod digest;
mod follow;
mod list;
mod packer;
mod table;

pub use follow::NewRules;
pub(crate) use list::EventList;
pub use table::{Event, EventKind, Message, RequestEnding};
