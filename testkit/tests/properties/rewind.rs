//! What is rewound never happened.

use crate::cases::{check_all, frames, generator, same, straight};

#[test]
fn a_rewind_after_mispredicted_commands_equals_the_straight_run() {
    check_all(generator(), 12, |playable| {
        let inputs: Vec<_> = playable.inputs().collect();
        let rewound = frames(playable, |world, fed| {
            let (checkpoint, snapshot) = (world.checkpoint(), world.snapshot());
            let last = world.last_frame().cloned();
            // The wrong future is a piece of the same script from elsewhere.
            let wrong = inputs.iter().cycle().skip(fed * 17 + 5).take(1 + fed % 7);
            wrong.for_each(|input| input.feed(world));
            world.rewind(&checkpoint).map_err(|error| error.to_string())?;
            world.validate().map_err(|error| error.to_string())?;
            same("the last frames before and after", &[last.as_ref()], &[world.last_frame()])?;
            same("the snapshots before and after", &[snapshot], &[world.snapshot()])
        })?;
        same("the frames, straight then rewound", &straight(playable), &rewound)
    });
}

#[test]
fn playing_again_from_an_older_checkpoint_equals_the_straight_run() {
    check_all(generator(), 12, |playable| {
        let inputs: Vec<_> = playable.inputs().collect();
        let mut checkpoints = Vec::new();
        let rewound = frames(playable, |world, fed| {
            checkpoints.push((world.checkpoint(), world.last_frame().cloned()));
            let back = fed.saturating_sub(fed * 5 % 13);
            let (checkpoint, last) = &checkpoints[back];
            world.rewind(checkpoint).map_err(|error| error.to_string())?;
            same("the last frames then and now", &[last.as_ref()], &[world.last_frame()])?;
            checkpoints.truncate(back + 1);
            for input in &inputs[back..fed] {
                input.feed(world);
                checkpoints.push((world.checkpoint(), world.last_frame().cloned()));
            }
            Ok(())
        })?;
        same("the frames, straight then rewound", &straight(playable), &rewound)
    });
}
