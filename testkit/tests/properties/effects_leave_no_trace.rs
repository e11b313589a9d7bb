//! Once lasting effects are gone, every value is as if they had never been applied.

use tickwright::{Action, Command};
use tickwright_testkit::{Generator, Input};

use crate::cases::{check_all, same};
use crate::model_form;

#[test]
fn applying_and_removing_leaves_no_trace() {
    check_all(Generator::new().modifiers_only(true), 60, |playable| {
        let (mut world, mut untouched) = (playable.world(), playable.world());
        for input in playable.inputs() {
            input.feed(&mut world);
            let applies = |command: &Command| {
                matches!(command.action(), Action::Apply { .. } | Action::ApplySpec { .. })
            };
            if !matches!(input, Input::Command(command) if applies(command)) {
                input.feed(&mut untouched);
            }
        }
        let mut left: Vec<_> =
            world.entities().flat_map(|id| world.effects(id)).map(|it| it.handle).collect();
        // Neither oldest nor newest first.
        while !left.is_empty() {
            let handle = left.remove(playable.seed as usize % left.len());
            // An `until` may have taken it with an earlier one.
            _ = world.run(Command::remove_instance(handle));
        }
        same(
            "after the effects, then without",
            &model_form::state(&world),
            &model_form::state(&untouched),
        )
    });
}
