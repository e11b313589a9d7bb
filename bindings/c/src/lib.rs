//! Tickwright's C library: the flat layer behind checked handles and pointers. It holds all of the
//! project's `unsafe`.
//!
//! # Safety
//!
//! Every function has the same contract, which the header states. A pointer is null or misaligned, which is
//! an error, or else points to as much as its count says; and text ends with a NUL. A handle may be any
//! number at all.

#![allow(clippy::missing_safety_doc, reason = "the crate's comment gives the one contract")]

mod callbacks;
mod command;
mod errors;
#[rustfmt::skip]
mod generated;
mod input;
mod output;
mod table;
/// cbindgen:ignore
#[cfg(test)]
mod tests;
/// cbindgen:ignore
#[cfg(feature = "tools")]
#[rustfmt::skip]
mod tools;
/// cbindgen:ignore
#[cfg(any(target_family = "wasm", clippy))]
mod wasm;
