//! The tables between names and ids.

use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::cmp::Ordering;

use crate::id::{AnyId, Id, RawId, TABLES};

#[derive(Clone, Debug, Default)]
pub(crate) struct Names([Table; TABLES]);

/// One kind's names, spelled as they were defined, in the order of [`Names::compare`].
#[derive(Clone, Debug, Default)]
struct Table {
    names: Vec<String>,
    ids: Vec<RawId>,
    /// The id for the stamp of each name, and of each former name.
    by_stamp: BTreeMap<u64, RawId>,
}

impl Table {
    #[inline]
    fn current(&self, id: RawId) -> Option<RawId> {
        match self.ids.get(usize::from(id.place())) {
            Some(&there) if there.is(id) || id.stamp().is_none() => Some(there),
            _ => self.moved(id),
        }
    }

    #[cold]
    fn moved(&self, id: RawId) -> Option<RawId> {
        self.by_stamp.get(&id.stamp()?).copied()
    }

    fn find(&self, name: &str) -> Option<RawId> {
        let place = self.names.binary_search_by(|each| Names::compare(each, name));
        place.ok().map(|place| self.ids[place])
    }

    fn follow(&self, name: &str) -> Option<RawId> {
        self.find(name).or_else(|| self.by_stamp.get(&RawId::stamp_of(name)).copied())
    }
}

impl Names {
    /// The order "by name": of the ASCII-lowercased UTF-8 bytes.
    pub fn compare(a: &str, b: &str) -> Ordering {
        let lower = |byte: u8| byte.to_ascii_lowercase();
        a.bytes().map(lower).cmp(b.bytes().map(lower))
    }

    /// Gives one kind its names, which must be sorted and distinct.
    pub fn set<I: Id>(&mut self, names: Vec<String>) {
        debug_assert!(names.is_sorted_by(|a, b| Self::compare(a, b).is_lt()));
        let stamps = names.iter().map(|name| RawId::stamp_of(name)).collect();
        self.set_stamped::<I>(names, stamps);
    }

    /// For rules in which nothing is looked up by name.
    pub fn set_unsorted<I: Id>(&mut self, names: Vec<String>) {
        let stamps = (1 << 16..).take(names.len()).collect();
        self.set_stamped::<I>(names, stamps);
    }

    fn set_stamped<I: Id>(&mut self, names: Vec<String>, stamps: Vec<u64>) {
        let mut table = Table::default();
        for (mut stamp, place) in stamps.into_iter().zip(0..) {
            // Ids are equal if their stamps are, so two names with one hash must not share it.
            while table.by_stamp.contains_key(&stamp) {
                stamp += 1;
            }
            table.by_stamp.insert(stamp, RawId::new(place, stamp));
            table.ids.push(RawId::new(place, stamp));
        }
        self.0[I::TABLE] = Table { names, ..table };
    }

    /// Lets a former name lead to `id`, unless it leads somewhere already. Returns where it leads.
    pub fn add_former(&mut self, name: &str, id: AnyId) -> AnyId {
        let (table, raw) = id.split();
        id.with(*self.0[table].by_stamp.entry(RawId::stamp_of(name)).or_insert(raw))
    }

    #[inline]
    pub fn all<I: Id>(&self) -> &[String] {
        &self.0[I::TABLE].names
    }

    /// Every id of one kind, in order.
    pub fn ids<I: Id>(&self) -> impl ExactSizeIterator<Item = I> + Clone + use<'_, I> {
        self.0[I::TABLE].ids.iter().map(|&raw| I::from_raw(raw))
    }

    pub fn find<I: Id>(&self, name: &str) -> Option<I> {
        self.0[I::TABLE].find(name).map(I::from_raw)
    }

    /// What has this name, or had it before a rename.
    pub fn follow<I: Id>(&self, name: &str) -> Option<I> {
        self.0[I::TABLE].follow(name).map(I::from_raw)
    }

    /// As [`Self::follow`], among the kind of `like`.
    pub fn follow_any(&self, name: &str, like: AnyId) -> Option<AnyId> {
        self.0[like.split().0].follow(name).map(|raw| like.with(raw))
    }

    /// The stamp of what has, or had, a name with this stamp.
    pub fn follow_stamp(&self, table: usize, stamp: u64) -> Option<u64> {
        self.0.get(table)?.by_stamp.get(&stamp)?.stamp()
    }

    /// Whether an id is one of these rules' own, so that its place can be trusted.
    #[inline]
    pub fn has<I: Id>(&self, id: I) -> bool {
        let raw = id.raw();
        self.0[I::TABLE].ids.get(usize::from(raw.place())).is_some_and(|there| there.is(raw))
    }

    pub fn has_any(&self, id: AnyId) -> bool {
        self.current_any(id).is_some_and(|current| current.split().1.is(id.split().1))
    }

    /// These rules' own id for one that may come from other rules, or be only a place.
    #[inline]
    pub fn current<I: Id>(&self, id: I) -> Option<I> {
        self.0[I::TABLE].current(id.raw()).map(I::from_raw)
    }

    pub fn current_any(&self, id: AnyId) -> Option<AnyId> {
        let (table, raw) = id.split();
        self.0[table].current(raw).map(|raw| id.with(raw))
    }

    pub fn get(&self, id: AnyId) -> Option<&str> {
        let (table, raw) = id.split();
        let table = &self.0[table];
        table.current(raw).map(|raw| table.names[usize::from(raw.place())].as_str())
    }
}
