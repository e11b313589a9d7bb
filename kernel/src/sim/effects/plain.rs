//! Shorter ways through the effects that crowds are made of. Each does what the long way would, in
//! the same order, without the checks that the rules have already answered.

use crate::{
    command::Outcome,
    event::Event,
    id::{Entity, Handle},
    rules::plan::{Buff, Pulse},
    sim::{Sim, settle::update_leaf},
    state::{Instance, NEVER, Row},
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
        let Instance { level, extra, .. } = spec;
        self.state.container(row).fetch_modified(&self.defs.effects[effect.index()]);
        self.state.container(row).fetch_instances();
        self.state.door(row).append(move || Instance {
            serial,
            effect,
            source,
            level,
            stacks,
            expires,
            next_period: NEVER,
            on: true,
            announced: true,
            frozen: false,
            extra,
        });
        let handle = Handle::new(entity, serial);
        self.report(move || Event::EffectApplied {
            entity,
            source,
            effect,
            stacks,
            handle: Some(handle),
        });
        self.settle_buff(buff, row, source);
        self.report(move || Event::EffectExecuted { entity, source, effect });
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
        self.report(move || Event::EffectRemoved { handle, source, effect, expired });
        self.settle_buff(buff, row, cause);
    }

    #[inline(never)]
    fn settle_buff(&mut self, buff: &Buff, row: Row, cause: Entity) {
        for &attribute in &buff.attributes {
            let (door, def) = (&mut self.state.door(row), &self.defs.attributes[attribute.index()]);
            if let Some(change) =
                update_leaf(door, self.defs, &self.math, (attribute, def), |base| base)
            {
                self.report_change(row, (attribute, def), cause, change);
            }
        }
        self.review_runs(row, cause);
    }

    /// Fires the period of an instance that is on and has one stack.
    #[inline(always)]
    pub(super) fn fire_pulse(&mut self, pulse: &Pulse, row: Row, place: usize) {
        let Pulse { ticks, attribute, operation, magnitude } = *pulse;
        let (next, math) = (self.state.tick() + ticks, &self.math);
        let door = &mut self.state.door(row);
        let Instance { source, effect, .. } = door.container().list()[place];
        door.edit(place, |instance: &mut Instance| instance.next_period = next);

        let attribute = (attribute, &self.defs.attributes[attribute.index()]);
        let change = update_leaf(
            door,
            self.defs,
            math,
            attribute,
            #[inline(always)]
            |base| operation.execute(base, magnitude, math).on_grid(),
        );
        self.report(move || Event::EffectExecuted { entity: row.entity, source, effect });
        if let Some(change) = change {
            self.report_change(row, attribute, source, change);
        }
        self.review_runs(row, source);
    }
}
