//! An entity's counts of tags.

use super::Sim;
use crate::{
    id::TagId,
    rules::defs::EffectDef,
    state::{Row, TagCount, Writer},
    tag::lineage,
};

impl Sim<'_> {
    /// Counts the tags of an instance that has gone on or off. It marks no reader.
    #[inline]
    pub(super) fn count_granted_tags(&mut self, row: Row, def: &EffectDef, up: bool) {
        #[inline(never)]
        fn count_all<const UP: bool>(sim: &mut Sim<'_>, row: Row, counts: &[(TagId, u32)]) {
            let (writer, flips) = (&mut sim.state.writer(row), &mut sim.work.settling.tag_flips);
            let mut place = 0;
            for &(tag, total) in counts {
                place = place_from(writer, place, tag);
                if count(writer, place, TagCount { tag, own: 0, total: total.into() }, UP) {
                    flips.push((row, tag, UP));
                }
            }
        }
        match &*def.plan.tag_counts {
            [] => {}
            counts if up => count_all::<true>(self, row, counts),
            counts => count_all::<false>(self, row, counts),
        }
    }

    /// Counts tags for something other than an effect, and marks their readers.
    #[inline]
    pub(super) fn grant_tags(&mut self, row: Row, tags: &[TagId], up: bool) {
        for &tag in tags {
            self.count_tag(row, TagCount { tag, own: 0, total: 1 }, up);
            self.mark_tag(row, tag);
        }
    }

    /// Changes the entity's own count of a tag, which never goes below 0.
    pub(super) fn count_own_tag(&mut self, row: Row, tag: TagId, up: bool) {
        if up || self.state.get::<TagCount>(row, tag).is_some_and(|count| count.own > 0) {
            self.count_tag(row, TagCount { tag, own: 1, total: 1 }, up);
            self.mark_tag(row, tag);
        }
    }

    fn mark_tag(&mut self, row: Row, tag: TagId) {
        let defs = self.defs;
        for vertex in
            lineage(tag, &defs.parents).filter_map(|tag| defs.plan.tags[tag.index()].vertex)
        {
            if self.may_follow(row, defs.plan.vertices[vertex as usize].bit.signals) {
                self.mark(vertex, row);
            }
        }
        self.recheck_runs_reading(row);
    }

    /// Changes the counts of a tag and of its ancestors. It marks no reader.
    pub(super) fn count_tag(&mut self, row: Row, leaf: TagCount, up: bool) {
        let writer = &mut self.state.writer(row);
        for tag in lineage(leaf.tag, &self.defs.parents) {
            let change = TagCount { tag, own: if tag == leaf.tag { leaf.own } else { 0 }, ..leaf };
            let place = place_from(writer, 0, tag);
            if count(writer, place, change, up) {
                self.work.settling.tag_flips.push((row, tag, up));
            }
        }
    }
}

/// Where the count of a tag is, or would be. That is at `first` or later.
#[inline(always)]
fn place_from(writer: &Writer<'_>, first: usize, tag: TagId) -> usize {
    const FEW: usize = 12;
    let counts = writer.own().list::<TagCount>();
    if counts.len() > FEW {
        return counts.partition_point(|count| count.tag < tag);
    }
    let mut place = first;
    while counts.get(place).is_some_and(|count| count.tag < tag) {
        place += 1;
    }
    place
}

/// Adds to one count, or takes from it. Returns whether it left or reached 0.
#[inline(always)]
fn count(writer: &mut Writer<'_>, place: usize, change: TagCount, up: bool) -> bool {
    let counts = writer.own().list::<TagCount>();
    match counts.get(place).filter(|count| count.tag == change.tag) {
        None => {
            debug_assert!(up, "a tag is taken back only by what gave it");
            writer.insert_tag(place, change);
        }
        Some(count) if !up && count.total == change.total => writer.remove::<TagCount>(place),
        Some(_) => {
            writer.edit(place, |count: &mut TagCount| {
                (count.own, count.total) = match up {
                    true => (count.own + change.own, count.total + change.total),
                    false => (count.own - change.own, count.total - change.total),
                };
            });
            return false;
        }
    }
    true
}
