//! Grants, activation and scripts.

use super::applying::{lacks_data, refuse_if};
use super::expr::{Expr, is_within};
use super::jobs::Job;
use super::number::{Num, steps};
use super::paths::Path;
use super::rules::Ability;
use super::script::{Halves, Verb};
use super::state::{Data, Handle, Id, Model, Reason, Received, Run, Scope};

#[derive(Clone, Copy)]
pub enum Ending {
    Finished,
    Cancelled,
    /// Its job was dropped, so it is cancelled without hooks.
    Cut,
}

/// A step of a run's script.
#[derive(Clone, Copy)]
pub struct Step {
    handle: Handle,
    index: usize,
}

/// What activates an ability.
pub enum Cause<'r> {
    Action { data: Data<'r>, targets: Vec<Id> },
    Trigger(Received<'r>),
}

impl<'r> Model<'r> {
    /// The highest level at which an entity is granted an ability.
    pub(super) fn granted(&self, id: Id, ability: &str) -> Option<Num> {
        let entity = self.entities.get(&id)?;
        let lists = |abilities: &[String]| abilities.iter().any(|name| name == ability);
        let own = entity.own_grants.iter().filter(|grant| grant.0 == ability).map(|grant| grant.1);
        let given =
            entity.components.keys().flat_map(|name| &self.rules.component[*name].abilities);
        let components = given.map(|gift| self.unwrap_gift(gift)).filter(|it| it.0 == ability);
        let effects =
            self.effects_on(Some(id)).filter(|(_, it)| it.on && lists(&it.spec.effect.abilities));
        own.chain(components.map(|it| it.1)).chain(effects.map(|(_, it)| it.spec.level)).max()
    }

    pub(super) fn activate(
        &mut self,
        ability: &'r Ability,
        owner: Option<Id>,
        target: Option<Id>,
        cause: Cause<'r>,
    ) -> Result<(), Reason> {
        let is_triggered = matches!(cause, Cause::Trigger(_));
        let (data, chosen, received) = match cause {
            Cause::Action { data, targets } => {
                (data, targets.len(), Received { targets, ..Received::default() })
            }
            Cause::Trigger(received) => (Data::new(), 0, received),
        };
        let (owner, target) = (self.living(owner)?, self.living(target)?);
        refuse_if(self.is_feature_off(&ability.feature), "feature_off")?;
        let level = self.granted(owner, &ability.name).ok_or("not_granted")?;
        let data = self.with_defaults(&ability.data, data);
        refuse_if(lacks_data(&ability.nodes(), &data), "missing_data")?;
        refuse_if(chosen > ability.max_targets(), "bad_target")?;
        let (handle, snapshots) = (self.new_handle(), Vec::new());
        let run = Run {
            ability,
            owner,
            target,
            level,
            data,
            snapshots,
            locals: Default::default(),
            received,
            begun: 0,
            waiting: false,
            wakes: None,
        };
        self.runs.insert(handle, run);
        refuse_if(!is_triggered && !self.accepts_its_targets(handle), "bad_target")?;
        for node in ability.nodes().into_iter().filter(|node| node.is_call("snapshot")) {
            let value = self.eval(node, &self.run_scope(handle));
            self.run_mut(handle).snapshots.push((node, value));
        }
        let mut scope = self.run_scope(handle);
        self.bind(&ability.r#let, &mut scope);
        self.run_mut(handle).locals = scope.locals;
        let costs = self.check_commit(handle, Halves::BOTH, |cost| !ability.defers(cost))?;
        self.note_if(ability.cost.values().any(|cost| ability.defers(cost)), Path::DeferredCost);
        refuse_if(self.is_blocked(owner, ability), "blocked")?;
        refuse_if(self.test(&ability.require, &self.run_scope(handle)) == Some(false), "require")?;
        let earlier =
            self.find_runs(|_, run| run.owner == owner && run.ability.name == ability.name);
        let restarts = ability.retrigger == "restart" && !earlier.is_empty();
        refuse_if(!earlier.is_empty() && !restarts && ability.retrigger != "parallel", "running")?;
        refuse_if(
            !restarts && self.entities[&owner].runs.len() >= self.rules.limits.effects_per_entity,
            "limit",
        )?;

        let lacks_its_tag = |model: &Self| {
            let (tag, held) = (&ability.trigger.tag_present, model.tags(Some(owner)));
            tag.iter().any(|tag| !held.iter().any(|it| is_within(it, tag)))
        };
        let had_its_tag = !lacks_its_tag(self);
        if restarts {
            earlier.iter().for_each(|old| self.end_run(*old, Ending::Cancelled));
            self.settle(Some(owner));
        }
        self.report("ability_activated", Some(owner), &ability.name);
        if ability.commits_at_once().any() {
            self.commit(handle, ability.commits_at_once(), costs);
        }
        self.entity_mut(owner).runs.push(handle);
        let cancelled = |other: &Ability| {
            other.name != ability.name && ability.cancels.iter().any(|it| other.matches(it))
        };
        for other in self.find_runs(|_, run| run.owner == owner && cancelled(run.ability)) {
            self.end_run(other, Ending::Cancelled);
        }
        self.settle(Some(owner));
        if had_its_tag && lacks_its_tag(self) && self.is_running(handle) {
            self.stop_run(handle, Ending::Cancelled);
        }
        if self.is_running(handle) {
            self.enqueue(Job::Script(handle));
        }
        Ok(())
    }

    fn accepts_its_targets(&self, handle: Handle) -> bool {
        let Run { ability, owner, target, ref received, .. } = self.runs[&handle];
        let own = (target != owner || received.targets.is_empty()).then_some(target);
        received.targets.iter().copied().chain(own).all(|id| {
            let scope = Scope { target: Some(id), ..self.run_scope(handle) };
            self.test(&ability.accepts, &scope) != Some(false)
        })
    }

    fn is_blocked(&self, owner: Id, ability: &Ability) -> bool {
        let blocks = |query: &Option<Expr>| query.iter().any(|query| ability.matches(query));
        self.effects_on(Some(owner)).any(|(_, it)| it.on && blocks(&it.spec.effect.blocks))
            || self
                .runs_of(Some(owner))
                .any(|(_, it)| it.ability.name != ability.name && blocks(&it.ability.blocks))
    }

    /// Runs a script on from where it stands, until it waits or ends.
    pub(super) fn continue_script(&mut self, handle: Handle) {
        while self.is_running(handle) {
            let scope = self.run_scope(handle);
            let run = self.run_mut(handle);
            (run.waiting, run.wakes) = (false, None);
            let index = run.begun;
            let Some(step) = run.ability.script.get(index) else {
                return self.stop_run(handle, Ending::Finished);
            };
            run.begun += 1;
            let here = Some(Step { handle, index });
            let skipped = || self.test(&step.when, &scope) == Some(false);
            match &step.verb {
                Verb::Commit(halves) if !halves.any() => {}
                Verb::End(false) => {}
                Verb::Wait(_)
                | Verb::WaitFor(_)
                | Verb::WaitUntil(_)
                | Verb::Commit(_)
                | Verb::End(_)
                    if skipped() => {}
                Verb::Wait(seconds) => return self.wait(handle, Some(seconds)),
                Verb::WaitUntil(condition) if steps(self.eval(condition, &scope)) != 0 => {}
                Verb::WaitFor(_) | Verb::WaitUntil(_) => {
                    return self.wait(handle, step.value.as_ref());
                }
                &Verb::Commit(halves) => self.finish_in_step(here, |model| {
                    match model.check_commit(handle, halves, |_| true) {
                        Ok(costs) => model.commit(handle, halves, costs),
                        Err(_) => model.stop_run(handle, Ending::Cancelled),
                    }
                }),
                Verb::End(_) => self.stop_run(handle, Ending::Finished),
                _ => _ = self.carry_out(std::slice::from_ref(step), &scope, here),
            }
            if self.runs[&handle].waiting {
                return;
            }
        }
    }

    /// Takes one turn, and runs its jobs. If it is in a step that a plain `wait_for` follows, the run
    /// begins to wait before the first jobs of the step run, so that it hears their answer.
    pub(super) fn finish_in_step(&mut self, step: Option<Step>, turn: impl FnOnce(&mut Self)) {
        let Some(Step { handle, index }) = step else { return self.finish_first(turn) };
        let next = self.runs[&handle].ability.script.get(index + 1);
        let next = next.filter(|next| matches!(next.verb, Verb::WaitFor(_)) && next.when.is_none());
        let mut went_on = false;
        self.finish_first(|model| {
            turn(model);
            went_on = model.is_running(handle);
            if let Some(next) = next
                && model.work.action_has_caused_jobs()
                && went_on
                && !model.runs[&handle].waiting
            {
                model.run_mut(handle).begun += 1;
                model.wait(handle, next.value.as_ref());
            }
        });
        self.note_if(went_on && !self.is_running(handle), Path::EndedByOwnStep);
    }

    fn wait(&mut self, handle: Handle, seconds: Option<&Expr>) {
        let wakes = seconds.map(|seconds| self.tick + self.span(seconds, &self.run_scope(handle)));
        let run = self.run_mut(handle);
        (run.waiting, run.wakes) = (true, wakes);
    }

    /// Queues the rest of each script whose `wait_until` now holds.
    pub(super) fn queue_met_conditions(&mut self) {
        let is_met = |handle, run: &Run<'r>| {
            run.waiting
                && matches!(&run.ability.script[run.begun - 1].verb, Verb::WaitUntil(condition)
                    if steps(self.eval(condition, &self.run_scope(handle))) != 0)
        };
        for handle in self.find_runs(is_met) {
            let run = self.run_mut(handle);
            (run.waiting, run.wakes) = (false, None);
            self.note_if(true, Path::ConditionMet);
            self.enqueue(Job::Script(handle));
        }
    }

    /// A wait is over, or one for a message or a condition has timed out.
    pub(super) fn wake(&mut self, handle: Handle) {
        let run = &self.runs[&handle];
        match run.ability.script[run.begun - 1].verb {
            Verb::WaitFor(_) | Verb::WaitUntil(_) => self.stop_run(handle, Ending::Cancelled),
            _ => self.enqueue(Job::Script(handle)),
        }
    }

    /// Ends one run and settles.
    pub(super) fn stop_run(&mut self, handle: Handle, ending: Ending) {
        self.end_run(handle, ending);
        self.settle(Some(self.runs[&handle].owner));
    }

    /// Takes a run off its owner. The next settling queues its hooks.
    pub(super) fn end_run(&mut self, handle: Handle, ending: Ending) {
        let Run { ability, owner, .. } = self.runs[&handle];
        self.entity_mut(owner).runs.retain(|run| *run != handle);
        let (kind, hooks) = match ending {
            Ending::Finished => ("ability_ended", vec![&ability.on_end]),
            Ending::Cancelled => ("ability_cancelled", vec![&ability.on_cancel, &ability.on_end]),
            Ending::Cut => ("ability_cancelled", vec![]),
        };
        self.report(kind, Some(owner), &ability.name);
        let scope = self.run_scope(handle);
        self.endings.extend(hooks.into_iter().map(|hook| Job::hook(hook, scope.clone())));
    }
}
