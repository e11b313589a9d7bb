//! Runs an ability's script up to its next wait.

use alloc::sync::Arc;
use core::cell::Cell;

use super::{Context, Sim, Subject, ending::RunEnd, jobs::Job};
use crate::{
    rules::defs::StepKind,
    state::{Delivery, NEVER, Record, Row, Run, Wait},
};

impl Sim<'_> {
    pub(super) fn run_script(&mut self, row: Row, serial: u64) {
        let Some(run) = self.state.get::<Run>(row, serial) else { return };
        let def = &self.defs.abilities[run.ability.index()];
        let context = Context::new(Subject::RunOf(row, serial), row.entity, run.target);
        let mut end = RunEnd::Finished;
        for (begun, step) in (1..).zip(&def.script).skip(run.step as usize) {
            if self.state.place::<Run>(row, serial).is_none() {
                return;
            }
            if !self.passes(&step.when, &context) {
                continue;
            }
            let wait = match &step.kind {
                StepKind::Wait(seconds) => Wait::Time(self.deadline(seconds, &context)),
                StepKind::WaitFor { timeout, .. } => {
                    Wait::Message(timeout.as_ref().map_or(NEVER, |it| self.deadline(it, &context)))
                }
                StepKind::Act(action) => {
                    self.act(action, &context);
                    continue;
                }
                StepKind::Commit if self.commit_late(row, serial, &context) => continue,
                StepKind::Commit => {
                    end = RunEnd::Cancelled;
                    break;
                }
                StepKind::End => break,
            };
            return self.change_run(row, serial, |run| (run.step, run.wait) = (begun, wait));
        }
        self.end_run(row, serial, end);
        self.settle_if_marked(row.entity);
    }

    fn change_run(&mut self, row: Row, serial: u64, change: impl FnOnce(&mut Run)) {
        if let Some(place) = self.state.place::<Run>(row, serial) {
            self.state.rewrite(row, place, change);
        }
    }

    /// Returns whether the cooldown and the cost allowed it.
    fn commit_late(&mut self, row: Row, serial: u64, context: &Context<'_>) -> bool {
        let Some(run) = self.state.get::<Run>(row, serial) else { return false };
        let (def, rolled) = (&self.defs.abilities[run.ability.index()], Cell::new(0));
        let costs = self.view().check_commit(row, run, &rolled);
        self.spend_rolls(context.target, rolled.get());
        costs.map(|costs| self.commit(row, def, &costs, context)).is_ok()
    }

    /// Gives a run the message that it waited for at `step`, if it is still waiting there.
    pub(super) fn answer(&mut self, row: Row, serial: u64, step: u32, heard: Arc<Delivery>) {
        let waits = |run: &Run| run.step == step && matches!(run.wait, Wait::Message(_));
        if self.state.get(row, serial).is_some_and(waits) {
            self.change_run(row, serial, |run| {
                if !heard.targets.is_empty() {
                    run.targets.clone_from(&heard.targets);
                }
                (run.wait, run.heard) = (Wait::Nothing, Some(heard));
            });
            self.recheck_own_runs(row);
            self.settle(row.entity);
            self.run_script(row, serial);
        }
    }

    /// A run's wait is over, or has timed out.
    pub(super) fn fire_wait(&mut self, row: Row, place: usize) {
        let run = &self.state.list::<Run>(row)[place];
        let (serial, ability) = (run.serial, run.ability);
        match run.wait {
            _ if run.due() > self.state.tick() => {}
            Wait::Message(_) => {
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
