//! The gameplay rules of a lockstep or rollback game: attributes, effects, abilities, messages and
//! features, written in TOML and run with the same bits on every machine.
//!
//! Its goals, in order: the same bits, right answers, a simple design, speed.
//!
//! ```
//! use tickwright::{Command, Rules, World};
//!
//! let rules = Rules::parse(r#"
//!     attribute.Speed = { base = 600 }
//!     effect.Chill = { duration = 5, modifiers = [{ attribute = "Speed", multiply = 0.8 }] }
//! "#)?;
//! let mut world = World::builder(&rules).seed(42).build();
//! let hero = world.spawn_with(Command::spawn_plain())?;
//! let saved = world.checkpoint();
//!
//! world.run(Command::apply("Chill", hero))?;
//! assert_eq!(world.get(hero, "Speed"), Some(480.into()));
//! let mispredicted = world.step().checksum();
//!
//! world.rewind(&saved)?;
//! assert_ne!(world.step().checksum(), mispredicted);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Rules`] never change. A [`World`] takes [`Command`]s and gives [`Frame`]s of [`Event`]s. Under
//! prediction, a [`Feed`] tells the game of each event once, and a [`Router`] listens behind it.
//! [`Client`] and [`Server`] add prediction keys, and a [`Suite`] plays designers' scenarios.
//! [`World::migrate`], [`World::import_entities`] and [`World::reload`] carry a world over to other rules.
//!
//! The crate is `no_std` with `alloc`. The default feature `std` adds loading from a path, a server's
//! own key, and the nearest valid spelling in errors. `spreadsheets`, also a default, reads `.xlsx` and
//! `.ods` files; `schema` adds the JSON Schema of the rules.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod action;
mod aggregate;
mod command;
mod event;
mod expr;
mod feed;
mod frame;
mod graph;
mod id;
mod keyword;
mod migration;
mod num;
mod place;
mod prediction;
mod router;
mod rules;
mod scenario;
mod shape;
mod sight;
mod signature;
mod sim;
mod state;
mod tag;
mod world;

pub use command::{
    Action, Command, DecodeCommandError, Instances, Lasting, Name, Outcome, Patch, Pick, Refusal,
    Spec,
};
pub use event::{Cause, CueDetail, Event, EventKind, Message, NewRules, RequestEnding};
#[doc(hidden)]
pub use expr::{Function, FunctionBody};
pub use feed::{EventId, Feed, Key, Notice, Status};
pub use frame::Frame;
pub use id::{
    AbilityId, AnyId, ArchetypeId, AttributeId, ComponentId, DataId, EffectId, Entity, FeatureId,
    GlobalId, Handle, Id, LinkId, TagId,
};
pub use keyword::{FeatureState, Operation, Reason};
pub use migration::{Migration, MigrationEntry, MigrationError, MigrationKind};
pub use num::{Num, ParseNumError};
pub use prediction::{
    Client, ClientId, MessageError, Received, Rejection, Request, Server, ServerLimits, Window,
};
pub use router::{
    Extension, Fields, Heard, Inbox, Listen, Payload, Router, RouterError, Subscription,
};
pub use rules::{
    Definition, Diagnostic, LoadError, Lookup, Rules, RulesBuilder, Source, UnknownName,
};
#[doc(hidden)]
pub use scenario::{Balance, Figure, Measurements, Scene, Statistic};
pub use scenario::{Failure, Mode, Reading, Scenario, Suite};
pub use state::SnapshotError;
pub use world::{
    ActiveEffect, Casting, ChannelStep, Checkpoint, Contribution, Cost, Explanation, FeatureError,
    Field, GrantedAbility, InvalidWorld, Preview, RewindError, RunningAbility, Spread, Standing,
    Tooltip, World, WorldBuilder,
};

/// Rises with each release that changes a result. Fingerprints, snapshots and replays carry it.
pub const BEHAVIOUR: u32 = 2;
