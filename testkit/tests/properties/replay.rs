//! A recorded match plays back as it was played.

use std::error::Error;
use std::io::Cursor;

use tickwright::Frame;
use tickwright_replay::{Player, Recorder};
use tickwright_testkit::Playable;

use crate::cases::{check_all, generator, same, straight};

fn played_back(playable: &Playable, frames: &[Frame]) -> Result<Vec<Frame>, Box<dyn Error>> {
    let mut recorder = Recorder::new(Vec::new(), &playable.world())?;
    frames.iter().try_for_each(|frame| recorder.record(frame))?;
    let mut player = Player::new(Cursor::new(recorder.finish()?))?;
    Ok(std::iter::from_fn(|| player.step().transpose()).collect::<Result<_, _>>()?)
}

#[test]
fn a_replay_equals_the_straight_run() {
    check_all(generator(), 12, |playable| {
        let frames = straight(playable);
        let replayed = played_back(playable, &frames).map_err(|error| error.to_string())?;
        same("the frames, straight then replayed", &frames, &replayed)
    });
}
