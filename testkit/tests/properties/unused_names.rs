//! Names that nothing uses change no event, though they make the used ones share bits in summaries.

use tickwright::{Event, Frame, World};
use tickwright_testkit::{Case, Input};

use crate::cases::{check, generator, same, seeds};

/// Names sort into ids, so these put the used names of each kind a whole turn of their bits apart.
fn padded(case: &Case) -> Case {
    let mut rules = case.rules().to_owned();
    for (table, letter, bits, keys) in
        [("attribute", "A", 64, ""), ("effect", "E", 7, "duration = 1"), ("ability", "B", 8, "")]
    {
        for used in
            (0..8).filter(|used| case.rules().contains(&format!("[{table}.{letter}{used}]")))
        {
            rules.extend((1..bits).map(|pad| format!("\n[{table}.{letter}{used}_{pad}]\n{keys}")));
        }
    }
    let leaves = ["State.Wet", "State.Hot", "Mark", "Kind.Fire", "Kind.Ice", "Other"];
    let tags: String =
        leaves.iter().flat_map(|tag| (1..48).map(move |pad| format!("'{tag}_{pad}', "))).collect();
    let rules = rules.replacen("tags = [", &format!("tags = [{tags}"), 1) + "\n";
    Case::new(case.seed(), rules, case.steps().to_vec())
}

/// The events in words, without the reports of faults, whose number is no part of the result.
fn story(case: &Case) -> Result<Vec<String>, String> {
    let playable = case.playable().ok_or("the case is not playable")?;
    let mut world = World::builder(&playable.rules).seed(playable.seed).build();
    let mut story = Vec::new();
    for input in playable.inputs().chain([&Input::Step]) {
        input.feed(&mut world);
        if let Input::Step = input {
            let events = world.last_frame().into_iter().flat_map(Frame::events);
            let events = events.filter(|it| !matches!(it, Event::Saturated | Event::DivideByZero));
            story.extend(events.map(|event| world.describe(event)));
        }
    }
    world.validate().map_err(|fault| fault.to_string())?;
    Ok(story)
}

#[test]
fn names_that_share_their_bits_give_the_same_events() {
    for seed in seeds(15) {
        check(&generator().whole_language(seed % 2 == 0).case(seed), |case| {
            same("as it is, then padded", &story(case)?, &story(&padded(case))?)
        });
    }
}
