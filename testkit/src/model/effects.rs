//! The life of an instance once it has landed: executions, stacks and endings.

use super::jobs::Job;
use super::number::{Num, as_whole, grid, round_ties_up, steps, whole};
use super::paths::Path;
use super::rules::{Operation, SourceGone};
use super::state::{Handle, Id, Instance, Model, Spec};

#[derive(Clone, Copy)]
pub enum Removal {
    Expired,
    Early,
}

impl<'r> Model<'r> {
    /// Starts an instance's period afresh.
    pub(super) fn reset_period(&mut self, handle: Handle) {
        self.instance_mut(handle).remainder = 0;
        self.schedule_period(handle);
    }

    pub(super) fn schedule_period(&mut self, handle: Handle) {
        let Instance { spec: Spec { effect, .. }, remainder, .. } = self.instances[&handle];
        let Some(period) = &effect.period else { return };
        let scope = self.effect_scope(handle);
        let (wait, remainder) = if effect.period_remainder == "drop" {
            (self.span(period, &scope), 0)
        } else {
            let ticks = self.exact_ticks(self.eval(period, &scope));
            let sum = as_whole(ticks).map_or(ticks, whole).saturating_add(remainder);
            match round_ties_up(sum) {
                ..=0 => (1, 0),
                wait => (wait.into(), sum - whole(wait)),
            }
        };
        self.note_if(steps(remainder) != 0, Path::Remainder);
        let due = self.tick + wait;
        let instance = self.instance_mut(handle);
        (instance.next_period, instance.remainder) = (Some(due), remainder);
    }

    /// Whether its `until` holds, or it goes with a source that has gone.
    pub(super) fn is_over(&self, handle: Handle) -> bool {
        let Spec { effect, source, .. } = self.instances[&handle].spec;
        effect.source_gone == SourceGone::Remove && self.entity(source).is_none()
            || self.test(&effect.until, &self.condition_scope(handle)) == Some(true)
    }

    pub(super) fn execute(&mut self, handle: Handle) {
        let effect = self.instances[&handle].spec.effect;
        let mut scope = self.effect_scope(handle);
        self.bind(&effect.r#let, &mut scope);
        let magnitudes: Vec<_> =
            effect.execute.iter().map(|entry| self.magnitude(entry, &scope)).collect();
        let mut written = Vec::new();
        for (entry, magnitude) in effect.execute.iter().zip(magnitudes) {
            let id = self.named(entry.on.as_deref().unwrap_or("target"), &scope);
            if let Some((id, magnitude)) = id.zip(magnitude) {
                let name = entry.attribute.as_str();
                if let Some(slot) = self.slot(Some(id), name).filter(|_| Some(id) == scope.target)
                    && written.iter().all(|&(earlier, _)| earlier != name)
                {
                    written.push((name, slot.written));
                }
                self.write(
                    id,
                    &entry.attribute,
                    entry.operation(),
                    self.scaled(handle, entry, magnitude),
                );
            }
        }
        let changes = self.changes(scope.target, written);
        for slot in self.entities.values_mut().flat_map(|it| it.attributes.values_mut()) {
            slot.meta_earlier.extend(slot.meta_written.take());
        }
        self.report("effect_executed", scope.target, &effect.name);
        for cue in
            effect.cues.iter().filter(|_| effect.duration.is_none() || effect.period.is_some())
        {
            let level = self.level(&scope);
            let event = self.report("cue_executed", scope.target, cue);
            (event.numbers, event.carried) = (vec![level], changes.clone());
        }
        self.settle(scope.source);
        self.enqueue(Job::hook(&effect.on_execute, scope));
    }

    /// What a cue tells of the attributes that have just been written, given their bases before.
    fn changes(&mut self, id: Option<Id>, before: Vec<(&'r str, Num)>) -> Vec<(&'r str, Num)> {
        let change = |(name, old): (&'r str, Num)| {
            let slot = self.slot(id, name).expect("it was written");
            match slot.meta_written {
                Some(written) => (name, self.finish(id, name, written, &[])),
                None => {
                    let [new, old] =
                        [slot.written, old].map(|it| grid(self.bound(id, name, it, &[])));
                    (name, grid(self.math.sub(new, old)))
                }
            }
        };
        // Telling of a change is no fault.
        let faults = self.math.clone();
        let changes = before.into_iter().map(change).collect();
        self.math = faults;
        changes
    }

    /// Changes a base, if the entity has the attribute.
    pub(super) fn write(&mut self, id: Id, attribute: &str, operation: Operation, magnitude: Num) {
        let Some(slot) = self.slot(Some(id), attribute) else { return };
        let meta = self.rules.attribute[attribute].meta;
        let old = if meta { slot.meta_written.unwrap_or(0) } else { slot.written };
        let exact = match operation {
            Operation::Add | Operation::AddFinal => self.math.add(old, magnitude),
            Operation::Multiply | Operation::Compound => self.math.mul(old, magnitude),
            Operation::Divide => self.math.div(old, magnitude).unwrap_or(old),
            Operation::Override => magnitude,
            Operation::AtLeast => old.max(magnitude),
            Operation::AtMost => old.min(magnitude),
        };
        let new = self.with_precision(attribute, exact);
        self.note_if(!meta && new != grid(new), Path::BelowGrid);
        let slot = self.slot_mut(id, attribute);
        if meta {
            slot.meta_written = Some(new);
        } else {
            slot.writes += i64::from(new != old);
            slot.written = new;
        }
    }

    pub(super) fn set_stacks(&mut self, handle: Handle, stacks: i64) {
        let instance = self.instance_mut(handle);
        let (old, target, effect) = (instance.stacks, instance.target, instance.spec.effect);
        instance.stacks = stacks;
        if old != stacks {
            self.report("effect_stacks_changed", target, &effect.name).numbers = vec![stacks];
        }
    }

    pub(super) fn take_stacks(&mut self, handle: Handle, stacks: i64) {
        match self.instances[&handle].stacks - stacks {
            ..=0 => self.end_effect(handle, Removal::Early),
            left => self.set_stacks(handle, left),
        }
    }

    pub(super) fn expire(&mut self, handle: Handle) {
        let now = self.tick;
        let instance = self.instance_mut(handle);
        let (stacks, source) = (instance.stacks, instance.spec.source);
        instance.set_time(now, instance.duration);
        match instance.spec.effect.stacking.as_ref().map(|stacking| stacking.expiry.as_str()) {
            Some("refresh") => {}
            Some("drop_one") if stacks > 1 => self.set_stacks(handle, stacks - 1),
            _ => self.end_effect(handle, Removal::Expired),
        }
        self.settle(source);
    }

    /// Takes an instance off its target. The next settling queues its hooks.
    pub(super) fn end_effect(&mut self, handle: Handle, removal: Removal) {
        let (effect, scope) = (self.instances[&handle].spec.effect, self.effect_scope(handle));
        let target = scope.target.expect("an instance has a target");
        self.entity_mut(target).effects.retain(|held| *held != handle);
        self.remove_cues(handle);
        self.report("effect_removed", scope.target, &effect.name);
        let hook = match removal {
            Removal::Expired => &effect.on_expire,
            Removal::Early => &effect.on_remove,
        };
        self.endings.extend([hook, &effect.on_end].map(|hook| Job::hook(hook, scope.clone())));
    }

    pub(super) fn remove_cues(&mut self, handle: Handle) {
        let instance = &self.instances[&handle];
        let (effect, target, shown) =
            (instance.spec.effect, instance.target, instance.reported_on == Some(true));
        for cue in effect.cues.iter().filter(|_| shown) {
            self.report("cue_removed", target, cue);
        }
    }
}
