//! Sets of tags, and queries over them.

use alloc::{boxed::Box, vec::Vec};

use crate::id::TagId;

/// Tags together with all their ancestors.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct TagSet {
    all: Box<[TagId]>,
    /// Those that are not there only as ancestors.
    named: Box<[TagId]>,
}

/// Whether a tag's descendants count for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Descendants,
    Exactly,
}

/// `tag`, then its parent, and so on to the root. `parents` is indexed by tag.
pub(crate) fn lineage(tag: TagId, parents: &[Option<TagId>]) -> impl Iterator<Item = TagId> {
    core::iter::successors(Some(tag), |tag| parents[tag.index()])
}

impl TagSet {
    pub fn new(tags: impl IntoIterator<Item = TagId>, parents: &[Option<TagId>]) -> Self {
        let set = |mut tags: Vec<TagId>| {
            tags.sort_unstable();
            tags.dedup();
            Box::<[_]>::from(tags)
        };
        let named = set(tags.into_iter().collect());
        Self { all: set(named.iter().flat_map(|&tag| lineage(tag, parents)).collect()), named }
    }

    pub fn as_slice(&self) -> &[TagId] {
        &self.all
    }

    #[inline]
    pub fn contains(&self, tag: TagId) -> bool {
        self.all.binary_search(&tag).is_ok()
    }

    #[inline]
    pub fn has(&self, tag: TagId, reach: Reach) -> bool {
        match reach {
            Reach::Descendants => self.contains(tag),
            Reach::Exactly => self.named.binary_search(&tag).is_ok(),
        }
    }

    #[inline]
    pub fn matches(&self, query: &Query) -> bool {
        match *query {
            Query::Tag(tag) => self.contains(tag),
            _ => query.holds(&|tag, reach| self.has(tag, reach)),
        }
    }
}

/// Tags joined by `and`, `or` and `not`. The limit on nesting bounds its depth.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Query {
    Tag(TagId),
    Not(Box<Query>),
    All(Box<[Query]>),
    Any(Box<[Query]>),
    Exactly(TagId),
}

impl Query {
    pub fn holds(&self, has: &impl Fn(TagId, Reach) -> bool) -> bool {
        match self {
            Self::Tag(tag) => has(*tag, Reach::Descendants),
            Self::Exactly(tag) => has(*tag, Reach::Exactly),
            Self::Not(query) => !query.holds(has),
            Self::All(queries) => queries.iter().all(|query| query.holds(has)),
            Self::Any(queries) => queries.iter().any(|query| query.holds(has)),
        }
    }

    /// Whether it holds of one tag together with its ancestors.
    pub fn holds_of(&self, tag: TagId, parents: &[Option<TagId>]) -> bool {
        self.holds(&|wanted, reach| match reach {
            Reach::Descendants => lineage(tag, parents).any(|each| each == wanted),
            Reach::Exactly => tag == wanted,
        })
    }

    /// Visits each tag that the query mentions.
    pub fn each_tag(&self, visit: &mut impl FnMut(TagId)) {
        match self {
            Self::Tag(tag) | Self::Exactly(tag) => visit(*tag),
            Self::Not(query) => query.each_tag(visit),
            Self::All(queries) | Self::Any(queries) => {
                queries.iter().for_each(|query| query.each_tag(visit));
            }
        }
    }
}
