//! Checkpoints, and how long they are kept.

use alloc::collections::VecDeque;
use core::sync::atomic::{AtomicUsize, Ordering};

use super::World;
use crate::{
    frame::{Extent, Frame},
    state::{Mark, State},
};

/// A moment that its world can be rewound to, any number of times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Checkpoint {
    world: usize,
    number: u64,
    tick: u64,
}

impl Checkpoint {
    /// The world's tick when it was taken.
    pub fn tick(&self) -> u64 {
        self.tick
    }
}

/// Why a world cannot go back to a checkpoint. The world is unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RewindError {
    /// It is older than the world's history.
    #[error("the checkpoint is older than the world's history: raise `WorldBuilder::history`")]
    TooOld,
    /// It was taken in a future that an earlier rewind gave up.
    #[error("the checkpoint is from a future that an earlier rewind abandoned")]
    Abandoned,
    /// It was taken in another world; a clone is another world.
    #[error("the checkpoint is from another world")]
    OtherWorld,
}

#[derive(Debug)]
struct Saved {
    number: u64,
    mark: Mark,
    /// How much of the open frame was there.
    extent: Extent,
}

#[derive(Debug)]
pub(super) struct History {
    pub ticks: u64,
    /// Tells worlds apart. It is no part of the state.
    world: usize,
    saved: VecDeque<Saved>,
    next_number: u64,
    /// Checkpoints below this number are too old.
    oldest_number: u64,
    /// Copies of the frames, as they were before their step, that a checkpoint was taken in the middle of.
    frames: VecDeque<Frame>,
}

impl History {
    pub fn new(ticks: u64) -> Self {
        static WORLDS: AtomicUsize = AtomicUsize::new(0);
        let world = WORLDS.fetch_add(1, Ordering::Relaxed);
        Self {
            ticks,
            world,
            saved: VecDeque::new(),
            next_number: 0,
            oldest_number: 0,
            frames: VecDeque::new(),
        }
    }

    #[inline]
    pub fn keep_open_frame(&mut self, open: &Frame) {
        let is_within = |saved: &Saved| {
            saved.mark.counters.tick + 1 == open.tick && saved.extent != Extent::default()
        };
        if self.saved.back().is_some_and(is_within) {
            self.frames.push_back(open.clone());
        }
    }

    #[inline]
    pub fn forget_old(&mut self, state: &mut State) {
        let oldest = state.tick().saturating_sub(self.ticks);
        let before = self.oldest_number;
        while let Some(old) = self.saved.pop_front_if(|saved| saved.mark.counters.tick < oldest) {
            self.oldest_number = old.number + 1;
        }
        if self.oldest_number != before {
            state.forget(self.saved.front().map(|saved| &saved.mark));
            while self.frames.pop_front_if(|frame| frame.tick <= oldest).is_some() {}
        }
    }
}

impl World {
    /// For how many ticks a checkpoint can be rewound to.
    pub fn history(&self) -> u64 {
        self.history.ticks
    }

    /// Marks the present, open frame included. From here on each change is journalled, for as long
    /// as a checkpoint is within the world's history.
    pub fn checkpoint(&mut self) -> Checkpoint {
        let (mark, extent, history) = (self.state.mark(), self.open.extent(), &mut self.history);
        let number = match history.saved.back() {
            // A stalled session saves one frame again and again.
            Some(last) if (last.mark, last.extent) == (mark, extent) => last.number,
            _ => {
                history.saved.push_back(Saved { number: history.next_number, mark, extent });
                history.next_number += 1;
                history.next_number - 1
            }
        };
        Checkpoint { world: history.world, number, tick: mark.counters.tick }
    }

    /// Goes back to a checkpoint, at a cost that follows what has changed since. Later checkpoints are
    /// abandoned; this one and earlier ones stay.
    ///
    /// # Errors
    ///
    /// The checkpoint is too old, abandoned, or another world's. The world is then unchanged.
    pub fn rewind(&mut self, checkpoint: &Checkpoint) -> Result<(), RewindError> {
        let history = &mut self.history;
        if checkpoint.world != history.world {
            return Err(RewindError::OtherWorld);
        }
        if checkpoint.number < history.oldest_number {
            return Err(RewindError::TooOld);
        }
        let place = history.saved.binary_search_by_key(&checkpoint.number, |saved| saved.number);
        let place = place.map_err(|_| RewindError::Abandoned)?;
        history.saved.truncate(place + 1);
        let Saved { mark, extent, .. } = &history.saved[place];
        self.state.rewind(mark);
        let tick = mark.counters.tick + 1;
        while let Some(frame) = history.frames.pop_back_if(|frame| frame.tick >= tick) {
            *self.open = frame;
        }
        self.open.reopen(tick, *extent);
        Ok(())
    }
}
