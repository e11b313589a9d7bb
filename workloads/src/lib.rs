//! The work that Tickwright's benchmarks time, written once for criterion and for the comparison with peers.
//!
//! All of it goes through the public API, with rules from TOML, and asserts what it computes.

pub mod arena;
mod bench;
mod catalogue;
mod crowd;
mod crowd_rules;
mod duels;
pub mod growth;
mod lists;
mod matches;
pub mod plan;
mod saves;
mod scenarios;
mod serving;
mod single;
mod tables;

pub use catalogue::{CATALOGUE, Entry};
pub use crowd::{Checkpoints, Crowd, Rollback};
pub use duels::{Duels, RecordedDuels};
pub use matches::{Arena, MATCH, Verify};
pub use saves::Opening;
pub use serving::Serving;
pub use single::{Buff, Dependent};

/// Work that can be repeated for as long as a benchmark likes, and that knows what it should have computed.
pub trait Workload {
    /// Does the work so many times.
    fn run(&mut self, iterations: u64);

    /// Panics unless the values are those that all the iterations so far should have left.
    /// Work that asserts all of it in each iteration has nothing to add.
    fn check(&mut self) {}
}
