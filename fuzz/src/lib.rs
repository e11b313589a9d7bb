//! The evidence for Tickwright's promises.
//!
//! A [`Generator`] makes random rule sets and scripts from a seed. [`model`] is a second, naive implementation of the
//! rules language, which the kernel is compared with on them.

#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

mod case;
mod generate;
mod inputs;
pub mod model;
mod peers;
mod play;

pub use case::Case;
pub use generate::Generator;
pub use inputs::{Input, Playable};
pub use peers::{PeerFailure, PeerTally, simulate_peers};
pub use play::{AppendError, Campaign, Fault, Finding, Fuzzer};
