//! The table of events.
//!
//! A row gives an event's word and its fields; then the entity that it happened `on`, the one that
//! it was caused `by`, and what it is `about`, as far as it has those.
//!
//! Replays check a digest of these types by position: add rows at the end, and a field only if it is not
//! `digested`.

use alloc::{boxed::Box, vec::Vec};

use serde::{Deserialize, Serialize};

use super::{
    cue::CueDetail,
    declare::{EventSubject, events},
    follow::{Follow, NewRules},
    packer::{Pack, Packer},
    wire::{FieldReader, FieldWriter, Wire},
};
use crate::{
    id::{
        AbilityId, AnyId, ArchetypeId, AttributeId, ComponentId, DataId, EffectId, Entity,
        FeatureId, Handle, LinkId, TagId,
    },
    keyword::{FeatureState, Reason, keywords},
    num::Num,
    rules::Rules,
    shape::Noun,
};

events! {
    /// An entity came to be, `by` whoever summoned it. Its tags, components and effects are reported next.
    #[non_exhaustive]
    Spawned "spawned" {
        entity: Entity, archetype: Option<ArchetypeId>, by: Option<Entity> [digested: false]
    }
    on *entity, by *by, about ArchetypeId: *archetype;

    /// An entity went with all that it had. Only its cues were reported as removed.
    #[non_exhaustive]
    Despawned "despawned" { entity: Entity, archetype: Option<ArchetypeId> }
    on *entity, about ArchetypeId: *archetype;

    /// A current value changed; once for each settling.
    #[non_exhaustive]
    AttributeChanged "attribute_changed" {
        entity: Entity, source: Entity, attribute: AttributeId, old: Num, new: Num
    }
    on *entity, by *source, about AttributeId: *attribute;

    /// A tag's count left 0. Its parents report for themselves.
    #[non_exhaustive]
    TagAdded "tag_added" { entity: Entity, tag: TagId }
    on *entity, about TagId: *tag;

    /// A tag's count reached 0.
    #[non_exhaustive]
    TagRemoved "tag_removed" { entity: Entity, tag: TagId }
    on *entity, about TagId: *tag;

    /// An application succeeded. `stacks` is the count afterwards; an instant effect has no `handle`.
    #[non_exhaustive]
    EffectApplied "effect_applied" {
        entity: Entity,
        source: Entity,
        effect: EffectId,
        stacks: u32,
        handle: Option<Handle>
    }
    on *entity, by *source, about EffectId: *effect;

    /// An effect executed.
    #[non_exhaustive]
    EffectExecuted "effect_executed" { entity: Entity, source: Entity, effect: EffectId }
    on *entity, by *source, about EffectId: *effect;

    /// An instance that stays has a new count of `stacks`.
    #[non_exhaustive]
    EffectStacksChanged "effect_stacks_changed" {
        handle: Handle, source: Entity, effect: EffectId, stacks: u32
    }
    on handle.entity(), by *source, about EffectId: *effect;

    /// An instance went off, or landed off.
    #[non_exhaustive]
    EffectInhibited "effect_inhibited" { handle: Handle, source: Entity, effect: EffectId }
    on handle.entity(), by *source, about EffectId: *effect;

    /// An instance came on again.
    #[non_exhaustive]
    EffectResumed "effect_resumed" { handle: Handle, source: Entity, effect: EffectId }
    on handle.entity(), by *source, about EffectId: *effect;

    /// An instance ended: it `expired`, or was removed early.
    #[non_exhaustive]
    EffectRemoved "effect_removed" {
        handle: Handle, source: Entity, effect: EffectId, expired: bool
    }
    on handle.entity(), by *source, about EffectId: *effect;

    /// `entity` started an ability.
    #[non_exhaustive]
    AbilityActivated "ability_activated" { entity: Entity, target: Entity, ability: AbilityId }
    on *entity, by *entity, about AbilityId: *ability;

    /// An ability ran to its end.
    #[non_exhaustive]
    AbilityEnded "ability_ended" { entity: Entity, target: Entity, ability: AbilityId }
    on *entity, by *entity, about AbilityId: *ability;

    /// An ability was cut short.
    #[non_exhaustive]
    AbilityCancelled "ability_cancelled" { entity: Entity, target: Entity, ability: AbilityId }
    on *entity, by *entity, about AbilityId: *ability;

    /// A command, an action or a trigger was refused. `subject` is the thing refused.
    #[non_exhaustive]
    Refused "refused" {
        entity: Option<Entity>,
        source: Option<Entity>,
        subject: Option<AnyId>,
        reason: Reason
    }
    on *entity, by *source, about AnyId: *subject;

    /// A cue of an instance came on. One `CueRemoved` follows in time.
    #[non_exhaustive]
    CueAdded "cue_added" { handle: Handle, source: Entity, cue: TagId, level: Num [digested: false] }
    on handle.entity(), by *source, about TagId: *cue;

    /// A cue of an instance went off.
    #[non_exhaustive]
    CueRemoved "cue_removed" { handle: Handle, source: Entity, cue: TagId }
    on handle.entity(), by *source, about TagId: *cue;

    /// A cue happened once. In a feature's hook it has no entity.
    #[non_exhaustive]
    CueExecuted "cue_executed" {
        entity: Option<Entity>,
        source: Option<Entity>,
        cue: TagId,
        detail: CueDetail [digested: false]
    }
    on *entity, by *source, about TagId: *cue;

    /// A message was sent or broadcast.
    Message "message" (message: Box<Message>)
    on message.recipient, by message.sender, about TagId: message.channel;

    /// A feature entered a state.
    #[non_exhaustive]
    FeatureState "feature_state" { feature: FeatureId, state: FeatureState }
    about FeatureId: *feature;

    /// A `step` failed, by the game's answer or through a `dependency`.
    #[non_exhaustive]
    FeatureFailed "feature_failed" {
        feature: FeatureId, step: FeatureState, dependency: Option<FeatureId>
    }
    about FeatureId: *feature;

    /// A feature stopped in `state`. This answers every request that it had accepted.
    #[non_exhaustive]
    FeatureRequestEnded "feature_request_ended" {
        feature: FeatureId, state: FeatureState, ending: RequestEnding
    }
    about FeatureId: *feature;

    /// An entity gained a component.
    #[non_exhaustive]
    ComponentAdded "component_added" { entity: Entity, component: ComponentId }
    on *entity, about ComponentId: *component;

    /// An entity lost a component.
    #[non_exhaustive]
    ComponentRemoved "component_removed" { entity: Entity, component: ComponentId }
    on *entity, about ComponentId: *component;

    /// The game sent an event to its extension handlers.
    #[non_exhaustive]
    Extension "extension_event" { entity: Entity, archetype: Option<ArchetypeId>, tag: TagId }
    on *entity, about TagId: *tag;

    /// A cycle of these attributes and effects still changed in its tenth pass.
    #[non_exhaustive]
    CycleCut "cycle_cut" { members: Box<[(Entity, AnyId)]> };

    /// Jobs were dropped. `chain` is what led to the first of them, from the start.
    #[non_exhaustive]
    ChainCut "chain_cut" { chain: Box<[AnyId]> };

    /// A result was too large for a number. Only whether this is reported is fixed, not how often.
    Saturated "saturated";

    /// Something was divided by zero. Only whether this is reported is fixed, not how often.
    DivideByZero "divide_by_zero";

    /// The world took new rules. What that changed in place has no events: show the world anew.
    Reloaded "reloaded" (rules: NewRules);

    /// A link of `entity` has come to differ. An unset one is [`Entity::NOBODY`].
    #[non_exhaustive]
    LinkChanged "link_changed" { entity: Entity, link: LinkId, old: Entity, new: Entity }
    on *entity, about LinkId: *link;
}

/// How the requests for a feature ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

impl Follow for Box<Message> {
    fn follow(&mut self, rules: &Rules) {
        self.channel.follow(rules);
        self.fields.iter_mut().for_each(|(name, _)| name.follow(rules));
        self.fields.sort_by_key(|field| field.0);
    }
}

impl Follow for RequestEnding {}
