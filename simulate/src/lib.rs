//! Plays one scenario under many seeds, and reports what it measured.
//!
//! ```
//! use tickwright::Suite;
//! use tickwright_simulate::Simulation;
//!
//! let suite = Suite::parse(r#"
//!     attribute.Health = { base = 100 }
//!     effect.Hit = { chance = 0.5, execute = [{ attribute = "Health", add = -10 }] }
//!
//!     [[scenario]]
//!     name = "a swing"
//!     script = [
//!       { spawn = "dummy" },
//!       { apply = "Hit", on = "dummy" },
//!       { measure = { Hit = "dummy.Health < 100" } },
//!     ]
//!     allow_refusals = true
//! "#)?;
//! let simulation = Simulation::builder(&suite.scenarios()[0])
//!     .vary("effect.Hit.chance=0.5,1".parse()?)
//!     .runs(100)
//!     .build()?;
//!
//! let mut tally = simulation.tally();
//! while let Some(runs) = simulation.pending(&tally) {
//!     // A few at a time: show progress here, or stop.
//!     simulation.play(&mut tally, runs.start..runs.end.min(runs.start + 10))?;
//! }
//! assert_eq!(simulation.report(&tally)?.variants[1].measures[0].mean, Some(1.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! 1. A [`Simulation`] is a scenario, its *variants*, and its runs, which are numbered from 0. A run plays
//!    every variant under one seed.
//! 2. Runs are added to a [`Tally`], which holds only whole numbers. So tallies merge exactly, in any order,
//!    and travel as bytes between threads, workers and machines.
//! 3. A [`Report`] is made from a tally. Only that step uses floats, and only `+ − × ÷ √`, which give the
//!    same bits on every machine.

#![forbid(unsafe_code)]

mod builder;
mod error;
mod grid;
mod ledger;
mod observer;
#[cfg(feature = "threads")]
mod parallel;
mod render;
mod report;
mod simulation;
mod statistics;
mod sweep;
mod tally;
mod weights;

pub use builder::SimulationBuilder;
pub use error::{Error, FailedRun};
pub use report::{
    Balance, Cast, Change, Estimate, Histogram, Measure, Refusal, Report, Seeds, Uptime, Variant,
    Weight,
};
pub use simulation::{Simulation, Tolerance};
pub use sweep::Sweep;
pub use tally::Tally;
pub use weights::Stat;
