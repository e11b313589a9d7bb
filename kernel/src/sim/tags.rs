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
        fn count_all(sim: &mut Sim<'_>, row: Row, counts: &[(TagId, u32)], up: bool) {
            let (writer, flips) = (&mut sim.state.writer(row), &mut sim.work.settling.tag_flips);
            for &(tag, total) in counts {
                if count(writer, TagCount { tag, own: 0, total: total.into() }, up) {
                    flips.push((row, tag, up));
                }
            }
        }
        if !def.plan.tag_counts.is_empty() {
            count_all(self, row, &def.plan.tag_counts, up);
        }
    }

    /// Counts tags for something other than an effect, and marks their readers.
    #[inline]
    pub(super) fn grant_tags(&mut self, row: Row, tags: &[TagId], up: bool) {
        for &tag in tags {
            self.count_tag(row, tag, up, false);
            self.mark_tag(row, tag);
        }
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
            if self.may_follow(row, defs.plan.vertices[vertex as usize].bit.signals) {
                self.mark(vertex, row);
            }
        }
        self.recheck_runs_reading(row);
    }

    fn count_tag(&mut self, row: Row, leaf: TagId, up: bool, own: bool) {
        let writer = &mut self.state.writer(row);
        for tag in lineage(leaf, &self.defs.parents) {
            let change = TagCount { tag, own: u64::from(own && tag == leaf), total: 1 };
            if count(writer, change, up) {
                self.work.settling.tag_flips.push((row, tag, up));
            }
        }
    }
}

/// Adds to one count, or takes from it. Returns whether it left or reached 0.
#[inline(always)]
fn count(writer: &mut Writer<'_>, change: TagCount, up: bool) -> bool {
    const FEW: usize = 12;
    let counts = writer.own().list::<TagCount>();
    let is_before = |count: &TagCount| count.tag < change.tag;
    let place = match counts.len() <= FEW {
        true => counts.iter().take_while(|count| is_before(count)).count(),
        false => counts.partition_point(is_before),
    };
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
