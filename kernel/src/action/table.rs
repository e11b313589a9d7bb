//! The table of actions, and the command that carries one.
//!
//! A row reads:
//!
//! ```text
//! number Name {
//!     field: Type [its key in the rules] = its default,
//! }
//! verbs [what the rules call it] where they may say it, what it makes of `on` and `by`;
//! log "its wording", about the field that a refusal names;
//! /// Its constructor, whose arguments are the fields without a default.
//! pub fn name(arguments) on its target;
//! ```
//!
//! A field without a key is written as the verb's own value. Replays store the number and then the
//! fields in order, so add rows at the end, and never a field: a row that comes to take more gets a
//! longer twin, which has its verb. The order of the fields is also that
//! in which their snapshots are stored and their rolls are made, so `data` comes after any number.

use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::any::Any;

use serde::{Deserialize, Serialize};

use super::{
    columns::*,
    declare::{actions, is_given},
    field::{FieldType, RefusalSubject, Twin},
    parts::{Instances, Lasting, Links, Name, Patch, Pick, Spec, Values},
    passes::{Compiler, Evaluator, Renamer, Wording},
};
use crate::{
    expr::Whom,
    id::{
        AbilityId, AnyId, ArchetypeId, AttributeId, ComponentId, DataId, EffectId, Entity,
        FeatureId, GlobalId, Handle, LinkId, TagId,
    },
    keyword::FeatureState,
    num::Num,
    shape::{Key, Kind, Shape},
};

type Query = String;

actions! {
    0 Spawn {
        archetype: Option<Name<ArchetypeId>> [ARCHETYPE] = None,
        bases: Values<AttributeId> [BASES] = Vec::new(),
        name: Option<Box<str>> = None,
    }
    verbs [] InScenario, Neither;
    log "spawn an entity{archetype}{name}{bases}", about archetype;
    /// Spawns an entity without an archetype, which has every attribute.
    pub fn spawn_plain() on Entity::NOBODY;

    1 Despawn {}
    verbs [word("despawn", "Despawns this entity, once the queue of jobs is empty.")]
        WithEntity, NamedByVerb;
    log "despawn";
    /// Despawns an entity. No hook runs.
    pub fn despawn(entity: Entity) on entity;

    2 Apply {
        effect: Name<EffectId>,
        level: Option<Num> [LEVEL] = None,
        stacks: u32 [STACKS] = 1,
        data: Values<DataId> [DATA] = Vec::new(),
    }
    verbs [] WithEntity, OnAndBy;
    log "apply {effect} x{stacks}{level}{data}", about effect;
    /// Applies an effect. Takes [`level`](Self::level), [`stacks`](Self::stacks), [`data`](Self::data),
    /// [`duration`](Self::duration) and [`forever`](Self::forever).
    pub fn apply(effect: impl Into<Name<EffectId>>, target: Entity) on target;

    3 ApplySpec {
        spec: Box<Spec>,
        stacks: u32 [STACKS] = 1,
    }
    verbs [word("apply_spec", "Applies a spec that `make_spec` made.")] InScenario, OnlyOn;
    log "apply a spec of {spec} x{stacks}", about spec;
    /// Applies a spec from [`World::make_spec`](crate::World::make_spec), as coming from the spec's
    /// own source. Takes [`stacks`](Self::stacks).
    pub fn apply_spec(spec: Spec, target: Entity) on target;

    4 Remove {
        instances: Instances,
        stacks: Option<u32>
            [word("stacks", "How many stacks to take from each instance (all).")] = None,
        from: Option<Entity> [FROM] = None,
        pick: Pick [OLDEST, NEWEST] = Pick::All,
    }
    verbs [
        word("remove", "Removes this effect's instances; \"self\" is the instance at hand."),
        word("remove_matching", "Removes the effects that match this query.").taking(Shape::Query)
    ] WithEntity, OnAndBy;
    log "remove {instances}{stacks}{from}{pick}", about instances;
    pub(crate) fn removal(instances: Instances, target: Entity) on target;

    5 Adjust {
        query: Query,
        seconds: Num [word("seconds", "Added to the time left, leaving at least one tick.")],
        from: Option<Entity> [FROM] = None,
        pick: Pick [OLDEST, NEWEST] = Pick::All,
    }
    verbs [word("adjust", "Changes the time left of the timed effects that match this query.")]
        WithEntity, OnAndBy;
    log "adjust `{query}` by {seconds} s{from}{pick}";
    /// Adds to the time left of the timed effects that match a query, leaving at least one tick.
    /// Takes [`from_source`](Self::from_source), [`oldest`](Self::oldest) and [`newest`](Self::newest).
    pub fn adjust(query: impl Into<String>, target: Entity, seconds: impl Into<Num>) on target;

    6 Set {
        attribute: Name<AttributeId>,
        value: Num [word("value", "The new base."), ADD],
    }
    verbs [word("set", "Changes this attribute's base.").needing_one_of(&["value", ADD.name])]
        WithEntity, OnAndBy;
    log "set {attribute} to {value}", about attribute;
    /// Gives an attribute a new base.
    pub fn set(attribute: impl Into<Name<AttributeId>>, target: Entity, value: impl Into<Num>)
        on target;

    // The rules say it as a `set` with `add`.
    7 Add {
        attribute: Name<AttributeId>,
        value: Num [ADD],
    }
    verbs [] WithEntity, OnAndBy;
    log "add {value} to {attribute}", about attribute;
    /// Adds to an attribute's base.
    pub fn add(attribute: impl Into<Name<AttributeId>>, target: Entity, value: impl Into<Num>)
        on target;

    8 SetData {
        handle: Handle,
        name: Name<DataId>,
        value: Num [NEW_NUMBER],
    }
    verbs [word("set_data", "Rewrites this number in the data of the effect at hand.")]
        InEffect, OnAndBy;
    log "set data.{name} of {handle} to {value}";
    /// Rewrites one number of an instance's data, and is refused if the instance has ended.
    pub fn set_data(handle: Handle, name: impl Into<Name<DataId>>, value: impl Into<Num>)
        on handle.entity();

    9 AddTag { tag: Name<TagId>, }
    verbs [word("add_tag", "Adds one to the entity's own count of this tag.")] WithEntity, OnAndBy;
    log "add_tag {tag}", about tag;
    /// Adds one to the entity's own count of a tag.
    pub fn add_tag(tag: impl Into<Name<TagId>>, target: Entity) on target;

    10 RemoveTag { tag: Name<TagId>, }
    verbs [word("remove_tag", "Takes one from the entity's own count of this tag.")]
        WithEntity, OnAndBy;
    log "remove_tag {tag}", about tag;
    /// Takes one from the entity's own count of a tag. Granted counts stay.
    pub fn remove_tag(tag: impl Into<Name<TagId>>, target: Entity) on target;

    11 SetGlobal {
        global: Name<GlobalId>,
        value: Num [NEW_NUMBER],
    }
    verbs [word("set_global", "Changes this global.")] Anywhere, Ignored;
    log "set global.{global} to {value}";
    /// Sets a global.
    pub fn set_global(global: impl Into<Name<GlobalId>>, value: impl Into<Num>) on Entity::NOBODY;

    12 Grant {
        ability: Name<AbilityId>,
        level: Option<Num> [LEVEL] = None,
    }
    verbs [word("grant", "Gives the target this ability.")] WithEntity, OnAndBy;
    log "grant {ability}{level}", about ability;
    /// Grants an ability. Takes [`level`](Self::level).
    pub fn grant(ability: impl Into<Name<AbilityId>>, target: Entity) on target;

    13 Revoke {
        ability: Name<AbilityId>,
        level: Option<Num> [word("level", "Takes only a grant of this level.")] = None,
    }
    verbs [word("revoke", "Takes back the target's newest own grant of this ability.")]
        WithEntity, OnAndBy;
    log "revoke {ability}{level}", about ability;
    /// Takes back the entity's newest own grant, of the given [`level`](Self::level) if there is one.
    pub fn revoke(ability: impl Into<Name<AbilityId>>, target: Entity) on target;

    14 Activate {
        ability: Name<AbilityId>,
        data: Values<DataId> [DATA] = Vec::new(),
        targets: Box<[Entity]> [TARGETS] = Box::default(),
    }
    verbs [word("activate", "Starts this ability of `by`.")] WithEntity, OwnedBy;
    log "activate {ability}{data}{targets}", about ability;
    /// Starts one of the owner's abilities. Takes [`on`](Self::on), [`data`](Self::data) and
    /// [`targets`](Self::targets).
    pub fn activate(ability: impl Into<Name<AbilityId>>, owner: Entity) on owner;

    15 Cancel { query: Query, }
    verbs [word("cancel", "Cancels the target's running abilities that match.")]
        WithEntity, OnAndBy;
    log "cancel `{query}`";
    /// Cancels the entity's running abilities whose tags match a query.
    pub fn cancel(query: impl Into<String>, target: Entity) on target;

    16 Send {
        channel: Name<TagId>,
        data: Values<DataId> [DATA] = Vec::new(),
        targets: Box<[Entity]> [TARGETS] = Box::default(),
    }
    verbs [word("send", "Sends a message on this channel to the target.")] WithEntity, OnAndBy;
    log "send {channel}{data}{targets}", about channel;
    /// Sends a message to one entity. Takes [`data`](Self::data) and [`targets`](Self::targets).
    pub fn send(channel: impl Into<Name<TagId>>, target: Entity) on target;

    17 Broadcast {
        channel: Name<TagId>,
        data: Values<DataId> [DATA] = Vec::new(),
        targets: Box<[Entity]> [TARGETS] = Box::default(),
    }
    verbs [word("broadcast", "Sends a message on this channel to all.")] Anywhere, OnlyBy;
    log "broadcast {channel}{data}{targets}", about channel;
    /// As [`send`](Self::send), to every entity. It has no sender unless it is given one.
    pub fn broadcast(channel: impl Into<Name<TagId>>) on Entity::NOBODY;

    18 Cue { cue: Name<TagId>, }
    verbs [] Anywhere, OnAndBy;
    log "cue {cue}", about cue;
    /// Reports a cue. Takes [`level`](Self::level) and [`data`](Self::data).
    pub fn cue(cue: impl Into<Name<TagId>>, target: Entity) on target;

    19 Feature {
        feature: Name<FeatureId>,
        lowest: FeatureState [STATES],
        highest: FeatureState,
    }
    verbs [word("feature", "Moves this feature.")] InScenario, Neither;
    log "feature {feature} to [{lowest}, {highest}]", about feature;
    pub(crate) fn feature_between(
        feature: Name<FeatureId>, lowest: FeatureState, highest: FeatureState
    ) on Entity::NOBODY;

    20 FeatureReady { feature: Name<FeatureId>, }
    verbs [word("feature_ready", "Lets this parked feature go on.")] InScenario, Neither;
    log "feature_ready {feature}";
    /// Says that the step in which a feature is parked has succeeded.
    pub fn feature_ready(feature: impl Into<Name<FeatureId>>) on Entity::NOBODY;

    21 FeatureFailed { feature: Name<FeatureId>, }
    verbs [word("feature_failed", "Fails the step in which this feature is parked.")]
        InScenario, Neither;
    log "feature_failed {feature}";
    /// Says that the step in which a feature is parked has failed.
    pub fn feature_failed(feature: impl Into<Name<FeatureId>>) on Entity::NOBODY;

    22 FeatureCancel { feature: Name<FeatureId>, }
    verbs [word("feature_cancel", "Returns this parked feature to its last resting state.")]
        InScenario, Neither;
    log "feature_cancel {feature}";
    /// Returns a parked feature to the resting state that it last left.
    pub fn feature_cancel(feature: impl Into<Name<FeatureId>>) on Entity::NOBODY;

    23 Request {
        component: Name<ComponentId>,
        archetype: Name<ArchetypeId> [RECEIVERS],
    }
    verbs [word("request", "Requests this component for an archetype.")] InScenario, Neither;
    log "request {component} to {archetype}";
    /// Asks that every entity of an archetype, present or future, have a component.
    pub fn request(component: impl Into<Name<ComponentId>>, archetype: impl Into<Name<ArchetypeId>>)
        on Entity::NOBODY;

    24 Release {
        component: Name<ComponentId>,
        archetype: Name<ArchetypeId> [RECEIVERS],
    }
    verbs [word("release", "Takes back one request for this component.")] InScenario, Neither;
    log "release {component} to {archetype}";
    /// Takes back one [`request`](Self::request).
    pub fn release(component: impl Into<Name<ComponentId>>, archetype: impl Into<Name<ArchetypeId>>)
        on Entity::NOBODY;

    25 ExtensionEvent { tag: Name<TagId>, }
    verbs [word("extension_event", "Sends this to the game's extension handlers.")]
        InScenario, OnlyOn;
    log "extension_event {tag}", about tag;
    /// Tells the game's extension handlers of something that happened to an entity.
    pub fn extension_event(tag: impl Into<Name<TagId>>, target: Entity) on target;

    /// A command that was given an option that it does not take.
    26 Malformed { option: String, }
    verbs [] Nowhere, Neither;
    log "a command that does not take `{option}`";
    pub(crate) fn malformed(option: &str, target: Entity) on target;

    27 Import { export: Box<[u8]>, }
    verbs [] Nowhere, Neither;
    log "import {export}";
    /// Brings in what [`World::export_entities`](crate::World::export_entities) wrote, as
    /// [`World::import_entities`](crate::World::import_entities) does. Its outcome names the first entity.
    pub fn import_entities(export: &[u8]) on Entity::NOBODY;

    /// What [`World::reload`](crate::World::reload) leaves in the frame.
    28 Reload { patch: Box<Patch>, }
    verbs [] Nowhere, Neither;
    log "reload {patch}";
    pub(crate) fn reload(patch: Patch) on Entity::NOBODY;

    29 KeyRolls { key: Box<[u8; 32]>, }
    verbs [] Nowhere, Neither;
    log "roll by {key} from now on";
    /// Makes every later roll follow this secret key, and not the seed. A
    /// [`Server`](crate::Server) runs it as it starts.
    #[doc(hidden)]
    pub fn key_rolls(key: [u8; 32]) on Entity::NOBODY;

    /// A `Spawn` that was given links.
    30 SpawnLinked {
        archetype: Option<Name<ArchetypeId>> [ARCHETYPE] = None,
        bases: Values<AttributeId> [BASES] = Vec::new(),
        links: Links [LINKS] = Vec::new(),
        name: Option<Box<str>> = None,
    }
    verbs [word("spawn", "Spawns an entity, which later steps call by this name.")]
        InScenario, Neither;
    log "spawn an entity{archetype}{name}{bases}{links}", about archetype;
    #[expect(dead_code, reason = "an option widens its twin")]
    pub(crate) fn spawn_linked() on Entity::NOBODY;

    /// An `Apply` that was given a duration.
    31 ApplyFor {
        effect: Name<EffectId>,
        level: Option<Num> [LEVEL] = None,
        stacks: u32 [STACKS] = 1,
        duration: Option<Lasting> [DURATION] = None,
        data: Values<DataId> [DATA] = Vec::new(),
    }
    verbs [word("apply", "Applies this effect; in an interception, \"incoming\" is the one offered.")]
        WithEntity, OnAndBy;
    log "apply {effect} x{stacks}{level}{duration}{data}", about effect;
    #[expect(dead_code, reason = "an option widens its twin")]
    pub(crate) fn apply_for(effect: Name<EffectId>) on Entity::NOBODY;

    /// A `Cue` that was given a level or data.
    32 CueWith {
        cue: Name<TagId>,
        level: Option<Num> [LEVEL] = None,
        data: Values<DataId> [word("data", "Numbers for the presentation.")] = Vec::new(),
    }
    verbs [word("cue", "Reports this cue to the presentation.")] Anywhere, OnAndBy;
    log "cue {cue}{level}{data}", about cue;
    #[expect(dead_code, reason = "an option widens its twin")]
    pub(crate) fn cue_with(cue: Name<TagId>) on Entity::NOBODY;

    33 Summon {
        archetype: Name<ArchetypeId>,
        bases: Values<AttributeId> [BASES] = Vec::new(),
        like: Option<Entity> [word("like", "Takes this entity's bases, where both have one.")] = None,
        links: Links [LINKS] = Vec::new(),
        name: Option<Box<str>> [word("as", "In a scenario, what later steps call it.")] = None,
    }
    verbs [word("summon", "Spawns an entity of this archetype.")] Anywhere, Summons;
    log "summon {archetype}{name}{like}{bases}{links}", about archetype;
    /// Spawns an entity, and says by whom. Takes [`base`](Self::base), [`like`](Self::like),
    /// [`linked`](Self::linked) and [`named`](Self::named).
    pub fn summon(archetype: impl Into<Name<ArchetypeId>>, by: Entity) on by;

    34 Link {
        link: Name<LinkId>,
        to: Entity [word("to", "The entity that it is linked to from now on.")],
        first: bool [word("first", "Puts it first in that entity's list, and not last.")] = false,
    }
    verbs [word("link", "Sets this link of the target.")] WithEntity, OnAndBy;
    log "link {link} to {to}{first}", about link;
    /// Sets a link of `holder`, which goes last in the list of `to`. Takes [`first`](Self::first).
    pub fn link(link: impl Into<Name<LinkId>>, holder: Entity, to: Entity) on holder;

    35 Unlink { link: Name<LinkId>, }
    verbs [word("unlink", "Unsets this link of the target.")] WithEntity, OnAndBy;
    log "unlink {link}", about link;
    /// Unsets a link.
    pub fn unlink(link: impl Into<Name<LinkId>>, holder: Entity) on holder;

    36 Shuffle { link: Name<LinkId>, }
    verbs [word("shuffle", "Reorders those that have the target as this link.")] WithEntity, OnAndBy;
    log "shuffle {link}", about link;
    /// Reorders those whose link is this entity, by that entity's rolls.
    pub fn shuffle(link: impl Into<Name<LinkId>>, entity: Entity) on entity;

    37 Copy {
        query: Query,
        to: Entity [word("to", "The entity that gets the copies.")],
        from: Option<Entity> [FROM] = None,
        pick: Pick [OLDEST, NEWEST] = Pick::All,
        max_duration: Option<Num> [word("max_duration", "The most seconds that a copy lasts.")] = None,
        moving: bool [word("move", "Removes each original whose copy has landed.")] = false,
        new_source: bool = false,
    }
    verbs [word("copy", "Applies the target's effects that match this query to another entity.")]
        WithEntity, OnAndBy;
    log "copy `{query}` to {to}{from}{pick}{max_duration}{moving}{new_source}";
    /// Applies each of the holder's instances that match a query to another entity, with its source, level,
    /// data, stacks and time left. Takes [`from_source`](Self::from_source), [`oldest`](Self::oldest),
    /// [`newest`](Self::newest), [`max_duration`](Self::max_duration) and [`moving`](Self::moving).
    /// With [`by`](Self::by), that is the source of the copies.
    pub fn copy(query: impl Into<String>, holder: Entity, to: Entity) on holder;
}

impl ActionKind {
    /// The action that a verb says. `has` tells which keys stand beside the verb.
    pub fn of(verb: &str, has: impl Fn(&str) -> bool) -> Option<Self> {
        let mut all = Self::ALL.iter().copied();
        let kind = all.find(|kind| kind.verbs().iter().any(|each| each.name == verb))?;
        Some(match kind {
            Self::Set if has(ADD.name) => Self::Add,
            Self::SpawnLinked if !has(LINKS.name) => Self::Spawn,
            Self::ApplyFor if !has(DURATION.name) => Self::Apply,
            Self::CueWith if !has(LEVEL.name) && !has(DATA.name) => Self::Cue,
            _ => kind,
        })
    }
}

impl Template {
    /// As [`Self::evaluate`]. A `from` that is an unset link equals nothing, and so takes no instance.
    #[inline]
    pub fn action(&self, with: &mut impl Evaluator) -> Option<Action> {
        let mut action = self.evaluate(with)?;
        if let Action::Remove { from, pick, .. }
        | Action::Adjust { from, pick, .. }
        | Action::Copy { from, pick, .. } = &mut action
            && *from == Some(Entity::NOBODY)
            && let Self::Remove { from, .. } | Self::Adjust { from, .. } | Self::Copy { from, .. } =
                self
            && from.as_ref().is_some_and(Whom::is_indirect)
        {
            *pick = Pick::Oldest(0);
        }
        Some(action)
    }
}

/// One change to a world: an [`Action`], with its target and its source.
///
/// Start from a constructor and add options. A command given an option that its action does not
/// take is refused as [`Reason::Invalid`](crate::Reason::Invalid).
///
/// ```
/// # use tickwright::{Command, Entity};
/// # let (hero, witch) = (Entity::from_bits(0), Entity::from_bits(1));
/// let curse = Command::apply("Frostbite", hero).by(witch).stacks(2).data("Power", 40);
/// assert_eq!(Command::from_bytes(&curse.to_bytes()), Ok(curse));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Command {
    pub(crate) action: Action,
    #[serde(with = "entity_bytes")]
    pub(crate) on: Entity,
    #[serde(with = "entity_bytes")]
    pub(crate) by: Entity,
}

impl Command {
    /// An action comes from its target, and a spec from the entity that made it.
    #[inline]
    pub(crate) fn new(on: Entity, action: Action) -> Self {
        let by = if let Action::ApplySpec { spec, .. } = &action { spec.source } else { on };
        Self { action, on, by }
    }
}

/// Stores an entity plus one, so that nobody takes one byte and not five.
mod entity_bytes {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::id::Entity;

    pub fn serialize<S: Serializer>(entity: &Entity, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u32(entity.0.wrapping_add(1))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Entity, D::Error> {
        u32::deserialize(from).map(|stored| Entity(stored.wrapping_sub(1)))
    }
}
