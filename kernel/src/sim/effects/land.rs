//! What an application does once it is admitted.

use crate::{
    command::Outcome,
    event::Event,
    id::Handle,
    num::Num,
    rules::defs::{Duration, EffectDef, Restack, Stacking},
    sim::{Context, Sim, jobs::Caller, settle::Switched},
    state::{Instance, Magnitude, NEVER, Row},
};

impl Sim<'_> {
    /// `expires` is when the application's own duration would run out.
    #[inline]
    pub(in crate::sim) fn land(
        &mut self,
        mut spec: Instance,
        row: Row,
        count: u32,
        expires: u64,
    ) -> Outcome {
        let (effect, source) = (spec.effect, spec.source);
        let def = &self.defs.effects[effect.index()];
        if let Some(query) = &def.removes {
            self.remove_others(row, effect, query);
        }
        if let Duration::Instant = def.duration {
            self.land_instant(spec, def, row);
            return Outcome::Done;
        }
        if let Some(var) = def.plan.duration_var {
            spec.extra_mut().vars[var] = Num::from_bits((expires - self.state.tick()) as i64);
        }
        let stack = def.stacking.zip(self.state.place::<Instance>(row, spec.serial));
        let place = match stack {
            Some((stacking, place)) => self.join(spec, row, place, stacking, count, expires),
            None => self.add(Instance { expires, ..spec }, def, row),
        };
        let Instance { serial, stacks, .. } = self.state.instances(row)[place];
        let (entity, handle) = (row.entity, Handle::new(row.entity, serial));
        self.events.push(Event::EffectApplied {
            entity,
            source,
            effect,
            stacks,
            handle: Some(handle),
        });
        if stack.is_none() && def.condition.is_none() {
            self.report_cues(row, place, true);
        }
        self.settle(source);

        let restarts = stack.is_none_or(|(stacking, _)| stacking.reset_period);
        let executes = def.period.as_ref().is_none_or(|period| restarts && period.execute_on_apply);
        if let Some(place) = self.state.place_near::<Instance>(row, serial, place) {
            if restarts && def.period.is_some() {
                self.schedule_period(row, place);
            }
            // Within a larger settling, one whose `until` holds has not been ended yet.
            let is_over = || self.view().is_over(row, &self.state.instances(row)[place]);
            if executes && !(self.work.settling.batch && is_over()) {
                self.execute_instance(row, place);
            }
        }
        if let Some(hook) = def.on_apply {
            self.enqueue(Caller { row, serial, source }.job(hook), effect);
        }
        Outcome::Applied(handle)
    }

    fn land_instant(&mut self, spec: Instance, def: &EffectDef, row: Row) {
        let Instance { effect, source, stacks, .. } = spec;
        let entity = row.entity;
        self.events.push(Event::EffectApplied { entity, source, effect, stacks, handle: None });
        if def.removes.is_some() {
            self.settle(source);
        }
        let lets = self.execute(effect, row, stacks, &Context::of_instance(&spec, entity));
        if def.plan.hooked {
            let caller = self.keep_application(row, spec);
            self.queue_on_execute(effect, caller, lets);
            def.on_apply.into_iter().for_each(|hook| self.enqueue(caller.job(hook), effect));
        }
    }

    /// Adds an instance. One with a `while` starts off, and the settling decides.
    #[inline]
    fn add(&mut self, spec: Instance, def: &EffectDef, row: Row) -> usize {
        let (serial, on) = (self.state.take_serial(), def.condition.is_none());
        let place = self.state.insert(row, Instance { serial, on, announced: on, ..spec });
        for slot in 0..def.plan.slots {
            self.state.insert(row, Magnitude { serial, slot, value: None });
        }
        if on {
            self.count_tags(row, &def.grants, true);
        } else {
            self.work.settling.switched.push(Switched { row, serial, was_there: false });
        }
        self.mark_instance(def, row, serial);
        self.mark_holder(def, row);
        place
    }

    /// Adds to a stack, which the newest spec then serves.
    fn join(
        &mut self,
        spec: Instance,
        row: Row,
        place: usize,
        stacking: Stacking,
        count: u32,
        expires: u64,
    ) -> usize {
        let def = &self.defs.effects[spec.effect.index()];
        let old = &self.state.instances(row)[place];
        let expires = match stacking.duration {
            _ if expires == NEVER => NEVER,
            Restack::Refresh => expires,
            Restack::Keep => old.expires,
            Restack::Extend => {
                old.expires.saturating_add(expires - self.state.tick()).min(NEVER - 1)
            }
        };
        let snapshots = ..def.inputs.snapshots.len();
        let reads_the_same = (old.source, old.level, old.frozen)
            == (spec.source, spec.level, false)
            && (old.data(), &old.vars()[snapshots]) == (spec.data(), &spec.vars()[snapshots]);
        let (serial, stacks) = (old.serial, (old.stacks + count).min(stacking.limit));
        let source_changes = old.source != spec.source;
        self.state.rewrite(row, place, |stack: &mut Instance| {
            (stack.source, stack.level, stack.extra) = (spec.source, spec.level, spec.extra);
            (stack.expires, stack.frozen) = (expires, false);
        });
        if !reads_the_same {
            self.mark_instance(def, row, serial);
            self.stir(row);
        }
        if source_changes {
            def.plan.stacks.into_iter().for_each(|vertex| self.mark(vertex, row));
        }
        self.set_stacks(row, place, stacks);
        place
    }

    /// Gives an instance that stays a new count of stacks. The caller settles.
    pub(super) fn set_stacks(&mut self, row: Row, place: usize, stacks: u32) {
        let Instance { serial, source, effect, stacks: old, .. } = self.state.instances(row)[place];
        if stacks != old {
            let (def, handle) =
                (&self.defs.effects[effect.index()], Handle::new(row.entity, serial));
            self.state.edit(row, place, |instance: &mut Instance| instance.stacks = stacks);
            self.events.push(Event::EffectStacksChanged { handle, source, effect, stacks });
            self.mark_instance(def, row, serial);
            self.mark_holder(def, row);
        }
    }
}
