//! What an application does once it is admitted.

use super::Ending;
use crate::{
    command::Outcome,
    event::Event,
    id::Handle,
    num::Num,
    rules::defs::{Duration, EffectDef, Restack, Stacking},
    sim::{Context, Sim, jobs::Caller, settle::Switched},
    state::{Data, Instance, Magnitude, NEVER, Row},
};

impl Sim<'_> {
    #[inline(always)]
    pub(in crate::sim) fn land(
        &mut self,
        spec: &mut Instance,
        def: &EffectDef,
        row: Row,
        count: u32,
        ending: Ending,
    ) -> Outcome {
        let (effect, source, expires) = (spec.effect, spec.source, ending.own);
        if let Some(query) = &def.removes {
            self.remove_others(row, effect, query);
        }
        if let Duration::Instant = def.duration {
            self.land_instant(spec, def, row);
            return Outcome::Done;
        }
        if let Some(var) = def.plan.duration_var {
            spec.extra_mut().vars[var] =
                Num::from_bits((expires - self.state.tick()).max(1) as i64);
        }
        let stack = def.stacking.filter(|_| spec.serial != 0);
        let stack =
            stack.and_then(|it| Some((it, self.state.place::<Instance>(row, spec.serial)?)));
        let (place, serial, stacks) = match stack {
            Some((stacking, place)) => {
                let serial = spec.serial;
                (place, serial, self.join(spec, row, place, stacking, count, ending))
            }
            None => {
                let (serial, stacks) = (self.state.take_serial(), spec.stacks);
                (self.add(spec, def, row, (serial, expires)), serial, stacks)
            }
        };
        let (entity, handle) = (row.entity, Handle::new(row.entity, serial));
        self.events.push(Event::EffectApplied {
            entity,
            source,
            effect,
            stacks,
            handle: Some(handle),
        });
        if !def.cues.is_empty() && stack.is_none() && def.condition.is_none() {
            self.report_cues(row, place, true);
        }
        match stack {
            Some(_) => self.settle(source),
            None => self.settle_holder(def, row, source),
        }

        if let Some((place, instance)) =
            self.state.container(row).find_near::<Instance>(serial, place)
        {
            if def.plan.executes || def.period.is_some() || self.work.settling.batch {
                let restarts = stack.is_none_or(|(stacking, _)| stacking.reset_period);
                self.begin(def, row, place, restarts);
            } else if instance.on {
                self.events.push(Event::EffectExecuted { entity, source, effect });
            }
        }
        if let Some(hook) = def.on_apply {
            self.enqueue(Caller { row, serial, source }.job(hook), effect);
        }
        Outcome::Applied(handle)
    }

    /// Starts the period of an instance that has landed and settled, and executes it if that is due.
    #[inline(never)]
    fn begin(&mut self, def: &EffectDef, row: Row, place: usize, restarts: bool) {
        if restarts && def.period.is_some() {
            self.restart_period(def, row, place);
        }
        let executes = def.period.as_ref().is_none_or(|period| restarts && period.execute_on_apply);
        // Within a larger settling, one whose `until` holds has not been ended yet.
        let is_over = || self.view().is_over(row, &self.state.instances(row)[place]);
        if executes && !(self.work.settling.batch && is_over()) {
            self.execute_instance(def, row, place);
        }
    }

    #[inline(never)]
    fn land_instant(&mut self, spec: &mut Instance, def: &EffectDef, row: Row) {
        let Instance { effect, source, stacks, .. } = *spec;
        let entity = row.entity;
        self.events.push(Event::EffectApplied { entity, source, effect, stacks, handle: None });
        if def.removes.is_some() {
            self.settle(source);
        }
        let lets = self.execute((effect, def), row, stacks, &Context::of_instance(spec, entity));
        if def.plan.hooked {
            let caller = self.keep_application(row, spec.take());
            self.queue_on_execute((effect, def), caller, lets);
            def.on_apply.into_iter().for_each(|hook| self.enqueue(caller.job(hook), effect));
        }
    }

    /// Adds an instance. One with a `while` starts off, and the settling decides. The caller marks its holder.
    #[inline(always)]
    fn add(
        &mut self,
        spec: &mut Instance,
        def: &EffectDef,
        row: Row,
        (serial, expires): (u64, u64),
    ) -> usize {
        let (on, extra) = (def.condition.is_none(), spec.extra.take());
        let Instance { effect, source, level, stacks, modifies, traits, frozen, .. } = *spec;
        let place = self.state.append(
            row,
            Instance {
                serial,
                effect,
                source,
                level,
                stacks,
                expires,
                next_period: NEVER,
                on,
                announced: on,
                frozen,
                modifies,
                traits,
                extra,
            },
        );
        if !def.plan.live.is_empty() {
            self.add_magnitudes(def, row, serial);
        }
        if on {
            self.count_granted_tags(row, def, true);
        } else {
            self.work.settling.switched.push(Switched { row, serial, was_there: false });
        }
        self.mark_instance(def, row, serial);
        place
    }

    #[inline(never)]
    pub(in crate::sim) fn add_magnitudes(&mut self, def: &EffectDef, row: Row, serial: u64) {
        for slot in 0..def.plan.live.len() as u32 {
            self.state.insert(row, Magnitude::new(serial, slot, None));
        }
    }

    /// Adds to a stack, which the newest spec then serves. Returns its count.
    #[inline(never)]
    fn join(
        &mut self,
        spec: &mut Instance,
        row: Row,
        place: usize,
        stacking: Stacking,
        count: u32,
        ending: Ending,
    ) -> u32 {
        let def = &self.defs.effects[spec.effect.index()];
        let old = &self.state.instances(row)[place];
        let now = self.state.tick();
        let expires = ending.of_stack(stacking.duration, old.expires, now);
        let full = match stacking.duration {
            Restack::Keep if expires == old.expires => old.full_ticks(def, now),
            _ => (expires != NEVER).then(|| expires - now),
        };
        let snapshots = ..def.inputs.snapshots.len();
        let [old_data, new_data] = [old, spec].map(|it| it.data().map_or(&[][..], Data::as_slice));
        let reads_the_same = (old.source, old.level) == (spec.source, spec.level)
            && !(old.frozen || spec.frozen)
            && (old_data, &old.vars()[snapshots]) == (new_data, &spec.vars()[snapshots]);
        let (serial, stacks) = (old.serial, (old.stacks + count).min(stacking.limit));
        let source_changes = old.source != spec.source;
        self.state.rewrite(row, place, |stack: &mut Instance| {
            let remainder = stack.remainder();
            (stack.source, stack.level, stack.extra) = (spec.source, spec.level, spec.extra.take());
            (stack.expires, stack.frozen) = (expires, spec.frozen);
            stack.set_remainder(remainder);
            stack.set_full_ticks(def, full);
        });
        if !reads_the_same {
            self.mark_instance(def, row, serial);
            self.recheck_runs_reading(row);
        }
        if source_changes {
            def.plan.stacks.into_iter().for_each(|vertex| self.mark(vertex, row));
        }
        self.set_stacks(row, place, stacks);
        stacks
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
