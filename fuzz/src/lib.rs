//! Random play on a [`tickwright`] rule set, in search of a broken invariant or another [`Fault`].
//!
//! A [`Fuzzer`] plays as a game would, on all cores, and shrinks what it finds to a scenario of a
//! few steps. `tickwright fuzz` is this on the command line; use the crate for rules that call the
//! game's functions.
//!
//! The feature `unstable-equipment` is for Tickwright's own tests. What it adds is hidden from these
//! pages, and may change in any release.

#![forbid(unsafe_code)]

mod play;

pub use play::{Campaign, Fault, Finding, Fuzzer};

#[cfg(feature = "unstable-equipment")]
mod case;
#[cfg(feature = "unstable-equipment")]
mod generate;
#[cfg(feature = "unstable-equipment")]
#[allow(clippy::exhaustive_enums, reason = "nothing is promised of the equipment")]
mod inputs;
#[cfg(feature = "unstable-equipment")]
#[doc(hidden)]
pub mod model;
#[cfg(feature = "unstable-equipment")]
mod peers;

#[cfg(feature = "unstable-equipment")]
#[doc(hidden)]
pub use {
    case::Case,
    generate::Generator,
    inputs::{Input, Playable},
    peers::{PeerFailure, PeerTally, simulate_peers},
};
