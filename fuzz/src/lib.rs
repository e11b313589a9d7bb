//! The evidence for Tickwright's promises.
//!
//! [`model`] is a second, naive implementation of the rules language, which the kernel is compared with.

#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

pub mod model;
