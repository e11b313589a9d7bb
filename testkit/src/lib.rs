//! What Tickwright's own tests are made with; `docs/testing.md` says how they are used.
//!
//! A [`Generator`] turns a seed into a [`Case`]: a rule set and a script. The kernel plays it as a
//! [`Playable`], the reference [`model`] plays its text, and [`simulate_peers`] plays it over a bad
//! network, as [`simulate_secrets`] does to look for leaks. [`Patched`] makes random changes to its rules.

#![forbid(unsafe_code)]

mod case;
mod dice;
mod generate;
mod inputs;
pub mod model;
mod peers;
mod secrets;

pub use case::Case;
pub use generate::{Edit, Generator, Patched};
pub use inputs::{Input, Playable, load};
pub use peers::{PeerFailure, PeerTally, simulate_peers, simulate_secrets};
