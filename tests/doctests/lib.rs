//! Runs the Rust examples of the README and the manual.

#[cfg(doctest)]
#[doc = include_str!("../../docs/rollback.md")]
struct Rollback;

#[cfg(doctest)]
#[doc = include_str!("../../docs/client-server.md")]
struct ClientServer;

#[cfg(doctest)]
#[doc = include_str!("../../docs/own-netcode.md")]
struct OwnNetcode;

#[cfg(doctest)]
#[doc = include_str!("../../docs/desync.md")]
struct Desync;

#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Library;

#[cfg(doctest)]
#[doc = include_str!("../../docs/saves.md")]
struct Saves;

#[cfg(doctest)]
#[doc = include_str!("../../docs/tooltips.md")]
struct Tooltips;

#[cfg(doctest)]
#[doc = include_str!("../../docs/simulating.md")]
struct Simulating;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;
