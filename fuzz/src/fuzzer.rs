//! Plays runs on all cores until one has a fault, or the budget is spent.

use std::num::NonZeroU64;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use tickwright::Suite;

use crate::{campaign::Campaign, finding::Finding, repertoire::Repertoire, run::Run};

/// Progress is reported between batches of runs. They grow until one takes this long.
const BATCH_TIME: Duration = Duration::from_millis(250);

/// Plays a rule set at random, as a game would, until it finds a [`Fault`](crate::Fault).
///
/// Runs are numbered, and the seed and its number decide all of a run. The finding is that of the
/// first run that has one, however many threads rayon's current pool has.
///
/// ```
/// use tickwright::Suite;
/// use tickwright_fuzz::{Fault, Fuzzer};
///
/// let suite = Suite::parse(r#"
///     attribute.Health = { base = 100 }
///     effect.Hit.execute = [{ attribute = "Health", add = -60 }]
///     invariant = [{ name = "no debt", holds = "target.Health >= 0" }]
/// "#)?;
/// let campaign = Fuzzer::new(&suite).runs(100).play(|_| ());
/// let finding = campaign.finding().expect("two hits are too many");
/// assert!(matches!(finding.fault(), Fault::Invariant { name, .. } if name == "no debt"));
/// assert_eq!(finding.steps(), 3);
/// # Ok::<(), tickwright::LoadError>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Fuzzer {
    suite: Suite,
    seed: u64,
    budget: Budget,
    shard: u64,
    shards: NonZeroU64,
    stop: Arc<AtomicBool>,
}

#[derive(Debug, Clone, Copy)]
enum Budget {
    Runs(u64),
    Time(Duration),
}

impl Fuzzer {
    /// Plays for ten seconds, with seed 0.
    pub fn new(suite: &Suite) -> Self {
        let budget = Budget::Time(Duration::from_secs(10));
        let (shards, stop) = (NonZeroU64::MIN, Arc::default());
        Self { suite: suite.clone(), seed: 0, budget, shard: 0, shards, stop }
    }

    /// Another seed gives other runs.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Plays so many runs, of all shards together, however long they take.
    pub fn runs(self, runs: u64) -> Self {
        Self { budget: Budget::Runs(runs), ..self }
    }

    /// Starts runs for so long, however many that makes. Shrinking a finding comes on top.
    pub fn time(self, time: Duration) -> Self {
        Self { budget: Budget::Time(time), ..self }
    }

    /// Plays only every `count`th run, starting with run `index`. So the indexes from 0 to
    /// `count - 1` share the runs out.
    pub fn shard(self, index: u64, count: NonZeroU64) -> Self {
        Self { shard: index, shards: count, ..self }
    }

    /// Starts no more runs once another thread has set this flag, as at Ctrl-C.
    #[doc(hidden)]
    pub fn stop_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: flag, ..self }
    }

    /// Plays, and shrinks what it finds. `progress` sees the campaign so far, again and again.
    #[must_use]
    pub fn play(&self, mut progress: impl FnMut(&Campaign)) -> Campaign {
        let (repertoire, start) = (Repertoire::of(&self.suite), Instant::now());
        let (end, time) = match self.budget {
            Budget::Runs(runs) => (runs, Duration::MAX),
            Budget::Time(time) => (u64::MAX, time),
        };
        let numbers = (0..).map_while(|turn| self.shards.get().checked_mul(turn));
        let numbers = numbers.map_while(|number| number.checked_add(self.shard));
        let mut numbers = numbers.take_while(|&number| number < end);
        let mut campaign = Campaign::new(self.suite.rules(), &repertoire);
        let first_fault = AtomicU64::new(u64::MAX);
        let goes_on = || start.elapsed() < time && !self.stop.load(Ordering::Relaxed);
        let play = |&number: &u64| {
            let is_wanted = number < first_fault.load(Ordering::Relaxed) && goes_on();
            let run = is_wanted.then(|| Run::play(&self.suite, &repertoire, self.seed, number))?;
            if run.fault.is_some() {
                first_fault.fetch_min(number, Ordering::Relaxed);
            }
            Some(run)
        };
        let mut size = 4 * rayon::current_num_threads();
        while campaign.finding.is_none() && goes_on() {
            let (batch, begun): (Vec<_>, _) = ((&mut numbers).take(size).collect(), Instant::now());
            if batch.is_empty() {
                break;
            }
            let runs: Vec<_> = batch.par_iter().with_max_len(1).map(play).collect();
            size *= if begun.elapsed() < BATCH_TIME { 2 } else { 1 };
            for run in runs.into_iter().flatten() {
                campaign.count(&run);
                campaign.finding = Finding::of(&self.suite, self.seed, run);
                if campaign.finding.is_some() {
                    break;
                }
            }
            progress(&campaign);
        }
        campaign
    }
}
