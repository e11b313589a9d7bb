//! [`tickwright`] on [GGRS](https://docs.rs/ggrs) sessions: rollback, lockstep, spectators and the
//! sync test.
//!
//! Implement [`Game`] for the state that your game keeps beside the world. A [`Session`] saves, loads
//! and advances both, tells of each event once, records the match, and reports a desync. It opens no
//! socket: the game carries its packets, over anything that may lose, repeat or reorder them. No type
//! of GGRS is in this API; the one outside crate in it is [`serde`].
//!
//! ```
//! use tickwright::{Command, Entity, Rules, World};
//! use tickwright_ggrs::{Game, Progress, Session};
//!
//! #[derive(Clone, serde::Serialize)]
//! struct Tug { rope: Entity }
//!
//! impl Game for Tug {
//!     type Input = i8;
//!
//!     fn tick(&mut self, world: &mut World, inputs: &[Option<i8>]) {
//!         for &pull in inputs.iter().flatten() {
//!             _ = world.run(Command::add("Position", self.rope, i32::from(pull)));
//!         }
//!     }
//!
//!     fn is_over(&self, world: &World) -> bool {
//!         world.get(self.rope, "Position") >= Some(100.into())
//!     }
//! }
//!
//! let rules = Rules::parse("attribute.Position.base = 0")?;
//! let mut peers = Vec::new();
//! for me in 0..2 {
//!     let mut world = World::new(&rules);
//!     let rope = world.spawn_with(Command::spawn_plain())?;
//!     peers.push(Session::builder(world, Tug { rope }).play(&[0, 1], me)?);
//! }
//! for me in [0, 1].into_iter().cycle() {
//!     let progress = peers[me].advance(|player, _, _| [3, -2][player])?;
//!     for (to, packet) in peers[me].packets() {
//!         peers[to].receive(me, &packet);
//!     }
//!     if progress == Progress::Over {
//!         break;
//!     }
//! }
//! assert_eq!(peers[0].world().checksum(), peers[1].world().checksum());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
#![warn(clippy::missing_errors_doc)]

mod builder;
mod contact;
mod error;
mod following;
mod game;
mod history;
mod limits;
mod link;
mod mail;
mod options;
mod packed;
mod packet;
mod pieces;
mod progress;
mod roster;
mod session;
mod slot;
mod timeline;
mod welcome;

pub use builder::SessionBuilder;
pub use error::{Desync, Halt, IssueError, StartError};
pub use game::Game;
pub use progress::Progress;
/// The version whose traits a [`Game`] and its input implement.
#[doc(no_inline)]
pub use serde;
pub use session::Session;
#[doc(no_inline)]
pub use tickwright_replay::RecordError;
