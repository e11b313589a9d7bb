//! Where records are kept: one table for each kind, with a sorted list for each row.

use alloc::{collections::VecDeque, vec::Vec};

use super::{
    Attribute, Component, Feature, Global, Grant, Header, Instance, Magnitude, Record, Request,
    Run, TagCount,
};
use crate::id::Entity;

/// How to take back one write: put `old` at `place`, or without one, remove what is there.
#[derive(Debug)]
pub(super) struct Undo<R> {
    pub owner: Entity,
    pub place: u32,
    pub old: Option<R>,
}

#[derive(Debug)]
pub(crate) struct Table<R> {
    pub(super) rows: Vec<Vec<R>>,
    /// How many records there are in all rows.
    pub(super) count: usize,
    pub(super) log: VecDeque<Undo<R>>,
    /// How many entries have left the front of the log.
    pub(super) forgotten: u64,
}

impl<R: Record> Table<R> {
    fn new() -> Self {
        let rows = if R::OF_WORLD { alloc::vec![Vec::new()] } else { Vec::new() };
        Self { rows, count: 0, log: VecDeque::new(), forgotten: 0 }
    }
}

/// A clone carries no history.
impl<R: Record> Clone for Table<R> {
    fn clone(&self) -> Self {
        Self { rows: self.rows.clone(), count: self.count, log: VecDeque::new(), forgotten: 0 }
    }
}

/// Finds the table of a kind of record.
pub(crate) trait Stored: Sized {
    /// Names the kind in checksums and snapshots.
    const KIND: u8;
    fn table(tables: &Tables) -> &Table<Self>;
    fn table_mut(tables: &mut Tables) -> &mut Table<Self>;
}

/// Something done once for each kind of record.
pub(super) trait EachKind {
    fn visit<R: Record>(&mut self);
}

macro_rules! tables {
    ($($kind:literal $field:ident: $record:ty,)*) => {
        #[derive(Clone, Debug)]
        pub(crate) struct Tables {
            $($field: Table<$record>,)*
        }

        pub(super) const KINDS: usize = [$($kind),*].len();

        impl Tables {
            pub(super) fn new() -> Self {
                Self { $($field: Table::new(),)* }
            }
        }

        pub(super) fn each_kind(job: &mut impl EachKind) {
            $(job.visit::<$record>();)*
        }

        $(impl Stored for $record {
            const KIND: u8 = $kind;

            #[inline]
            fn table(tables: &Tables) -> &Table<Self> {
                &tables.$field
            }

            #[inline]
            fn table_mut(tables: &mut Tables) -> &mut Table<Self> {
                &mut tables.$field
            }
        })*
    };
}

// A kind that is listed here is in the checkpoint, the checksum and the snapshot.
tables! {
    0 headers: Header,
    1 attributes: Attribute,
    2 tags: TagCount,
    3 instances: Instance,
    4 runs: Run,
    5 grants: Grant,
    6 components: Component,
    7 globals: Global,
    8 features: Feature,
    9 requests: Request,
    10 magnitudes: Magnitude,
}
