//! Evaluates the actions of hooks and scripts, and hands them to the executor.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::mem;

use super::{Context, Sim, Subject};
use crate::{
    action::{Evaluator, On, Spec, Values},
    expr::{Expr, Who},
    id::{DataId, Entity, Handle},
    num::Num,
    rules::defs::{HookId, Statement},
};

impl Sim<'_> {
    pub(super) fn run_hook(&mut self, hook: HookId, context: &Context<'_>) {
        for statement in &self.defs.hooks[hook.0 as usize] {
            self.act(statement, context);
        }
    }

    pub(super) fn act(&mut self, statement: &Statement, context: &Context<'_>) {
        let mut hook = RunningHook { sim: self, context };
        let by = statement.by.map_or(context.target, |who| hook.entity(who));
        match statement.on {
            On::One(who) => {
                let on = hook.entity(who);
                self.act_on(statement, on, by, context);
            }
            On::Targets => {
                for target in hook.entities(&[On::Targets]) {
                    self.act_on(statement, target, by, &Context { target, ..*context });
                }
            }
        }
    }

    /// A refused action is reported, and the job goes on.
    fn act_on(&mut self, statement: &Statement, on: Entity, by: Entity, context: &Context<'_>) {
        if !self.passes(&statement.when, context) {
            return;
        }
        let mut action = statement.template.evaluate(&mut RunningHook { sim: self, context });
        let Some(action) = &mut action else { return };
        if let Err(refused) = self.perform(action, statement.query.as_ref(), on, by, context) {
            self.refuse(refused, action, on, by);
        }
        if let Some(data) = action.field_mut::<Values<DataId>>("data")
            && !data.is_empty()
        {
            data.clear();
            mem::swap(data, &mut self.work.action_data);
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
        match who {
            Who::Source => self.context.source,
            Who::Target => self.context.target,
            Who::Sender | Who::Named(_) => {
                self.sim.evaluating(self.context, |scope| scope.entity(who))
            }
        }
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

    fn instance(&self) -> Option<Handle> {
        let Subject::InstanceOf(row, serial) = self.context.subject else { return None };
        Some(Handle::new(row.entity, serial))
    }

    fn spec(&self, _: usize) -> Option<Spec> {
        None
    }

    /// Nothing: the executor reads the compiled query, and a hook's action is never stored.
    fn query(&self, _: &str) -> String {
        String::new()
    }

    /// `act_on` gives it back, so that passing data allocates nothing.
    fn data_list(&mut self) -> Values<DataId> {
        mem::take(&mut self.sim.work.action_data)
    }
}
