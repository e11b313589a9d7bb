//! The bits of an update: how each entity's image has changed, by id, and then the events.
//!
//! Each item is a [`Head`] and some fields. Both ends guess each from what came after the same head last
//! time (`habits`), so what a game does again and again costs a bit for each field. The guesses follow only
//! what this client was sent, so they give nothing away.

mod bits;
mod habits;
mod reader;
mod writer;

pub(super) use self::{habits::Habits, reader::Reader, writer::Writer};
use crate::event::{Event, EventKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Head {
    End,
    /// The items up to the next of these change this entity's image. Its field is the gap in ids.
    Entity,
    /// The first field of these three is how many lines before it stay. Each has the lead of its line.
    Insert(u32),
    Edit(u32),
    Remove(u32),
    /// The whole image goes.
    Clear,
    /// With the place of its subject, which only serves the guesses.
    Event(EventKind, u16),
    /// That of the events from here on: its kind, and the place of its subject.
    Cause(u8, u16),
}

impl Head {
    #[inline]
    pub fn of(event: &Event) -> Self {
        Self::Event(event.kind(), event.subject().map_or(0, |it| it.split().1.place()))
    }

    /// No kind of line is above 15, so a lead has four bits to spare.
    #[inline]
    fn to_bits(self) -> u32 {
        match self {
            Self::End => 0,
            Self::Entity => 1 << 4,
            Self::Insert(lead) => 2 << 4 | lead,
            Self::Edit(lead) => 3 << 4 | lead,
            Self::Remove(lead) => 4 << 4 | lead,
            Self::Clear => 5 << 4,
            Self::Event(kind, subject) => 6 << 4 | (kind as u32) << 8 | u32::from(subject) << 16,
            Self::Cause(kind, subject) => 7 << 4 | u32::from(kind) << 8 | u32::from(subject) << 16,
        }
    }

    fn from_bits(bits: u32) -> Option<Self> {
        let lead = bits & !0xF0;
        Some(match bits >> 4 & 0xF {
            0 => Self::End,
            1 => Self::Entity,
            2 => Self::Insert(lead),
            3 => Self::Edit(lead),
            4 => Self::Remove(lead),
            5 => Self::Clear,
            6 => {
                Self::Event(*EventKind::ALL.get((bits >> 8 & 0xFF) as usize)?, (bits >> 16) as u16)
            }
            7 => Self::Cause((bits >> 8) as u8, (bits >> 16) as u16),
            _ => return None,
        })
    }
}

/// How a number differs from an earlier one. It is in the two lowest bits of the field.
mod form {
    pub const WHOLE: u64 = 0;
    pub const GRID_STEPS: u64 = 1;
    pub const BITS: u64 = 2;
    /// The number itself follows.
    pub const UNLIKE: u64 = 3;
}

/// How an entity is named. The two that were named last have the codes 0 and 1.
mod naming {
    pub const NOBODY: u64 = 2;
    /// Its id follows.
    pub const OTHER: u64 = 3;
    /// Its place follows, among those whose changes have begun in this update.
    pub const CHANGED: u64 = 4;

    /// How many bits a place among so many takes.
    pub fn width(count: usize) -> u32 {
        count.next_power_of_two().trailing_zeros()
    }
}

/// The entities whose changes have begun, by id.
type Changed = smallvec::SmallVec<[crate::id::Entity; 16]>;

/// Where an event's instance is found: the remainder of a field whose third part is its place there.
pub(super) mod found {
    pub const IN_NEW_IMAGE: u64 = 0;
    pub const IN_OLD_IMAGE: u64 = 1;
    /// Among those that came and went within the tick, in the order in which they are first named.
    pub const FLEETING: u64 = 2;
}

/// Makes a number that is near 0 a small count.
#[inline]
fn zigzag(value: i64) -> u64 {
    (value << 1 ^ value >> 63) as u64
}

fn unzigzag(count: u64) -> i64 {
    (count >> 1) as i64 ^ -((count & 1) as i64)
}
