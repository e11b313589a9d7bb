//! The tests, benchmarks and examples that cross the crates of Tickwright.

pub mod arena;
pub mod workloads;

#[cfg(doctest)]
#[doc = include_str!("../docs/rollback.md")]
struct Rollback;

#[cfg(doctest)]
#[doc = include_str!("../docs/client-server.md")]
struct ClientServer;

#[cfg(doctest)]
#[doc = include_str!("../docs/own-netcode.md")]
struct OwnNetcode;

#[cfg(doctest)]
#[doc = include_str!("../docs/desync.md")]
struct Desync;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Library;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
