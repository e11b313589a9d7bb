//! Between names and ids, and what a game or a tool may ask of the definitions.

use alloc::{collections::BTreeSet, string::String};

use super::{
    Rules,
    defs::{Deed, Duration, StepKind, Trigger},
};
use crate::{
    id::{AbilityId, AnyId, ArchetypeId, AttributeId, DataId, EffectId, FeatureId, Id, TagId},
    tag::lineage,
};

/// A name, or an id that was looked up once.
pub trait Lookup<I: Id> {
    /// The id, if these rules define it.
    fn lookup(&self, rules: &Rules) -> Option<I>;
}

impl<I: Id> Lookup<I> for I {
    #[inline]
    fn lookup(&self, rules: &Rules) -> Option<I> {
        rules.defs().names.contains(*self).then_some(*self)
    }
}

impl<I: Id> Lookup<I> for &str {
    fn lookup(&self, rules: &Rules) -> Option<I> {
        rules.id(self)
    }
}

impl<I: Id> Lookup<I> for &String {
    fn lookup(&self, rules: &Rules) -> Option<I> {
        rules.id(self)
    }
}

impl Rules {
    /// The id for a name, whatever its ASCII letter case.
    pub fn id<I: Id>(&self, name: &str) -> Option<I> {
        self.defs().names.find(name)
    }

    /// The name of an id, as it was defined; empty for an id that these rules lack.
    pub fn name(&self, id: impl Into<AnyId>) -> &str {
        self.defs().names.get(id.into()).unwrap_or_default()
    }

    /// Every id of one kind, by name.
    pub fn ids<I: Id>(&self) -> impl ExactSizeIterator<Item = I> + use<I> {
        (0..self.defs().names.all::<I>().len()).map(I::from_index)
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

    /// The fields that a message on this channel carries, its ancestors' included.
    pub fn fields(&self, channel: TagId) -> impl Iterator<Item = DataId> {
        self.lineage(channel).flat_map(|tag| self.defs().fields[tag.index()].iter().copied())
    }

    /// The data that must be given to apply this effect.
    pub fn effect_needs(&self, effect: EffectId) -> impl Iterator<Item = DataId> {
        let def = self.defs().effects.get(effect.index());
        def.into_iter().flat_map(|def| def.inputs.needs())
    }

    /// The data that must be given to activate this ability.
    pub fn ability_needs(&self, ability: AbilityId) -> impl Iterator<Item = DataId> {
        let def = self.defs().abilities.get(ability.index());
        def.into_iter().flat_map(|def| def.inputs.needs())
    }

    /// Whether the ability has a `trigger`, by which the rules start it.
    pub fn has_trigger(&self, ability: AbilityId) -> bool {
        self.defs().abilities.get(ability.index()).is_some_and(|def| def.trigger.is_some())
    }

    /// Whether the effect stays on its target, rather than being instant.
    pub fn is_lasting(&self, effect: EffectId) -> bool {
        let def = self.defs().effects.get(effect.index());
        def.is_some_and(|def| !matches!(def.duration, Duration::Instant))
    }

    /// The most stacks that applying the effect again can make; none if it has no `stacking`.
    pub fn stack_limit(&self, effect: EffectId) -> Option<u32> {
        Some(self.defs().effects.get(effect.index())?.stacking?.limit)
    }

    /// The abilities that an archetype, a component in use, an effect or an action gives, by name.
    /// Only the game can grant any other.
    pub fn given_abilities(&self) -> impl Iterator<Item = AbilityId> + use<> {
        let defs = self.defs();
        let listed = defs.archetypes.iter().flat_map(|def| def.components.iter().copied());
        let added = defs.features.iter().flat_map(|def| def.add.iter().map(|request| request.0));
        let components: BTreeSet<_> = listed.chain(added).collect();
        let components = components.iter().map(|id| &defs.components[id.index()]);
        let givers = defs.archetypes.iter().map(|def| &def.gives).chain(components);
        let lists = givers.map(|def| &def.abilities);
        let lists = lists.chain(defs.effects.iter().map(|def| &def.abilities));
        let steps = defs.abilities.iter().flat_map(|def| &def.script);
        let scripted = steps.filter_map(|step| match &step.kind {
            StepKind::Act(action) => Some(action),
            _ => None,
        });
        let actions = defs.hooks.iter().flatten().chain(scripted);
        let granted = actions.filter_map(|action| match action.deed {
            Deed::Grant { ability, .. } => Some(ability),
            _ => None,
        });
        lists.flatten().copied().chain(granted).collect::<BTreeSet<_>>().into_iter()
    }

    /// The channels on which a message can reach a listener, a trigger or a `wait_for`, by name.
    pub fn heard_channels(&self) -> impl Iterator<Item = TagId> {
        let defs = self.defs();
        let listeners = defs.effects.iter().flat_map(|def| &def.listeners).map(|it| it.channel);
        let triggers = defs.abilities.iter().filter_map(|def| match def.trigger {
            Some(Trigger::Message(channel)) => Some(channel),
            _ => None,
        });
        let steps = defs.abilities.iter().flat_map(|def| &def.script);
        let waits = steps.filter_map(|step| match step.kind {
            StepKind::WaitFor { channel, .. } => Some(channel),
            _ => None,
        });
        let heard = listeners.chain(triggers).chain(waits).map(|it| (it.tag, it.partial));
        let heard: BTreeSet<_> = heard.collect();
        self.ids().filter(move |&tag| {
            heard.contains(&(tag, false)) || self.lineage(tag).any(|it| heard.contains(&(it, true)))
        })
    }

    /// Whether the effect is a cooldown. Those are named as the tag that they grant.
    pub fn is_cooldown(&self, effect: EffectId) -> bool {
        let mut cooldowns = self.defs().abilities.iter().flat_map(|def| &def.cooldown);
        cooldowns.any(|cooldown| cooldown.1 == effect)
    }

    /// Whether the attribute is a meta attribute, which stores nothing.
    pub fn is_meta(&self, attribute: AttributeId) -> bool {
        self.defs().attributes.get(attribute.index()).is_some_and(|def| def.meta)
    }

    /// Whether `archetype` is `ancestor`, or extends it however distantly.
    pub fn is_a(&self, archetype: ArchetypeId, ancestor: ArchetypeId) -> bool {
        let known = archetype.lookup(self);
        known.is_some_and(|known| self.defs().ancestry(known).any(|each| each == ancestor))
    }

    /// Whether entities of this archetype receive requested components and extension events.
    pub fn is_receiver(&self, archetype: ArchetypeId) -> bool {
        self.defs().archetypes.get(archetype.index()).is_some_and(|def| def.receiver)
    }

    /// The feature that must be loaded for this effect or ability to be used.
    pub fn feature_of(&self, id: impl Into<AnyId>) -> Option<FeatureId> {
        match id.into() {
            AnyId::Effect(effect) => self.defs().effects.get(effect.index())?.feature,
            AnyId::Ability(ability) => self.defs().abilities.get(ability.index())?.feature,
            _ => None,
        }
    }
}
