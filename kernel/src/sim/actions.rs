//! Evaluates the actions of hooks and scripts, and hands them to the executor.

use alloc::{boxed::Box, string::String, sync::Arc, vec::Vec};

use super::{
    Context, Refused, Sim, Subject,
    effects::Manner,
    jobs::{Job, Payload, Summons},
    perform::Hook,
    queue::Progress,
};
use crate::{
    action::{Action, DataExprs, Evaluator, On, Spec, Template, Values},
    command::Outcome,
    expr::{Expr, Who, Whom},
    id::{DataId, Entity, Handle},
    num::Num,
    rules::defs::{Deed, HookId, Statement},
    state::{Offer, Run, Time},
};

impl Sim<'_> {
    #[inline]
    pub(super) fn run_hook(
        &mut self,
        hook: HookId,
        context: &Context<'_>,
        progress: Progress,
    ) -> bool {
        self.run_statements(&self.defs.hooks[hook.0 as usize], context, progress)
    }

    /// Goes on until they are over, or must stop for the jobs of an action. Returns whether any are left.
    #[inline(never)]
    pub(super) fn run_statements(
        &mut self,
        statements: &[Statement],
        context: &Context<'_>,
        mut progress: Progress,
    ) -> bool {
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

    /// Runs at most one action of the statement at hand, and moves on if that is over.
    #[inline(always)]
    pub(super) fn act(
        &mut self,
        statement: &Statement,
        context: &Context<'_>,
        progress: &mut Progress,
    ) {
        if statement.is_single() {
            progress.action += 1;
            self.act_once(statement, context, context.target);
        } else {
            *progress = self.act_in_loop(statement, context, *progress);
        }
    }

    /// `holder` stands for a `by` that is the holder's by default.
    #[inline(always)]
    pub(super) fn act_once(
        &mut self,
        statement: &Statement,
        context: &Context<'_>,
        holder: Entity,
    ) {
        self.if_known(
            #[inline(always)]
            |sim| {
                if sim.passes(&statement.when, context) {
                    sim.carry_out(statement, context, holder);
                }
            },
        );
    }

    /// Its `on`, and then its `by`.
    #[inline(always)]
    pub(super) fn parties(
        &mut self,
        statement: &Statement,
        context: &Context<'_>,
        holder: Entity,
    ) -> (Entity, Entity) {
        let on = self.entity(&statement.on, context);
        (on, statement.by.as_ref().map_or(holder, |whom| self.entity(whom, context)))
    }

    /// A refused action is reported, and the job goes on.
    #[inline(never)]
    fn carry_out(&mut self, statement: &Statement, context: &Context<'_>, holder: Entity) {
        // The jobs that a despawn causes are not counted, and could else summon the next one for ever.
        if matches!(statement.template(), Some(Template::Summon { .. })) && !self.count_as_job() {
            return;
        }
        let (on, by) = self.parties(statement, context, holder);
        let evaluated;
        let action = match &statement.deed {
            Deed::Act { constant: Some(action), .. } => action,
            Deed::Act { template, .. } => {
                evaluated = template.action(&mut RunningHook { sim: self, context });
                let Some(action) = &evaluated else { return };
                action
            }
            _ => return self.reflect(statement, (on, by), context),
        };
        let hook = Hook { context, data: &statement.data };
        match self.perform(action, statement.query.as_ref(), on, by, hook) {
            Ok(Outcome::Spawned(entity)) if !statement.body.is_empty() => {
                self.queue_summons(
                    statement,
                    action,
                    &Context { source: by, ..context.moved(entity) },
                );
            }
            Ok(_) | Err(Refused { is_reported: true, .. }) => {}
            Err(refused) => {
                self.refuse(refused, action, on, by);
                self.blame(statement.at);
            }
        }
    }

    /// Queues the `do` of a summons behind what its spawn has caused.
    #[inline(never)]
    fn queue_summons(&mut self, statement: &Statement, action: &Action, context: &Context<'_>) {
        let Context { source, target, outer, index, change, .. } = *context;
        let subject = match context.subject {
            Subject::InstanceOf(row, serial) => Subject::InstanceOf(row, serial),
            Subject::RunOf(row, serial) => {
                // In one queue, the script may be over by then.
                if let Some(run) = self.state.get::<Run>(row, serial).cloned() {
                    self.work_to_finish().ended.keep_run(run);
                }
                Subject::RunOf(row, serial)
            }
            _ => Subject::None,
        };
        let seen = Context { outer, index, change, ..Context::new(subject, source, target) };
        let payload = Payload {
            lets: context.lets.into(),
            heard: context.heard.cloned().map(Arc::new),
            summons: Some(Box::new(Summons { actions: statement.body.clone(), context: seen })),
        };
        if let Some(archetype) = action.subject() {
            self.enqueue_with(Job::Summoned(target), Some(payload), archetype);
        }
    }

    /// Carries out `apply = "incoming"`.
    #[inline(never)]
    fn reflect(
        &mut self,
        statement: &Statement,
        (on, by): (Entity, Entity),
        context: &Context<'_>,
    ) {
        let (Deed::Reflect { level, stacks, duration }, Some(heard)) =
            (&statement.deed, context.heard)
        else {
            return;
        };
        let Some(offer @ Offer { effect, .. }) = heard.offer else { return };
        let level = level.as_ref().map_or(offer.level, |it| self.value(it, context));
        let stacks = stacks.as_ref().map_or(offer.stacks, |it| self.value(it, context).to_count());
        let time = match duration {
            None => offer.time,
            Some(None) => Time::Forever,
            Some(Some(seconds)) => Time::Seconds(self.value(seconds, context)),
        };
        let given = self.data(&statement.data, context);
        let (given, spares) = (given.as_slice().iter().copied(), &mut self.work.spare_extras);
        let spec =
            &mut self.defs.application((effect, by, level), given, heard.data.as_slice(), spares);
        let outcome =
            self.apply(spec, &Manner { time, is_reflected: true, ..Manner::PLAIN }, on, stacks);
        if let Err(refused) = outcome {
            self.report_refusal(refused, Some(effect.into()), on, by);
            self.blame(statement.at);
        }
    }

    #[inline(always)]
    pub(super) fn entity(&mut self, whom: &Whom, context: &Context<'_>) -> Entity {
        #[inline(never)]
        fn evaluate(sim: &mut Sim<'_>, whom: &Whom, context: &Context<'_>) -> Entity {
            sim.evaluating(context, |scope| scope.whom(whom))
        }
        match whom {
            Whom::Party(it) if it.route.is_empty() && it.who == Who::Source => context.source,
            Whom::Party(it) if it.route.is_empty() && it.who == Who::Target => context.target,
            _ => evaluate(self, whom, context),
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
    fn entity(&mut self, whom: &Whom) -> Entity {
        self.sim.entity(whom, self.context)
    }

    fn entities(&mut self, list: &[On]) -> Box<[Entity]> {
        self.sim.evaluating(self.context, |scope| {
            let size =
                |each: &On| if matches!(each, On::Targets) { scope.targets().len() } else { 1 };
            let mut entities = Vec::with_capacity(list.iter().map(size).sum());
            for each in list {
                match each {
                    On::One(whom) => entities.extend(scope.whom(whom).somebody()),
                    On::Targets => entities.extend(scope.targets()),
                    On::Linked(whom, link) => {
                        entities.extend(scope.linked(scope.whom(whom), *link))
                    }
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
