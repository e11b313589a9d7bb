//! What the fields of actions are made of.
//!
//! Replays store the public types by position: add variants at the end, and never a field.

use alloc::{boxed::Box, string::String, sync::Arc, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::{
    expr::{Expr, Whom},
    id::{DataId, EffectId, Entity, Handle, Id, LinkId},
    num::Num,
    signature::Signature,
};

/// Something that the rules define, by id or by name. Commands in a frame hold only ids.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Name<I> {
    /// An id that was looked up before.
    Id(I),
    /// A name, which is looked up when the command runs.
    Text(Box<str>),
}

impl<I: Id> From<I> for Name<I> {
    #[inline]
    fn from(id: I) -> Self {
        Self::Id(id)
    }
}

impl<I: Id> From<&str> for Name<I> {
    fn from(name: &str) -> Self {
        Self::Text(name.into())
    }
}

impl<I: Id> From<&String> for Name<I> {
    fn from(name: &String) -> Self {
        name.as_str().into()
    }
}

impl<I: Id> From<String> for Name<I> {
    fn from(name: String) -> Self {
        Self::Text(name.into())
    }
}

impl<I: Id> Name<I> {
    /// The id of a name that has been resolved.
    #[inline]
    pub(crate) fn id(&self) -> I {
        match self {
            Self::Id(id) => *id,
            Self::Text(_) => unreachable!("a world resolves a command before it runs it"),
        }
    }
}

/// Numbers by name.
pub(crate) type Values<I> = Vec<(Name<I>, Num)>;

/// Expressions by name, sorted by id.
pub(crate) type DataExprs = Box<[(DataId, Expr)]>;

/// An entity for each of some links.
pub(crate) type Links = Vec<(Name<LinkId>, Entity)>;

/// One entity or a list of them, as the rules name it.
#[derive(Clone, Debug)]
pub(crate) enum On {
    One(Whom),
    /// The list that the ability or listener last received.
    Targets,
    /// Those whose link at this place is that entity.
    Linked(Whom, u16),
}

/// How long an application lasts, in place of its effect's `duration`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Lasting {
    /// So many seconds.
    Seconds(Num),
    /// Until it is removed.
    Forever,
}

/// [`Instances`], as the rules say it.
#[derive(Clone, Debug)]
pub(crate) enum Removal {
    Of(EffectId),
    Matching(Box<str>),
    /// `remove = "self"`.
    Itself,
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

/// An effect with its source, level, data and source snapshots: what a projectile carries.
///
/// It is a plain value, to keep in the game's own state. [`World::make_spec`](crate::World::make_spec)
/// makes one and [`Command::apply_spec`](crate::Command::apply_spec) applies it. One that is stored
/// still applies after a patch: its names follow `was`, and a snapshot that is new is taken as it lands.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "StoredSpec", into = "StoredSpec")]
pub struct Spec {
    pub(crate) effect: Name<EffectId>,
    pub(crate) source: Entity,
    pub(crate) level: Num,
    pub(crate) data: Values<DataId>,
    /// One for each snapshot of the effect; those that read the target are 0.
    pub(crate) snapshots: Vec<Num>,
    /// What each snapshot says. Empty if the effect's id is only a place: then so are the snapshots.
    pub(crate) captured: Arc<[Signature]>,
}

/// The signatures ride in a variant, so that a spec without them is stored as its first five fields.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Spec")]
struct StoredSpec {
    effect: StoredEffect,
    source: Entity,
    level: Num,
    data: Values<DataId>,
    snapshots: Vec<Num>,
}

#[derive(Serialize, Deserialize)]
enum StoredEffect {
    Id(EffectId),
    Text(Box<str>),
    Capturing(EffectId, Vec<Signature>),
}

impl From<Spec> for StoredSpec {
    fn from(Spec { effect, source, level, data, snapshots, captured }: Spec) -> Self {
        let effect = match effect {
            Name::Id(id) if captured.is_empty() => StoredEffect::Id(id),
            Name::Id(id) => StoredEffect::Capturing(id, captured.to_vec()),
            Name::Text(text) => StoredEffect::Text(text),
        };
        Self { effect, source, level, data, snapshots }
    }
}

impl From<StoredSpec> for Spec {
    fn from(StoredSpec { effect, source, level, data, snapshots }: StoredSpec) -> Self {
        let (effect, captured) = match effect {
            StoredEffect::Id(id) => (Name::Id(id), Arc::default()),
            StoredEffect::Text(text) => (Name::Text(text), Arc::default()),
            StoredEffect::Capturing(id, captured) => (Name::Id(id), captured.into()),
        };
        Self { effect, source, level, data, snapshots, captured }
    }
}

impl Spec {
    /// The effect.
    pub fn effect(&self) -> &Name<EffectId> {
        &self.effect
    }

    /// The entity that made it, which may have despawned since.
    pub fn source(&self) -> Entity {
        self.source
    }

    /// Its level.
    pub fn level(&self) -> Num {
        self.level
    }
}

/// A rule set as a replay or a message carries it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Patch {
    pub(crate) fingerprint: u64,
    /// The game's functions that the rules call, apart from those whose stand-ins serve.
    pub(crate) functions: Vec<String>,
    pub(crate) files: Vec<(String, Vec<u8>)>,
    #[serde(skip)]
    pub(crate) handover: super::Handover,
}
