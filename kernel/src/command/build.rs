//! The options of a command, and the constructors that are shorthand for one in the table.

use alloc::{boxed::Box, string::String};
use core::{any::Any, ops::RangeInclusive};

use crate::{
    action::{Action, Command, Instances, Lasting, Links, Name, Pick, Values},
    id::{ArchetypeId, AttributeId, DataId, EffectId, Entity, FeatureId, Handle, LinkId},
    keyword::FeatureState,
    num::Num,
};

/// More constructors.
impl Command {
    /// Spawns an entity of an archetype. Takes [`base`](Self::base) and [`named`](Self::named).
    pub fn spawn(archetype: impl Into<Name<ArchetypeId>>) -> Self {
        Self::spawn_plain()
            .option("archetype", "archetype", |field| *field = Some(archetype.into()))
    }

    /// What [`World::make_spec`](crate::World::make_spec) takes: an [`apply`](Self::apply) from this
    /// source, whose target is still to be found. Takes [`level`](Self::level) and [`data`](Self::data).
    pub fn spec(effect: impl Into<Name<EffectId>>, source: Entity) -> Self {
        Self::apply(effect, source).on(Entity::NOBODY)
    }

    /// Removes every instance of an effect; finding none is no refusal. Takes
    /// [`stacks`](Self::stacks), [`from_source`](Self::from_source), [`oldest`](Self::oldest) and
    /// [`newest`](Self::newest).
    #[inline]
    pub fn remove(effect: impl Into<Name<EffectId>>, target: Entity) -> Self {
        Self::removal(Instances::Of(effect.into()), target)
    }

    /// As [`remove`](Self::remove), for the effects that match a query such as `"Debuff and not Curse"`.
    pub fn remove_matching(query: impl Into<String>, target: Entity) -> Self {
        Self::removal(Instances::Matching(query.into()), target)
    }

    /// Removes one instance, and is refused if it has ended. Takes [`stacks`](Self::stacks).
    #[inline]
    pub fn remove_instance(handle: Handle) -> Self {
        Self::removal(Instances::One(handle), handle.entity())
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
        Self::feature_between(feature.into(), lowest, highest)
    }
}

/// Options.
impl Command {
    /// Changes the action's `field`. An action that has none becomes malformed, and remembers the
    /// first such `option` for its refusal.
    #[inline]
    fn option<T: Any>(mut self, option: &str, field: &str, change: impl FnOnce(&mut T)) -> Self {
        if let Some(field) = self.action.field_mut(field) {
            change(field);
            self
        } else {
            self.widened().last_option(option, field, change)
        }
    }

    /// The longer twin of its action, if that has one.
    #[cold]
    fn widened(self) -> Self {
        let action = match self.action {
            Action::Spawn { archetype, bases, name } => {
                Action::SpawnLinked { archetype, bases, links: Links::new(), name }
            }
            Action::Apply { effect, level, stacks, data } => {
                Action::ApplyFor { effect, level, stacks, duration: None, data }
            }
            Action::Cue { cue } => Action::CueWith { cue, level: None, data: Values::new() },
            action => action,
        };
        Self { action, ..self }
    }

    fn last_option<T: Any>(
        mut self,
        option: &str,
        field: &str,
        change: impl FnOnce(&mut T),
    ) -> Self {
        if let Some(field) = self.action.field_mut(field) {
            change(field);
        } else if !matches!(self.action, Action::Malformed { .. }) {
            return Self::malformed(option, self.on).by(self.by);
        }
        self
    }

    /// The source. It may have despawned.
    #[must_use]
    #[inline]
    pub fn by(mut self, source: Entity) -> Self {
        if let Action::Copy { new_source, .. } = &mut self.action {
            *new_source = true;
        }
        Self { by: source, ..self }
    }

    /// The target, as of an activation.
    #[must_use]
    pub fn on(self, target: Entity) -> Self {
        Self { on: target, ..self }
    }

    /// The level of an application or a grant, 1 if not given.
    #[must_use]
    #[inline]
    pub fn level(self, value: impl Into<Num>) -> Self {
        self.option("level", "level", |level| *level = Some(value.into()))
    }

    /// How many stacks to apply (1 if not given), or to remove from each instance (all).
    #[must_use]
    #[inline]
    pub fn stacks(mut self, count: u32) -> Self {
        match self.action.field_mut("stacks") {
            Some(stacks) => *stacks = count,
            None => return self.option("stacks", "stacks", |stacks| *stacks = Some(count)),
        }
        self
    }

    /// One number of an effect's or an ability's data, or one field of a message.
    #[must_use]
    #[inline]
    pub fn data(self, name: impl Into<Name<DataId>>, value: impl Into<Num>) -> Self {
        self.option("data", "data", |data: &mut Values<_>| data.push((name.into(), value.into())))
    }

    /// The entities that actions with `on = "targets"` run for.
    #[must_use]
    #[inline]
    pub fn targets(self, entities: impl IntoIterator<Item = Entity>) -> Self {
        self.option("targets", "targets", |targets| *targets = Box::<[_]>::from_iter(entities))
    }

    /// Takes only the instances that came from this source.
    #[must_use]
    #[inline]
    pub fn from_source(self, source: Entity) -> Self {
        self.option("from_source", "from", |from| *from = Some(source))
    }

    /// Takes only so many instances, the first applied.
    #[must_use]
    #[inline]
    pub fn oldest(self, count: u32) -> Self {
        self.option("oldest", "pick", |pick| *pick = Pick::Oldest(count))
    }

    /// Takes only so many instances, the last applied.
    #[must_use]
    #[inline]
    pub fn newest(self, count: u32) -> Self {
        self.option("newest", "pick", |pick| *pick = Pick::Newest(count))
    }

    /// Gives a spawned entity an attribute with this base, whatever its archetype says.
    #[must_use]
    #[inline]
    pub fn base(self, attribute: impl Into<Name<AttributeId>>, value: impl Into<Num>) -> Self {
        let base = (attribute.into(), value.into());
        self.option("base", "bases", |bases: &mut Values<_>| bases.push(base))
    }

    /// The name under which tools show a spawned entity. It is state: every peer gives the same.
    #[must_use]
    #[inline]
    pub fn named(self, text: &str) -> Self {
        self.option("named", "name", |name| *name = Some(Box::<str>::from(text)))
    }

    /// Gives a spawned or summoned entity a link. One to an entity that is gone stays unset.
    #[must_use]
    pub fn linked(self, link: impl Into<Name<LinkId>>, to: Entity) -> Self {
        self.option("linked", "links", |links: &mut Links| links.push((link.into(), to)))
    }

    /// Gives a summoned entity this one's bases, for the attributes that both have.
    #[must_use]
    pub fn like(self, entity: Entity) -> Self {
        self.option("like", "like", |like| *like = Some(entity))
    }

    /// Puts a link's holder first in its list.
    #[must_use]
    pub fn first(self) -> Self {
        self.option("first", "first", |first| *first = true)
    }

    /// Makes an application last so long, whatever its effect says. An instant effect is then refused
    /// as [`Reason::Invalid`](crate::Reason::Invalid).
    #[must_use]
    pub fn duration(self, seconds: impl Into<Num>) -> Self {
        self.option("duration", "duration", |it| *it = Some(Lasting::Seconds(seconds.into())))
    }

    /// As [`duration`](Self::duration), until it is removed.
    #[must_use]
    pub fn forever(self) -> Self {
        self.option("forever", "duration", |it| *it = Some(Lasting::Forever))
    }

    /// The most seconds that a copy lasts.
    #[must_use]
    pub fn max_duration(self, seconds: impl Into<Num>) -> Self {
        self.option("max_duration", "max_duration", |it| *it = Some(seconds.into()))
    }

    /// Removes each original whose copy has landed.
    #[must_use]
    pub fn moving(self) -> Self {
        self.option("moving", "moving", |moving| *moving = true)
    }
}
