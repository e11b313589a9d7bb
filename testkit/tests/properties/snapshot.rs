//! A world restored from a snapshot goes on as the original does.

use tickwright::World;
use tickwright_testkit::Input;

use crate::cases::{check_all, fields, generator, same};

#[test]
fn a_world_restored_before_each_input_equals_the_straight_run() {
    check_all(generator(), 12, |playable| {
        let mut world = playable.world();
        for input in playable.inputs() {
            let mut joiner = World::restore(world.rules(), &world.snapshot())
                .map_err(|error| error.to_string())?;
            same("the last frames, then restored", &[world.last_frame()], &[joiner.last_frame()])?;
            let clone = world.clone();
            same("the last frames, then cloned", &[world.last_frame()], &[clone.last_frame()])?;
            // A snapshot holds the last frame, but lacks the open one that a step makes the last.
            let open = world.open_frame();
            let frames_part =
                *input == Input::Step && !(open.commands().is_empty() && open.events().is_empty());
            let outcome = |world: &mut World| {
                let seen = world.open_frame().events().len();
                let frame = match input {
                    Input::Step => world.step(),
                    command => {
                        command.feed(world);
                        world.open_frame()
                    }
                };
                let events = frame.events()[seen..].to_vec();
                [(events, world.checksum(), (!frames_part).then(|| world.snapshot()))]
            };
            same("straight, then restored", &outcome(&mut world), &outcome(&mut joiner))?;
            if frames_part {
                same("the fields, straight then restored", &fields(&world), &fields(&joiner))?;
            }
        }
        Ok(())
    });
}
