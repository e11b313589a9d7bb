//! What a world says has happened.
//!
//! Replays check a digest of these types by position: add variants at the end, and never a field.

mod digest;
mod list;
mod packer;

use alloc::{boxed::Box, vec::Vec};

pub(crate) use list::EventList;
use serde::Serialize;

use crate::{
    id::{
        AbilityId, AnyId, ArchetypeId, AttributeId, ComponentId, DataId, EffectId, Entity,
        FeatureId, Handle, TagId,
    },
    keyword::{EventKind, FeatureState, Reason},
    num::Num,
};

/// Something that happened. `entity` is the one that it happened to, and `source` its cause.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
#[allow(
    missing_docs,
    reason = "each variant documents the fields that are not plain from their names"
)]
pub enum Event {
    /// An entity came to be. Its tags, components and effects are reported next.
    #[non_exhaustive]
    Spawned { entity: Entity, archetype: Option<ArchetypeId> },
    /// An entity went with all that it had. Only its cues were reported as removed.
    #[non_exhaustive]
    Despawned { entity: Entity, archetype: Option<ArchetypeId> },
    /// A current value changed; once for each settling.
    #[non_exhaustive]
    AttributeChanged { entity: Entity, source: Entity, attribute: AttributeId, old: Num, new: Num },
    /// A tag's count left 0. Its parents report for themselves.
    #[non_exhaustive]
    TagAdded { entity: Entity, tag: TagId },
    /// A tag's count reached 0.
    #[non_exhaustive]
    TagRemoved { entity: Entity, tag: TagId },
    /// An application succeeded. `stacks` is the count afterwards; an instant effect has no `handle`.
    #[non_exhaustive]
    EffectApplied {
        entity: Entity,
        source: Entity,
        effect: EffectId,
        stacks: u32,
        handle: Option<Handle>,
    },
    /// An effect executed.
    #[non_exhaustive]
    EffectExecuted { entity: Entity, source: Entity, effect: EffectId },
    /// An instance that stays has a new count of `stacks`.
    #[non_exhaustive]
    EffectStacksChanged { handle: Handle, source: Entity, effect: EffectId, stacks: u32 },
    /// An instance went off, or landed off.
    #[non_exhaustive]
    EffectInhibited { handle: Handle, source: Entity, effect: EffectId },
    /// An instance came on again.
    #[non_exhaustive]
    EffectResumed { handle: Handle, source: Entity, effect: EffectId },
    /// An instance ended: it `expired`, or was removed early.
    #[non_exhaustive]
    EffectRemoved { handle: Handle, source: Entity, effect: EffectId, expired: bool },
    /// `entity` started an ability.
    #[non_exhaustive]
    AbilityActivated { entity: Entity, target: Entity, ability: AbilityId },
    /// An ability ran to its end.
    #[non_exhaustive]
    AbilityEnded { entity: Entity, target: Entity, ability: AbilityId },
    /// An ability was cut short.
    #[non_exhaustive]
    AbilityCancelled { entity: Entity, target: Entity, ability: AbilityId },
    /// A command, an action or a trigger was refused. `subject` is the thing refused.
    #[non_exhaustive]
    Refused {
        entity: Option<Entity>,
        source: Option<Entity>,
        subject: Option<AnyId>,
        reason: Reason,
    },
    /// A cue of an instance came on. One `CueRemoved` follows in time.
    #[non_exhaustive]
    CueAdded { handle: Handle, source: Entity, cue: TagId },
    /// A cue of an instance went off.
    #[non_exhaustive]
    CueRemoved { handle: Handle, source: Entity, cue: TagId },
    /// A cue happened once. In a feature's hook it has no entity.
    #[non_exhaustive]
    CueExecuted { entity: Option<Entity>, source: Option<Entity>, cue: TagId },
    /// A message was sent or broadcast.
    Message(Box<Message>),
    /// A feature entered a state.
    #[non_exhaustive]
    FeatureState { feature: FeatureId, state: FeatureState },
    /// A `step` failed, by the game's answer or through a `dependency`.
    #[non_exhaustive]
    FeatureFailed { feature: FeatureId, step: FeatureState, dependency: Option<FeatureId> },
    /// A feature stopped in `state`. This answers every request that it had accepted.
    #[non_exhaustive]
    FeatureRequestEnded { feature: FeatureId, state: FeatureState, ending: RequestEnding },
    /// An entity gained a component.
    #[non_exhaustive]
    ComponentAdded { entity: Entity, component: ComponentId },
    /// An entity lost a component.
    #[non_exhaustive]
    ComponentRemoved { entity: Entity, component: ComponentId },
    /// The game sent an event to its extension handlers.
    #[non_exhaustive]
    Extension { entity: Entity, archetype: Option<ArchetypeId>, tag: TagId },
    /// A cycle of these attributes and effects still changed in its tenth pass.
    #[non_exhaustive]
    CycleCut { members: Box<[(Entity, AnyId)]> },
    /// Jobs were dropped. `chain` is what led to the first of them, from the start.
    #[non_exhaustive]
    ChainCut { chain: Box<[AnyId]> },
    /// A result was too large for a number. Only whether this is reported is fixed, not how often.
    Saturated,
    /// Something was divided by zero. Only whether this is reported is fixed, not how often.
    DivideByZero,
}

/// How the requests for a feature ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub enum RequestEnding {
    /// The feature reached its destination.
    Reached,
    /// A step failed.
    Failed,
    /// The game cancelled it.
    Cancelled,
}

/// A message, as it was sent.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Message {
    /// The channel that was really used.
    pub channel: TagId,
    /// Its `by`.
    pub sender: Option<Entity>,
    /// The entity that it was sent to; none for a broadcast.
    pub recipient: Option<Entity>,
    /// Each field of the channel, by name.
    pub fields: Vec<(DataId, Num)>,
    /// The entities that came with it.
    pub targets: Vec<Entity>,
}

/// What events of every kind have in common.
struct Outline(EventKind, Option<Entity>, Option<Entity>, Option<AnyId>);

impl Event {
    /// Its kind.
    pub fn kind(&self) -> EventKind {
        self.outline().0
    }

    /// The entity that it happened to.
    pub fn entity(&self) -> Option<Entity> {
        self.outline().1
    }

    /// The entity that caused it, if one did. Where none did, as with an effect that comes from the
    /// sender of a message without one, a `source` field names no entity that ever exists.
    pub fn source(&self) -> Option<Entity> {
        self.outline().2.and_then(Entity::somebody)
    }

    /// What it is about: the attribute, tag, effect, ability, channel, feature, component or archetype.
    pub fn subject(&self) -> Option<AnyId> {
        self.outline().3
    }

    fn outline(&self) -> Outline {
        use EventKind as Kind;
        fn of(kind: Kind, entity: Entity, source: Option<Entity>, id: impl Into<AnyId>) -> Outline {
            Outline(kind, Some(entity), source, Some(id.into()))
        }
        let of_feature = |kind, feature| Outline(kind, None, None, Some(AnyId::Feature(feature)));
        match *self {
            Self::Spawned { entity, archetype } => {
                Outline(Kind::Spawned, Some(entity), None, archetype.map(Into::into))
            }
            Self::Despawned { entity, archetype } => {
                Outline(Kind::Despawned, Some(entity), None, archetype.map(Into::into))
            }
            Self::AttributeChanged { entity, source, attribute, .. } => {
                of(Kind::AttributeChanged, entity, Some(source), attribute)
            }
            Self::TagAdded { entity, tag } => of(Kind::TagAdded, entity, None, tag),
            Self::TagRemoved { entity, tag } => of(Kind::TagRemoved, entity, None, tag),
            Self::EffectApplied { entity, source, effect, .. } => {
                of(Kind::EffectApplied, entity, Some(source), effect)
            }
            Self::EffectExecuted { entity, source, effect } => {
                of(Kind::EffectExecuted, entity, Some(source), effect)
            }
            Self::EffectStacksChanged { handle, source, effect, .. } => {
                of(Kind::EffectStacksChanged, handle.entity(), Some(source), effect)
            }
            Self::EffectInhibited { handle, source, effect } => {
                of(Kind::EffectInhibited, handle.entity(), Some(source), effect)
            }
            Self::EffectResumed { handle, source, effect } => {
                of(Kind::EffectResumed, handle.entity(), Some(source), effect)
            }
            Self::EffectRemoved { handle, source, effect, .. } => {
                of(Kind::EffectRemoved, handle.entity(), Some(source), effect)
            }
            Self::AbilityActivated { entity, ability, .. } => {
                of(Kind::AbilityActivated, entity, Some(entity), ability)
            }
            Self::AbilityEnded { entity, ability, .. } => {
                of(Kind::AbilityEnded, entity, Some(entity), ability)
            }
            Self::AbilityCancelled { entity, ability, .. } => {
                of(Kind::AbilityCancelled, entity, Some(entity), ability)
            }
            Self::Refused { entity, source, subject, .. } => {
                Outline(Kind::Refused, entity, source, subject)
            }
            Self::CueAdded { handle, source, cue } => {
                of(Kind::CueAdded, handle.entity(), Some(source), cue)
            }
            Self::CueRemoved { handle, source, cue } => {
                of(Kind::CueRemoved, handle.entity(), Some(source), cue)
            }
            Self::CueExecuted { entity, source, cue } => {
                Outline(Kind::CueExecuted, entity, source, Some(cue.into()))
            }
            Self::Message(ref sent) => {
                Outline(Kind::Message, sent.recipient, sent.sender, Some(sent.channel.into()))
            }
            Self::FeatureState { feature, .. } => of_feature(Kind::FeatureState, feature),
            Self::FeatureFailed { feature, .. } => of_feature(Kind::FeatureFailed, feature),
            Self::FeatureRequestEnded { feature, .. } => {
                of_feature(Kind::FeatureRequestEnded, feature)
            }
            Self::ComponentAdded { entity, component } => {
                of(Kind::ComponentAdded, entity, None, component)
            }
            Self::ComponentRemoved { entity, component } => {
                of(Kind::ComponentRemoved, entity, None, component)
            }
            Self::Extension { entity, tag, .. } => of(Kind::Extension, entity, None, tag),
            Self::CycleCut { .. } => Outline(Kind::CycleCut, None, None, None),
            Self::ChainCut { .. } => Outline(Kind::ChainCut, None, None, None),
            Self::Saturated => Outline(Kind::Saturated, None, None, None),
            Self::DivideByZero => Outline(Kind::DivideByZero, None, None, None),
        }
    }
}
