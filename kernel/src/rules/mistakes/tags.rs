//! Misspelt tags. A mention declares a tag, so only a near sibling shows that it was not meant.

use alloc::{format, vec, vec::Vec};
use core::cmp::Reverse;

use super::slip::{each_key, is_slip};
use crate::{
    id::TagId,
    place::Place,
    rules::{
        compile::default_cooldown_tag,
        document::{Keyed, Node, Value},
        review::{Review, TagUses, Written},
    },
    tag::lineage,
};

const FEWEST_LETTERS: usize = 5;

/// What the rules do with one tag. Most of it holds of the tag's parents too.
#[derive(Clone, Default)]
struct Usage {
    given: Option<Place>,
    /// Or removed.
    tested: Option<Place>,
    /// Tested by its own name, so that its children count.
    is_tested_whole: bool,
    /// It is in the top-level `tags`.
    is_listed: bool,
    /// A channel with a `message` table, which the game may send or hear.
    is_channel: bool,
    /// An ability waits for it to go.
    is_cooldown: bool,
    /// A cue, or the tag of a cooldown that is not in doubt.
    is_exempt: bool,
}

pub(super) fn check(review: &Review) {
    let (link, usages) = (review.link, usages(review));
    let parents = &link.defs.parents;
    let usage = |tag: TagId| &usages[tag.index()];
    let last_part = |tag: TagId| link.name(tag).rsplit('.').next().unwrap_or_default();
    let tags = || link.defs.names.ids::<TagId>().filter(|&tag| !usage(tag).is_listed);
    let suspect = |tag| {
        let Usage { given, tested, is_channel, is_exempt, .. } = *usage(tag);
        let letters = last_part(tag).chars().filter(|letter| !letter.is_numeric()).count();
        let at =
            given.xor(tested).filter(|_| letters >= FEWEST_LETTERS && !is_channel && !is_exempt);
        Some((tested.is_none(), Reverse(at?), tag))
    };
    // Where both of a pair are in doubt, one error will do: at the test, or else at the later.
    let mut suspects: Vec<_> = tags().filter_map(suspect).collect();
    if suspects.is_empty() {
        return;
    }
    suspects.sort_unstable();
    let is_used = |it: &Usage| it.given.or(it.tested).is_some() || it.is_channel;
    let mut index = Vec::new();
    for tag in tags().filter(|&tag| is_used(usage(tag))) {
        let family = parents[tag.index()].map_or(0, |parent| parent.index() as u64 + 1);
        each_key(last_part(tag), family, |key| index.push((key, tag)));
    }
    index.sort_unstable();
    // For each tag, the groups in which it shares a key with others.
    let mut groups = vec![Vec::new(); usages.len()];
    for group in index.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
        group.iter().for_each(|(_, tag)| groups[tag.index()].push(group));
    }
    let [mut is_named, mut is_refused] = [(); 2].map(|()| vec![false; usages.len()]);
    for (is_given, Reverse(at), tag) in suspects {
        // One of a family that is tested as a whole needs no test of its own, unless its sibling has one.
        let is_in_family = is_given && lineage(tag, parents).any(|it| usage(it).is_tested_whole);
        let mut near = groups[tag.index()].iter().copied().flatten().map(|entry| entry.1);
        let is_meant = |&other: &TagId| {
            let Usage { given, tested, is_channel, is_cooldown, .. } = *usage(other);
            // Mending the spelling must join a test to a gift. Two that only the game reads, or
            // only the game gives, are just two names.
            let completes = match is_given {
                true => tested.is_some() || !is_in_family && (is_channel || is_cooldown),
                false => given.is_some() || is_channel,
            };
            completes && !is_refused[other.index()] && is_slip(last_part(tag), last_part(other))
        };
        if !is_named[tag.index()]
            && let Some(other) = near.find(is_meant)
        {
            (is_named[other.index()], is_refused[tag.index()]) = (true, true);
            let fault = match is_given {
                true => "given but never tested",
                false => "tested or removed but never given",
            };
            let (name, other) = (link.name(tag), link.name(other));
            let message = format!(
                "`{name}` is {fault}, and is one letter from `{other}`; \
                 mend the spelling, or list it in the top-level `tags` if both are meant"
            );
            link.report.error(at, message);
        }
    }
}

/// By tag.
fn usages(review: &Review) -> Vec<Usage> {
    let (defs, uses) = (review.link.defs, TagUses::of(review));
    let mut usages = vec![Usage::default(); defs.parents.len()];
    let mut mark = |tag: Option<TagId>, mark: &dyn Fn(&mut Usage)| {
        let tags = tag.into_iter().flat_map(|tag| lineage(tag, &defs.parents));
        tags.for_each(|tag| mark(&mut usages[tag.index()]));
    };
    let first =
        |known: &mut Option<Place>, at: Place| *known = Some(known.map_or(at, |it| it.min(at)));
    let tag = |node: &Node| defs.names.find::<TagId>(node.text()?);
    for (&(_, tag), &at) in &uses.given {
        mark(Some(tag), &|it| first(&mut it.given, at));
    }
    for test in &uses.tests {
        mark(Some(test.tag), &|it| first(&mut it.tested, test.at));
    }
    for node in review.rules.list("tags") {
        mark(tag(node), &|it| it.is_listed = true);
    }
    for message in review.rules.map("message") {
        mark(defs.names.find(&message.name), &|it| it.is_channel = true);
    }
    let (mut exempt, mut shared) = (Vec::new(), Vec::new());
    review.each_key(|Written { key, node, .. }| {
        for node in node.items().iter().chain([node]) {
            match (key, &node.value) {
                ("cue" | "cues", _) => exempt.extend(tag(node)),
                ("cooldown_tag", _) => shared.extend(tag(node)),
                (_, Value::Dropped(name)) => {
                    mark(defs.names.find(name), &|it| first(&mut it.tested, node.at));
                }
                _ => {}
            }
        }
    });
    for (ability, def) in review.abilities() {
        mark(def.cooldown_tag, &|it| it.is_cooldown = true);
        let implied = defs.names.find(&default_cooldown_tag(&ability.name));
        mark(implied, &|it| it.is_exempt = true);
    }
    // A `cooldown_tag` is there to be shared, so one that stands alone is in doubt.
    shared.sort_unstable();
    exempt.extend(shared.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]));
    exempt.into_iter().for_each(|tag| usages[tag.index()].is_exempt = true);
    uses.tests.iter().for_each(|test| usages[test.tag.index()].is_tested_whole = true);
    usages
}
