//! Why a simulation cannot be made, or has no report.

use tickwright::{Failure, LoadError};

/// Why a simulation cannot be made, or has no report.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// What was asked for makes no sense, or is past a limit.
    #[error("{0}")]
    Invalid(String),
    /// A variant's path leads to no number, or its rules or its scenario do not load.
    #[error("the variant `{variant}` does not load: {error}")]
    #[non_exhaustive]
    Variant {
        /// Its name.
        variant: String,
        /// All that is wrong with it.
        error: LoadError,
    },
    /// A run failed. The others are not reported, since leaving it out would bend their figures.
    #[error("the run with seed {} failed: {}", .0.seed, .0.failure)]
    Failed(FailedRun),
    /// The bytes are no tally, or are damaged.
    #[error("this is no part of a simulation, or it is damaged")]
    Damaged,
    /// The tally is of other rules, another scenario, other options or another release.
    #[error("this is a part of another simulation: its rules, scenario, options or release differ")]
    OtherSimulation,
    /// This run would be counted twice.
    #[error("run {0} would be counted twice")]
    Repeated(u64),
}

/// The first run that faulted, or broke an `expect` or an invariant.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FailedRun {
    /// Its number, from 0.
    pub run: u64,
    /// The seed under which the scenario fails again.
    pub seed: u64,
    /// The name of the first variant that failed in it.
    pub variant: String,
    /// What went wrong.
    pub failure: Failure,
}
