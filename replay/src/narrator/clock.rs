//! From ticks to seconds, in a match whose `tick_rate` may change at a reload.

use serde::Serialize;

/// From this tick, which is at this time, there are `rate` ticks in a second.
#[derive(Clone, Copy, Debug, Serialize)]
struct Pace {
    tick: u64,
    seconds: f64,
    rate: u32,
}

/// Ticks before the match is first seen count at the rate that it then has.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Clock(Vec<Pace>);

impl Clock {
    pub(super) fn new(rate: u32) -> Self {
        Self(vec![Pace { tick: 0, seconds: 0.0, rate }])
    }

    /// The steps after `tick` are at this rate.
    pub(super) fn set_rate(&mut self, tick: u64, rate: u32) {
        if self.0.last().is_none_or(|pace| pace.rate != rate) {
            self.0.push(Pace { tick, seconds: self.seconds(tick), rate });
        }
    }

    /// The time of a tick.
    pub fn seconds(&self, tick: u64) -> f64 {
        let pace = self.0.iter().rfind(|pace| pace.tick <= tick);
        pace.map_or(0.0, |it| it.seconds + (tick - it.tick) as f64 / f64::from(it.rate))
    }
}
