//! Shorter ways through the effects that crowds are made of. Each does what the long way would, in
//! the same order, without the checks that the rules have already answered.

use crate::{
    command::Outcome,
    event::Event,
    id::{Entity, Handle},
    rules::plan::{Buff, Pulse},
    sim::Sim,
    state::{Instance, Row},
};

impl<'a> Sim<'a> {
    /// The instance's effect as a buff, if it is one and this is a settling of its own.
    #[inline(always)]
    pub(super) fn buff(&self, instance: &Instance) -> Option<&'a Buff> {
        self.defs.effects[instance.effect.index()]
            .plan
            .buff
            .as_ref()
            .filter(|_| !self.work.settling.batch)
    }

    /// Whether nothing on the entity could refuse or intercept a buff.
    #[inline(always)]
    pub(super) fn is_open_to_buffs(&self, row: Row) -> bool {
        let guarded = || {
            self.view()
                .effects_on(row)
                .any(|(_, def)| def.immune_to.is_some() || !def.intercepts.is_empty())
        };
        self.state.instances(row).len() < self.defs.limits.effects_per_entity as usize
            && !((self.defs.plan.any_immunity | self.defs.plan.any_interception) && guarded())
    }

    #[inline(always)]
    pub(super) fn land_buff(
        &mut self,
        spec: Instance,
        buff: &Buff,
        row: Row,
        stacks: u32,
    ) -> Outcome {
        let (entity, source, effect) = (row.entity, spec.source, spec.effect);
        let (serial, expires) =
            (self.state.take_serial(), self.state.tick().saturating_add(buff.ticks));
        self.state
            .insert(row, Instance { serial, expires, stacks, on: true, announced: true, ..spec });
        let handle = Handle::new(entity, serial);
        self.events.push(Event::EffectApplied {
            entity,
            source,
            effect,
            stacks,
            handle: Some(handle),
        });
        self.settle_buff(buff, row, source);
        self.events.push(Event::EffectExecuted { entity, source, effect });
        Outcome::Applied(handle)
    }

    #[inline(always)]
    pub(super) fn end_buff(
        &mut self,
        buff: &Buff,
        row: Row,
        place: usize,
        expired: bool,
        cause: Entity,
    ) {
        let Instance { serial, source, effect, .. } = self.state.remove(row, place);
        let handle = Handle::new(row.entity, serial);
        self.events.push(Event::EffectRemoved { handle, source, effect, expired });
        self.settle_buff(buff, row, cause);
    }

    #[inline(never)]
    fn settle_buff(&mut self, buff: &Buff, row: Row, cause: Entity) {
        for &attribute in &buff.attributes {
            if let Some(change) = self.update_leaf(row, attribute, |_, base| base) {
                self.report_change(row, attribute, cause, change);
            }
        }
        self.review_runs(row, cause);
    }

    /// Fires the period of an instance that is on and has one stack.
    #[inline(always)]
    pub(super) fn fire_pulse(&mut self, pulse: &Pulse, row: Row, place: usize) {
        let Instance { source, effect, .. } = self.state.instances(row)[place];
        let next = self.state.tick() + pulse.ticks;
        self.state.edit(row, place, |instance: &mut Instance| instance.next_period = next);
        self.events.push(Event::EffectExecuted { entity: row.entity, source, effect });
        self.write_leaf(row, pulse.attribute, pulse.operation, pulse.magnitude, source);
    }
}
