//! What a game reads to draw its HUD. An entity that is gone, or a name that the rules lack, has nothing.

use super::World;
use crate::{
    expr::{Fact, Party, Route},
    id::{
        ArchetypeId, AttributeId, ComponentId, DataId, EffectId, Entity, FeatureId, GlobalId,
        Handle, LinkId, TagId,
    },
    keyword::FeatureState,
    num::Num,
    rules::{Lookup, Rules},
    state::{
        Attribute, Component, Feature, Global, Header, Instance, Link, NEVER, Parked, Row, Stored,
        TagCount,
    },
};

/// An instance of a lasting effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActiveEffect<'a> {
    /// Names this instance in commands and events.
    pub handle: Handle,
    /// Its definition.
    pub effect: EffectId,
    /// The source of its newest application.
    pub source: Entity,
    /// The level of its newest application.
    pub level: Num,
    /// How many stacks it has.
    pub stacks: u32,
    /// Whether its `while` is false.
    pub inhibited: bool,
    /// Ticks until it expires; none if it is infinite.
    pub ticks_left: Option<u64>,
    /// Seconds until it expires; none if it is infinite.
    pub time_left: Option<Num>,
    /// Ticks that it had when its time was last set or raised past that, for a radial timer; none if it
    /// is infinite.
    pub duration_ticks: Option<u64>,
    /// The same in seconds.
    pub duration: Option<Num>,
    /// Ticks until its next execution; none if it has no period.
    pub ticks_to_period: Option<u64>,
    /// Its data, by name.
    pub data: &'a [(DataId, Num)],
}

/// Why a feature last fell back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FeatureError {
    /// The step that failed.
    pub step: FeatureState,
    /// The dependency that failed it, if it was not the game's answer.
    pub dependency: Option<FeatureId>,
}

impl World {
    pub(super) fn records<R: Stored>(&self, entity: Entity) -> &[R] {
        self.state.row(entity).map_or(&[], |row| self.state.list(row))
    }

    pub(super) fn ticks_until(&self, tick: u64) -> Option<u64> {
        (tick != NEVER).then(|| tick - self.tick())
    }

    /// Its rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// How many steps it has taken.
    pub fn tick(&self) -> u64 {
        self.state.tick()
    }

    /// The seed of its rolls.
    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    /// The living entities, by id.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.state.rows().map(|row| row.entity)
    }

    /// How many entities are living.
    pub fn entity_count(&self) -> usize {
        self.state.count::<Header>()
    }

    /// Whether the entity has been spawned and not despawned.
    pub fn exists(&self, entity: Entity) -> bool {
        self.state.row(entity).is_some()
    }

    /// The name that it was spawned with.
    pub fn name(&self, entity: Entity) -> Option<&str> {
        self.records::<Header>(entity).first()?.name.as_deref()
    }

    /// The first living entity that was spawned with this name. It looks at every entity.
    pub fn find(&self, name: &str) -> Option<Entity> {
        self.entities().find(|&entity| self.name(entity) == Some(name))
    }

    /// The archetype that it was spawned with.
    pub fn archetype(&self, entity: Entity) -> Option<ArchetypeId> {
        self.records::<Header>(entity).first()?.archetype
    }

    #[inline]
    fn attribute(&self, entity: Entity, attribute: impl Lookup<AttributeId>) -> Option<&Attribute> {
        self.state.attribute(self.state.row(entity)?, attribute.lookup(&self.rules)?)
    }

    /// An attribute's current value.
    #[inline]
    pub fn get(&self, entity: Entity, attribute: impl Lookup<AttributeId>) -> Option<Num> {
        self.attribute(entity, attribute).map(|attribute| attribute.current)
    }

    /// An attribute's base, on the grid.
    #[inline]
    pub fn base(&self, entity: Entity, attribute: impl Lookup<AttributeId>) -> Option<Num> {
        self.attribute(entity, attribute).map(|attribute| attribute.base.on_grid())
    }

    /// The entity's attributes by name, with their current values.
    pub fn attributes(&self, entity: Entity) -> impl Iterator<Item = (AttributeId, Num)> {
        self.records::<Attribute>(entity).iter().map(|attribute| (attribute.id, attribute.current))
    }

    /// Whether the entity has a tag or one of its descendants.
    pub fn has_tag(&self, entity: Entity, tag: impl Lookup<TagId>) -> bool {
        self.tag_count(entity, tag) > 0
    }

    /// How many times the entity has a tag, its descendants included.
    pub fn tag_count(&self, entity: Entity, tag: impl Lookup<TagId>) -> u64 {
        let found = self.state.row(entity).zip(tag.lookup(&self.rules));
        found.map_or(0, |(row, tag)| self.state.tag_count(row, tag))
    }

    /// The entity's tags and their ancestors by name, with their counts.
    pub fn tags(&self, entity: Entity) -> impl Iterator<Item = (TagId, u64)> {
        self.records::<TagCount>(entity).iter().map(|count| (count.tag, count.total))
    }

    /// The tags that are the entity's own, from its archetype or from `add_tag`, with those counts. Neither
    /// their ancestors nor what effects, abilities and components grant are among them.
    pub fn own_tags(&self, entity: Entity) -> impl Iterator<Item = (TagId, u64)> {
        let counts = self.records::<TagCount>(entity).iter();
        counts.filter(|count| count.own > 0).map(|count| (count.tag, count.own))
    }

    /// The entity that `holder` has as this link, if that is set.
    pub fn link(&self, holder: Entity, link: impl Lookup<LinkId>) -> Option<Entity> {
        self.state.link(self.state.row(holder)?, link.lookup(&self.rules)?.place()).somebody()
    }

    /// The entity's links that are set, by name.
    pub fn links(&self, holder: Entity) -> impl Iterator<Item = (LinkId, Entity)> {
        self.records::<Link>(holder).iter().map(|it| (it.link, it.to))
    }

    /// Those that have `entity` as this link, in the order of the list.
    pub fn linked<L: Lookup<LinkId>>(
        &self,
        entity: Entity,
        link: L,
    ) -> impl DoubleEndedIterator<Item = Entity> + ExactSizeIterator + Clone + use<'_, L> {
        let found = link.lookup(&self.rules).map(|link| (entity, link.place()));
        let (entity, link) = found.unwrap_or((Entity::NOBODY, 0));
        self.state.linked(entity, link)
    }

    fn active<'a>(&'a self, entity: Entity, instance: &'a Instance) -> ActiveEffect<'a> {
        let Instance { effect, source, level, stacks, expires, .. } = *instance;
        let duration_ticks =
            instance.full_ticks(&self.rules.defs().effects[effect.index()], self.tick());
        let seconds = |ticks| self.viewing(|view| view.math.seconds(ticks, self.rules.tick_rate()));
        ActiveEffect {
            duration_ticks,
            duration: duration_ticks.map(seconds),
            handle: Handle::new(entity, instance.serial),
            effect,
            source,
            level,
            stacks,
            inhibited: !instance.on,
            ticks_left: self.ticks_until(expires),
            time_left: (expires != NEVER).then(|| self.viewing(|view| view.seconds_until(expires))),
            ticks_to_period: self.ticks_until(instance.next_period),
            data: instance.data().map_or(&[], |data| data.as_slice()),
        }
    }

    /// The entity's lasting effects, cooldowns included, in application order.
    pub fn effects(&self, entity: Entity) -> impl Iterator<Item = ActiveEffect<'_>> {
        self.records::<Instance>(entity).iter().map(move |instance| self.active(entity, instance))
    }

    /// The instance that a handle names, until it ends.
    pub fn effect(&self, handle: Handle) -> Option<ActiveEffect<'_>> {
        let instance = self.state.get(self.state.row(handle.entity())?, handle.serial())?;
        Some(self.active(handle.entity(), instance))
    }

    /// The stacks of all the entity's instances of an effect.
    pub fn stacks(&self, entity: Entity, effect: impl Lookup<EffectId>) -> u64 {
        let found = self.state.row(entity).zip(effect.lookup(&self.rules));
        found.map_or(0, |(row, effect)| self.viewing(|view| view.stacks(row, effect, None)))
    }

    /// The cues that are on, each with its instance: what a late joiner must start showing.
    pub fn cues(&self, entity: Entity) -> impl Iterator<Item = (TagId, Handle)> {
        let on = self.records::<Instance>(entity).iter().filter(|instance| instance.on);
        on.flat_map(move |instance| {
            let cues = self.rules.defs().effects[instance.effect.index()].cues.iter();
            cues.map(move |&cue| (cue, Handle::new(entity, instance.serial)))
        })
    }

    /// The entity's components, by name.
    pub fn components(&self, entity: Entity) -> impl Iterator<Item = ComponentId> {
        self.records::<Component>(entity).iter().map(|component| component.id)
    }

    /// A global's value. A client has none for one that is hidden.
    pub fn global(&self, global: impl Lookup<GlobalId>) -> Option<Num> {
        let id = global.lookup(&self.rules).filter(|&id| self.shows(Entity::NOBODY, id))?;
        Some(self.state.list::<Global>(Row::WORLD)[id.index()].value)
    }

    fn feature_record(&self, feature: impl Lookup<FeatureId>) -> Option<Feature> {
        feature.lookup(&self.rules).map(|id| self.viewing(|view| *view.feature(id)))
    }

    /// The state that a feature is in.
    pub fn feature(&self, feature: impl Lookup<FeatureId>) -> Option<FeatureState> {
        self.feature_record(feature).map(|feature| feature.state)
    }

    /// Whether a feature is parked until the game answers with [`feature_ready`](crate::Command::feature_ready)
    /// or [`feature_failed`](crate::Command::feature_failed).
    pub fn awaits_answer(&self, feature: impl Lookup<FeatureId>) -> bool {
        self.feature_record(feature).is_some_and(|feature| feature.parked == Parked::ForAnswer)
    }

    /// Whether the policy that the world was built with forbids a feature.
    pub fn is_forbidden(&self, feature: impl Lookup<FeatureId>) -> bool {
        self.feature_record(feature).is_some_and(|feature| feature.forbidden)
    }

    /// Why a feature fell back, until its next request.
    pub fn feature_error(&self, feature: impl Lookup<FeatureId>) -> Option<FeatureError> {
        self.feature_record(feature)?
            .error
            .map(|(step, dependency)| FeatureError { step, dependency })
    }

    /// A fact as a scenario reads it: unqualified, and 0 of an entity that is gone.
    pub(crate) fn fact(
        &self,
        entity: Entity,
        fact: &Fact,
        named: impl Fn(Party) -> Option<Entity>,
    ) -> Num {
        let row = self.state.row(entity);
        row.map_or(Num::ZERO, |row| self.viewing(|view| view.fact(row, fact, None, named)))
    }

    pub(crate) fn follow(&self, from: Entity, route: Route) -> Entity {
        self.viewing(|view| view.follow(from, route))
    }

    /// As [`Self::linked`], by the link's place.
    pub(crate) fn list(
        &self,
        entity: Entity,
        link: u16,
    ) -> impl DoubleEndedIterator<Item = Entity> + ExactSizeIterator {
        self.state.linked(entity, link)
    }
}
