//! Executions: changes to the base.

use smallvec::SmallVec;

use crate::{
    action::DataExprs,
    event::Event,
    expr::Expr,
    id::EffectId,
    rules::defs::Duration,
    sim::{
        Context, Sim,
        jobs::{Caller, Job},
    },
    state::{Data, Instance, Row, Vars},
};

impl Sim<'_> {
    /// Evaluates `let` names in order, each seeing those before it.
    #[inline]
    pub(super) fn lets(&mut self, exprs: &[Expr], context: &Context<'_>) -> Vars {
        let mut lets = Vars::new();
        for expr in exprs {
            let value = self.value(expr, &Context { lets: &lets, ..*context });
            lets.push(value);
        }
        lets
    }

    pub(in crate::sim) fn data(&mut self, exprs: &DataExprs, context: &Context<'_>) -> Data {
        exprs.iter().map(|(name, expr)| (*name, self.value(expr, context))).collect()
    }

    /// Executes an instance if it is on, and queues its `on_execute`.
    #[inline(never)]
    pub(in crate::sim) fn execute_instance(&mut self, row: Row, place: usize) {
        let instance = &self.state.instances(row)[place];
        if instance.on {
            let (effect, stacks, caller) =
                (instance.effect, instance.stacks, Caller::of(row, instance));
            let lets = self.execute(effect, row, stacks, &caller.quiet_context());
            self.queue_on_execute(effect, caller, lets);
        }
    }

    #[inline]
    pub(super) fn queue_on_execute(&mut self, effect: EffectId, caller: Caller, lets: Vars) {
        if let Some(hook) = self.defs.effects[effect.index()].on_execute {
            self.enqueue(Job::Effect { hook, caller, lets, heard: None }, effect);
        }
    }

    /// Evaluates everything, then writes, then settles once. Returns the `let` values.
    #[inline]
    pub(super) fn execute(
        &mut self,
        effect: EffectId,
        row: Row,
        stacks: u32,
        context: &Context<'_>,
    ) -> Vars {
        let def = &self.defs.effects[effect.index()];
        let (entity, source) = (row.entity, context.source);
        self.events.push(Event::EffectExecuted { entity, source, effect });
        if def.period.is_some() || matches!(def.duration, Duration::Instant) {
            let (entity, source) = (Some(entity), source.somebody());
            def.cues
                .iter()
                .for_each(|&cue| self.events.push(Event::CueExecuted { entity, source, cue }));
        }
        let lets = self.lets(&def.lets, context);
        if def.execute.is_empty() {
            return lets;
        }
        let context = Context { lets: &lets, ..*context };
        let stacks = if def.plan.scales { stacks } else { 1 };
        let mut writes = SmallVec::<[_; 4]>::new();
        for entry in &def.execute {
            if self.passes(&entry.when, &context) {
                let magnitude = self.value(&entry.value, &context);
                writes.push((entry, entry.operation.scale(magnitude, stacks, &self.math)));
            }
        }
        for &(entry, magnitude) in &writes {
            if let Some(row) = if entry.on_source { self.state.row(source) } else { Some(row) } {
                self.write_base(row, entry.attribute, entry.operation, magnitude);
            }
        }
        if self.work.settling.batch {
            writes.iter().for_each(|(entry, _)| self.close_meta(row, entry.attribute));
        }
        self.settle(source);
        lets
    }

    /// A period has come round.
    #[inline(always)]
    pub(in crate::sim) fn fire_period(&mut self, row: Row, place: usize) {
        let instance = &self.state.list::<Instance>(row)[place];
        match &self.defs.effects[instance.effect.index()].plan.pulse {
            _ if instance.next_period > self.state.tick() => {}
            Some(pulse) if instance.on && instance.stacks == 1 => {
                self.fire_pulse(pulse, row, place)
            }
            _ => {
                self.schedule_period(row, place);
                self.execute_instance(row, place);
            }
        }
    }
}
