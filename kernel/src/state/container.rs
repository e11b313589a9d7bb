//! Where records are kept: one container for each entity, with a sorted list for each kind.

use alloc::{boxed::Box, vec::Vec};

use super::{
    Attribute, Component, Feature, Global, Grant, Header, Instance, Magnitude, Record, Request,
    Run, TagCount,
    due::FirstPeriod,
    journal::Log,
    tally::{CROWDED, Tallies, Tally},
};
use crate::{id::AttributeId, rules::defs::Defs};

/// All the records of one entity, or of the world. What a timer or a buff needs comes first, in
/// one cache line.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Container {
    pub(super) first_period: FirstPeriod,
    instances: Vec<Instance>,
    attributes: Vec<Attribute>,
    headers: Vec<Header>,
    magnitudes: Vec<Magnitude>,
    tags: Vec<TagCount>,
    rare: Option<Box<Rare>>,
}

/// What most members of a crowd never have.
#[derive(Clone, Debug, Default)]
struct Rare {
    runs: Vec<Run>,
    grants: Vec<Grant>,
    components: Vec<Component>,
    globals: Vec<Global>,
    features: Vec<Feature>,
    requests: Vec<Request>,
    tallies: Tallies,
}

impl Container {
    /// The records of one kind, in the order of their keys.
    #[inline(always)]
    pub fn list<R: Record>(&self) -> &[R] {
        R::list(self)
    }

    /// Whether it has a header. The attributes nearly always answer that without another cache line.
    #[inline(always)]
    pub(super) fn is_living(&self) -> bool {
        !self.attributes.is_empty() || !self.headers.is_empty()
    }

    #[inline]
    pub fn place<R: Record>(&self, key: R::Key) -> Option<usize> {
        self.list().binary_search_by_key(&key, R::key).ok()
    }

    /// The place of a record that is likely to be at `guess`, and the record.
    #[inline(always)]
    pub fn find_near<R: Record>(&self, key: R::Key, guess: usize) -> Option<(usize, &R)> {
        match self.list::<R>().get(guess) {
            Some(record) if record.key() == key => Some((guess, record)),
            _ => self.place::<R>(key).map(|place| (place, &self.list()[place])),
        }
    }

    #[inline(always)]
    pub fn attribute(&self, id: AttributeId) -> Option<(usize, &Attribute)> {
        // Right at once for an entity that has every attribute up to this one.
        self.find_near(id, id.index())
    }

    #[inline(always)]
    pub fn magnitude(&self, serial: u64, slot: u32) -> Option<(usize, &Magnitude)> {
        // Right at once for the first instance that has any.
        self.find_near((serial, slot), slot as usize)
    }

    /// All the modifiers of an attribute that is not intricate, if they are kept added up.
    #[inline(always)]
    pub fn tally(&self, attribute: AttributeId) -> Option<Tally> {
        if self.is_crowded() { self.rare.as_ref()?.tallies.get(attribute) } else { None }
    }

    #[inline(always)]
    pub(super) fn is_crowded(&self) -> bool {
        self.instances.len() >= CROWDED
    }

    /// Counts in an instance of a crowded container that has come or changed, or with a `sign` of −1,
    /// counts out one that is about to go or change.
    #[inline(never)]
    pub(super) fn retally(&mut self, place: usize, defs: &Defs, sign: i128) {
        let tallies = &mut self.rare.get_or_insert_default().tallies;
        match self.instances.len() {
            CROWDED if sign < 0 => *tallies = Tallies::default(),
            CROWDED => *tallies = Tallies::of(&self.instances, defs),
            _ => tallies.count(&self.instances[place], defs, sign),
        }
    }

    pub(super) fn has_true_tallies(&self, defs: &Defs) -> bool {
        let kept = self.rare.as_ref().map(|rare| rare.tallies.clone());
        kept.unwrap_or_default() == Tallies::of(&self.instances, defs)
    }
}

/// Finds the list and the log of a kind of record.
pub(crate) trait Stored: Sized {
    /// Names the kind in checksums and snapshots.
    const KIND: u8;
    fn list(container: &Container) -> &[Self];
    fn list_mut(container: &mut Container) -> &mut Vec<Self>;
    fn log(logs: &Logs) -> &Log<Self>;
    fn log_mut(logs: &mut Logs) -> &mut Log<Self>;
}

/// Something done once for each kind of record.
pub(super) trait EachKind {
    fn visit<R: Record>(&mut self);
}

macro_rules! kinds {
    ($($kind:literal $field:ident: $record:ty $(, in $rare:ident)?;)*) => {
        #[derive(Clone, Debug, Default)]
        pub(crate) struct Logs {
            $($field: Log<$record>,)*
        }

        pub(super) const KINDS: usize = [$($kind),*].len();

        pub(super) fn each_kind(job: &mut impl EachKind) {
            $(job.visit::<$record>();)*
        }

        $(impl Stored for $record {
            const KIND: u8 = $kind;

            #[inline(always)]
            fn list(container: &Container) -> &[Self] {
                $(let Some(container) = &container.$rare else { return &[] };)?
                &container.$field
            }

            #[inline(always)]
            fn list_mut(container: &mut Container) -> &mut Vec<Self> {
                $(let container = container.$rare.get_or_insert_default();)?
                &mut container.$field
            }

            #[inline(always)]
            fn log(logs: &Logs) -> &Log<Self> {
                &logs.$field
            }

            #[inline(always)]
            fn log_mut(logs: &mut Logs) -> &mut Log<Self> {
                &mut logs.$field
            }
        })*
    };
}

// A kind that is listed here is in the checkpoint, the checksum and the snapshot.
kinds! {
    0 headers: Header;
    1 attributes: Attribute;
    2 tags: TagCount;
    3 instances: Instance;
    4 runs: Run, in rare;
    5 grants: Grant, in rare;
    6 components: Component, in rare;
    7 globals: Global, in rare;
    8 features: Feature, in rare;
    9 requests: Request, in rare;
    10 magnitudes: Magnitude;
}
