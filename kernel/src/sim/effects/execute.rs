//! Executions: changes to the base.

use smallvec::SmallVec;

use crate::{
    action::DataExprs,
    event::Event,
    expr::Expr,
    id::{EffectId, Entity},
    rules::defs::{EffectDef, Entry},
    sim::{
        Context, Sim,
        jobs::{Caller, Payload},
        writes::BaseChange,
    },
    state::{Data, Row, Vars},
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
    pub(in crate::sim) fn execute_instance(&mut self, def: &EffectDef, row: Row, place: usize) {
        let instance = &self.state.instances(row)[place];
        if instance.on {
            let (effect, caller) = ((instance.effect, def), Caller::of(row, instance));
            let lets = self.execute(effect, row, instance.stacks, &caller.own_context());
            self.queue_on_execute(effect, caller, lets);
        }
    }

    #[inline]
    pub(super) fn queue_on_execute(
        &mut self,
        (effect, def): (EffectId, &EffectDef),
        caller: Caller,
        lets: Option<Vars>,
    ) {
        if let Some(hook) = def.on_execute {
            let payload = lets.map(|lets| Payload { lets, heard: None });
            self.enqueue_with(caller.job(hook), payload, effect);
        }
    }

    /// Evaluates everything, then writes, then settles once. Returns the `let` values, if there are any.
    #[inline(always)]
    pub(super) fn execute(
        &mut self,
        (effect, def): (EffectId, &EffectDef),
        row: Row,
        stacks: u32,
        context: &Context<'_>,
    ) -> Option<Vars> {
        let (entity, source) = (row.entity, context.source);
        self.events.push(Event::EffectExecuted { entity, source, effect });
        if !def.cues.is_empty() {
            self.execute_cues(def, entity, source);
        }
        if !def.lets.is_empty() {
            return Some(self.execute_with_lets(def, row, stacks, context));
        }
        self.execute_entries(def, row, stacks, context);
        None
    }

    #[inline(never)]
    fn execute_cues(&mut self, def: &EffectDef, entity: Entity, source: Entity) {
        let (entity, source) = (Some(entity), source.somebody());
        let cues = def.executed_cues().iter();
        self.events.extend(cues.map(|&cue| Event::CueExecuted { entity, source, cue }));
    }

    #[inline(never)]
    fn execute_with_lets(
        &mut self,
        def: &EffectDef,
        row: Row,
        stacks: u32,
        context: &Context<'_>,
    ) -> Vars {
        let lets = self.lets(&def.lets, context);
        self.execute_entries(def, row, stacks, &Context { lets: &lets, ..*context });
        lets
    }

    #[inline(always)]
    fn execute_entries(&mut self, def: &EffectDef, row: Row, stacks: u32, context: &Context<'_>) {
        let stacks = if def.plan.scales { stacks } else { 1 };
        match &*def.execute {
            [] => {}
            [entry] => {
                if let Some(change) = self.evaluate_entry(entry, row, stacks, context) {
                    self.change_base(change, context.source);
                }
            }
            entries => self.execute_several(entries, row, stacks, context),
        }
    }

    #[inline(never)]
    fn execute_several(&mut self, entries: &[Entry], row: Row, stacks: u32, context: &Context<'_>) {
        let mut changes = SmallVec::<[_; 4]>::new();
        for entry in entries {
            if let Some(change) = self.evaluate_entry(entry, row, stacks, context) {
                changes.push(change);
            }
        }
        self.change_bases(&changes, context.source);
    }

    /// None if its `when` is false, or it is for a source that has despawned.
    #[inline(always)]
    fn evaluate_entry(
        &mut self,
        entry: &Entry,
        holder: Row,
        stacks: u32,
        context: &Context<'_>,
    ) -> Option<BaseChange> {
        if !self.passes(&entry.when, context) {
            return None;
        }
        let Entry { attribute, operation, .. } = *entry;
        let magnitude = operation.scale(self.value(&entry.value, context), stacks, &self.math);
        let row = if entry.on_source { self.state.row(context.source)? } else { holder };
        Some(BaseChange { row, attribute, operation, magnitude })
    }

    /// A period has come round, unless an earlier timer of this tick has moved it.
    #[inline(always)]
    pub(in crate::sim) fn fire_period(&mut self, row: Row, place: usize) {
        let instance = &self.state.instances(row)[place];
        if instance.next_period <= self.state.tick() {
            let def = &self.defs.effects[instance.effect.index()];
            self.schedule_period(def, row, place);
            self.execute_instance(def, row, place);
        }
    }
}
