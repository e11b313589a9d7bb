//! From a spec to an instance.

use super::effects::Removal;
use super::expr::Expr;
use super::jobs::Job;
use super::number::{Num, STEPS, steps};
use super::rules::Effect;
use super::script::Values;
use super::stacking::stack_limit;
use super::state::{
    Data, Handle, Id, Instance, LastSeen, Model, Offer, Reason, Received, Span, Spec, Terms,
};

/// Whether a definition's values read data that is not there.
pub fn lacks_data(nodes: &[&Expr], data: &Data<'_>) -> bool {
    nodes.iter().filter_map(|node| node.field_of("data")).any(|name| !data.contains_key(name))
}

pub fn refuse_if(condition: bool, reason: Reason) -> Result<(), Reason> {
    if condition { Err(reason) } else { Ok(()) }
}

impl<'r> Model<'r> {
    pub(super) fn with_defaults(&self, defaults: &'r Values, given: Data<'r>) -> Data<'r> {
        defaults
            .iter()
            .map(|(name, value)| (name.as_str(), self.literal(value)))
            .chain(given)
            .collect()
    }

    pub(super) fn make_spec(
        &mut self,
        effect: &'r Effect,
        source: Option<Id>,
        level: Num,
        data: Data<'r>,
    ) -> Spec<'r> {
        let data = self.with_defaults(&effect.data, data);
        let draft = self.propose(
            Spec {
                effect,
                source,
                level,
                data,
                snapshots: Vec::new(),
                last_seen: LastSeen::default(),
            },
            None,
            1,
        );
        self.take_snapshots(draft, false);
        self.instances[&draft].spec.clone()
    }

    /// Remembers an application that has not landed, so that expressions can read it.
    pub(super) fn propose(&mut self, spec: Spec<'r>, target: Option<Id>, stacks: i64) -> Handle {
        let handle = self.new_handle();
        let instance = Instance {
            joins: self.stack_for(&spec, target),
            stacks: stacks.min(stack_limit(spec.effect)),
            magnitudes: vec![None; spec.effect.modifiers.len()],
            spec,
            target,
            touches: 0,
            on: false,
            reported_on: None,
            duration: None,
            full: None,
            expires: None,
            next_period: None,
            remainder: 0,
        };
        self.instances.insert(handle, instance);
        handle
    }

    fn take_snapshots(&mut self, handle: Handle, of_target: bool) {
        for node in self.instances[&handle].spec.effect.nodes() {
            if node.is_call("snapshot") && node.reads_target() == of_target {
                let value = self.eval(node, &self.effect_scope(handle));
                self.instance_mut(handle).spec.snapshots.push((node, value));
            }
        }
    }

    /// Returns the instance that the application made or joined, unless there were no stacks to apply.
    pub(super) fn apply(
        &mut self,
        spec: Spec<'r>,
        target: Option<Id>,
        terms: Terms,
    ) -> Result<Option<Handle>, Reason> {
        if terms.stacks <= 0 {
            return Ok(None);
        }
        let (effect, source) = (spec.effect, spec.source);
        self.living(target)?;
        let offered = self.propose(spec, target, terms.stacks);
        self.admit(offered, terms)?;
        let incoming = self.with_merged_data(offered);
        let scope = self.effect_scope(incoming);
        let ticks =
            terms.duration.unwrap_or_else(|| self.duration(effect.duration.as_ref()?, &scope));
        let cap = effect.stacking.as_ref().and_then(|stacking| stacking.max_duration.as_ref());
        let cap = cap.map(|cap| self.span(cap, &scope));
        let removed = self.find_effects(|_, it| {
            let other = it.spec.effect;
            it.target == target
                && other.name != effect.name
                && effect.removes.iter().any(|query| other.matches(query))
        });
        removed.iter().for_each(|handle| self.end_effect(*handle, Removal::Early));

        let joins = self.instances[&incoming].joins;
        let handle = joins.unwrap_or(incoming);
        if let Some(stack) = joins {
            self.join(stack, incoming, ticks);
        }
        self.report("effect_applied", target, &effect.name);
        if joins.is_none() && effect.duration.is_some() {
            self.land(incoming, ticks);
        }
        cap.into_iter().for_each(|cap| self.cap_time(handle, cap));
        if effect.duration.is_some() || !removed.is_empty() {
            self.settle(source);
        }

        let starts_period =
            joins.is_none() || effect.stacking.iter().any(|stacking| stacking.period == "reset");
        if starts_period && self.is_active(handle) {
            self.reset_period(handle);
        }
        let due = effect.period.is_none() || starts_period && effect.execute_on_apply;
        if due && (effect.duration.is_none() || self.is_on(handle) && !self.is_over(handle)) {
            self.execute(handle);
        }
        self.enqueue(Job::hook(&effect.on_apply, self.effect_scope(handle)));
        Ok(Some(handle))
    }

    /// Refuses for the first reason that applies.
    fn admit(&mut self, incoming: Handle, terms: Terms) -> Result<(), Reason> {
        let scope = self.effect_scope(incoming);
        let Spec { effect, ref data, .. } = self.instances[&incoming].spec;
        refuse_if(self.is_feature_off(&effect.feature), "feature_off")?;
        refuse_if(lacks_data(&effect.nodes(), data), "missing_data")?;
        let immune = |held: &Instance<'r>| {
            held.on && held.spec.effect.immune_to.iter().any(|to| effect.matches(to))
        };
        refuse_if(self.effects_on(scope.target).any(|(_, held)| immune(held)), "immune")?;
        self.take_snapshots(incoming, true);
        refuse_if(self.test(&effect.require, &scope) == Some(false), "require")?;
        refuse_if(self.is_over(incoming), "until")?;
        let chance = self.eval_key(&effect.chance, &scope).map_or(STEPS, steps);
        refuse_if(
            chance <= 0 || chance < STEPS && self.roll(scope.target, STEPS) >= chance,
            "chance",
        )?;
        self.intercept(incoming, terms)?;

        // An interception may have ended the stack.
        let joins = self.stack_for(&self.instances[&incoming].spec, scope.target);
        self.instance_mut(incoming).joins = joins;
        let (Some(stack), Some(stacking)) = (joins, &effect.stacking) else {
            let full =
                self.effects_on(scope.target).count() >= self.rules.limits.effects_per_entity;
            return refuse_if(full && effect.duration.is_some(), "limit");
        };
        self.admit_to_stack(stack, incoming, stacking)
    }

    fn intercept(&mut self, incoming: Handle, terms: Terms) -> Result<(), Reason> {
        let Instance { target, spec: Spec { effect, source, level, .. }, .. } =
            self.instances[&incoming];
        let scope_of = |model: &Self, handle| {
            let mut scope =
                model.holder_scope(handle, Received { sender: source, ..Received::default() });
            scope.incoming.clone_from(&model.instances[&incoming].spec.data);
            scope.offer = Some(Offer { effect, level, terms });
            scope
        };
        let mut offers = Vec::new();
        for (handle, held) in self.effects_on(target).filter(|(_, held)| held.on) {
            for entry in &held.spec.effect.intercept {
                let is_echo = terms.reflected && entry.reflects();
                if !is_echo && entry.effects.iter().all(|query| effect.matches(query)) {
                    offers.push((
                        self.eval_key(&entry.order, &scope_of(self, handle)).map_or(0, steps),
                        handle,
                        entry,
                    ));
                }
            }
        }
        offers.sort_by_key(|(order, ..)| *order);
        for (_, handle, entry) in offers {
            if !self.is_on(handle) {
                continue;
            }
            let mut scope = scope_of(self, handle);
            self.bind(&entry.r#let, &mut scope);
            if self.test(&entry.when, &scope) == Some(false) {
                continue;
            }
            let (theirs, own) =
                (self.eval_all(&entry.incoming, &scope), self.eval_all(&entry.data, &scope));
            let refuses = self.test(&entry.refuse, &scope) == Some(true);
            scope.incoming.extend(theirs.clone());
            self.instance_mut(incoming).spec.data.extend(theirs);
            self.instance_mut(handle).spec.data.extend(own);
            self.settle(source);
            self.enqueue(Job::hook(&entry.r#do, scope));
            refuse_if(refuses, "intercepted")?;
        }
        Ok(())
    }

    /// Makes an application its own instance.
    pub(super) fn land(&mut self, handle: Handle, ticks: Span) {
        let (now, duration) = (self.tick, ticks.map(|ticks| ticks.max(1)));
        let instance = self.instance_mut(handle);
        instance.duration = duration;
        instance.set_time(now, duration);
        let target = instance.target.expect("an application has a target");
        let Spec { effect, level, .. } = instance.spec;
        // Only an effect with a `while` waits for the settling to say whether it is on.
        if effect.r#while.is_none() {
            instance.reported_on = Some(true);
            for cue in &effect.cues {
                self.report("cue_added", Some(target), cue).numbers = vec![level];
            }
        }
        self.entity_mut(target).effects.push(handle);
    }
}
