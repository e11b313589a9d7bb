//! Warns of expressions that cannot read what they seem to.

use alloc::{collections::BTreeSet, format};

use super::Placed;
use crate::{
    expr::{Fact, Op, Read},
    rules::{review::Review, warning::Warning},
};

pub(super) fn review(review: &Review, modifiers: &[Placed]) {
    let link = review.link;
    review.each_key(|written| {
        written.each_value(|part| {
            if let Some(id) = review.any_attribute_read(part)
                && link.defs.attributes[id.index()].meta
            {
                let message = format!(
                    "`{}` is a meta attribute and always reads 0; in its `on_change`, read `new`",
                    link.name(id)
                );
                link.report.warn(Warning::ReadsMeta, &[written.owner], part.at, message);
            }
        });
    });
    snapshots_without_tags(review, modifiers);
}

/// A snapshot that is taken with the spec has no target yet, so "+20% against undead" is lost.
fn snapshots_without_tags(review: &Review, modifiers: &[Placed]) {
    let qualified = modifiers.iter().filter(|(_, modifier, _)| modifier.target_tags.is_some());
    let qualified: BTreeSet<_> = qualified.map(|(_, modifier, _)| modifier.attribute).collect();
    for effect in &review.effects {
        for snapshot in effect.def.inputs.snapshots.iter().filter(|it| !it.reads_target) {
            let read = snapshot.value.ops().iter().find_map(|op| match op {
                Op::Read(Read {
                    fact: Fact::Current(id) | Fact::Bonus(id) | Fact::Upto(id, _),
                    ..
                }) => qualified.get(id),
                _ => None,
            });
            if let Some(attribute) = read.map(|&id| review.attribute(id)) {
                let message = format!(
                    "this snapshot is taken before there is a target, so it misses the modifiers \
                     of `{}` that have `target_tags`; read it outside `snapshot`",
                    attribute.name
                );
                let (report, warning) = (review.link.report, Warning::SnapshotWithoutTags);
                report.warn(warning, &[&effect.keys, &attribute.node], snapshot.at, message);
            }
        }
    }
}
