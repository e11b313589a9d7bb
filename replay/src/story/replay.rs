//! The story of a replay, or of a part of it.

use std::io::Read;

use super::Story;
use crate::{Player, ReplayError, narrator::Narrator};

/// The greatest [`Story::size`] of a replay. A browser holds all of it as one string at first.
const MOST: usize = 4_000_000;

/// Why a replay gives no story.
#[derive(Debug, thiserror::Error)]
#[expect(clippy::exhaustive_enums, reason = "it is hidden from users")]
pub enum StoryError {
    /// It cannot be played that far.
    #[error(transparent)]
    Replay(#[from] ReplayError),
    /// There is more than a viewer can hold.
    #[error("tick {tick} takes the page past its limit of {MOST} events and points")]
    TooLong {
        /// The first that does not fit.
        tick: u64,
    },
}

impl Story {
    /// Plays a replay from its start, and tells the ticks `from` and `to` and those between, each
    /// with its events. `progress` is given every tick that is played.
    ///
    /// # Errors
    ///
    /// As [`Player::play_to`] for either tick, and if the story grows too long.
    pub fn of_replay<R: Read>(
        mut player: Player<R>,
        from: Option<u64>,
        to: Option<u64>,
        mut progress: impl FnMut(u64),
    ) -> Result<Self, StoryError> {
        let mut step = |player: &mut Player<R>| {
            progress(player.world.tick());
            player.step()
        };
        let from = from.unwrap_or(player.first_tick());
        let mut story = if from <= player.first_tick() {
            player.play_to(from)?;
            Self::new(&mut player.world)
        } else {
            let mut narrator = Narrator::new(&player.world);
            while player.world.tick() < from - 1
                && let Some(frame) = step(&mut player)?
            {
                narrator.meet(&frame, &player.world);
            }
            Self::blank(from, narrator)
        };
        while to.is_none_or(|to| player.world.tick() < to)
            && let Some(frame) = step(&mut player)?
        {
            story.add(&frame, &mut player.world);
            if story.size() > MOST {
                return Err(StoryError::TooLong { tick: story.last_tick });
            }
        }
        // This fails if the replay has no such tick.
        for tick in to.into_iter().chain((player.world.tick() < from).then_some(from)) {
            player.play_to(tick)?;
        }
        if let Some(tail) = player.tail().cloned() {
            story.add(&tail, &mut player.world);
        }
        Ok(story)
    }
}
