//! Where records are kept: one container for each entity, with a sorted list for each kind.

use alloc::{boxed::Box, collections::BTreeMap, vec::Vec};

use super::{
    list::{Deque, List},
    log::{Log, NextPeriod},
    records::{
        Attribute, Component, Feature, Global, Grant, Header, Instance, Link, Magnitude, Record,
        Request, RollKey, Run, TagCount,
    },
    schedule::FirstPeriod,
    tally::Tallies,
};
use crate::{
    id::{AttributeId, Entity, TagId},
    rules::defs::{Defs, Followed, Summary},
    tag::lineage,
};

/// All the records of one entity, or of the world.
///
/// The fields fill three cache lines: what a reading needs, what a change needs, and the rest.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Container {
    instances: Deque<Instance>,
    attributes: Vec<Attribute>,
    header: Option<Box<Header>>,

    pub(super) first_period: FirstPeriod,
    /// What its instances do. It may say too much, and never says too little; so may the next three.
    pub summary: Summary,
    /// What effects on other entities follow of this one, as their source or through a link.
    pub followed_remotely: Followed,
    /// What the abilities hear that it has of its own or from components, as in [`Summary::hears`].
    pub own_abilities_hear: u16,
    /// Whether a live condition of a running ability reads it.
    pub watched: bool,

    tags: Vec<TagCount>,
    magnitudes: Deque<Magnitude>,
    rare: Option<Box<Rare>>,
}

/// What most members of a crowd never have.
#[derive(Clone, Debug, Default)]
struct Rare {
    runs: Vec<Run>,
    grants: Vec<Grant>,
    links: Vec<Link>,
    components: Vec<Component>,
    globals: Vec<Global>,
    features: Vec<Feature>,
    requests: Vec<Request>,
    roll_key: Vec<RollKey>,
    tallies: Option<Tallies>,
}

/// A container starts its tallies at so many instances, and keeps them down to the second count.
const CROWDED: usize = 40;
const STILL_CROWDED: usize = 32;

impl Container {
    /// The records of one kind, in the order of their keys.
    #[inline]
    pub fn list<R: Stored>(&self) -> &[R] {
        R::list(self)
    }

    /// Adds a record to a container that is part of no state, and so has nothing derived.
    pub fn push<R: Stored>(&mut self, record: R) {
        R::list_mut(self).append(|| record);
    }

    /// As [`Self::push`], for a change that leaves the records in order.
    pub fn edit_each<R: Stored>(&mut self, change: impl FnMut(&mut R)) {
        if !self.list::<R>().is_empty() {
            R::list_mut(self).as_mut_slice().iter_mut().for_each(change);
        }
    }

    #[inline]
    pub(super) fn is_living(&self) -> bool {
        self.header.is_some()
    }

    #[inline]
    pub fn place<R: Stored>(&self, key: R::Key) -> Option<usize> {
        self.list().binary_search_by_key(&key, R::key).ok()
    }

    /// The place of a record that is likely to be at `guess`, and the record.
    #[inline]
    pub fn find_near<R: Stored>(&self, key: R::Key, guess: usize) -> Option<(usize, &R)> {
        match self.list::<R>().get(guess) {
            Some(record) if record.key() == key => Some((guess, record)),
            _ => self.search(key),
        }
    }

    #[cold]
    #[inline(never)]
    fn search<R: Stored>(&self, key: R::Key) -> Option<(usize, &R)> {
        self.place::<R>(key).map(|place| (place, &self.list()[place]))
    }

    #[inline]
    pub fn attribute(&self, id: AttributeId) -> Option<(usize, &Attribute)> {
        // Right at once for an entity that has every attribute up to this one.
        match self.attributes.get(id.index()) {
            Some(attribute) if attribute.id == id => Some((id.index(), attribute)),
            _ => self.attribute_past_gaps(id),
        }
    }

    /// Whether it has one of these attributes, of which there are mostly none.
    #[inline]
    pub fn has_any(&self, attributes: &[AttributeId]) -> bool {
        #[inline(never)]
        fn search(own: &Container, attributes: &[AttributeId]) -> bool {
            attributes.iter().any(|&id| own.attribute(id).is_some())
        }
        !attributes.is_empty() && search(self, attributes)
    }

    /// Ids rise by at least one from place to place, so a later attribute tells how far back this one
    /// can be. It is just there if the entity has all between.
    #[cold]
    #[inline(never)]
    fn attribute_past_gaps(&self, id: AttributeId) -> Option<(usize, &Attribute)> {
        let latest = id.index().min(self.attributes.len().checked_sub(1)?);
        let beyond = self.attributes[latest].id.index().checked_sub(id.index())?;
        self.find_near(id, latest.saturating_sub(beyond))
    }

    #[inline]
    pub fn magnitude(&self, serial: u64, slot: u32) -> Option<(usize, &Magnitude)> {
        // Right at once for the first instance that has any.
        self.find_near((serial, slot), slot as usize)
    }

    /// Whether it may have so many instances that a pass over them is to be avoided.
    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.list::<Instance>().len() >= STILL_CROWDED
    }

    #[inline]
    pub fn tallies(&self) -> Option<&Tallies> {
        if self.is_crowded() { self.rare.as_ref()?.tallies.as_ref() } else { None }
    }

    /// What its instances do, exactly.
    #[inline]
    pub(super) fn fresh_summary(&self, owner: Entity, defs: &Defs) -> Summary {
        let summaries =
            self.list::<Instance>().iter().map(|instance| instance.summary(owner, defs));
        summaries.fold(Summary::default(), |all, each| all.union(each))
    }

    /// Takes out of the summary what only instances that have gone did.
    #[cold]
    #[inline(never)]
    pub(super) fn narrow_summary(&mut self, owner: Entity, defs: &Defs) {
        if !self.is_crowded() {
            self.summary = self.fresh_summary(owner, defs);
        }
    }

    /// Counts in a record of a crowded container that has come or changed, or with a `sign` of −1,
    /// counts out one that is about to go or change.
    #[cold]
    #[inline(never)]
    pub(super) fn retally<R: Stored>(&mut self, place: usize, defs: &Defs, sign: i128) {
        let (instances, magnitudes) = (self.instances.as_slice(), self.magnitudes.as_slice());
        let kept = &mut self.rare.get_or_insert_default().tallies;
        match kept {
            Some(_) if sign < 0 && instances.len() == STILL_CROWDED => *kept = None,
            Some(tallies) if R::KIND == Instance::KIND => {
                tallies.count_instance(&instances[place], magnitudes, defs, sign);
            }
            Some(tallies) => tallies.count_magnitude(&magnitudes[place], instances, defs, sign),
            None if sign > 0 && instances.len() >= CROWDED => {
                *kept = Some(Tallies::of(instances, magnitudes, defs));
            }
            None => {}
        }
    }

    pub(super) fn has_true_tallies(&self, defs: &Defs) -> bool {
        let kept = self.rare.as_ref().and_then(|rare| rare.tallies.as_ref());
        let fresh = || Tallies::of(self.list(), self.list(), defs);
        kept.is_none_or(|kept| self.is_crowded() && *kept == fresh())
    }

    /// The total of each tag, worked out from the `own` of these counts and from what grants tags here.
    pub fn tag_totals(&self, counts: &[TagCount], defs: &Defs) -> BTreeMap<TagId, u64> {
        let on = self.list::<Instance>().iter().filter(|instance| instance.on);
        let granted = (on.flat_map(|it| &defs.effects[it.effect.index()].grants))
            .chain(
                self.list::<Run>().iter().flat_map(|it| &defs.abilities[it.ability.index()].grants),
            )
            .chain(
                self.list::<Component>().iter().flat_map(|it| &defs.components[it.id.index()].tags),
            );
        let own = counts.iter().filter(|count| count.own > 0).map(|count| (count.tag, count.own));
        let mut totals = BTreeMap::<TagId, u64>::new();
        for (tag, count) in granted.map(|&tag| (tag, 1)).chain(own) {
            for tag in lineage(tag, &defs.parents) {
                let total = totals.entry(tag).or_default();
                *total = total.saturating_add(count);
            }
        }
        totals
    }

    /// Gives back the memory of an entity that has despawned. Others may still refer to it.
    pub(super) fn release(&mut self) {
        let Self { followed_remotely, watched, .. } = *self;
        *self = Self { followed_remotely, watched, ..Self::default() };
    }

    pub(super) fn reserve_attributes(&mut self, count: usize) {
        self.attributes.reserve_exact(count);
    }
}

/// A kind of record, with the way to its list and its log.
pub(crate) trait Stored: Record {
    fn list(container: &Container) -> &[Self];
    fn list_mut(container: &mut Container) -> &mut impl List<Self>;
    fn log(logs: &Logs) -> &Log<Self>;
    fn log_mut(logs: &mut Logs) -> &mut Log<Self>;
}

/// Something done once for each kind of record.
pub(super) trait EachKind {
    fn visit<R: Stored>(&mut self);
}

macro_rules! kinds {
    ($($field:ident: $record:ty $(, in $rare:ident)?;)*) => {
        #[derive(Clone, Debug, Default)]
        pub(crate) struct Logs {
            $($field: Log<$record>,)*
            pub(super) periods: Log<NextPeriod>,
        }

        pub(super) const KINDS: usize = {
            let mut count = 0;
            $(
                assert!(<$record>::KIND as usize == count, "kinds are listed by number");
                count += 1;
            )*
            count
        };

        #[inline]
        pub(super) fn each_kind(job: &mut impl EachKind) {
            $(job.visit::<$record>();)*
        }

        $(impl Stored for $record {
            #[inline]
            fn list(container: &Container) -> &[Self] {
                $(let Some(container) = &container.$rare else { return &[] };)?
                List::<Self>::as_slice(&container.$field)
            }

            #[inline]
            fn list_mut(container: &mut Container) -> &mut impl List<Self> {
                $(let container = container.$rare.get_or_insert_default();)?
                &mut container.$field
            }

            #[inline]
            fn log(logs: &Logs) -> &Log<Self> {
                &logs.$field
            }

            #[inline]
            fn log_mut(logs: &mut Logs) -> &mut Log<Self> {
                &mut logs.$field
            }
        })*
    };
}

// A kind that is listed here is in the checkpoint, the checksum and the snapshot.
kinds! {
    header: Header;
    attributes: Attribute;
    tags: TagCount;
    instances: Instance;
    runs: Run, in rare;
    grants: Grant, in rare;
    components: Component, in rare;
    globals: Global, in rare;
    features: Feature, in rare;
    requests: Request, in rare;
    magnitudes: Magnitude;
    roll_key: RollKey, in rare;
    links: Link, in rare;
}
