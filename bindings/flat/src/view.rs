//! Reading a world, whoever holds it.

use std::sync::LazyLock;

use tickwright as kernel;

use crate::{
    AbilityId, ActiveCue, ActiveEffect, AnyId, ArchetypeId, AttributeId, AttributeValue, Charge,
    Command, ComponentId, Cost, DataValue, Detail, EffectId, Entity, Error, Event, FeatureError,
    FeatureId, FeatureState, GlobalId, GrantedAbility, Handle, IdKind, Json, LinkId, LinkValue,
    Num, Outcome, Result, Rules, RunningAbility, Status, TagCount, TagId, World, error::at, json,
};

/// A world to read: the game's own, or that of a client, a server or a player. Reading changes nothing.
/// An entity that is gone has nothing, and a name that the rules lack is an error.
#[derive(Clone, Copy, Debug)]
pub struct View<'a>(pub &'a kernel::World);

/// The world as a whole.
impl View<'_> {
    /// Its rules, as an object of the caller's own.
    pub fn rules(&self) -> Rules {
        Rules(self.0.rules().clone())
    }

    /// As [`Rules::id`], under its rules.
    pub fn id(&self, kind: IdKind, name: &str) -> Result<AnyId> {
        kind.require(self.0.rules(), name)
    }

    /// How many steps it has taken.
    pub fn tick(&self) -> u64 {
        self.0.tick()
    }

    /// The seed of its rolls.
    pub fn seed(&self) -> u64 {
        self.0.seed()
    }

    /// The checksum of the state as it is now.
    pub fn checksum(&self) -> u64 {
        self.0.checksum()
    }

    /// The whole state as portable bytes, for saves and late joiners.
    pub fn snapshot(&self) -> Vec<u8> {
        self.0.snapshot()
    }

    /// These entities as portable bytes, to import into any world. They stay in this one.
    pub fn export_entities(&self, entities: &[Entity]) -> Result<Vec<u8>> {
        Ok(self.0.export_entities(entities.iter().map(|&it| it.into()))?)
    }

    /// A world of the caller's own in the same state, without the history.
    pub fn copy(&self) -> World {
        self.0.clone().into()
    }

    /// Checks every cache and settled value against a recomputation. It reads the whole state.
    pub fn validate(&self) -> Result<()> {
        Ok(self.0.validate()?)
    }

    /// Every piece of an entity's state, or for nobody of the world's own: a JSON array of paths and values.
    pub fn fields(&self, entity: Entity) -> Json {
        json::fields(&self.0.fields((entity != Entity::NOBODY).then(|| entity.into())))
    }
}

fn records(frame: &kernel::Frame) -> impl Iterator<Item = Event> {
    frame.events_with_causes().map(|(event, cause)| Event::of(event, cause))
}

/// Its frames.
impl View<'_> {
    fn last_events(&self) -> &[kernel::Event] {
        self.0.last_frame().map_or(&[], kernel::Frame::events)
    }

    pub(crate) fn last_frame(&self) -> Result<&kernel::Frame> {
        let none = || Error::new(Status::BadArgument, "the world has no frame yet: step it first");
        self.0.last_frame().ok_or_else(none)
    }

    /// The events of the last frame, in order: those of its commands, and then of its step.
    pub fn events(&self) -> impl Iterator<Item = Event> {
        static NONE: LazyLock<kernel::Frame> = LazyLock::new(Default::default);
        records(self.0.last_frame().unwrap_or_else(|| &NONE))
    }

    /// The lists that one of the [`events`] carries: a message's fields and targets, or a cue's numbers.
    pub fn event_details(&self, index: u32) -> Result<Vec<Detail>> {
        at(self.last_events(), index, "event").map(Detail::all_of)
    }

    /// One of the [`events`] as a sentence for a log. The wording may change.
    pub fn describe_event(&self, index: u32) -> Result<String> {
        at(self.last_events(), index, "event").map(|event| self.0.describe(event))
    }

    /// The events since the last step. The next frame begins with them.
    pub fn open_events(&self) -> impl Iterator<Item = Event> {
        records(self.0.open_frame())
    }

    /// As [`event_details`], for one of the [`open_events`].
    pub fn open_event_details(&self, index: u32) -> Result<Vec<Detail>> {
        at(self.0.open_frame().events(), index, "open event").map(Detail::all_of)
    }

    /// As [`describe_event`], for one of the [`open_events`].
    pub fn describe_open_event(&self, index: u32) -> Result<String> {
        at(self.0.open_frame().events(), index, "open event").map(|event| self.0.describe(event))
    }

    /// The bytes that the game attached to the last frame.
    pub fn attachment(&self) -> &[u8] {
        self.0.last_frame().map_or(&[], kernel::Frame::attachment)
    }

    /// How many commands the last frame holds.
    pub fn command_count(&self) -> u32 {
        self.0.last_frame().map_or(0, |frame| frame.commands().len() as u32)
    }

    /// One of the last frame's commands, as [`Rules::command_bytes`] gives it.
    pub fn command_bytes(&self, index: u32) -> Result<Vec<u8>> {
        at(self.last_frame()?.commands(), index, "command").map(kernel::Command::to_bytes)
    }
}

/// Entities.
impl View<'_> {
    /// The living entities, by id.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.0.entities().map(Into::into)
    }

    /// How many entities are living.
    pub fn entity_count(&self) -> u32 {
        self.0.entity_count() as u32
    }

    /// Whether the entity has been spawned and not despawned.
    pub fn exists(&self, entity: Entity) -> bool {
        self.0.exists(entity.into())
    }

    /// Whether a client has made the entity up, for a summons that it predicts.
    pub fn is_provisional(&self, entity: Entity) -> bool {
        kernel::Entity::from(entity).is_provisional()
    }

    /// The name that it was spawned with; empty if it has none.
    pub fn name(&self, entity: Entity) -> String {
        self.0.name(entity.into()).unwrap_or_default().into()
    }

    /// The first living entity that was spawned with this name. It looks at every entity.
    pub fn find(&self, name: &str) -> Option<Entity> {
        self.0.find(name).map(Into::into)
    }

    /// The archetype that it was spawned with, if any.
    pub fn archetype(&self, entity: Entity) -> Option<ArchetypeId> {
        self.0.archetype(entity.into()).map(Into::into)
    }

    /// The entity's components, by name.
    pub fn components(&self, entity: Entity) -> impl Iterator<Item = ComponentId> {
        self.0.components(entity.into()).map(Into::into)
    }

    /// The entity that the holder has as this link, if that is set.
    pub fn link(&self, holder: Entity, link: LinkId) -> Result<Option<Entity>> {
        Ok(self.0.link(holder.into(), link.known(self.0.rules())?).map(Into::into))
    }

    /// The holder's links that are set, by name.
    pub fn links(&self, holder: Entity) -> impl Iterator<Item = LinkValue> {
        self.0.links(holder.into()).map(|it| LinkValue { link: it.0.into(), to: it.1.into() })
    }

    /// Those that have the entity as this link, in the order of the list.
    pub fn linked(&self, entity: Entity, link: LinkId) -> Result<impl Iterator<Item = Entity>> {
        Ok(self.0.linked(entity.into(), link.known(self.0.rules())?).map(Into::into))
    }
}

fn tag_count((tag, count): (kernel::TagId, u64)) -> TagCount {
    TagCount { tag: tag.into(), count }
}

/// Attributes and tags.
impl View<'_> {
    /// An attribute's current value; nothing if the entity lacks it.
    pub fn get(&self, entity: Entity, attribute: AttributeId) -> Result<Option<Num>> {
        Ok(self.0.get(entity.into(), attribute.known(self.0.rules())?).map(Into::into))
    }

    /// An attribute's base; nothing if the entity lacks it.
    pub fn base(&self, entity: Entity, attribute: AttributeId) -> Result<Option<Num>> {
        Ok(self.0.base(entity.into(), attribute.known(self.0.rules())?).map(Into::into))
    }

    /// The entity's attributes by name, with their current values.
    pub fn attributes(&self, entity: Entity) -> impl Iterator<Item = AttributeValue> {
        let all = self.0.attributes(entity.into());
        all.map(|it| AttributeValue { attribute: it.0.into(), value: it.1.into() })
    }

    /// How an attribute's value comes about, modifier by modifier, as JSON: `null` if the entity lacks it.
    pub fn explain(&self, entity: Entity, attribute: AttributeId) -> Result<Json> {
        let found = self.0.explain(entity.into(), attribute.known(self.0.rules())?);
        Ok(found.map_or(Json::Null, |it| json::explanation(&it, self.0.rules())))
    }

    /// Whether the entity has a tag or one of its descendants.
    pub fn has_tag(&self, entity: Entity, tag: TagId) -> Result<bool> {
        Ok(self.0.has_tag(entity.into(), tag.known(self.0.rules())?))
    }

    /// How many times the entity has a tag, its descendants included.
    pub fn tag_count(&self, entity: Entity, tag: TagId) -> Result<u64> {
        Ok(self.0.tag_count(entity.into(), tag.known(self.0.rules())?))
    }

    /// The entity's tags and their ancestors, by name.
    pub fn tags(&self, entity: Entity) -> impl Iterator<Item = TagCount> {
        self.0.tags(entity.into()).map(tag_count)
    }

    /// The tags that are the entity's own, and are not granted by anything on it.
    pub fn own_tags(&self, entity: Entity) -> impl Iterator<Item = TagCount> {
        self.0.own_tags(entity.into()).map(tag_count)
    }
}

fn active(it: kernel::ActiveEffect<'_>) -> ActiveEffect {
    ActiveEffect {
        handle: it.handle.into(),
        effect: it.effect.into(),
        level: it.level.into(),
        ticks_left: it.ticks_left.unwrap_or(0),
        time_left: it.time_left.unwrap_or_default().into(),
        duration_ticks: it.duration_ticks.unwrap_or(0),
        duration: it.duration.unwrap_or_default().into(),
        ticks_to_period: it.ticks_to_period.unwrap_or(0),
        source: it.source.into(),
        stacks: it.stacks,
        inhibited: it.inhibited,
        timed: it.ticks_left.is_some(),
        periodic: it.ticks_to_period.is_some(),
    }
}

/// Effects.
impl View<'_> {
    /// The entity's lasting effects, cooldowns included, in application order.
    pub fn effects(&self, entity: Entity) -> impl Iterator<Item = ActiveEffect> {
        self.0.effects(entity.into()).map(active)
    }

    /// The instance that a handle names, until it ends.
    pub fn effect(&self, instance: Handle) -> Option<ActiveEffect> {
        self.0.effect(instance.into()).map(active)
    }

    /// The data of the instance that a handle names, by name.
    pub fn effect_data(&self, instance: Handle) -> impl Iterator<Item = DataValue> {
        let data = self.0.effect(instance.into()).map_or(&[][..], |it| it.data);
        data.iter().map(|it| DataValue { name: it.0.into(), value: it.1.into() })
    }

    /// The stacks of all the entity's instances of an effect.
    pub fn stacks(&self, entity: Entity, effect: EffectId) -> Result<u64> {
        Ok(self.0.stacks(entity.into(), effect.known(self.0.rules())?))
    }

    /// The cues that are on: what a late joiner must start showing.
    pub fn cues(&self, entity: Entity) -> impl Iterator<Item = ActiveCue> {
        self.0.cues(entity.into()).map(|it| ActiveCue { cue: it.0.into(), handle: it.1.into() })
    }

    /// Makes a spec from a [`Command::spec`]: the bytes that a projectile carries to [`Command::apply_spec`].
    pub fn make_spec(&self, command: Command<'_>) -> Result<Vec<u8>> {
        let spec = self.0.make_spec(command.build(self.0.rules())?)?;
        // Writing plain data to a vector cannot fail.
        Ok(postcard::to_allocvec(&spec).unwrap_or_default())
    }
}

/// Abilities.
impl View<'_> {
    /// The abilities that the entity has, by name.
    pub fn abilities(&self, entity: Entity) -> impl Iterator<Item = GrantedAbility> {
        self.0.abilities(entity.into()).map(|it| GrantedAbility {
            ability: it.ability.into(),
            level: it.level.into(),
            grants: it.grants,
        })
    }

    /// The entity's running abilities, in order of activation.
    pub fn running(&self, entity: Entity) -> impl Iterator<Item = RunningAbility> {
        self.0.running(entity.into()).map(|it| RunningAbility {
            ability: it.ability.into(),
            level: it.level.into(),
            ticks_left: it.ticks_left.unwrap_or(0),
            target: it.target.into(),
            timed: it.ticks_left.is_some(),
        })
    }

    /// Whether a [`Command::activate`] would be refused now, and why.
    pub fn can_activate(&self, command: Command<'_>) -> Result<Outcome> {
        let refusal = self.0.can_activate(&command.build(self.0.rules())?).err();
        Ok(refusal.as_ref().map_or(Outcome::DONE, Outcome::refused))
    }

    /// The cooldown that a [`Command::activate`] would start now. [`charges`] has what it would pay.
    pub fn cost(&self, command: Command<'_>) -> Result<Cost> {
        Ok(match self.0.cost(&command.build(self.0.rules())?) {
            Ok(cost) => Cost { outcome: Outcome::DONE, cooldown_ticks: cost.cooldown_ticks },
            Err(refusal) => Cost { outcome: Outcome::refused(&refusal), cooldown_ticks: 0 },
        })
    }

    /// What a [`Command::activate`] would pay now, whether or not it can. Empty if its [`cost`] is refused.
    pub fn charges(&self, command: Command<'_>) -> Result<Vec<Charge>> {
        let command = command.build(self.0.rules())?;
        let Some((cost, owner)) = self.0.cost(&command).ok().zip(command.source()) else {
            return Ok(Vec::new());
        };
        let all = cost.attributes.into_iter().map(|it| (owner, it.0, it.1));
        let all = all.chain(cost.paid_by_others);
        Ok(all
            .map(|it| Charge { payer: it.0.into(), attribute: it.1.into(), amount: it.2.into() })
            .collect())
    }

    /// Seconds until an ability's cooldown has run out.
    pub fn cooldown(&self, entity: Entity, ability: AbilityId) -> Result<Num> {
        Ok(self.0.cooldown(entity.into(), ability.known(self.0.rules())?).into())
    }

    /// As [`cooldown`], in ticks; every bit is set if it has no end.
    pub fn cooldown_ticks(&self, entity: Entity, ability: AbilityId) -> Result<u64> {
        Ok(self.0.cooldown_ticks(entity.into(), ability.known(self.0.rules())?))
    }
}

/// Globals and features.
impl View<'_> {
    /// A global's value. A client has nothing for one that is hidden.
    pub fn global(&self, id: GlobalId) -> Result<Option<Num>> {
        Ok(self.0.global(id.known(self.0.rules())?).map(Into::into))
    }

    /// The state that a feature is in.
    pub fn feature(&self, feature: FeatureId) -> Result<FeatureState> {
        Ok(self.0.try_feature(feature.known(self.0.rules())?)?.into())
    }

    /// Whether a feature is parked until [`Command::feature_ready`] or [`Command::feature_failed`].
    pub fn awaits_answer(&self, feature: FeatureId) -> Result<bool> {
        Ok(self.0.awaits_answer(feature.known(self.0.rules())?))
    }

    /// Whether the world was made with this feature forbidden.
    pub fn is_forbidden(&self, feature: FeatureId) -> Result<bool> {
        Ok(self.0.is_forbidden(feature.known(self.0.rules())?))
    }

    /// Why a feature fell back, until its next request.
    pub fn feature_error(&self, feature: FeatureId) -> Result<Option<FeatureError>> {
        Ok(self.0.feature_error(feature.known(self.0.rules())?).map(|it| FeatureError {
            dependency: it.dependency.map_or(FeatureId(0), Into::into),
            step: it.step.into(),
        }))
    }
}
