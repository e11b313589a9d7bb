//! Gameplay rules for lockstep and rollback games.

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]
#![allow(dead_code, unused_imports)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod arithmetic;
mod expr;
mod id;
mod keyword;
mod num;
mod rules;
mod tag;

pub use id::{
    AbilityId, AnyId, ArchetypeId, AttributeId, ComponentId, DataId, EffectId, Entity, FeatureId,
    GlobalId, Handle, Id, TagId,
};
pub use keyword::{EventKind, FeatureState, Operation, Reason};
pub use num::{Num, ParseNumError};
pub use rules::{Diagnostic, LoadError, Lookup, Rules, RulesBuilder, Source};

/// Rises with each release that changes a result. Fingerprints, snapshots and replays carry it.
pub const BEHAVIOUR: u32 = 1;
