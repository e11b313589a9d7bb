//! Between names and ids, and what a game or a tool may ask of the definitions.

use alloc::{string::String, vec::Vec};
use core::fmt;

use super::{
    Rules,
    defs::{Duration, Names},
    report::Report,
};
use crate::{
    id::{AbilityId, AnyId, ArchetypeId, AttributeId, DataId, EffectId, FeatureId, Id, TagId},
    tag::lineage,
};

/// A name, or an id that was looked up once. A game may implement it for its own names, such as an enum.
pub trait Lookup<I: Id> {
    /// The id, if these rules define it.
    fn lookup(&self, rules: &Rules) -> Option<I>;

    /// The name as text, for an error to quote.
    #[doc(hidden)]
    fn text(&self) -> Option<&str> {
        None
    }
}

impl<I: Id> Lookup<I> for I {
    #[inline]
    fn lookup(&self, rules: &Rules) -> Option<I> {
        rules.defs().names.current(*self)
    }
}

impl<I: Id> Lookup<I> for &str {
    fn lookup(&self, rules: &Rules) -> Option<I> {
        rules.id(self)
    }

    fn text(&self) -> Option<&str> {
        Some(self)
    }
}

impl<I: Id> Lookup<I> for &String {
    fn lookup(&self, rules: &Rules) -> Option<I> {
        rules.id(self)
    }

    fn text(&self) -> Option<&str> {
        Some(self)
    }
}

/// A name that the rules do not define.
#[derive(Clone)]
pub struct UnknownName {
    kind: &'static str,
    name: Option<String>,
    /// Searched for the nearest name only if someone asks: a server may refuse many in a tick.
    rules: Rules,
    valid: fn(&Names) -> &[String],
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(name) = &self.name else {
            return write!(f, "these rules have no such {}", self.kind);
        };
        write!(f, "these rules have no {} {name:?}", self.kind)?;
        let valid = (self.valid)(&self.rules.defs().names).iter().map(String::as_str);
        Report::default()
            .slip(name, valid)
            .iter()
            .try_for_each(|nearest| write!(f, "; did you mean {nearest:?}?"))
    }
}

/// As `Display`, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for UnknownName {}

impl Rules {
    /// The id for a name, whatever its ASCII letter case.
    pub fn id<I: Id>(&self, name: &str) -> Option<I> {
        self.defs().names.find(name)
    }

    /// As [`id`](Self::id), with an error that gives the name and the nearest valid one.
    ///
    /// # Errors
    ///
    /// The rules define nothing of that kind under the name.
    pub fn require<I: Id>(&self, name: &str) -> Result<I, UnknownName> {
        self.known(name)
    }

    pub(crate) fn known<I: Id>(&self, name: impl Lookup<I>) -> Result<I, UnknownName> {
        name.lookup(self).ok_or_else(|| UnknownName {
            kind: I::KIND,
            name: name.text().map(Into::into),
            rules: self.clone(),
            valid: Names::all::<I>,
        })
    }

    /// The name of an id, as it was defined; empty for an id that these rules lack.
    pub fn name(&self, id: impl Into<AnyId>) -> &str {
        self.defs().names.get(id.into()).unwrap_or_default()
    }

    /// Every id of one kind, by name.
    pub fn ids<I: Id>(&self) -> impl ExactSizeIterator<Item = I> + use<I> {
        self.defs().names.ids().collect::<Vec<_>>().into_iter()
    }

    /// The definition of an id that may come from other rules.
    fn def<'a, I: Id, T>(&self, all: &'a [T], id: I) -> Option<&'a T> {
        all.get(usize::from(id.lookup(self)?.raw().place()))
    }

    /// Ticks in a second.
    pub fn tick_rate(&self) -> u32 {
        self.defs().library.tick_rate
    }

    /// The tag itself, then its parent, and so on to the root.
    pub fn lineage(&self, tag: TagId) -> impl Iterator<Item = TagId> {
        let known = tag.lookup(self).into_iter();
        known.flat_map(|tag| lineage(tag, &self.defs().parents))
    }

    /// The tags that a query finds on an effect (its `tags` and `grants`) or on an ability (its
    /// `tags`), with their ancestors, by name. Other things have none.
    pub fn tags(&self, id: impl Into<AnyId>) -> &[TagId] {
        let tags = match id.into() {
            AnyId::Effect(id) => self.def(&self.defs().effects, id).map(|def| &def.identity),
            AnyId::Ability(id) => self.def(&self.defs().abilities, id).map(|def| &def.tags),
            _ => None,
        };
        tags.map_or(&[], |tags| tags.as_slice())
    }

    /// The fields that a message on this channel carries, its ancestors' included.
    pub fn fields(&self, channel: TagId) -> impl Iterator<Item = DataId> {
        channel.lookup(self).into_iter().flat_map(|channel| self.defs().fields_of(channel))
    }

    /// The data that must be given to apply this effect.
    pub fn effect_needs(&self, effect: EffectId) -> impl Iterator<Item = DataId> {
        let def = self.def(&self.defs().effects, effect);
        def.into_iter().flat_map(|def| def.inputs.needs())
    }

    /// The data that must be given to activate this ability.
    pub fn ability_needs(&self, ability: AbilityId) -> impl Iterator<Item = DataId> {
        let def = self.def(&self.defs().abilities, ability);
        def.into_iter().flat_map(|def| def.inputs.needs())
    }

    /// Whether the ability has a `trigger`, by which the rules start it.
    pub fn has_trigger(&self, ability: AbilityId) -> bool {
        self.def(&self.defs().abilities, ability).is_some_and(|def| def.trigger.is_some())
    }

    /// The most `targets` that an activation of this ability may be given.
    pub fn max_targets(&self, ability: AbilityId) -> u32 {
        self.def(&self.defs().abilities, ability).map_or(0, |def| def.max_targets)
    }

    /// Whether the effect stays on its target, rather than being instant.
    pub fn is_lasting(&self, effect: EffectId) -> bool {
        let def = self.def(&self.defs().effects, effect);
        def.is_some_and(|def| !matches!(def.duration, Duration::Instant))
    }

    /// The most stacks that applying the effect again can make; none if it has no `stacking`.
    pub fn stack_limit(&self, effect: EffectId) -> Option<u32> {
        Some(self.def(&self.defs().effects, effect)?.stacking?.limit)
    }

    /// Whether the effect is a cooldown. Those are named as the tag that they grant.
    pub fn is_cooldown(&self, effect: EffectId) -> bool {
        self.def(&self.defs().effects, effect).is_some_and(|def| def.plan.cooldown)
    }

    /// Whether the attribute is a meta attribute, which stores nothing.
    pub fn is_meta(&self, attribute: AttributeId) -> bool {
        self.def(&self.defs().attributes, attribute).is_some_and(|def| def.meta)
    }

    /// Whether `archetype` is `ancestor`, or extends it however distantly.
    pub fn is_a(&self, archetype: ArchetypeId, ancestor: ArchetypeId) -> bool {
        let known = archetype.lookup(self).zip(ancestor.lookup(self));
        known.is_some_and(|(known, ancestor)| self.defs().ancestry(known).any(|it| it == ancestor))
    }

    /// Whether entities of this archetype receive requested components and extension events.
    pub fn is_receiver(&self, archetype: ArchetypeId) -> bool {
        self.def(&self.defs().archetypes, archetype).is_some_and(|def| def.receiver)
    }

    /// The feature that must be loaded for this effect or ability to be used.
    pub fn feature_of(&self, id: impl Into<AnyId>) -> Option<FeatureId> {
        match id.into() {
            AnyId::Effect(effect) => self.def(&self.defs().effects, effect)?.feature,
            AnyId::Ability(ability) => self.def(&self.defs().abilities, ability)?.feature,
            _ => None,
        }
    }
}
