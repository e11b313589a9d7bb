//! The constructors and options of a command.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::ops::RangeInclusive;

use super::{Action, Command, Instances, Name, Pick, Spec};
use crate::{
    id::{
        AbilityId, ArchetypeId, AttributeId, ComponentId, DataId, EffectId, Entity, FeatureId,
        GlobalId, Handle, TagId,
    },
    keyword::FeatureState,
    num::Num,
};

/// Constructors. The source is the target, until [`Command::by`] says otherwise.
impl Command {
    #[inline]
    fn new(on: Entity, action: Action) -> Self {
        Self { action, on, by: on }
    }

    fn global(action: Action) -> Self {
        Self::new(Entity::NOBODY, action)
    }

    /// Spawns an entity of an archetype. Takes [`base`](Self::base) and [`named`](Self::named).
    pub fn spawn(archetype: impl Into<Name<ArchetypeId>>) -> Self {
        let archetype = Some(archetype.into());
        Self::global(Action::Spawn { archetype, bases: Vec::new(), name: None })
    }

    /// Spawns an entity without an archetype, which has every attribute.
    pub fn spawn_plain() -> Self {
        Self::global(Action::Spawn { archetype: None, bases: Vec::new(), name: None })
    }

    /// Despawns an entity. No hook runs.
    pub fn despawn(entity: Entity) -> Self {
        Self::new(entity, Action::Despawn {})
    }

    /// Applies an effect. Takes [`level`](Self::level), [`stacks`](Self::stacks) and
    /// [`data`](Self::data).
    #[inline]
    pub fn apply(effect: impl Into<Name<EffectId>>, on: Entity) -> Self {
        let effect = effect.into();
        Self::new(on, Action::Apply { effect, level: None, stacks: 1, data: Vec::new() })
    }

    /// What [`World::make_spec`](crate::World::make_spec) takes: an [`apply`](Self::apply) from this
    /// source, whose target is still to be found. Takes [`level`](Self::level) and [`data`](Self::data).
    pub fn spec(effect: impl Into<Name<EffectId>>, source: Entity) -> Self {
        Self::apply(effect, source).on(Entity::NOBODY)
    }

    /// Applies a spec from [`World::make_spec`](crate::World::make_spec), as coming from the spec's
    /// own source. Takes [`stacks`](Self::stacks).
    pub fn apply_spec(spec: Spec, on: Entity) -> Self {
        Self { by: spec.source, on, action: Action::ApplySpec { spec: Box::new(spec), stacks: 1 } }
    }

    /// Removes every instance of an effect; finding none is no refusal. Takes
    /// [`stacks`](Self::stacks), [`from_source`](Self::from_source), [`oldest`](Self::oldest) and
    /// [`newest`](Self::newest).
    #[inline]
    pub fn remove(effect: impl Into<Name<EffectId>>, on: Entity) -> Self {
        Self::removal(Instances::Of(effect.into()), on)
    }

    /// As [`remove`](Self::remove), for the effects that match a query such as `"Debuff and not Curse"`.
    pub fn remove_matching(query: impl Into<String>, on: Entity) -> Self {
        Self::removal(Instances::Matching(query.into()), on)
    }

    /// Removes one instance, and is refused if it has ended. Takes [`stacks`](Self::stacks).
    #[inline]
    pub fn remove_instance(handle: Handle) -> Self {
        Self::removal(Instances::One(handle), handle.entity())
    }

    #[inline]
    fn removal(instances: Instances, on: Entity) -> Self {
        Self::new(on, Action::Remove { instances, stacks: None, from: None, pick: Pick::All })
    }

    /// Adds to the time left of the timed effects that match a query, leaving at least one tick.
    /// Takes [`from_source`](Self::from_source), [`oldest`](Self::oldest) and [`newest`](Self::newest).
    pub fn adjust(query: impl Into<String>, on: Entity, seconds: impl Into<Num>) -> Self {
        let (query, seconds) = (query.into(), seconds.into());
        Self::new(on, Action::Adjust { query, seconds, from: None, pick: Pick::All })
    }

    /// Gives an attribute a new base.
    #[inline]
    pub fn set(attribute: impl Into<Name<AttributeId>>, on: Entity, value: impl Into<Num>) -> Self {
        Self::new(on, Action::Set { attribute: attribute.into(), value: value.into() })
    }

    /// Adds to an attribute's base.
    #[inline]
    pub fn add(attribute: impl Into<Name<AttributeId>>, on: Entity, value: impl Into<Num>) -> Self {
        Self::new(on, Action::Add { attribute: attribute.into(), value: value.into() })
    }

    /// Rewrites one number of an instance's data, and is refused if the instance has ended.
    pub fn set_data(handle: Handle, name: impl Into<Name<DataId>>, value: impl Into<Num>) -> Self {
        let (name, value) = (name.into(), value.into());
        Self::new(handle.entity(), Action::SetData { handle, name, value })
    }

    /// Adds one to the entity's own count of a tag.
    pub fn add_tag(tag: impl Into<Name<TagId>>, on: Entity) -> Self {
        Self::new(on, Action::AddTag { tag: tag.into() })
    }

    /// Takes one from the entity's own count of a tag. Granted counts stay.
    pub fn remove_tag(tag: impl Into<Name<TagId>>, on: Entity) -> Self {
        Self::new(on, Action::RemoveTag { tag: tag.into() })
    }

    /// Sets a global.
    pub fn set_global(global: impl Into<Name<GlobalId>>, value: impl Into<Num>) -> Self {
        Self::global(Action::SetGlobal { global: global.into(), value: value.into() })
    }

    /// Grants an ability. Takes [`level`](Self::level).
    pub fn grant(ability: impl Into<Name<AbilityId>>, on: Entity) -> Self {
        Self::new(on, Action::Grant { ability: ability.into(), level: None })
    }

    /// Takes back the entity's newest own grant, of the given [`level`](Self::level) if there is one.
    pub fn revoke(ability: impl Into<Name<AbilityId>>, on: Entity) -> Self {
        Self::new(on, Action::Revoke { ability: ability.into(), level: None })
    }

    /// Starts one of the owner's abilities. Takes [`on`](Self::on), [`data`](Self::data) and
    /// [`targets`](Self::targets).
    pub fn activate(ability: impl Into<Name<AbilityId>>, owner: Entity) -> Self {
        let ability = ability.into();
        Self::new(owner, Action::Activate { ability, data: Vec::new(), targets: Box::default() })
    }

    /// Cancels the entity's running abilities whose tags match a query.
    pub fn cancel(query: impl Into<String>, on: Entity) -> Self {
        Self::new(on, Action::Cancel { query: query.into() })
    }

    /// Sends a message to one entity. Takes [`data`](Self::data) and [`targets`](Self::targets).
    pub fn send(channel: impl Into<Name<TagId>>, on: Entity) -> Self {
        let channel = channel.into();
        Self::new(on, Action::Send { channel, data: Vec::new(), targets: Box::default() })
    }

    /// As [`send`](Self::send), to every entity. It has no sender unless it is given one.
    pub fn broadcast(channel: impl Into<Name<TagId>>) -> Self {
        let channel = channel.into();
        Self::global(Action::Broadcast { channel, data: Vec::new(), targets: Box::default() })
    }

    /// Reports a cue.
    pub fn cue(cue: impl Into<Name<TagId>>, on: Entity) -> Self {
        Self::new(on, Action::Cue { cue: cue.into() })
    }

    /// Moves a feature to a resting state.
    pub fn feature(feature: impl Into<Name<FeatureId>>, to: FeatureState) -> Self {
        Self::feature_within(feature, to..=to)
    }

    /// Moves a feature to the nearest of a range of resting states.
    pub fn feature_within(
        feature: impl Into<Name<FeatureId>>,
        range: RangeInclusive<FeatureState>,
    ) -> Self {
        let (lowest, highest) = range.into_inner();
        Self::global(Action::Feature { feature: feature.into(), lowest, highest })
    }

    /// Says that the step in which a feature is parked has succeeded.
    pub fn feature_ready(feature: impl Into<Name<FeatureId>>) -> Self {
        Self::global(Action::FeatureReady { feature: feature.into() })
    }

    /// Says that the step in which a feature is parked has failed.
    pub fn feature_failed(feature: impl Into<Name<FeatureId>>) -> Self {
        Self::global(Action::FeatureFailed { feature: feature.into() })
    }

    /// Returns a parked feature to the resting state that it last left.
    pub fn feature_cancel(feature: impl Into<Name<FeatureId>>) -> Self {
        Self::global(Action::FeatureCancel { feature: feature.into() })
    }

    /// Asks that every entity of an archetype, present or future, have a component.
    pub fn request(
        component: impl Into<Name<ComponentId>>,
        to: impl Into<Name<ArchetypeId>>,
    ) -> Self {
        Self::global(Action::Request { component: component.into(), archetype: to.into() })
    }

    /// Takes back one [`request`](Self::request).
    pub fn release(
        component: impl Into<Name<ComponentId>>,
        to: impl Into<Name<ArchetypeId>>,
    ) -> Self {
        Self::global(Action::Release { component: component.into(), archetype: to.into() })
    }

    /// Tells the game's extension handlers of something that happened to an entity.
    pub fn extension_event(tag: impl Into<Name<TagId>>, on: Entity) -> Self {
        Self::new(on, Action::ExtensionEvent { tag: tag.into() })
    }
}

/// Options.
impl Command {
    fn malformed(mut self, option: &str) -> Self {
        if !matches!(self.action, Action::Malformed { .. }) {
            self.action = Action::Malformed { option: option.into() };
        }
        self
    }

    /// The source. It may have despawned.
    #[must_use]
    #[inline]
    pub fn by(self, source: Entity) -> Self {
        Self { by: source, ..self }
    }

    /// The target, as of an activation.
    #[must_use]
    pub fn on(self, target: Entity) -> Self {
        Self { on: target, ..self }
    }

    /// The level of an application or a grant, 1 if not given.
    #[must_use]
    pub fn level(mut self, value: impl Into<Num>) -> Self {
        match &mut self.action {
            Action::Apply { level, .. }
            | Action::Grant { level, .. }
            | Action::Revoke { level, .. } => *level = Some(value.into()),
            _ => return self.malformed("level"),
        }
        self
    }

    /// How many stacks to apply (1 if not given), or to remove from each instance (all).
    #[must_use]
    pub fn stacks(mut self, count: u32) -> Self {
        match &mut self.action {
            Action::Apply { stacks, .. } | Action::ApplySpec { stacks, .. } => *stacks = count,
            Action::Remove { stacks, .. } => *stacks = Some(count),
            _ => return self.malformed("stacks"),
        }
        self
    }

    /// One number of an effect's or an ability's data, or one field of a message.
    #[must_use]
    pub fn data(mut self, name: impl Into<Name<DataId>>, value: impl Into<Num>) -> Self {
        match &mut self.action {
            Action::Apply { data, .. }
            | Action::Activate { data, .. }
            | Action::Send { data, .. }
            | Action::Broadcast { data, .. } => data.push((name.into(), value.into())),
            _ => return self.malformed("data"),
        }
        self
    }

    /// The entities that actions with `on = "targets"` run for.
    #[must_use]
    pub fn targets(mut self, entities: impl IntoIterator<Item = Entity>) -> Self {
        match &mut self.action {
            Action::Activate { targets, .. }
            | Action::Send { targets, .. }
            | Action::Broadcast { targets, .. } => *targets = entities.into_iter().collect(),
            _ => return self.malformed("targets"),
        }
        self
    }

    /// Takes only the instances that came from this source.
    #[must_use]
    pub fn from_source(mut self, source: Entity) -> Self {
        match &mut self.action {
            Action::Remove { from, .. } | Action::Adjust { from, .. } => *from = Some(source),
            _ => return self.malformed("from_source"),
        }
        self
    }

    /// Takes only so many instances, the first applied.
    #[must_use]
    pub fn oldest(self, count: u32) -> Self {
        self.picking(Pick::Oldest(count), "oldest")
    }

    /// Takes only so many instances, the last applied.
    #[must_use]
    pub fn newest(self, count: u32) -> Self {
        self.picking(Pick::Newest(count), "newest")
    }

    fn picking(mut self, which: Pick, option: &str) -> Self {
        match &mut self.action {
            Action::Remove { pick, .. } | Action::Adjust { pick, .. } => *pick = which,
            _ => return self.malformed(option),
        }
        self
    }

    /// Gives a spawned entity an attribute with this base, whatever its archetype says.
    #[must_use]
    pub fn base(mut self, attribute: impl Into<Name<AttributeId>>, value: impl Into<Num>) -> Self {
        match &mut self.action {
            Action::Spawn { bases, .. } => bases.push((attribute.into(), value.into())),
            _ => return self.malformed("base"),
        }
        self
    }

    /// The name under which tools show a spawned entity. It is state: every peer gives the same.
    #[must_use]
    pub fn named(mut self, text: &str) -> Self {
        match &mut self.action {
            Action::Spawn { name, .. } => *name = Some(text.into()),
            _ => return self.malformed("named"),
        }
        self
    }
}
