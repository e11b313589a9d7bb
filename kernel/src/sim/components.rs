//! Components, and the counted requests that bring and take them.

use alloc::vec::Vec;

use super::{Sim, View, effects::Manner};
use crate::{
    command::Outcome,
    event::Event,
    id::{ArchetypeId, AttributeId, ComponentId, Entity, Handle},
    num::Num,
    rules::defs::GivenEffect,
    state::{Attribute, Component, Instance, Request, Row, Topic},
};

/// Who makes a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Requester {
    Game,
    Feature,
}

impl View<'_> {
    /// Each reason for an entity of this archetype to have a component, with the turn of its request.
    fn claims(self, archetype: ArchetypeId) -> Vec<(u64, ComponentId)> {
        let requests = self.state.list::<Request>(Row::WORLD);
        let receiver = self.defs.archetypes[archetype.index()].receiver;
        let mut claims = Vec::new();
        for ancestor in self.defs.ancestry(archetype) {
            let own = self.defs.archetypes[ancestor.index()].components.iter();
            claims.extend(own.map(|&component| (0, component)));
            let from = requests[requests.partition_point(|it| it.archetype < ancestor)..].iter();
            let standing = from.take_while(|request| receiver && request.archetype == ancestor);
            claims.extend(standing.map(|request| (request.turn, request.component)));
        }
        claims
    }

    /// The components that an entity of this archetype should have now, by name.
    pub fn components_for(self, archetype: ArchetypeId) -> Vec<ComponentId> {
        let mut components: Vec<_> = self.claims(archetype).into_iter().map(|it| it.1).collect();
        components.sort_unstable();
        components.dedup();
        components
    }

    /// The bases that those give, in the order in which an entity that was there all along got them.
    /// The first for each attribute counts.
    pub fn component_bases(self, archetype: ArchetypeId) -> Vec<(AttributeId, Num)> {
        let mut claims = self.claims(archetype);
        claims.sort_unstable();
        claims
            .iter()
            .flat_map(|it| &self.defs.components[it.1.index()].attributes)
            .copied()
            .collect()
    }
}

impl Sim<'_> {
    /// Counts requests that are made together, and gives each receiver what it gains in one settling.
    pub(super) fn request(&mut self, requests: &[(ComponentId, ArchetypeId)], by: Requester) {
        let standing = self.state.list::<Request>(Row::WORLD).iter();
        let is_contested = |it: &(ComponentId, _)| self.defs.plan.contested[it.0.index()];
        let latest = standing.take_while(|_| requests.iter().any(is_contested)).map(|it| it.turn);
        let (turn, mut rows) = (latest.max().unwrap_or(0) + 1, Vec::new());
        for &(component, archetype) in requests {
            if self.count_request((component, archetype), by, Some(turn)) {
                rows.extend(self.receivers(component, archetype, true));
            }
        }
        rows.sort_unstable();
        rows.dedup();
        for row in rows {
            let archetype = self.state.header(row).archetype;
            let mut gained = archetype.map_or_else(Vec::new, |it| self.view().components_for(it));
            gained.retain(|&it| self.state.place::<Component>(row, it).is_none());
            if !gained.is_empty() {
                self.settle_as_one(|sim| {
                    gained.iter().for_each(|&it| sim.add_component(row, it));
                    gained.iter().for_each(|&it| sim.apply_component_effects(row, it));
                });
            }
        }
    }

    /// Counts a release, and takes the component from those that it leaves without a claim.
    pub(super) fn release(
        &mut self,
        component: ComponentId,
        archetype: ArchetypeId,
        by: Requester,
    ) {
        if self.count_request((component, archetype), by, None) {
            for row in self.receivers(component, archetype, false) {
                if let Some(place) = self.state.place::<Component>(row, component) {
                    self.remove_component(row, place);
                }
            }
        }
    }

    /// Counts a request that has this turn, or else a release. Returns whether it was the first or the last.
    fn count_request(
        &mut self,
        (component, archetype): (ComponentId, ArchetypeId),
        by: Requester,
        turn: Option<u64>,
    ) -> bool {
        let place = self.state.place::<Request>(Row::WORLD, (archetype, component));
        let first_turn = turn.filter(|_| self.defs.plan.contested[component.index()]).unwrap_or(0);
        let none = Request { archetype, component, by_game: 0, by_features: 0, turn: first_turn };
        let mut request = place.map_or(none, |place| self.state.list(Row::WORLD)[place]);
        place.into_iter().for_each(|place| self.state.remove::<Request>(Row::WORLD, place));
        let count =
            if by == Requester::Game { &mut request.by_game } else { &mut request.by_features };
        *count = if turn.is_some() { *count + 1 } else { count.saturating_sub(1) };
        let stands = request.by_game + request.by_features > 0;
        if stands {
            self.state.insert(Row::WORLD, request);
        }
        stands != place.is_some()
    }

    /// The entities of `archetype` or a descendant that should, or should not, have the component; by id.
    fn receivers(&self, component: ComponentId, archetype: ArchetypeId, should: bool) -> Vec<Row> {
        let kinds = self.defs.names.ids::<ArchetypeId>();
        let kinds = kinds.filter(|&kind| {
            self.defs.ancestry(kind).any(|ancestor| ancestor == archetype)
                && self.view().components_for(kind).contains(&component) == should
        });
        let entities = kinds.flat_map(|kind| self.state.about(Topic::Archetype(kind)));
        let mut rows: Vec<_> = entities.filter_map(|(entity, _)| self.state.row(entity)).collect();
        rows.sort_unstable();
        rows
    }

    /// Gives the entity these attributes with new bases, unless it has them.
    pub(super) fn add_attributes(&mut self, row: Row, bases: &[(AttributeId, Num)], own: bool) {
        for &(id, base) in bases {
            self.add_attribute(row, id, self.defs.attributes[id.index()].written(base), own);
        }
    }

    /// Gives the entity an attribute, unless it has it.
    pub(super) fn add_attribute(&mut self, row: Row, id: AttributeId, base: Num, own: bool) {
        if self.state.attribute_place(row, id).is_none() {
            let def = &self.defs.attributes[id.index()];
            self.state.insert(row, Attribute::new(id, own));
            let Some(entry) = self.touch_attribute(row, id) else { return };
            let touched = &mut self.work.settling.touched[entry];
            (touched.fresh, touched.written) = (true, base);
            def.plan.vertices.iter().for_each(|&vertex| self.mark(vertex, row));
            self.mark_presence(row, id);
        }
    }

    /// Adds all of a component but its effects.
    pub(super) fn add_component(&mut self, row: Row, component: ComponentId) {
        let def = &self.defs.components[component.index()];
        self.state.insert(row, Component { id: component, landed: Vec::new() });
        self.events.push(Event::ComponentAdded { entity: row.entity, component });
        self.add_attributes(row, &def.attributes, false);
        self.mark_modifiers_of(row, &def.attributes);
        self.grant_tags(row, &def.tags, true);
    }

    /// A modifier counts only while its attribute is there.
    fn mark_modifiers_of(&mut self, row: Row, attributes: &[(AttributeId, Num)]) {
        for place in 0..self.state.instances(row).len() {
            let instance = &self.state.instances(row)[place];
            let def = &self.defs.effects[instance.effect.index()];
            if attributes.iter().any(|&(id, _)| def.modifiers_of(id).next().is_some()) {
                self.mark_instance(def, row, instance.serial);
            }
        }
    }

    pub(super) fn apply_component_effects(&mut self, row: Row, component: ComponentId) {
        let effects = self.defs.components[component.index()].effects.iter();
        let handles = effects.filter_map(|effect| self.apply_own(row, effect)?.handle());
        let landed: Vec<_> = handles.map(Handle::serial).collect();
        if let Some(place) = self.state.place::<Component>(row, component) {
            self.state.edit(row, place, |record: &mut Component| record.landed = landed);
        }
    }

    /// Applies an effect of the entity's archetype or components. `None` if it is refused.
    pub(super) fn apply_own(&mut self, row: Row, given: &GivenEffect) -> Option<Outcome> {
        self.propagate();
        let (entity, &GivenEffect { effect, level, ref data }) = (row.entity, given);
        let (head, spares) = ((effect, entity, level), &mut self.work.spare_extras);
        let spec = &mut self.defs.application(head, data.iter().copied(), &[], spares);
        let outcome = self.apply(spec, &Manner::PLAIN, entity, 1);
        outcome.map_err(|it| self.report_refusal(it, Some(effect.into()), entity, entity)).ok()
    }

    fn remove_component(&mut self, row: Row, place: usize) {
        let Component { id: component, landed } = self.state.list::<Component>(row)[place].clone();
        self.state.remove::<Component>(row, place);
        let defs = self.defs;
        let def = &defs.components[component.index()];
        self.events.push(Event::ComponentRemoved { entity: row.entity, component });
        for serial in landed {
            if let Some(place) = self.state.place::<Instance>(row, serial) {
                self.take_stacks(row, place, 1);
            }
        }
        self.grant_tags(row, &def.tags, false);
        for &(id, _) in &def.attributes {
            let gives = |other: &Component| {
                let attributes = &defs.components[other.id.index()].attributes;
                attributes.binary_search_by_key(&id, |each| each.0).is_ok()
            };
            if let Some(place) = self.state.attribute_place(row, id)
                && !self.state.list::<Attribute>(row)[place].own
                && !self.state.list::<Component>(row).iter().any(gives)
            {
                self.state.remove::<Attribute>(row, place);
                self.mark_presence(row, id);
            }
        }
        self.mark_modifiers_of(row, &def.attributes);
        self.recheck_runs_reading(row);
        self.recheck_own_runs(row);
        self.settle(Entity::NOBODY);
    }
}
