//! The tables between names and ids.

use alloc::{string::String, vec::Vec};
use core::cmp::Ordering;

use crate::id::{AnyId, Id, TABLES};

/// Each kind's names, spelled as they were defined, in the order of [`Names::compare`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Names([Vec<String>; TABLES]);

impl Names {
    /// The order "by name": of the ASCII-lowercased UTF-8 bytes.
    pub fn compare(a: &str, b: &str) -> Ordering {
        let lower = |byte: u8| byte.to_ascii_lowercase();
        a.bytes().map(lower).cmp(b.bytes().map(lower))
    }

    /// Gives one kind its names, which must be sorted and distinct.
    pub fn set<I: Id>(&mut self, names: Vec<String>) {
        debug_assert!(names.is_sorted_by(|a, b| Self::compare(a, b).is_lt()));
        self.0[I::TABLE] = names;
    }

    #[inline]
    pub fn all<I: Id>(&self) -> &[String] {
        &self.0[I::TABLE]
    }

    pub fn find<I: Id>(&self, name: &str) -> Option<I> {
        let found = self.all::<I>().binary_search_by(|each| Self::compare(each, name));
        found.ok().map(I::from_index)
    }

    #[inline]
    pub fn contains<I: Id>(&self, id: I) -> bool {
        id.index() < self.all::<I>().len()
    }

    pub fn get(&self, id: AnyId) -> Option<&str> {
        let (table, index) = id.place();
        self.0[table].get(index).map(String::as_str)
    }
}
