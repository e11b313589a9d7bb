//! What is waiting to be settled, and then what is waiting to be reported.

use alloc::vec::Vec;

use super::pending::{Node, Pending};
use crate::{
    id::{AnyId, AttributeId, Entity, LinkId, TagId},
    num::Num,
    sim::jobs::Job,
    state::Row,
};

/// An attribute that the settling has written or looked at.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Touched {
    pub row: Row,
    pub attribute: AttributeId,
    /// Where its record was.
    pub place: u16,
    /// Whether the entity gained it in this settling.
    pub fresh: bool,
    /// What has changed since it was last worked out.
    pub stale: Stale,
    /// The base as written. Only the final bounds may cut it, so each evaluation starts from this.
    pub written: Num,
    /// The current value before the settling.
    pub old: Num,
    pub new: Num,
}

impl Touched {
    #[inline]
    pub fn is(&self, row: Row, attribute: AttributeId) -> bool {
        self.row == row && self.attribute == attribute
    }
}

/// The inputs of an attribute that have changed: a bit for each channel's modifiers, and one for the base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) struct Stale(u16);

impl Stale {
    pub const NOTHING: Self = Self(0);
    pub const BASE: Self = Self(1 << 15);

    #[inline]
    pub fn channel(channel: u8) -> Self {
        Self(1 << channel)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn without_base(self) -> Self {
        Self(self.0 & !Self::BASE.0)
    }

    pub fn has_base(self) -> bool {
        self.0 & Self::BASE.0 != 0
    }

    /// Whether a modifier of this channel or an earlier one has changed.
    pub fn reaches(self, channel: u8) -> bool {
        self.0.trailing_zeros() <= u32::from(channel)
    }
}

/// An instance that may have gone on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::sim) struct Switched {
    pub row: Row,
    pub serial: u64,
    /// False for one that has just landed.
    pub was_there: bool,
}

/// A link that has come to differ. One settling writes each at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::sim) struct Relinked {
    pub row: Row,
    pub link: LinkId,
    pub old: Entity,
    pub new: Entity,
    /// Whether its holder came to be in this settling.
    pub fresh: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::sim) enum Runs {
    /// An entity's own.
    Of(Row),
    /// Those whose live conditions read an entity, or the world's globals.
    Reading(Row),
}

#[derive(Debug, Default)]
pub(in crate::sim) struct Settling {
    pub(super) pending: Pending,
    pub touched: Vec<Touched>,
    pub switched: Vec<Switched>,
    pub relinked: Vec<Relinked>,
    /// One entry for each time that a count left 0 (true) or reached it.
    pub tag_flips: Vec<(Row, TagId, bool)>,
    /// Instances whose `until` is to be tested.
    pub untils: Vec<(Row, u64)>,
    /// Runs that are to be tested.
    pub rechecks: Vec<Runs>,
    /// Runs that are to be cancelled.
    pub ending_runs: Vec<(Row, u64)>,
    /// The members of each cycle that was cut, sorted.
    pub(super) cuts: Vec<Vec<Node>>,
    /// The hooks of what has just ended.
    pub end_hooks: Vec<(Job, AnyId)>,
    /// Whether several operations are making one settling, which is reported after the last.
    pub batch: bool,
    pub without_shortcuts: bool,
    pub shortcuts_taken: [u64; 3],
}

impl Settling {
    #[inline]
    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    #[inline]
    pub fn allows_shortcuts(&self) -> bool {
        !(self.batch | self.without_shortcuts)
    }

    /// Whether a settling would have nothing to do but report tags.
    #[inline]
    pub fn has_only_tags(&self) -> bool {
        let tests = self.untils.len() | self.rechecks.len();
        self.touched.len() | tests == 0 && !self.has_pending() && !self.has_rare_reports()
    }

    /// Whether there is anything to report but attributes and tags.
    #[inline]
    pub fn has_rare_reports(&self) -> bool {
        self.cuts.len() | self.end_hooks.len() | self.switched.len() | self.relinked.len() != 0
    }
}
