//! Evaluates the actions of hooks and scripts, and hands them to the executor.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::mem;

use super::{Context, Sim, Subject, perform::Hook, queue::Progress};
use crate::{
    action::{DataExprs, Evaluator, On, Spec, Values},
    expr::{Expr, Who},
    id::{DataId, Entity, Handle},
    num::Num,
    rules::defs::{HookId, Statement},
};

impl Sim<'_> {
    /// Goes on until the hook is over, or must stop for the jobs of an action. Returns whether any of
    /// its actions are left.
    #[inline(never)]
    pub(super) fn run_hook(
        &mut self,
        hook: HookId,
        context: &Context<'_>,
        mut progress: Progress,
    ) -> bool {
        let statements = &self.defs.hooks[hook.0 as usize];
        while let Some(statement) = statements.get(progress.action as usize) {
            self.act(statement, context, &mut progress);
            if self.action_has_work() {
                let is_last = progress.action as usize == statements.len();
                self.work.queues.stop(Progress { is_last, ..progress });
                return !is_last;
            }
        }
        self.work.queues.end_actions();
        false
    }

    /// Runs the action at hand for its next target, and moves on if that was its last.
    #[inline(always)]
    pub(super) fn act(
        &mut self,
        statement: &Statement,
        context: &Context<'_>,
        progress: &mut Progress,
    ) {
        match statement.on {
            On::One(who) => {
                progress.action += 1;
                let by = statement.by.map_or(context.target, |who| self.entity(who, context));
                let on = self.entity(who, context);
                self.act_on(statement, on, by, context);
            }
            On::Targets => *progress = self.act_on_next_target(statement, context, *progress),
        }
    }

    #[inline(never)]
    fn act_on_next_target(
        &mut self,
        statement: &Statement,
        outer: &Context<'_>,
        mut progress: Progress,
    ) -> Progress {
        if progress.targets == 0 {
            let mut waiting = mem::take(&mut self.work.queues.targets);
            progress.targets = self.evaluating(outer, |scope| {
                waiting.extend(scope.targets().iter().rev());
                scope.targets().len() as u32
            });
            self.work.queues.targets = waiting;
        }
        if let Some(target) = self.work.queues.targets.pop_if(|_| progress.targets > 0) {
            progress.targets -= 1;
            let context = &Context { target, ..*outer };
            let by = statement.by.map_or(outer.target, |who| self.entity(who, context));
            self.act_on(statement, target, by, context);
        }
        Progress { action: progress.action + u32::from(progress.targets == 0), ..progress }
    }

    #[inline(always)]
    fn act_on(&mut self, statement: &Statement, on: Entity, by: Entity, context: &Context<'_>) {
        self.if_known(
            #[inline(always)]
            |sim| {
                if sim.passes(&statement.when, context) {
                    sim.carry_out(statement, on, by, context);
                }
            },
        );
    }

    /// A refused action is reported, and the job goes on.
    #[inline(never)]
    fn carry_out(&mut self, statement: &Statement, on: Entity, by: Entity, context: &Context<'_>) {
        let evaluated;
        let action = match &statement.constant {
            Some(action) => action,
            None => {
                evaluated = statement.template.evaluate(&mut RunningHook { sim: self, context });
                let Some(action) = &evaluated else { return };
                action
            }
        };
        let hook = Hook { context, data: &statement.data };
        if let Err(refused) = self.perform(action, statement.query.as_ref(), on, by, hook) {
            self.refuse(refused, action, on, by);
            self.blame(statement.at);
        }
    }

    #[inline]
    fn entity(&mut self, who: Who, context: &Context<'_>) -> Entity {
        match who {
            Who::Source => context.source,
            Who::Target => context.target,
            Who::Sender | Who::Outer | Who::Named(_) => {
                self.evaluating(context, |scope| scope.entity(who))
            }
        }
    }
}

struct RunningHook<'h, 'a> {
    sim: &'h mut Sim<'a>,
    context: &'h Context<'h>,
}

impl Evaluator for RunningHook<'_, '_> {
    #[inline]
    fn number(&mut self, expr: &Expr) -> Num {
        self.sim.value(expr, self.context)
    }

    #[inline]
    fn entity(&mut self, who: Who) -> Entity {
        self.sim.entity(who, self.context)
    }

    fn entities(&mut self, list: &[On]) -> Box<[Entity]> {
        self.sim.evaluating(self.context, |scope| {
            let size = |each: &On| if *each == On::Targets { scope.targets().len() } else { 1 };
            let mut entities = Vec::with_capacity(list.iter().map(size).sum());
            for &each in list {
                match each {
                    On::One(who) => entities.extend(scope.entity(who).somebody()),
                    On::Targets => entities.extend(scope.targets()),
                }
            }
            entities.into()
        })
    }

    fn instance(&mut self) -> Option<Handle> {
        let Subject::InstanceOf(row, serial) = self.context.subject else { return None };
        Some(Handle::new(row.entity, serial))
    }

    fn spec(&self, _: usize) -> Option<Spec> {
        None
    }

    fn query(&self, _: &str) -> String {
        String::new()
    }

    fn data(&mut self, _: &DataExprs) -> Values<DataId> {
        Values::new()
    }
}
