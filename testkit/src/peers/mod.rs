//! Plays random rules between simulated machines, over a seeded bad network.

mod audit;
mod prediction;
mod rollback;

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use tickwright::Command;

use crate::Generator;

/// Longer waits in a script are cut to this, so that most ticks have something to mispredict.
const LONGEST_WAIT: usize = 6;

/// How much of the rare paths some simulations reached.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PeerTally {
    /// Rewinds after a wrong guess.
    pub rollbacks: u64,
    /// Peers and clients that joined in mid-match.
    pub late_joins: u64,
    /// Events that were confirmed.
    pub confirmed: u64,
    /// Events that were predicted and cancelled.
    pub cancelled: u64,
    /// Events of a request that were confirmed at a later tick than was predicted.
    pub late_events: u64,
    /// Requests that were accepted.
    pub accepted: u64,
    /// Requests that were rejected for themselves.
    pub rejected: u64,
    /// Requests that were rejected for their parent.
    pub orphaned: u64,
    /// Snapshots that a client took in mid-match.
    pub restores: u64,
}

/// A promise that was broken.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("peer simulation {seed}: {cause}")]
#[non_exhaustive]
pub struct PeerFailure {
    /// Gives the same failure again.
    pub seed: u64,
    /// What went wrong.
    pub cause: String,
}

type Checked<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn ensure(holds: bool, cause: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(cause().into()) }
}

/// Plays the case for a seed twice: between 2 to 8 rollback peers, and between a server and 1 to 7
/// predicting clients. Some of each join late. It adds what it reached to `tally`.
///
/// Every machine must confirm the very frames of an undisturbed run and end on its checksum, tell of
/// each event once as predicted and once as decided, and hear of each key once.
pub fn simulate_peers(seed: u64, tally: &mut PeerTally) -> Result<(), PeerFailure> {
    let mut simulate = || -> Checked {
        let playable = Generator::new().case(seed).playable().ok_or("the case is not playable")?;
        let playable = playable.with_every_command();
        let (mut script, mut idle): (Vec<Vec<Command>>, _) = (playable.ticks(), 0);
        script.retain(|commands| {
            idle = if commands.is_empty() { idle + 1 } else { 0 };
            idle <= LONGEST_WAIT
        });
        let dice = &mut Dice(ChaCha8Rng::seed_from_u64(seed));
        rollback::simulate(&playable, &script, dice, tally)?;
        prediction::simulate(&playable, &script, dice, tally)
    };
    simulate().map_err(|cause| PeerFailure { seed, cause: cause.to_string() })
}

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }
}
