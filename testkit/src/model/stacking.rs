//! An application that meets a standing stack.

use super::applying::refuse_if;
use super::effects::Removal;
use super::jobs::Job;
use super::number::steps;
use super::paths::Path;
use super::rules::{Effect, Stacking};
use super::state::{Handle, Id, Instance, Model, Reason, Scope, Span, Spec, Ticks};

/// Without a limit, a stack stops at the largest whole number.
pub fn stack_limit(effect: &Effect) -> i64 {
    effect.stacking.as_ref().and_then(|stacking| stacking.limit).unwrap_or(i32::MAX.into())
}

impl<'r> Model<'r> {
    pub(super) fn stack_for(&self, spec: &Spec<'r>, target: Option<Id>) -> Option<Handle> {
        let by_source = spec.effect.stacking.as_ref()?.by == "source";
        let mut same =
            self.effects_on(target).filter(|(_, it)| it.spec.effect.name == spec.effect.name);
        same.find(|(_, it)| !by_source || it.spec.source == spec.source).map(|(handle, _)| handle)
    }

    /// Refuses a newcomer that is weaker, or that overflows where that is not allowed.
    pub(super) fn admit_to_stack(
        &mut self,
        stack: Handle,
        incoming: Handle,
        stacking: &Stacking,
    ) -> Result<(), Reason> {
        let [standing, newcomer] = [stack, incoming].map(|handle| {
            self.eval_key(&stacking.strongest, &self.effect_scope(handle)).map(steps)
        });
        refuse_if(newcomer < standing, "weaker")?;
        if self.instances[&stack].stacks < stack_limit(self.instances[&stack].spec.effect) {
            return Ok(());
        }
        let (effect, scope) = (self.instances[&incoming].spec.effect, self.effect_scope(incoming));
        let given = [("stacks", self.look_up("stacks", &scope))].into();
        let found_left = Some(self.own_ticks_left(&scope));
        self.enqueue(Job::hook(&effect.on_overflow, Scope { given, found_left, ..scope.clone() }));
        if stacking.overflow == "clear" {
            self.end_effect(stack, Removal::Early);
            self.settle(scope.source);
        }
        refuse_if(matches!(stacking.overflow.as_str(), "deny" | "clear"), "overflow")
    }

    /// The application as it joins its stack, if it has one. `on_overflow` still sees it as it came.
    pub(super) fn with_merged_data(&mut self, incoming: Handle) -> Handle {
        let Instance { ref spec, target, stacks, joins, .. } = self.instances[&incoming];
        let (Some(_), Some(stacking)) = (joins, &spec.effect.stacking) else { return incoming };
        let scope =
            Scope { merging: true, incoming: spec.data.clone(), ..self.effect_scope(incoming) };
        let mut merged = spec.clone();
        merged.data.extend(self.eval_all(&stacking.data, &scope));
        self.note_if(merged.data != spec.data, Path::Merged);
        self.propose(merged, target, stacks)
    }

    pub(super) fn join(&mut self, handle: Handle, incoming: Handle, ticks: Span) {
        let duration = ticks.map(|ticks| ticks.max(1));
        let (now, spec, added) =
            (self.tick, self.instances[&incoming].spec.clone(), self.instances[&incoming].stacks);
        let effect = spec.effect;
        let stack = self.instance_mut(handle);
        stack.touches += i64::from(stack.spec.last_seen.is_kept || spec.last_seen.is_kept);
        stack.spec = spec;
        stack.duration = duration;
        match effect.stacking.as_ref().map(|stacking| stacking.duration.as_str()) {
            Some("keep") => {}
            Some("extend") => {
                let both = stack.expires.zip(ticks);
                stack.set_time(now, both.map(|(expires, ticks)| expires - now + ticks.max(0)));
            }
            _ => stack.set_time(now, duration),
        }
        let stacks = (stack.stacks + added).min(stack_limit(effect));
        self.set_stacks(handle, stacks);
    }

    /// Caps the time left, and the duration that an expiry would restart.
    pub(super) fn cap_time(&mut self, handle: Handle, ticks: Ticks) {
        let now = self.tick;
        let instance = self.instance_mut(handle);
        instance.duration = Some(instance.duration.unwrap_or(ticks).min(ticks));
        if instance.expires.is_none_or(|expires| expires > now + ticks) {
            instance.set_time(now, Some(ticks));
        }
    }
}
