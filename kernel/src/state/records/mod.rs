//! The kinds of record, each with its one encoding for both the checksum and the snapshot.

mod ability;
mod data;
mod effect;
mod entity;
mod world;

use alloc::vec::Vec;

pub(crate) use ability::{Grant, Heard, Run, Wait};
pub(crate) use data::{Data, Vars};
pub(crate) use effect::{Extra, Instance, Magnitude};
pub(crate) use entity::{Attribute, Component, Header, TagCount};
pub(crate) use world::{Feature, Global, Parked, Request};

use super::{
    Topic,
    container::Stored,
    words::{Lead, Reader, Word},
};
use crate::{id::Entity, rules::defs::Defs};

/// The tick of a timer that is not running.
pub(crate) const NEVER: u64 = u64::MAX;

/// The ticks at which a record is next due.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timers {
    /// Of the instance or the run.
    pub serial: u64,
    pub period: u64,
    /// An expiry, or the end of a wait.
    pub end: u64,
}

impl Timers {
    #[inline]
    pub fn due(self) -> u64 {
        self.period.min(self.end)
    }
}

pub(crate) trait Record: Stored + Clone + 'static {
    /// Whether it belongs to the world, and not to an entity.
    const OF_WORLD: bool = false;
    /// Orders the records of one row, and is unique among them.
    type Key: Copy + Ord;
    /// The words that every record of the kind has, beginning with its [`Lead`].
    type Head: AsRef<[Word]>;

    fn key(&self) -> Self::Key;

    fn head(&self, owner: Entity) -> Self::Head;

    /// Whether words follow the head.
    #[inline]
    fn has_tail(&self) -> bool {
        false
    }

    fn write_tail(&self, _out: &mut Vec<Word>) {}

    /// Reads what follows the lead, and checks all that can be checked of one record alone.
    fn decode(lead: Lead, words: &mut Reader<'_>) -> Option<Self>;

    #[inline]
    fn timers(&self) -> Timers {
        Timers { serial: 0, period: NEVER, end: NEVER }
    }

    /// The earliest tick at which a timer of this record is due.
    #[inline]
    fn due(&self) -> u64 {
        self.timers().due()
    }

    /// The number that it took from the world's counter, if it took one.
    fn serial(&self) -> Option<u64> {
        None
    }

    /// A quick way for the most common records to say that they have no topics.
    #[inline]
    fn may_have_topics(&self, _defs: &Defs) -> bool {
        true
    }

    /// Visits each topic under which the index holds it.
    fn topics(&self, _owner: Entity, _defs: &Defs, _visit: impl FnMut(Topic, u64)) {}

    fn encode(&self, owner: Entity, out: &mut Vec<Word>) {
        out.extend_from_slice(self.head(owner).as_ref());
        if self.has_tail() {
            self.write_tail(out);
        }
    }
}

#[inline]
fn lead<R: Stored>(owner: Entity, id: u16, flags: u8) -> Word {
    Lead { kind: R::KIND, flags, id, owner }.word()
}
