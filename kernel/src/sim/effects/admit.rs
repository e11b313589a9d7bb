//! The checks that an application must pass.

use super::{Manner, restack::Ending};
use crate::{
    command::Outcome,
    id::Entity,
    keyword::Reason,
    num::Num,
    rules::defs::{Duration, EffectDef, Overflow, Stacking, Traits},
    sim::Rolls,
    sim::{Context, Refused, Sim, View, jobs::Caller},
    state::{Instance, NEVER, Row, Time},
};

impl View<'_> {
    /// Takes the snapshots that read the target, or with nobody for one, those that do not.
    pub fn take_snapshots(self, spec: &mut Instance, target: Entity) -> Rolls {
        let rolled = Rolls::default();
        for (place, snapshot) in self.effect(spec).inputs.snapshots.iter().enumerate() {
            if snapshot.reads_target == target.somebody().is_some() {
                self.take_snapshot(spec, place, target, &rolled);
            }
        }
        rolled
    }

    #[inline]
    pub fn take_snapshot(self, spec: &mut Instance, place: usize, target: Entity, rolled: &Rolls) {
        let (snapshot, context) =
            (&self.effect(spec).inputs.snapshots[place], Context::of_instance(spec, target));
        let value = snapshot.value.evaluate(&self.scope(&context, rolled));
        spec.extra_mut().vars[place] = value;
    }
}

impl Sim<'_> {
    /// Applies `count` stacks, or refuses for the first reason that applies, in the documented order.
    #[inline(never)]
    pub(in crate::sim) fn apply(
        &mut self,
        spec: &mut Instance,
        manner: &Manner,
        target: Entity,
        count: u32,
    ) -> Result<Outcome, Refused> {
        if count == 0 {
            return Ok(Outcome::Done);
        }
        let def = &self.defs.effects[spec.effect.index()];
        let count = count.min(def.stacking.map_or(i32::MAX as u32, |stacking| stacking.limit));
        let row = self.view().living(target)?;
        let is_instant = matches!(def.duration, Duration::Instant);
        if !is_instant {
            self.state.container(row).prefetch_for_landing(def);
        }
        let guards = self.state.container(row).summary.traits;
        if def.plan.is_unconditional
            && !guards.has(Traits::IMMUNE)
            && !guards.has(Traits::INTERCEPTS)
        {
            self.read_as_stack(spec, def, row, count);
        } else {
            self.admit(spec, manner, def, row, count)?;
        }
        if is_instant {
            return Ok(self.land(spec, def, row, count, Ending::at(NEVER)));
        }
        if def.plan.has_stacking_values {
            self.check_strength(spec, def, row)?;
        }
        self.check_room(spec, def, row)?;
        let is_plain = manner.time == Time::Own && !def.plan.has_stacking_values;
        let ending = match (&def.duration, def.plan.duration_ticks) {
            (_, Some(ticks)) if is_plain => Ending::at(self.state.tick() + ticks),
            (Duration::Infinite, _) if is_plain => Ending::at(NEVER),
            _ => self.work_out_ending(spec, def, row, manner.time),
        };
        Ok(self.land(spec, def, row, count, ending))
    }

    /// All the checks but that for room. Most effects have none of them to pass.
    #[inline(never)]
    fn admit(
        &mut self,
        spec: &mut Instance,
        manner: &Manner,
        def: &EffectDef,
        row: Row,
        count: u32,
    ) -> Result<(), Refused> {
        self.view().check_feature(def.feature)?;
        check_data(def, spec)?;
        self.check_immunity(def, row)?;
        self.read_as_stack(spec, def, row, count);
        if !def.inputs.snapshots.is_empty() {
            if !manner.has_snapshots {
                self.view().take_snapshots(spec, Entity::NOBODY);
            }
            let rolls = self.view().take_snapshots(spec, row.entity);
            self.spend(rolls);
        }
        self.check_conditions(def, &Context::of_instance(spec, row.entity))?;
        if self.state.container(row).summary.traits.has(Traits::INTERCEPTS) {
            self.offer(spec, def, row, (manner, count))?;
            self.read_as_stack(spec, def, row, count);
        }
        Ok(())
    }

    /// Makes an application read as the stack that it would join, or else as its own count.
    #[inline(always)]
    fn read_as_stack(&self, spec: &mut Instance, def: &EffectDef, row: Row, count: u32) {
        let stack = def.stacking.and_then(|stacking| {
            let mut same = self.state.instances(row).iter().filter(|it| it.effect == spec.effect);
            same.find(|it| !stacking.by_source || it.source == spec.source)
        });
        (spec.serial, spec.stacks, spec.expires) =
            stack.map_or((0, count, 0), |stack| (stack.serial, stack.stacks, stack.expires));
    }

    #[inline]
    fn check_immunity(&self, def: &EffectDef, row: Row) -> Result<(), Refused> {
        let shields = |other: &EffectDef| other.immune_to.iter().any(|it| def.identity.matches(it));
        match self.view().effects_with(row, Traits::IMMUNE).find(|(_, other)| shields(other)) {
            Some((instance, _)) => Err(Reason::Immune.because_of(instance.effect)),
            None => Ok(()),
        }
    }

    #[inline]
    fn check_conditions(&mut self, def: &EffectDef, context: &Context<'_>) -> Result<(), Refused> {
        if !self.passes(&def.require, context) {
            return Err(Reason::Require.into());
        }
        if self.view().misses_source(def, context.source)
            || (def.until.is_some() && self.passes(&def.until, context))
        {
            return Err(Reason::Until.into());
        }
        let Some(chance) = &def.chance else { return Ok(()) };
        let chance = self.value(chance, context).on_grid();
        let lucky = chance >= Num::ONE
            || (chance > Num::ZERO && self.evaluating(context, |scope| scope.roll()) < chance);
        if lucky { Ok(()) } else { Err(Reason::Chance.into()) }
    }

    /// Checks a lasting effect for `overflow`, then `limit`.
    #[inline]
    fn check_room(&mut self, spec: &Instance, def: &EffectDef, row: Row) -> Result<(), Refused> {
        let Some(stacking) = def.stacking.filter(|_| spec.serial != 0) else {
            let full =
                self.state.instances(row).len() >= self.defs.limits.effects_per_entity as usize;
            return if full { Err(Reason::Limit.into()) } else { Ok(()) };
        };
        if spec.stacks < stacking.limit {
            return Ok(());
        }
        self.overflow(spec, def, stacking, row)
    }

    #[inline(never)]
    fn overflow(
        &mut self,
        spec: &Instance,
        def: &EffectDef,
        stacking: Stacking,
        row: Row,
    ) -> Result<(), Refused> {
        if let Some(hook) = def.on_overflow {
            let caller = self.keep_application(row, spec.clone());
            self.enqueue(caller.job(hook), spec.effect);
        }
        if stacking.overflow == Overflow::Clear
            && let Some(place) = self.state.place::<Instance>(row, spec.serial)
        {
            self.end_instance(row, place, false);
            self.settle(spec.source);
        }
        if stacking.overflow == Overflow::Allow { Ok(()) } else { Err(Reason::Overflow.into()) }
    }

    /// Keeps an application that does not stay for as long as its hooks need it.
    #[inline]
    pub(super) fn keep_application(&mut self, row: Row, spec: Instance) -> Caller {
        Caller {
            row,
            source: spec.source,
            serial: self.work_to_finish().ended.keep_application(spec),
        }
    }
}

#[inline]
fn check_data(def: &EffectDef, spec: &Instance) -> Result<(), Refused> {
    let required = &def.inputs.required;
    match spec.data().map_or(required.first().copied(), |data| data.lacks(required)) {
        Some(name) => Err(Reason::MissingData.because_of(name)),
        None => Ok(()),
    }
}
