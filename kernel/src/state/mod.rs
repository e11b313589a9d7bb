//! What a world remembers.
//!
//! The state is a few counters and a set of small *records*, each belonging to one entity or to the
//! world. Every write goes through `write`. It journals the old record, moves the checksum by the
//! difference and keeps what is derived true, so all three cost what changed and not what exists.
//!
//! Each part uses only those below it:
//!
//! - `snapshot` and `save`, over `body`, over `envelope`, over `legend`: the state as bytes
//! - `image`: what one client sees of one entity, as words
//! - `replace`, `validate`, `written` over `journal` over `entities`, and `due`: work on the whole state
//! - `write`, `prefetch`, `read`
//! - `store`: the `State` itself
//! - `container`: one entity's records
//! - `schedule` over `wake_times`; `log` over `list`; `tally`, `index`, `checksum`, `veil`, `sample`
//! - `records`, over `encoding`, `data` and `row`

mod body;
mod checksum;
mod container;
mod data;
mod due;
mod encoding;
mod entities;
mod envelope;
mod image;
mod index;
mod journal;
mod legend;
mod list;
mod log;
mod prefetch;
mod read;
mod records;
mod replace;
mod row;
mod sample;
mod save;
mod schedule;
mod snapshot;
mod store;
mod tally;
mod validate;
mod veil;
mod wake_times;
mod write;
mod written;

pub(crate) use container::{Container, Stored};
pub(crate) use data::{Data, Vars};
pub(crate) use due::{Due, Timer};
pub use envelope::SnapshotError;
pub(crate) use envelope::{Envelope, damaged};
pub(crate) use image::{Cell, Image, Line};
pub(crate) use journal::Mark;
pub(crate) use legend::{AbilityLegend, Capture, EffectLegend, Gifts, Legend};
pub(crate) use records::{
    Attribute, Component, Delivery, Extra, Feature, Global, Grant, Header, Instance, Link,
    Magnitude, NEVER, Offer, Parked, Record, Request, RollKey, Run, TagCount, Time, Topic, Wait,
};
pub(crate) use row::Row;
pub(crate) use sample::{Luck, Sample};
pub(crate) use save::Save;
pub(crate) use store::{Counters, State};
pub(crate) use veil::Veil;
pub(crate) use write::Writer;
