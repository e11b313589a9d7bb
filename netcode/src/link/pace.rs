//! Slows a machine that runs ahead of the others, which would otherwise do all the guessing.
//!
//! Each machine knows its *lead*: how far it has run past the other's newest input. The latency is in
//! both leads, so half their difference is how far this machine is ahead. GGRS works out the same from
//! reports that it sends by the wall clock; this counts only calls.

use std::{collections::BTreeMap, mem};

/// Over how many ticks the leads are averaged.
const SAMPLE_TICKS: i32 = 30;

/// Being fewer ticks ahead is left alone.
const TOLERANCE: i32 = 3;

/// A machine that is ahead sits out one call in so many, until it no longer is.
const SIT_OUT_EVERY: i32 = 4;

#[derive(Debug, Default)]
pub(super) struct Pace {
    /// By machine: the sum of this one's lead less that one's.
    sums: BTreeMap<usize, i32>,
    ticks: i32,
    /// For how many more calls it is slowed.
    slowed: i32,
}

impl Pace {
    /// Whether to run no tick in this call.
    pub fn sits_out(&mut self) -> bool {
        self.slowed = (self.slowed - 1).max(0);
        self.slowed % SIT_OUT_EVERY == 1
    }

    /// Notes a tick that has run, with the difference of the leads for each machine.
    pub fn sample(&mut self, differences: impl Iterator<Item = (usize, i32)>) {
        if self.slowed > 0 {
            return;
        }
        differences.for_each(|(machine, by)| *self.sums.entry(machine).or_default() += by);
        self.ticks += 1;
        if self.ticks == SAMPLE_TICKS {
            let most = mem::take(self).sums.into_values().max().unwrap_or(0);
            let ahead = most / (2 * SAMPLE_TICKS);
            self.slowed = if ahead >= TOLERANCE { ahead * SIT_OUT_EVERY } else { 0 };
        }
    }
}
