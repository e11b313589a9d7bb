//! Chooses the moments of a test that get a *trial*: a misprediction with its validations, or a restoring.
//!
//! A moment is a command or a tick. A trial reads the whole world, so one at every moment of a large
//! scenario would cost its length times its size. Instead, what happens pays for the trials: each
//! command, tick and event earns a little, and a trial comes when the earnings reach the world's size.

/// A world up to this size has a trial at every moment.
const SMALL: usize = 300;

/// What a command, a tick or an event earns, in records that a trial may read.
const EARNED: usize = 4;

/// A snapshot holds the last frame, and a misprediction replays the open one. So many of their commands and events cost as much as a record.
const FRAME_ITEMS_TO_A_RECORD: usize = 8;

/// The last moments always have a trial. Two, so that a restored world still has a tick to play.
const LAST_MOMENTS: u64 = 2;

pub(super) struct Budget {
    /// How many the play will have.
    moments: u64,
    /// Since the last trial.
    earnings: usize,
}

impl Budget {
    pub fn new(moments: u64) -> Self {
        Self { moments, earnings: 0 }
    }

    pub fn earn(&mut self, happenings: usize) {
        self.earnings = self.earnings.saturating_add(happenings.saturating_mul(EARNED));
    }

    /// Decides for the moment that now begins, counted from 1, in a world of so many records whose
    /// last and open frames have so many commands and events.
    pub fn has_trial(&mut self, moment: u64, records: usize, frame_items: usize) -> bool {
        self.earn(1);
        let size = records + frame_items / FRAME_ITEMS_TO_A_RECORD;
        let has_trial = size <= SMALL.max(self.earnings) || moment + LAST_MOMENTS > self.moments;
        if has_trial {
            self.earnings = 0;
        }
        has_trial
    }
}
