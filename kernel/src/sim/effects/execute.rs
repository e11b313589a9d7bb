//! Executions: changes to the base.

use smallvec::SmallVec;

use crate::{
    action::DataExprs,
    event::{Cause, Changes, CueDetail, Event},
    expr::Expr,
    id::EffectId,
    num::{Arithmetic, Num},
    rules::defs::{EffectDef, Entry},
    sim::{
        Context, Sim, View,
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
            let payload = lets.map(|lets| Payload { lets, ..Payload::default() });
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
        if !def.executed_cues().is_empty() {
            return self.execute_with_cues(def, row, stacks, context);
        }
        if !def.lets.is_empty() {
            return Some(self.execute_with_lets(def, row, stacks, context));
        }
        self.execute_entries(def, row, stacks, context);
        None
    }

    #[inline(never)]
    fn execute_with_cues(
        &mut self,
        def: &EffectDef,
        row: Row,
        stacks: u32,
        context: &Context<'_>,
    ) -> Option<Vars> {
        let lets = self.lets(&def.lets, context);
        let (context, stacks) =
            (&Context { lets: &lets, ..*context }, if def.plan.scales { stacks } else { 1 });
        let changes = self.evaluate_entries(&def.execute, row, stacks, context);
        let level = self.evaluating(context, |scope| scope.level());
        let detail = CueDetail::new(level, self.foresee(row, &changes), &[]);
        let (entity, source) = (Some(row.entity), context.source.somebody());
        for (&cue, detail) in def.cues.iter().zip(core::iter::repeat_n(detail, def.cues.len())) {
            self.events.push(Event::CueExecuted { entity, source, cue, detail });
        }
        match *changes {
            [] => {}
            [only] => self.change_base(only, context.source),
            _ => self.change_bases(&changes, context.source),
        }
        (!lets.is_empty()).then_some(lets)
    }

    /// What these changes will make of the holder's bases, under the bounds as they are now.
    fn foresee(&self, row: Row, changes: &[BaseChange]) -> Changes {
        // The changes themselves report any fault.
        let view = View { math: &Arithmetic::default(), ..self.view() };
        // Within a spawn, an execution builds on what was written before the bounds.
        let before = |id| {
            let record = self.state.attribute(row, id)?;
            let touched = self.work.settling.touched.get(record.touch as usize);
            Some(touched.filter(|it| it.is(row, id)).map_or(record.base, |it| it.written))
        };
        let mut all = Changes::new();
        for change in changes.iter().filter(|it| it.row == row) {
            let id = change.attribute;
            let Some(base) = before(id) else { continue };
            let place = all.iter().position(|it| it.0 == id).unwrap_or_else(|| {
                all.push((id, base));
                all.len() - 1
            });
            let written = change.operation.execute(all[place].1, change.magnitude, view.math);
            all[place].1 = self.defs.attributes[id.index()].written(written);
        }
        for (id, value) in &mut all {
            let (def, values) = (&self.defs.attributes[id.index()], view.values(row));
            let held = |base| values.bounds(def, |_| false).hold(base).on_grid();
            *value = match def.meta {
                true => values.meta_result(def, *value),
                false => view.math.sub(held(*value), before(*id).map_or(Num::ZERO, held)).on_grid(),
            };
        }
        all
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
        let changes = self.evaluate_entries(entries, row, stacks, context);
        self.change_bases(&changes, context.source);
    }

    #[inline]
    fn evaluate_entries(
        &mut self,
        entries: &[Entry],
        row: Row,
        stacks: u32,
        context: &Context<'_>,
    ) -> SmallVec<[BaseChange; 4]> {
        let mut changes = SmallVec::new();
        for entry in entries {
            if let Some(change) = self.evaluate_entry(entry, row, stacks, context) {
                changes.push(change);
            }
        }
        changes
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
            self.events.begin(Cause::Period { entity: row.entity, effect: instance.effect });
            self.schedule_period(def, row, place);
            self.execute_instance(def, row, place);
        }
    }
}
