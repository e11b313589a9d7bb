//! Spawning and despawning.

use alloc::vec::Vec;

use super::{Context, Refused, Rolls, Sim, View};
use crate::{
    action::Name,
    event::Event,
    expr::Scope,
    id::{ArchetypeId, AttributeId, Entity, LinkId},
    keyword::Reason,
    num::Num,
    rules::defs::ComponentDef,
    state::{Grant, Header, Instance, Row, TagCount, Topic, Vars},
};

/// What a spawn is given. Of two bases for one attribute, or two entities for one link, the later stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Birth<'a> {
    pub archetype: Option<ArchetypeId>,
    pub bases: &'a [(Name<AttributeId>, Num)],
    pub links: &'a [(Name<LinkId>, Entity)],
    pub like: Option<Entity>,
    pub name: Option<&'a str>,
    pub by: Option<Entity>,
}

impl Sim<'_> {
    #[inline(never)]
    pub(super) fn spawn(&mut self, birth: &Birth<'_>) -> Result<Entity, Refused> {
        let Birth { archetype, name, by, .. } = *birth;
        let defs = self.defs;
        let ids_left = self.state.counters.next_entity < Entity::NOBODY.0;
        if !ids_left || self.state.count::<Header>() >= defs.limits.entities as usize {
            return Err(Reason::Limit.into());
        }
        let ancestry = archetype.into_iter().flat_map(|archetype| defs.ancestry(archetype));
        let ancestry: Vec<_> = ancestry.map(|id| &defs.archetypes[id.index()].gives).collect();
        let mut bases: Vec<_> =
            birth.bases.iter().rev().map(|(name, base)| (name.id(), *base)).collect();
        let model = birth.like.and_then(|it| self.state.row(it));
        let like = |view: View<'_>, &(id, base): &(AttributeId, Num)| {
            model.iter().for_each(|it| view.needs(it.entity, id));
            (id, model.and_then(|it| view.state.attribute(it, id)).map_or(base, |it| it.base))
        };
        bases.extend(
            ancestry.iter().flat_map(|gives| &gives.attributes).map(|it| like(self.view(), it)),
        );
        if archetype.is_none() {
            bases.extend(defs.names.ids().zip(defs.attributes.iter().map(|def| def.base)));
        }
        bases.sort_by_key(|base| base.0);
        bases.dedup_by_key(|base| base.0);
        let mut links: Vec<_> =
            birth.links.iter().rev().map(|(name, to)| (name.id(), *to)).collect();
        links.sort_by_key(|link| link.0);
        links.dedup_by_key(|link| link.0);
        links.retain(|link| self.state.row(link.1).is_some());

        let header = Header { archetype, rolls: 0, name: name.map(Into::into) };
        let row = self.state.add_entity(header, bases.len());
        self.events.push(Event::Spawned { entity: row.entity, archetype, by });
        let components = archetype.map_or_else(Vec::new, |it| self.view().components_for(it));
        self.settle_as_one(|sim| {
            sim.add_attributes(row, &bases, true);
            if let Some(archetype) = archetype.filter(|_| components.len() > 1 || model.is_some()) {
                let mut bases = sim.view().component_bases(archetype);
                bases.iter_mut().for_each(|it| *it = like(sim.view(), it));
                sim.add_attributes(row, &bases, false);
            }
            links.iter().for_each(|&(link, to)| sim.set_link(row, link, to, false, true));
            sim.inherit(row, &ancestry);
            components.iter().for_each(|&component| sim.add_component(row, component));
            for effect in ancestry.iter().rev().flat_map(|gives| &gives.effects) {
                sim.apply_own(row, effect);
            }
            components.iter().for_each(|&component| sim.apply_component_effects(row, component));
        });
        Ok(row.entity)
    }

    /// Makes each tag and ability of the archetypes the entity's own, once. The nearest gives the level.
    fn inherit(&mut self, row: Row, ancestry: &[&ComponentDef]) {
        for &tag in ancestry.iter().flat_map(|gives| &gives.tags) {
            if self.state.get::<TagCount>(row, tag).is_none_or(|count| count.own == 0) {
                self.count_own_tag(row, tag, true);
            }
        }
        let mut abilities: Vec<_> = ancestry.iter().flat_map(|gives| &gives.abilities).collect();
        abilities.sort_by_key(|given| given.0);
        abilities.dedup_by_key(|given| given.0);
        for &(ability, level) in abilities {
            let serial = self.state.take_serial();
            self.state.insert(row, Grant { serial, ability, level });
        }
    }

    /// Asks for a despawn, which happens once the queue is empty.
    pub(super) fn queue_despawn(&mut self, entity: Entity) -> Result<(), Refused> {
        self.view().living(entity)?;
        self.work_to_finish().despawns.push_back(entity);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn despawn(&mut self, entity: Entity) {
        let Some(row) = self.state.row(entity) else { return };
        self.freeze_readers(row);
        for place in 0..self.state.instances(row).len() {
            if self.state.instances(row)[place].announced {
                self.report_cues(row, place, false);
            }
        }
        self.events.push(Event::Despawned { entity, archetype: self.state.header(row).archetype });
        self.remove_with_links(row);
        self.recheck_runs_reading(row);
        self.settle(Entity::NOBODY);
    }

    /// Stores what the source's effects on other entities read of it in those effects.
    fn freeze_readers(&mut self, source: Row) {
        let state = &*self.state;
        let topics =
            state.effects_reading(source.entity).map(|it| Topic::Source(source.entity, it));
        let readers: Vec<_> = topics.flat_map(|topic| state.about(topic)).collect();
        for (entity, serial) in readers {
            let Some(row) = self.state.row(entity) else { continue };
            let Some(place) = self.state.place::<Instance>(row, serial) else { continue };
            let instance = &self.state.instances(row)[place];
            let def = &self.defs.effects[instance.effect.index()];
            let reads = self.view().frozen_reads(instance, entity, source);
            self.state.rewrite(row, place, |instance: &mut Instance| instance.freeze(&reads));
            self.mark_source_change(def, row, serial);
        }
    }
}

impl View<'_> {
    /// What an instance keeps of its source once that has gone: its reads of it, and then its tags.
    pub fn frozen_reads(self, instance: &Instance, holder: Entity, source: Row) -> Vars {
        let (context, rolled) = (Context::of_instance(instance, holder), Rolls::default());
        let scope = self.scope(&context, &rolled);
        let reads = self.effect(instance).source_reads.iter().map(|it| scope.read(it));
        let tags = self.state.list::<TagCount>(source).iter();
        let tags = tags.take_while(|_| self.defs.plan.tests_sources).map(|it| it.tag.to_frozen());
        reads.chain(tags).collect()
    }
}
