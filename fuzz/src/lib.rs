//! Random play on a [`tickwright`] rule set, in search of a broken invariant or another [`Fault`].
//!
//! A [`Fuzzer`] plays as a game would, on all cores, and shrinks what it finds to a scenario of a
//! few steps. `tickwright fuzz` is this on the command line; use the crate for rules that call the
//! game's functions.

#![forbid(unsafe_code)]

mod campaign;
mod dice;
mod fault;
mod finding;
mod fuzzer;
mod game;
mod linking;
mod player;
mod repertoire;
mod run;
mod shrink;
mod step;

pub use campaign::Campaign;
pub use fault::Fault;
pub use finding::Finding;
pub use fuzzer::Fuzzer;
