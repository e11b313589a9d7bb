//! The journal of one kind of record.

use alloc::collections::VecDeque;

/// How to take back one write: put `old` at `place`, or without one, remove what is there.
#[derive(Debug)]
pub(super) struct Undo<R> {
    /// The index of the row. A sweep keeps the rows that are mentioned here, and renumbers them.
    pub row: u32,
    pub place: u32,
    pub old: Option<R>,
}

#[derive(Debug)]
pub(crate) struct Log<R> {
    pub(super) entries: VecDeque<Undo<R>>,
    /// How many entries have left the front.
    pub(super) forgotten: u64,
}

impl<R> Default for Log<R> {
    fn default() -> Self {
        Self { entries: VecDeque::new(), forgotten: 0 }
    }
}

/// A clone carries no history.
impl<R> Clone for Log<R> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
