//! Who hears a message.

use super::applying::refuse_if;
use super::expr::lineage;
use super::jobs::Job;
use super::script::{Matching, Verb};
use super::state::{Id, Model, Reason, Received};

impl<'r> Model<'r> {
    /// Sends to one entity, or without one to all.
    pub(super) fn send(
        &mut self,
        channel: &'r str,
        to: Option<Id>,
        mut message: Received<'r>,
    ) -> Result<(), Reason> {
        let declared = lineage(channel).filter_map(|name| self.rules.message.get(name));
        let fields: Vec<&str> = declared.flat_map(|it| &it.fields).map(String::as_str).collect();
        refuse_if(fields.iter().any(|field| !message.fields.contains_key(field)), "missing_data")?;
        message.fields.retain(|field, _| fields.contains(field));
        self.report("message", to, channel);
        let mut deliveries = Vec::new();
        for &id in self.entities.keys().filter(|id| to.is_none_or(|to| to == **id)) {
            for stop in lineage(channel) {
                let hears = |name: &str, matching| {
                    name == stop && (stop == channel || matching == Matching::Partial)
                };
                deliveries.extend(self.deliveries(id, &message, hears));
            }
        }
        deliveries.into_iter().for_each(|job| self.enqueue(job));
        Ok(())
    }

    fn deliveries(
        &self,
        id: Id,
        message: &Received<'r>,
        hears: impl Fn(&str, Matching) -> bool,
    ) -> Vec<Job<'r>> {
        let mut jobs = Vec::new();
        for (handle, instance) in self.effects_on(Some(id)).filter(|(_, instance)| instance.on) {
            let entries = instance
                .spec
                .effect
                .listen
                .iter()
                .filter(|entry| hears(&entry.message, entry.r#match));
            jobs.extend(entries.map(|entry| Job::Listener(&entry.r#do, handle, message.clone())));
        }
        for (handle, run) in self.runs_of(Some(id)).filter(|(_, run)| run.waiting) {
            let step = &run.ability.script[run.begun - 1];
            if matches!(&step.verb, Verb::WaitFor(name) if hears(name, step.matching)) {
                jobs.push(Job::Answer(handle, run.begun, message.clone()));
            }
        }
        for ability in
            self.rules.ability.values().filter(|ability| self.granted(id, &ability.name).is_some())
        {
            if ability.trigger.message.iter().any(|name| hears(name, ability.trigger.r#match)) {
                jobs.push(Job::Trigger(id, ability, message.clone()));
            }
        }
        jobs
    }
}
