//! An entity's counts of tags.

use super::Sim;
use crate::{
    id::TagId,
    state::{Row, TagCount},
    tag::lineage,
};

impl Sim<'_> {
    /// Adds one to each of these tags and their ancestors, or takes one away. It marks no reader.
    #[inline]
    pub(super) fn count_tags(&mut self, row: Row, tags: &[TagId], up: bool) {
        for &tag in tags {
            self.count_tag(row, tag, up, false);
        }
    }

    /// Counts tags for something other than an effect, and marks their readers.
    pub(super) fn grant_tags(&mut self, row: Row, tags: &[TagId], up: bool) {
        self.count_tags(row, tags, up);
        tags.iter().for_each(|&tag| self.mark_tag(row, tag));
    }

    /// Changes the entity's own count of a tag, which never goes below 0.
    pub(super) fn count_own_tag(&mut self, row: Row, tag: TagId, up: bool) {
        if up || self.state.get::<TagCount>(row, tag).is_some_and(|count| count.own > 0) {
            self.count_tag(row, tag, up, true);
            self.mark_tag(row, tag);
        }
    }

    fn mark_tag(&mut self, row: Row, tag: TagId) {
        let defs = self.defs;
        for vertex in
            lineage(tag, &defs.parents).filter_map(|tag| defs.plan.tags[tag.index()].vertex)
        {
            self.mark(vertex, row);
        }
        self.stir(row);
    }

    fn count_tag(&mut self, row: Row, leaf: TagId, up: bool, own: bool) {
        for tag in lineage(leaf, &self.defs.parents) {
            let own = u64::from(own && tag == leaf);
            match self.state.place::<TagCount>(row, tag) {
                None => {
                    debug_assert!(up, "a tag is taken back only by what gave it");
                    self.state.insert(row, TagCount { tag, own, total: 1 });
                    self.work.settling.tag_flips.push((row, tag));
                }
                Some(place) if !up && self.state.list::<TagCount>(row)[place].total == 1 => {
                    self.state.remove::<TagCount>(row, place);
                    self.work.settling.tag_flips.push((row, tag));
                }
                Some(place) => self.state.edit(row, place, |count: &mut TagCount| {
                    (count.own, count.total) = match up {
                        true => (count.own + own, count.total + 1),
                        false => (count.own - own, count.total - 1),
                    };
                }),
            }
        }
    }
}
