//! The tests, benchmarks and examples that cross the crates of Tickwright.

pub mod arena;
