//! Definitions and snapshots that nothing uses, and new names, change no later frame but for those names.

use tickwright::World;
use tickwright_testkit::{Edit, Input};

use super::cycles::Excuses;
use super::{check_patches, cuts, is_news, moments, text};
use crate::cases::same;

/// The events of these inputs in words, and whether a cycle was cut.
fn story(mut world: World, inputs: &[&Input]) -> (Vec<String>, bool) {
    let (mut story, mut has_cut, mut told) = (Vec::new(), false, world.open_frame().events().len());
    for input in inputs.iter().copied().chain([&Input::Step]) {
        input.feed(&mut world);
        if let (Input::Step, Some(frame)) = (input, world.last_frame()) {
            let events = frame.events()[std::mem::take(&mut told)..].iter().filter(is_news);
            story
                .extend(events.map(|event| format!("{}: {}", frame.tick(), world.describe(event))));
            has_cut |= cuts(frame);
        }
    }
    (story, has_cut)
}

/// Each value and base, but for those of the unused attribute.
fn values(world: &World) -> Vec<String> {
    let is_unused = |id| matches!(world.rules().name(id), "A" | "A_new");
    let mut all = Vec::new();
    for entity in world.entities() {
        for (id, value) in world.attributes(entity).filter(|it| !is_unused(it.0)) {
            all.push(format!(
                "{entity} {} {value} {:?}",
                world.rules().name(id),
                world.base(entity, id)
            ));
        }
    }
    all
}

/// The later commands and specs are those that were made under the old rules.
#[test]
fn a_patch_to_unused_definitions_changes_no_later_frame_but_for_names() {
    let excuses = Excuses::default();
    let edits = [Edit::Unused, Edit::UnusedSnapshots, Edit::RenamesInOrder];
    check_patches(20, &edits, |playable, patched| {
        for moment in moments(playable, 3).into_iter().take(2) {
            let mut reloaded = moment.world.clone();
            reloaded.reload(patched.rules()).map_err(text)?;
            let [before, after] = [&moment.world, &reloaded].map(values);
            let before: Vec<_> = before.iter().map(|line| patched.renamed(line)).collect();
            let (old, has_cut) = story(moment.world, &moment.rest);
            let old: Vec<_> = old.iter().map(|line| patched.renamed(line)).collect();
            let verdict = same("the values before and after", &before, &after).and_then(|()| {
                same("without the patch, then with it", &old, &story(reloaded, &moment.rest).0)
            });
            excuses.judge(patched.rules(), moment.has_cut || has_cut, verdict)?;
        }
        Ok(())
    });
    excuses.close("unused definitions");
}
