//! Self-contained replays of [`tickwright`] matches.
//!
//! A replay holds the rules, the start, and each confirmed frame with a check of its state and its
//! events; and what the game's functions answered, if the rules call any.
//! A [`Recorder`] streams one to any writer. A [`Player`] simulates it again, in flat memory
//! and without the game's code. [`diff`] says where two replays part, and [`rebalance`] what other
//! rules would have made of a match.
//!
//! ```
//! use tickwright::{Command, Rules, World};
//! use tickwright_replay::{Player, Recorder};
//!
//! let rules = Rules::parse("attribute.Health = { base = 100 }")?;
//! let mut world = World::new(&rules);
//! let mut recorder = Recorder::new(Vec::new(), &world)?;
//! let hero = world.spawn_with(Command::spawn_plain())?;
//! for _ in 0..60 {
//!     world.run(Command::add("Health", hero, -1))?;
//!     recorder.record(world.step())?;
//! }
//! let bytes = recorder.finish_with(&world)?;
//!
//! let verified = Player::new(bytes.as_slice())?.verify()?;
//! assert_eq!((verified.last_tick, verified.checksum), (60, world.checksum()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
#![warn(clippy::missing_errors_doc)]

mod diff;
mod difference;
mod error;
mod format;
#[doc(hidden)]
pub mod narrator;
mod player;
mod rebalance;
mod recorder;
mod shared;
#[doc(hidden)]
pub mod story;

pub use diff::{Cause, Diff, DiffError, Parting, diff, diff_with_world, diff_worlds};
pub use difference::Difference;
pub use error::{Mismatch, Parted, RecordError, ReplayError};
#[doc(hidden)]
pub use format::peek;
pub use player::{Player, Verified};
pub use rebalance::{Change, Rebalanced, rebalance};
pub use recorder::Recorder;
