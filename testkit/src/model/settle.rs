//! A settling: recompute, keep, report, queue, and end what must end.

use std::collections::BTreeSet;

use super::abilities::Ending;
use super::effects::Removal;
use super::expr::lineage;
use super::jobs::Job;
use super::number::Num;
use super::state::{Id, Model, Owner, Received, Scope};

/// Tags that came or went, each with its entity.
type Tags<'r> = Vec<(Id, &'r str)>;

impl<'r> Model<'r> {
    /// `cause` is the source that `on_change` sees; without one, each entity is its own.
    pub(super) fn settle(&mut self, cause: Option<Id>) {
        loop {
            self.recompute();
            if self.assembling {
                return;
            }
            self.keep_attributes(cause);
            let relinked = self.keep_links();
            self.report_cycles();
            for hook in std::mem::take(&mut self.endings) {
                self.enqueue(hook);
            }
            self.report_switches();
            let (came, went) = self.report_tags();
            self.queue_tag_triggers(&came);
            self.report_links(relinked);
            self.queue_met_conditions();
            if !self.end_together(&went) {
                return;
            }
        }
    }

    fn keep_attributes(&mut self, cause: Option<Id>) {
        let all = self
            .entities
            .iter()
            .flat_map(|(id, entity)| entity.attributes.keys().map(|name| (*id, *name)));
        for (id, name) in all.collect::<Vec<_>>() {
            let slot = self.slot_mut(id, name);
            slot.written = slot.bounded;
            let new = slot.value;
            let passed: Vec<_> =
                slot.meta_earlier.drain(..).chain(slot.meta_written.take()).collect();
            let Some(old) = slot.reported.replace(new) else { continue };
            if old != new {
                self.report("attribute_changed", Some(id), name).numbers = vec![old, new];
                self.queue_on_change(id, name, cause, old, new);
            }
            for written in passed {
                let result = self.finish(Some(id), name, written, &[]);
                if result != 0 {
                    self.queue_on_change(id, name, cause, 0, result);
                }
            }
        }
    }

    fn queue_on_change(&mut self, id: Id, name: &str, cause: Option<Id>, old: Num, new: Num) {
        let mut scope = Scope::new(Owner::Rules, cause.or(Some(id)), Some(id));
        scope.given.extend([("old", old), ("new", new)]);
        self.enqueue(Job::hook(&self.rules.attribute[name].on_change, scope));
    }

    /// Reports the instances that came on or went off, and resumes their periods.
    fn report_switches(&mut self) {
        for handle in self.find_effects(|_, instance| instance.reported_on != Some(instance.on)) {
            let instance = self.instance_mut(handle);
            let (effect, target, on) = (instance.spec.effect, instance.target, instance.on);
            let landing = instance.reported_on.replace(on).is_none();
            if !(on && landing) {
                self.report(
                    if on { "effect_resumed" } else { "effect_inhibited" },
                    target,
                    &effect.name,
                );
            }
            for cue in effect.cues.iter().filter(|_| on || !landing) {
                let level = on.then_some(self.instances[&handle].spec.level);
                let kind = if on { "cue_added" } else { "cue_removed" };
                self.report(kind, target, cue).numbers.extend(level);
            }
            if on
                && !landing
                && effect.period.is_some()
                && matches!(effect.resume.as_str(), "reset" | "execute")
            {
                self.reset_period(handle);
                if effect.resume == "execute" {
                    self.enqueue(Job::Execution(handle));
                }
            }
        }
    }

    fn report_tags(&mut self) -> (Tags<'r>, Tags<'r>) {
        let (mut came, mut went) = (Tags::new(), Tags::new());
        for id in self.entities.keys().copied().collect::<Vec<_>>() {
            let now: BTreeSet<&str> = self.tags(Some(id)).into_iter().flat_map(lineage).collect();
            let before = std::mem::replace(&mut self.entity_mut(id).reported_tags, now.clone());
            for &tag in now.symmetric_difference(&before) {
                let (kind, list) = match now.contains(tag) {
                    true => ("tag_added", &mut came),
                    false => ("tag_removed", &mut went),
                };
                list.push((id, tag));
                self.report(kind, Some(id), tag);
            }
        }
        (came, went)
    }

    fn queue_tag_triggers(&mut self, came: &Tags<'r>) {
        for id in came.iter().map(|(id, _)| *id).collect::<BTreeSet<_>>() {
            for ability in self.rules.ability.values() {
                let tag =
                    ability.trigger.tag_added.as_deref().or(ability.trigger.tag_present.as_deref());
                if tag.is_some_and(|tag| came.contains(&(id, tag)))
                    && self.granted(id, &ability.name).is_some()
                {
                    self.enqueue(Job::Trigger(id, ability, Received::default()));
                }
            }
        }
    }

    /// Ends every effect and ability that may not go on, and says whether there was any.
    fn end_together(&mut self, went: &Tags<'r>) -> bool {
        let effects = self.find_effects(|handle, _| self.is_over(handle));
        let runs = self.find_runs(|handle, run| {
            self.test(&run.ability.r#while, &self.run_scope(handle)) == Some(false)
                || self.granted(run.owner, &run.ability.name).is_none()
                || run
                    .ability
                    .trigger
                    .tag_present
                    .as_deref()
                    .is_some_and(|tag| went.contains(&(run.owner, tag)))
        });
        effects.iter().for_each(|handle| self.end_effect(*handle, Removal::Early));
        runs.iter().for_each(|handle| self.end_run(*handle, Ending::Cancelled));
        !(effects.is_empty() && runs.is_empty())
    }
}
