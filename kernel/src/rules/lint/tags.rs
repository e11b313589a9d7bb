//! Warns of tags that are tested but never given, and of messages that nobody sends.

use alloc::format;

use crate::{
    id::{Indexed, TagId},
    rules::{
        document::Table,
        review::{Bearer, Review, TagUses, each_key},
        warning::Warning,
    },
};

/// Warns of each tag once, where it is first tested.
pub(super) fn review(review: &Review, tests: &Table) {
    let (link, mut uses) = (review.link, TagUses::of(review));
    // A scenario that sends a message or gives a tag shows that the game does.
    each_key(tests, &[], |written| {
        if matches!(written.key, "send" | "broadcast" | "add_tag") {
            uses.note(written);
        }
    });
    let (given, mut tests) = (uses.given, uses.tests);
    let is_given = |bearer, tag| given.contains_key(&(bearer, tag));
    tests.retain(|it| !is_given(it.bearer, it.tag) && !warning(it.bearer).is_allowed_by(it.owner));
    tests.sort_unstable_by_key(|test| (test.bearer, test.tag, test.at));
    tests.dedup_by_key(|test| (test.bearer, test.tag));
    for test in tests {
        let (bearer, name) = (test.bearer, link.name(test.tag));
        let declare = "list it in the top-level `tags`";
        let message = match bearer {
            Bearer::Entity | Bearer::Source => {
                format!("`{name}` is tested but never given; if the game gives it, {declare}")
            }
            Bearer::OwnCount if is_given(Bearer::Entity, test.tag) => format!(
                "`remove_tag` takes only what `add_tag` or an archetype gave, and neither gives \
                 `{name}` itself; `remove_matching` removes the effects that grant it"
            ),
            Bearer::OwnCount => {
                format!("`{name}` is removed but never given; if the game gives it, {declare}")
            }
            Bearer::Effect => format!("`{name}` is tested, but no effect has or grants it"),
            Bearer::Ability => format!("`{name}` is tested, but no ability has it in `tags`"),
            Bearer::ExactMessage if is_given(Bearer::Message, test.tag) => {
                format!("nobody sends `{name}` itself; `match = \"partial\"` hears its children")
            }
            Bearer::Message | Bearer::ExactMessage => {
                format!("nobody sends `{name}`; if the game does, {declare}")
            }
        };
        let others = given.range((bearer, TagId::at(0))..=(bearer, TagId::at(u16::MAX)));
        let slip = link.report.slip(name, others.map(|(&(_, other), _)| link.name(other)));
        link.report.warn_of_spelling(warning(bearer), &[], test.at, message, slip);
    }
}

fn warning(bearer: Bearer) -> Warning {
    match bearer {
        Bearer::Message | Bearer::ExactMessage => Warning::NeverSent,
        Bearer::Entity | Bearer::OwnCount | Bearer::Source | Bearer::Effect | Bearer::Ability => {
            Warning::NeverGiven
        }
    }
}
