//! What a command does.
//!
//! Replays store these types by position: add variants at the end, and never a field.

use alloc::{boxed::Box, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::{Name, Spec};
use crate::{
    id::{
        AbilityId, ArchetypeId, AttributeId, ComponentId, DataId, EffectId, Entity, FeatureId,
        GlobalId, Handle, TagId,
    },
    keyword::FeatureState,
    num::Num,
};

/// Numbers by name.
pub(crate) type Values<I> = Vec<(Name<I>, Num)>;

/// What a [`Command`](super::Command) does, for code that looks into one, such as a server's
/// permission check. Each variant is made by the constructor of that name, which explains it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the constructors and options of `Command` document each field")]
pub enum Action {
    #[non_exhaustive]
    Spawn {
        archetype: Option<Name<ArchetypeId>>,
        bases: Values<AttributeId>,
        name: Option<Box<str>>,
    },
    #[non_exhaustive]
    Despawn {},
    #[non_exhaustive]
    Apply { effect: Name<EffectId>, level: Option<Num>, stacks: u32, data: Values<DataId> },
    #[non_exhaustive]
    ApplySpec { spec: Box<Spec>, stacks: u32 },
    #[non_exhaustive]
    Remove { instances: Instances, stacks: Option<u32>, from: Option<Entity>, pick: Pick },
    #[non_exhaustive]
    Adjust { query: String, seconds: Num, from: Option<Entity>, pick: Pick },
    #[non_exhaustive]
    Set { attribute: Name<AttributeId>, value: Num },
    #[non_exhaustive]
    Add { attribute: Name<AttributeId>, value: Num },
    #[non_exhaustive]
    SetData { handle: Handle, name: Name<DataId>, value: Num },
    #[non_exhaustive]
    AddTag { tag: Name<TagId> },
    #[non_exhaustive]
    RemoveTag { tag: Name<TagId> },
    #[non_exhaustive]
    SetGlobal { global: Name<GlobalId>, value: Num },
    #[non_exhaustive]
    Grant { ability: Name<AbilityId>, level: Option<Num> },
    #[non_exhaustive]
    Revoke { ability: Name<AbilityId>, level: Option<Num> },
    #[non_exhaustive]
    Activate { ability: Name<AbilityId>, data: Values<DataId>, targets: Box<[Entity]> },
    #[non_exhaustive]
    Cancel { query: String },
    #[non_exhaustive]
    Send { channel: Name<TagId>, data: Values<DataId>, targets: Box<[Entity]> },
    #[non_exhaustive]
    Broadcast { channel: Name<TagId>, data: Values<DataId>, targets: Box<[Entity]> },
    #[non_exhaustive]
    Cue { cue: Name<TagId> },
    #[non_exhaustive]
    Feature { feature: Name<FeatureId>, lowest: FeatureState, highest: FeatureState },
    #[non_exhaustive]
    FeatureReady { feature: Name<FeatureId> },
    #[non_exhaustive]
    FeatureFailed { feature: Name<FeatureId> },
    #[non_exhaustive]
    FeatureCancel { feature: Name<FeatureId> },
    #[non_exhaustive]
    Request { component: Name<ComponentId>, archetype: Name<ArchetypeId> },
    #[non_exhaustive]
    Release { component: Name<ComponentId>, archetype: Name<ArchetypeId> },
    #[non_exhaustive]
    ExtensionEvent { tag: Name<TagId> },
    /// A command that was given an option that it does not take.
    #[non_exhaustive]
    Malformed { option: String },
}

/// The effect instances that a removal looks at.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Instances {
    /// Those of one effect.
    Of(Name<EffectId>),
    /// Those whose tags and grants match a query.
    Matching(String),
    /// Just this one.
    One(Handle),
}

/// How many of the matching instances a command takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Pick {
    /// Every one.
    All,
    /// So many of the first applied.
    Oldest(u32),
    /// So many of the last applied.
    Newest(u32),
}
