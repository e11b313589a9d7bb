//! Runs an ability's script up to its next wait.

use alloc::sync::Arc;
use core::mem;

use super::{Context, Rolls, Sim, Subject, ending::RunEnd, jobs::Job, queue::Progress};
use crate::{
    event::Cause,
    expr::Expr,
    num::Fault,
    rules::defs::{Halves, ScriptStep, StepKind},
    state::{Delivery, NEVER, Record, Row, Run, Wait},
};

impl Sim<'_> {
    /// Goes on until the script ends or waits, or must stop for the jobs of a step.
    pub(super) fn run_script(&mut self, row: Row, serial: u64, mut progress: Progress) {
        let run = self.state.get::<Run>(row, serial).or_else(|| self.work.ended.run(serial));
        let Some(run) = run else { return self.work.queues.end_actions() };
        let script = &self.defs.abilities[run.ability.index()].script;
        let context = Context::new(Subject::RunOf(row, serial), row.entity, run.target);
        while let Some(step) = script.get(progress.action as usize) {
            if progress.loops == 0
                && (progress.is_last || self.state.place::<Run>(row, serial).is_none())
            {
                return self.work.queues.end_actions();
            }
            let next = progress.action + 1;
            match &step.kind {
                StepKind::Act(action) => self.act(action, &context, &mut progress),
                _ if self.state.veil.is_some() && !self.knows_step(row, serial, step, &context) => {
                    self.work.queues.end_actions();
                    return self.leave_to_server(row, serial, next);
                }
                _ if !self.passes(&step.when, &context) => progress.action = next,
                StepKind::WaitUntil { condition, .. }
                    if self.value(condition, &context).is_true() =>
                {
                    progress.action = next;
                }
                StepKind::Wait(_) | StepKind::WaitFor { .. } | StepKind::WaitUntil { .. } => {
                    self.work.queues.end_actions();
                    return self.begin_wait(row, serial, &step.kind, next, &context);
                }
                &StepKind::Commit(halves) => {
                    if !self.commit_late(row, serial, halves, &context) {
                        self.end_run(row, serial, RunEnd::Cancelled);
                        self.settle_if_marked(row.entity);
                    }
                    progress.action = next;
                }
                StepKind::End => break,
            }
            if self.action_has_work() {
                // It must be waiting before those jobs run, to hear their answer.
                if let Some(ScriptStep { when: None, kind: wait @ StepKind::WaitFor { .. } }) =
                    script.get(next as usize)
                    && !mem::replace(&mut progress.is_last, true)
                    && self.state.place::<Run>(row, serial).is_some()
                {
                    self.begin_wait(row, serial, wait, next + 1, &context);
                }
                return self.work.queues.stop(progress);
            }
        }
        self.work.queues.end_actions();
        self.end_run(row, serial, RunEnd::Finished);
        self.settle_if_marked(row.entity);
    }

    /// Whether a client can tell if a step that is no action happens, and how it turns out.
    #[cold]
    fn knows_step(&self, row: Row, serial: u64, step: &ScriptStep, context: &Context<'_>) -> bool {
        let (view, rolled) = (self.view(), Rolls::default());
        let value = |expr: &Expr| expr.evaluate(&view.scope(context, &rolled));
        self.math.forget(Fault::Unknown);
        if step.when.iter().all(|when| value(when).is_true()) {
            match (&step.kind, self.state.get::<Run>(row, serial)) {
                (StepKind::Wait(seconds), _) => _ = value(seconds),
                (StepKind::WaitUntil { condition, .. }, _) => _ = value(condition),
                (&StepKind::Commit(halves), Some(run)) => {
                    let cooldown = &self.defs.abilities[run.ability.index()].cooldown;
                    cooldown
                        .iter()
                        .filter(|_| halves.cooldown)
                        .for_each(|(seconds, _)| _ = value(seconds));
                    if let Err(refused) = view.check_commit(row, run, halves, &[], &rolled) {
                        self.doubt(refused, row.entity);
                    }
                }
                _ => {}
            }
        }
        !self.math.has(Fault::Unknown)
    }

    /// Has a client's run wait for as long as the server has not said how it goes on.
    #[cold]
    fn leave_to_server(&mut self, row: Row, serial: u64, begun: u32) {
        self.note_left_out();
        self.change_run(row, serial, |run| (run.step, run.wait) = (begun, Wait::Time(NEVER - 1)));
    }

    /// `begun` counts the steps up to this one.
    fn begin_wait(
        &mut self,
        row: Row,
        serial: u64,
        step: &StepKind,
        begun: u32,
        context: &Context<'_>,
    ) {
        let wait = match step {
            StepKind::Wait(seconds) => Wait::Time(self.deadline(seconds, context)),
            StepKind::WaitFor { timeout: Some(seconds), .. } => {
                Wait::Message(self.deadline(seconds, context))
            }
            StepKind::WaitUntil { timeout, .. } => {
                Wait::Condition(timeout.as_ref().map_or(NEVER, |it| self.deadline(it, context)))
            }
            _ => Wait::Message(NEVER),
        };
        self.change_run(row, serial, |run| (run.step, run.wait) = (begun, wait));
    }

    /// Returns whether the cooldown and the cost allowed it.
    fn commit_late(
        &mut self,
        row: Row,
        serial: u64,
        halves: Halves,
        context: &Context<'_>,
    ) -> bool {
        let Some(run) = self.state.get::<Run>(row, serial) else { return false };
        let (def, rolled) = (&self.defs.abilities[run.ability.index()], Rolls::default());
        let costs = self.view().check_commit(row, run, halves, &[], &rolled);
        self.spend(rolled);
        costs.map(|costs| self.commit(row, (def, halves), &costs, context)).is_ok()
    }

    /// Gives a run the message that it waited for at `step`. Returns whether it was still waiting there.
    pub(super) fn answer(
        &mut self,
        row: Row,
        serial: u64,
        step: u32,
        heard: Arc<Delivery>,
    ) -> bool {
        let waits = |run: &Run| run.step == step && matches!(run.wait, Wait::Message(_));
        if !self.state.get(row, serial).is_some_and(waits) {
            return false;
        }
        self.change_run(row, serial, |run| {
            if !heard.targets.is_empty() {
                run.targets.clone_from(&heard.targets);
            }
            (run.wait, run.heard) = (Wait::Nothing, Some(heard));
        });
        self.recheck_own_runs(row);
        self.settle(row.entity);
        true
    }

    /// A run's wait is over, or has timed out.
    pub(super) fn fire_wait(&mut self, row: Row, place: usize) {
        let run = &self.state.list::<Run>(row)[place];
        let (serial, ability) = (run.serial, run.ability);
        self.events.begin(Cause::Ability { entity: row.entity, ability });
        match run.wait {
            _ if run.due() > self.state.tick() => {}
            Wait::Message(_) | Wait::Condition(_) => {
                self.end_run(row, serial, RunEnd::Cancelled);
                self.settle(row.entity);
            }
            _ => {
                self.state.edit(row, place, |run: &mut Run| run.wait = Wait::Nothing);
                self.enqueue(Job::Script { row, serial }, ability);
            }
        }
    }
}
