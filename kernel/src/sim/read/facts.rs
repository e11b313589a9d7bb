//! Questions about one entity.

use smallvec::SmallVec;

use super::{View, values::Qualifier};
use crate::{
    expr::{Fact, Who},
    id::{AbilityId, AttributeId, EffectId, Entity, FeatureId, TagId},
    keyword::{FeatureState, Reason},
    num::Num,
    rules::defs::{EffectDef, Summary, Traits},
    sim::Refused,
    state::{Attribute, Component, Feature, Grant, Instance, NEVER, Row},
    tag::Query,
};

impl<'a> View<'a> {
    /// `entity` gives the source that a third argument names.
    #[inline]
    pub fn fact(
        self,
        row: Row,
        fact: &Fact,
        reader: Option<&dyn Qualifier>,
        entity: impl Fn(Who) -> Entity,
    ) -> Num {
        let attribute = |id: AttributeId, read: &dyn Fn(&Attribute) -> Num| {
            let absent = || self.defs.attributes[id.index()].plan.absent;
            self.state.attribute(row, id).map_or_else(absent, read)
        };
        let values = self.values(row);
        match *fact {
            Fact::Current(id) => attribute(id, &|it| values.current(it, reader)),
            Fact::Base(id) => attribute(id, &|it| it.base.on_grid()),
            Fact::Bonus(id) => self.state.attribute(row, id).map_or(Num::ZERO, |it| {
                self.math.sub(values.current(it, reader), it.base.on_grid())
            }),
            Fact::Upto(id, last) => {
                attribute(id, &|it| values.through(id, it.base.on_grid(), last, reader))
            }
            Fact::Has(ref query) => self.has(row, query).into(),
            Fact::Count(tag) => Num::from_count(self.state.tag_count(row, tag)),
            Fact::Stacks(effect, from) => {
                Num::from_count(self.stacks(row, effect, from.map(entity)))
            }
            Fact::Remaining(ref query, from) => self.remaining(row, query, from.map(entity)),
        }
    }

    pub fn has(self, row: Row, query: &Query) -> bool {
        query.holds(&|tag| self.state.tag_count(row, tag) > 0)
    }

    #[inline]
    pub fn effect(self, instance: &Instance) -> &'a EffectDef {
        &self.defs.effects[instance.effect.index()]
    }

    /// The entity's instances that are on and have a trait, with their definitions.
    #[inline]
    pub fn effects_with(
        self,
        row: Row,
        wanted: Traits,
    ) -> impl Iterator<Item = (&'a Instance, &'a EffectDef)> {
        let own = self.state.container(row);
        let all = if own.summary.traits.has(wanted) { own.list() } else { &[][..] };
        all.iter()
            .filter(move |it: &&Instance| it.traits.has(wanted) && it.on)
            .map(move |it| (it, self.effect(it)))
    }

    fn instances_from(self, row: Row, from: Option<Entity>) -> impl Iterator<Item = &'a Instance> {
        let instances = self.state.instances(row).iter();
        instances.filter(move |instance| from.is_none_or(|source| source == instance.source))
    }

    pub fn stacks(self, row: Row, effect: EffectId, from: Option<Entity>) -> u64 {
        let instances = self.instances_from(row, from).filter(|instance| instance.effect == effect);
        instances.map(|instance| u64::from(instance.stacks)).sum()
    }

    /// The tick at which the longest matching effect expires; 0 if there is none.
    pub fn last_expiry(self, row: Row, query: &Query, from: Option<Entity>) -> u64 {
        let matches = |instance: &&Instance| self.effect(instance).identity.matches(query);
        self.instances_from(row, from).filter(matches).map(|each| each.expires).max().unwrap_or(0)
    }

    pub fn remaining(self, row: Row, query: &Query, from: Option<Entity>) -> Num {
        self.seconds_until(self.last_expiry(row, query, from))
    }

    pub fn seconds_until(self, tick: u64) -> Num {
        match tick {
            NEVER => Num::MAX,
            _ => self
                .math
                .seconds(tick.saturating_sub(self.state.tick()), self.defs.library.tick_rate),
        }
    }

    /// Each grant of an ability that the entity has, with its level.
    pub fn grants(self, row: Row) -> impl Iterator<Item = (AbilityId, Num)> {
        let own = self.state.list::<Grant>(row).iter().map(|grant| (grant.ability, grant.level));
        let by_components = self.state.list::<Component>(row).iter().flat_map(move |component| {
            self.defs.components[component.id.index()].abilities.iter().map(|&id| (id, Num::ONE))
        });
        let by_effects = self
            .effects_with(row, Traits::GRANTS_ABILITIES)
            .flat_map(|(instance, def)| def.abilities.iter().map(|&id| (id, instance.level)));
        own.chain(by_components).chain(by_effects)
    }

    /// The highest level at which the entity has an ability.
    pub fn granted(self, row: Row, ability: AbilityId) -> Option<Num> {
        let own = self.state.container(row);
        let (grants, mut level) = (own.list::<Grant>(), None);
        let from = &grants[grants.partition_point(|grant| grant.ability < ability)..];
        for grant in from.iter().take_while(|grant| grant.ability == ability) {
            level = level.max(Some(grant.level));
        }
        for component in own.list::<Component>() {
            if self.defs.components[component.id.index()].abilities.binary_search(&ability).is_ok()
            {
                level = level.max(Some(Num::ONE));
            }
        }
        if own.summary.grants & Summary::granting(ability) != 0 {
            for (instance, def) in self.effects_with(row, Traits::GRANTS_ABILITIES) {
                if def.abilities.contains(&ability) {
                    level = level.max(Some(instance.level));
                }
            }
        }
        level
    }

    /// False if nothing on the entity listens for this channel or tag, waits for it or starts on it.
    #[inline]
    pub fn may_hear(self, row: Row, tag: TagId) -> bool {
        let own = self.state.container(row);
        (own.summary.hears | own.own_abilities_hear) & Summary::hearing(tag) != 0
    }

    /// The entity's abilities whose trigger names this channel or tag, by name.
    pub fn triggered_by(self, row: Row, tag: TagId) -> SmallVec<[AbilityId; 4]> {
        let all = &self.defs.plan.tags[tag.index()].triggers;
        // Whichever list is the shorter is gone through.
        if all.len() <= self.state.list::<Grant>(row).len().max(2) {
            return all.iter().copied().filter(|&it| self.granted(row, it).is_some()).collect();
        }
        let own = self.grants(row).map(|grant| grant.0);
        let mut found: SmallVec<_> = own.filter(|it| all.binary_search(it).is_ok()).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    pub fn feature(self, id: FeatureId) -> &'a Feature {
        &self.state.list(Row::WORLD)[id.index()]
    }

    #[inline]
    pub fn check_feature(self, feature: Option<FeatureId>) -> Result<(), Refused> {
        use FeatureState::{Activating, Active, Deactivating, Loaded};
        match feature {
            Some(id)
                if !matches!(
                    self.feature(id).state,
                    Loaded | Activating | Active | Deactivating
                ) =>
            {
                Err(Reason::FeatureOff.because_of(id))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub fn living(self, entity: Entity) -> Result<Row, Refused> {
        self.state.row(entity).ok_or(Reason::NoEntity.into())
    }
}
