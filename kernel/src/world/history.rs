//! Checkpoints, and how long they are kept.

use alloc::{
    boxed::Box,
    collections::{BTreeSet, VecDeque},
    vec::Vec,
};
use core::{
    mem,
    sync::atomic::{AtomicUsize, Ordering},
};

use super::World;
use crate::{
    frame::{Extent, Frame},
    id::Entity,
    rules::Rules,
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

    /// For the bindings: its world, its number and its tick.
    #[doc(hidden)]
    pub fn to_bits(self) -> [u64; 3] {
        [self.world as u64, self.number, self.tick]
    }

    /// For the bindings.
    #[doc(hidden)]
    pub fn from_bits([world, number, tick]: [u64; 3]) -> Self {
        Self { world: usize::try_from(world).unwrap_or(usize::MAX), number, tick }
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

/// The world as it was just before a reload, with its journal.
#[derive(Debug)]
struct Epoch {
    /// Checkpoints below this number were taken before the reload.
    next_number: u64,
    rules: Rules,
    state: State,
    open: Box<Frame>,
    closed: Box<Frame>,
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
    /// The world's earlier last frames, one for each tick from the oldest checkpoint's.
    frames: VecDeque<Box<Frame>>,
    /// Frames that are kept only for their memory.
    #[expect(clippy::vec_box, reason = "the boxes are what is kept")]
    spare_frames: Vec<Box<Frame>>,
    epochs: VecDeque<Epoch>,
}

impl History {
    pub fn new(ticks: u64) -> Self {
        static WORLDS: AtomicUsize = AtomicUsize::new(0);
        let world = WORLDS.fetch_add(1, Ordering::Relaxed);
        let (saved, frames, spare_frames, epochs) = Default::default();
        let (next_number, oldest_number) = (0, 0);
        Self { ticks, world, saved, next_number, oldest_number, frames, spare_frames, epochs }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.saved.is_empty()
    }

    /// At the end of a step, takes the frame that was the last until now, and leaves a spare one.
    #[inline(never)]
    pub fn keep(&mut self, frame: &mut Box<Frame>, state: &mut State, usual: Extent) {
        let mut spare = self.spare_frames.pop().unwrap_or_default();
        spare.trim(usual);
        self.frames.push_back(mem::replace(frame, spare));
        self.forget_old(state);
    }

    fn forget_old(&mut self, state: &mut State) {
        let oldest = state.tick().saturating_sub(self.ticks);
        let before = self.oldest_number;
        while let Some(old) = self.saved.pop_front_if(|saved| saved.mark.counters.tick < oldest) {
            self.oldest_number = old.number + 1;
        }
        if self.oldest_number == before {
            return;
        }
        let first = self
            .saved
            .front()
            .map_or((u64::MAX, state.tick()), |saved| (saved.number, saved.mark.counters.tick));
        while self.epochs.pop_front_if(|epoch| epoch.next_number <= first.0).is_some() {}
        let needed = (state.tick() - first.1) as usize;
        self.spare_frames.extend(self.frames.drain(..self.frames.len() - needed));
        // The marks from before a reload are those of another state.
        let reloaded = self.epochs.back().map_or(0, |epoch| epoch.next_number);
        state.forget(self.saved.iter().find(|it| it.number >= reloaded).map(|it| &it.mark));
    }
}

impl World {
    /// For how many ticks a checkpoint can be rewound to.
    pub fn history(&self) -> u64 {
        self.history.ticks
    }

    /// For the Bevy plugin: makes the history at least so many ticks long.
    #[doc(hidden)]
    pub fn lengthen_history(&mut self, ticks: u64) {
        self.history.ticks = self.history.ticks.max(ticks);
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

    /// The entities whose records have been written since a checkpoint, with or without an event.
    /// None if it cannot be rewound to, or if a reload has come between.
    #[doc(hidden)]
    pub fn written_since(&self, checkpoint: &Checkpoint) -> Option<BTreeSet<Entity>> {
        let History { world, saved, epochs, .. } = &self.history;
        let reloaded = epochs.back().map_or(0, |epoch| epoch.next_number);
        if checkpoint.world != *world || checkpoint.number < reloaded {
            return None;
        }
        let place = saved.binary_search_by_key(&checkpoint.number, |saved| saved.number).ok()?;
        let mut written = BTreeSet::new();
        self.state.each_written_since(&saved[place].mark, |it| written.extend(it.somebody()));
        Some(written)
    }

    /// Goes back to a checkpoint, at a cost that follows what has changed since. Later checkpoints are
    /// abandoned; this one and earlier ones stay. It takes back a [reload](Self::reload) too.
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
        let Saved { mark, extent, .. } = history.saved[place];
        let is_later = |epoch: &mut Epoch| epoch.next_number > checkpoint.number;
        while let Some(epoch) = self.history.epochs.pop_back_if(is_later) {
            self.reopen_frames(epoch.state.tick());
            (self.rules, self.state) = (epoch.rules, epoch.state);
            (self.open, self.closed) = (epoch.open, epoch.closed);
        }
        self.reopen_frames(mark.counters.tick);
        self.state.rewind(&mark);
        self.open.reopen(mark.counters.tick + 1, extent);
        Ok(())
    }

    /// Makes the frame of `tick` the last one again, and the one after it the open one.
    fn reopen_frames(&mut self, tick: u64) {
        for _ in tick..self.state.tick() {
            let earlier = self.history.frames.pop_back().unwrap_or_default();
            let reopened = mem::replace(&mut self.closed, earlier);
            self.history.spare_frames.push(mem::replace(&mut self.open, reopened));
        }
    }

    /// Takes the rules, the state and the last frame of `next`. Its own stay within reach of a rewind.
    pub(super) fn become_like(&mut self, next: Self) {
        let epoch = Epoch {
            next_number: self.history.next_number,
            rules: mem::replace(&mut self.rules, next.rules),
            state: mem::replace(&mut self.state, next.state),
            open: self.open.clone(),
            closed: mem::replace(&mut self.closed, next.closed),
        };
        if !self.history.is_empty() {
            self.history.epochs.push_back(epoch);
        }
    }
}
