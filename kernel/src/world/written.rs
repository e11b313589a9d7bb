//! What lets a test of a large world look at only a part of it.

use alloc::vec::Vec;

use super::World;
use crate::{id::Entity, place::Place};

impl World {
    /// Does `work`, and adds to `written` each entity whose records it wrote, with or without an
    /// event, perhaps more than once. The work must not rewind, or step further than the history reaches.
    pub(crate) fn noting_writes<T>(
        &mut self,
        written: &mut Vec<Entity>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        // The checkpoint keeps a history from forgetting what follows the mark.
        if !self.history.is_empty() {
            self.checkpoint();
        }
        let mark = self.state.mark();
        let result = work(self);
        if self.state.mark().has_writes_since(&mark) {
            self.state.each_written_since(&mark, |entity| written.extend(entity.somebody()));
            self.stop_noting_writes();
        }
        result
    }

    /// Stops the journal that [`noting_writes`](Self::noting_writes) has started, unless a checkpoint needs it.
    pub(crate) fn stop_noting_writes(&mut self) {
        if self.history.is_empty() {
            self.state.forget(None);
        }
    }

    /// Does `work`, and gives the places in the rules that are known of the faults that it reported,
    /// each after the place of its event in the frame.
    pub(crate) fn noting_faults<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (T, Vec<(usize, Place)>) {
        self.work.blamed = Some(Vec::new());
        (work(self), self.work.blamed.take().unwrap_or_default())
    }

    /// How many records it has, which is what a validation or a snapshot costs.
    pub(crate) fn record_count(&self) -> usize {
        self.state.record_count()
    }
}
