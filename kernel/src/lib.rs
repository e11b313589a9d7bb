//! Gameplay rules for lockstep and rollback games.

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod aggregate;
mod arithmetic;
mod command;
mod event;
mod expr;
mod feed;
mod frame;
mod graph;
mod id;
mod keyword;
mod num;
mod prediction;
mod router;
mod rules;
mod scenario;
mod sim;
mod state;
mod tag;
mod world;

pub use command::{
    Action, Command, DecodeCommandError, Instances, Name, Outcome, Pick, Refusal, Spec,
};
pub use event::{Event, Message, RequestEnding};
pub use feed::{EventId, Feed, Key, Notice, Status};
pub use frame::Frame;
pub use id::{
    AbilityId, AnyId, ArchetypeId, AttributeId, ComponentId, DataId, EffectId, Entity, FeatureId,
    GlobalId, Handle, Id, TagId,
};
pub use keyword::{EventKind, FeatureState, Operation, Reason};
pub use num::{Num, ParseNumError};
pub use prediction::{
    Client, ClientId, MessageError, Received, Rejection, Request, Server, ServerLimits, Window,
};
pub use router::{
    Extension, Fields, Heard, Inbox, Listen, Payload, Router, RouterError, Subscription,
};
pub use rules::{Diagnostic, LoadError, Lookup, Rules, RulesBuilder, Source};
pub use scenario::{Failure, Mode, Reading, Scenario, Suite};
pub use state::SnapshotError;
pub use world::{
    ActiveEffect, ChannelStep, Checkpoint, Contribution, Explanation, FeatureError, Field,
    InvalidWorld, RewindError, RunningAbility, Standing, World, WorldBuilder,
};

/// Rises with each release that changes a result. Fingerprints, snapshots and replays carry it.
pub const BEHAVIOUR: u32 = 1;
