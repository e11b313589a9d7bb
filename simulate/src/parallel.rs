//! Plays runs on every core.

use std::{
    ops::Range,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

use crate::{Error, Report, Simulation, Tally};

/// The most runs that a thread plays before it merges them.
const SLICE: u64 = 128;

impl Simulation {
    /// Plays all that it takes, on every core, and reports.
    ///
    /// # Errors
    ///
    /// A run fails.
    pub fn run(&self) -> Result<Report, Error> {
        let mut tally = self.tally();
        while let Some(runs) = self.pending(&tally) {
            self.play_in_parallel(&mut tally, runs, &AtomicBool::new(false), || ())?;
        }
        self.report(&tally)
    }

    /// As [`play`](Self::play), with the same result, on the threads of rayon's pool. It calls `progress`
    /// after each run. Once `stop` is set it begins no more, and the tally holds those that were played.
    ///
    /// # Errors
    ///
    /// As [`play`](Self::play).
    pub fn play_in_parallel(
        &self,
        tally: &mut Tally,
        runs: Range<u64>,
        stop: &AtomicBool,
        progress: impl Fn() + Sync,
    ) -> Result<(), Error> {
        self.admit(tally, &runs)?;
        let share = runs.end.saturating_sub(runs.start) / rayon::current_num_threads() as u64;
        let slice = (share / 8).clamp(1, SLICE);
        let (next, end, all) =
            (AtomicU64::new(runs.start), AtomicU64::new(runs.end), Mutex::new(tally));
        let is_wanted = |run: &u64| *run < end.load(Relaxed) && !stop.load(Relaxed);
        let work = || {
            while let Some(first) = Some(next.fetch_add(slice, Relaxed)).filter(is_wanted) {
                let mut own = self.tally();
                for run in (first..first + slice).take_while(is_wanted) {
                    // Earlier runs go on, since one of them may fail too, and the first is reported.
                    if !self.play_one(&mut own, run) {
                        end.fetch_min(run, Relaxed);
                    }
                    progress();
                }
                all.lock().unwrap_or_else(PoisonError::into_inner).merge(&own)?;
            }
            Ok(())
        };
        rayon::broadcast(|_| work()).into_iter().collect()
    }
}
