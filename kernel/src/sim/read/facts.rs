//! Questions about one entity.

use smallvec::SmallVec;

use super::{View, values::Qualifier};
use crate::{
    expr::{Fact, Party},
    id::{AbilityId, AnyId, AttributeId, EffectId, Entity, FeatureId, TagId},
    keyword::{FeatureState, Reason},
    num::{Fault, Num},
    rules::defs::{EffectDef, Summary, Traits},
    sim::Refused,
    state::{Attribute, Component, Feature, Grant, Instance, NEVER, Row, TagCount},
    tag::{Query, Reach},
};

impl<'a> View<'a> {
    /// `entity` gives the source that a third argument names, unless that equals nothing.
    #[inline]
    pub fn fact(
        self,
        row: Row,
        fact: &Fact,
        reader: Option<&dyn Qualifier>,
        entity: impl Fn(Party) -> Option<Entity>,
    ) -> Num {
        let attribute = |id: AttributeId, read: &dyn Fn(&Attribute) -> Num| {
            let absent = || self.defs.attributes[id.index()].plan.absent;
            self.state.attribute(row, id).map_or_else(absent, read)
        };
        let values = self.values(row);
        let of_source = |from: Option<Party>| from.map_or(Some(None), |it| entity(it).map(Some));
        match *fact {
            Fact::Current(id) | Fact::Qualified(id) => {
                attribute(id, &|it| values.current(it, reader))
            }
            Fact::Base(id) => attribute(id, &|it| it.base.on_grid()),
            Fact::Bonus(id) => self.state.attribute(row, id).map_or(Num::ZERO, |it| {
                self.math.sub(values.current(it, reader), it.base.on_grid())
            }),
            Fact::Upto(id, last) => {
                attribute(id, &|it| values.through(id, it.base.on_grid(), last, reader))
            }
            Fact::Has(ref query) => self.has(row, query).into(),
            Fact::Count(tag) => Num::from_count(self.state.tag_count(row, tag)),
            Fact::Stacks(effect, from) => of_source(from)
                .map_or(Num::ZERO, |from| Num::from_count(self.stacks(row, effect, from))),
            Fact::Remaining(ref query, from) => {
                of_source(from).map_or(Num::ZERO, |from| self.remaining(row, query, from))
            }
            Fact::Size(link) => Num::from_count(self.state.linked(row.entity, link).len() as u64),
        }
    }

    pub fn has(self, row: Row, query: &Query) -> bool {
        query.holds(&|tag, reach| self.has_tag(row, tag, reach))
    }

    #[inline]
    pub fn has_tag(self, row: Row, tag: TagId, reach: Reach) -> bool {
        self.state.tag_count(row, tag)
            > if reach == Reach::Exactly { self.below(row, tag) } else { 0 }
    }

    /// How much of a tag's count comes from its descendants.
    #[inline(never)]
    fn below(self, row: Row, tag: TagId) -> u64 {
        let counts = self.state.list::<TagCount>(row).iter();
        counts.filter(|it| self.defs.parents[it.tag.index()] == Some(tag)).map(|it| it.total).sum()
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
            self.defs.components[component.id.index()].abilities.iter().copied()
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
            level = level.max(self.defs.components[component.id.index()].level_of(ability));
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

    /// In a client's world, notes that the result is only a guess if this is hidden of the entity.
    #[inline]
    pub fn needs(self, entity: Entity, id: impl Into<AnyId>) {
        if let Some(veil) = &self.state.veil
            && !veil.access(entity).shows(self.defs.visibility.of(id))
        {
            self.math.note(Fault::Unknown);
        }
    }

    #[inline]
    pub fn living(self, entity: Entity) -> Result<Row, Refused> {
        self.state.row(entity).ok_or(Reason::NoEntity.into())
    }
}
