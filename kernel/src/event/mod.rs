//! What a world says has happened.

mod cause;
mod cue;
mod declare;
mod digest;
mod follow;
mod list;
mod packer;
mod table;
mod visible;
mod wire;

pub use cause::Cause;
pub(crate) use cue::Changes;
pub use cue::CueDetail;
pub use follow::NewRules;
pub(crate) use list::EventList;
pub use table::{Event, EventKind, Message, RequestEnding};
pub(crate) use wire::{FieldReader, FieldWriter};

use crate::{
    num::{Arithmetic, Fault},
    place::Place,
};

impl Event {
    /// The events that tell of what went wrong in some sums, each after the place where it first did.
    pub(crate) fn of_faults(math: &Arithmetic) -> impl Iterator<Item = (Option<Place>, Self)> {
        let all = [(Fault::Saturated, Self::Saturated), (Fault::DividedByZero, Self::DivideByZero)];
        all.into_iter()
            .filter(|it| math.has(it.0))
            .map(|(fault, event)| (math.place_of(fault), event))
    }
}
