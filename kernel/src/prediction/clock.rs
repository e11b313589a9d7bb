//! Keeps a client just far enough ahead for its requests to arrive in time.
//!
//! It counts the game's calls, which come once a tick, as *beats*. Now and then a message carries the
//! beat, and the update of the tick in which the server got it carries it back. That tick, less the beat,
//! is how far a request's tick must be ahead of the beat at which it is sent.

use alloc::collections::VecDeque;

/// An idle client sends its beat once in so many.
const PING_INTERVAL: u64 = 4;
const SAMPLES: usize = 16;
/// Ticks to spare.
const MARGIN: i64 = 1;
const MOST_STEPS: i64 = 8;

#[derive(Debug, Default)]
pub(super) struct Clock {
    beat: u64,
    /// The latest leads that were needed.
    leads: VecDeque<i64>,
}

impl Clock {
    /// None if the game does not use this clock, and between pings.
    pub fn ping(&self) -> Option<u64> {
        (self.beat % PING_INTERVAL == 1).then_some(self.beat)
    }

    pub fn hear(&mut self, beat: u64, tick: u64) {
        if beat <= self.beat {
            self.leads.push_front(tick as i64 - beat as i64);
            self.leads.truncate(SAMPLES);
        }
    }

    /// How many steps a world at `tick` takes on this beat, going no further than `last`.
    pub fn steps(&mut self, tick: u64, last: u64) -> u32 {
        self.beat += 1;
        let mut leads = [i64::MIN; SAMPLES];
        leads.iter_mut().zip(&self.leads).for_each(|(copy, lead)| *copy = *lead);
        leads.sort_unstable_by(|a, b| b.cmp(a));
        // One packet in eight may be late, so that a stray one does not send the client racing ahead.
        let behind = match self.leads.len() {
            0 => 1,
            count => self.beat as i64 + leads[count / 8] + MARGIN - tick as i64,
        };
        // Being one tick too far ahead is not worth a stutter.
        let steps = if behind == 0 { 1 } else { behind.clamp(0, MOST_STEPS) };
        (steps as u64).min(last.saturating_sub(tick)) as u32
    }
}
