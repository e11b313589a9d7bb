//! Random play on a [`tickwright`] rule set, in search of a broken invariant or another [`Fault`].
//!
//! A [`Fuzzer`] plays as a game would, on all cores, and shrinks what it finds to a scenario of a
//! few steps. `tickwright fuzz` is this on the command line; use the crate for rules that call the
//! game's functions.

#![forbid(unsafe_code)]

mod play;

pub use play::{Campaign, Fault, Finding, Fuzzer};
