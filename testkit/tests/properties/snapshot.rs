//! A world restored from a snapshot goes on as the original does.

use tickwright::World;
use tickwright_testkit::{Generator, Input};

use crate::cases::{check_all, same};

#[test]
fn a_world_restored_before_each_input_equals_the_straight_run() {
    check_all(Generator::new(), 30, |playable| {
        let mut world = playable.world();
        for input in playable.inputs() {
            let mut joiner = World::restore(&playable.rules, &world.snapshot())
                .map_err(|error| error.to_string())?;
            let outcome = |world: &mut World| {
                let seen = world.open_frame().events().len();
                let frame = match input {
                    Input::Step => world.step(),
                    command => {
                        command.feed(world);
                        world.open_frame()
                    }
                };
                [(frame.events()[seen..].to_vec(), world.checksum(), world.snapshot())]
            };
            same("straight, then restored", &outcome(&mut world), &outcome(&mut joiner))?;
        }
        Ok(())
    });
}
