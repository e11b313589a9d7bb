//! Checks that the records agree with one another, as they do after every command.

use alloc::{format, string::String};

use super::View;
use crate::{
    id::Entity,
    num::Num,
    rules::defs::{Role, VertexId},
    state::{Attribute, Component, Instance, Link, Magnitude, Record, Row, Run, TagCount},
};

fn check(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

impl View<'_> {
    /// Says what is wrong, and where.
    pub fn validate(self) -> Result<(), String> {
        self.state.validate()?;
        for row in self.state.rows() {
            self.validate_entity(row)
                .map_err(|fault| format!("on entity {}, {fault}", row.entity))?;
        }
        Ok(())
    }

    fn validate_entity(self, row: Row) -> Result<(), &'static str> {
        self.validate_tags(row)?;
        let instances = self.state.instances(row).iter();
        let slots = instances.flat_map(|it| {
            (0..self.effect(it).plan.live.len() as u32).map(|slot| (it.serial, slot))
        });
        let magnitudes = self.state.list(row).iter().map(Magnitude::key);
        check(magnitudes.eq(slots), "the magnitudes are not those of its modifiers")?;
        let mut links = self.state.list::<Link>(row).iter();
        check(
            links.all(|it| self.state.row(it.to).is_some()),
            "a link is to an entity that is gone",
        )?;
        // A client's values are the server's word, and what they follow from may be hidden.
        if self.state.veil.is_some() {
            return Ok(());
        }
        let archetype = self.state.header(row).archetype;
        let components = archetype.into_iter().flat_map(|archetype| self.components_for(archetype));
        let present = self.state.list::<Component>(row).iter().map(|component| component.id);
        check(present.eq(components), "the components are not those requested")?;
        self.state.list(row).iter().try_for_each(|it| self.validate_attribute(row, it))?;
        self.state.list(row).iter().try_for_each(|it| self.validate_instance(row, it))?;
        self.state.list::<Run>(row).iter().try_for_each(|run| {
            let sender = run.heard.as_ref().map_or(Entity::NOBODY, |heard| heard.sender);
            check(
                self.was_spawned(run.target) && self.was_spawned(sender),
                "a run names an unknown entity",
            )?;
            check(
                !self.has_waited_enough(row, run),
                "an ability waits though its condition holds",
            )?;
            check(self.may_go_on(row, run), "an ability runs that should have been cancelled")
        })
    }

    fn was_spawned(self, entity: Entity) -> bool {
        entity == Entity::NOBODY || entity.0 < self.state.counters.next_entity
    }

    /// A cycle that was cut leaves its members at odds, so values in a possible cycle cannot be checked.
    fn may_be_in_cycle(self, vertex: VertexId) -> bool {
        !self.defs.plan.vertices[vertex as usize].possible_cycle.is_empty()
    }

    fn validate_tags(self, row: Row) -> Result<(), &'static str> {
        let own = self.state.container(row);
        let totals = own.tag_totals(own.list(), self.defs);
        let stored = own.list::<TagCount>().iter().map(|count| (count.tag, count.total));
        check(stored.eq(totals), "the counts of tags differ from fresh ones")
    }

    fn validate_attribute(self, row: Row, attribute: &Attribute) -> Result<(), &'static str> {
        let Attribute { base, current, .. } = *attribute;
        let def = &self.defs.attributes[attribute.id.index()];
        check(current == current.on_grid(), "a value is off the grid")?;
        if def.meta {
            return check(
                (base, current) == (Num::ZERO, Num::ZERO),
                "a meta attribute holds a value",
            );
        }
        let has_moving_bound = def.bounding().next().is_some();
        if has_moving_bound && def.plan.vertices.iter().any(|&vertex| self.may_be_in_cycle(vertex))
        {
            return Ok(());
        }
        check(
            self.values(row).bounds(def, |_| false).hold(base) == base,
            "a base is out of its bounds",
        )?;
        check(
            self.values(row).recomputed(attribute, None) == current,
            "a current value differs from a fresh one",
        )
    }

    fn validate_instance(self, row: Row, instance: &Instance) -> Result<(), &'static str> {
        let def = self.effect(instance);
        check(self.was_spawned(instance.source), "an effect has an unknown source")?;
        check(
            !instance.frozen || self.state.row(instance.source).is_none(),
            "a living source is frozen",
        )?;
        check(instance.on == instance.announced, "an effect was switched without a report")?;
        // Without the game's answers, what is stored must be taken as it is.
        let check = |holds: bool, fault| check(holds || self.math.lacks_answer(), fault);
        check(!self.is_over(row, instance), "an effect stays though its `until` holds")?;
        for &vertex in def.plan.own.iter().filter(|&&vertex| !self.may_be_in_cycle(vertex)) {
            let settled = match self.defs.plan.vertices[vertex as usize].role {
                Role::While(_) => instance.on == self.should_be_on(row, instance),
                Role::Modifier(_, place) => {
                    let modifier = &def.modifiers[place as usize];
                    let fresh = self.magnitude(row, instance, modifier);
                    modifier
                        .slot
                        .is_none_or(|slot| self.values(row).settled(instance.serial, slot) == fresh)
                }
                _ => true,
            };
            let fault = match self.defs.library.functions.is_empty() {
                true => "a live expression differs from a fresh one",
                false => {
                    "a live expression differs from a fresh one, as it does if a function of the \
                     game's is not pure, or has changed and kept its version"
                }
            };
            check(settled, fault)?;
        }
        Ok(())
    }
}
