//! Once lasting effects are gone, every value is as if they had never been applied.

use tickwright::{Action, Command};
use tickwright_testkit::Input;

use crate::cases::{check, generator, same, seeds};
use crate::model_form;

#[test]
fn applying_and_removing_leaves_no_trace() {
    for seed in seeds(60) {
        check(&generator().modifiers_only(true).case(seed), |case| {
            // An import would bring effects into the world that is to have none.
            let playable = case.playable().ok_or("the case is not playable")?.with_handles();
            let (mut world, mut untouched) = (playable.world(), playable.world());
            for input in playable.inputs() {
                input.feed(&mut world);
                let applies = |command: &Command| {
                    matches!(
                        command.action(),
                        Action::Apply { .. } | Action::ApplyFor { .. } | Action::ApplySpec { .. }
                    )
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
}
