//! An action's turns: one for each member of its list or each round of its group, or else just one.

use super::abilities::Step;
use super::expr::Expr;
use super::jobs::Job;
use super::number::steps;
use super::paths::Path;
use super::rules::Order;
use super::script::{Action, Verb};
use super::state::{Id, Model, Owner, Reason, Scope};

/// Who acts on whom, and what the action's keys see.
pub struct Turn<'r> {
    pub on: Option<Id>,
    pub by: Option<Id>,
    pub scope: Scope<'r>,
}

impl<'r> Turn<'r> {
    /// What the actions in a `do` see, if they are `around` this.
    fn inside(&self, action: &Action, around: Scope<'r>) -> Scope<'r> {
        let source = if action.by.is_some() { self.by } else { around.source };
        Scope { source, actor: self.by, in_group: true, ..around }
    }
}

impl<'r> Model<'r> {
    /// Carries out actions in order, and returns the last refusal. `step` is the step of a script
    /// that they are, or are inside.
    pub(super) fn carry_out(
        &mut self,
        actions: &'r [Action],
        scope: &Scope<'r>,
        step: Option<Step>,
    ) -> Result<(), Reason> {
        let mut outcome = Ok(());
        for action in actions {
            let latest = match action.list() {
                Some(list) => self.go_through(list, action, scope, step),
                None if matches!(action.verb, Verb::Do(_)) => self.repeat(action, scope, step),
                None => self.take(action, &self.turn(action, None, scope.clone()), step),
            };
            outcome = latest.and(outcome);
        }
        outcome
    }

    /// `member` stands in for an `on` that is a list.
    pub(super) fn turn(&self, action: &Action, member: Option<Id>, scope: Scope<'r>) -> Turn<'r> {
        let on = action.on.as_ref().map(|on| member.or_else(|| self.who(on, &scope)));
        let by = action.by.as_ref().map(|by| self.who(by, &scope));
        if scope.owner != Owner::Scenario || scope.in_group {
            return Turn { on: on.unwrap_or(scope.target), by: by.unwrap_or(scope.actor), scope };
        }
        let (on, by) = (on.or(by).flatten(), by.or(on).flatten());
        Turn { on, by, scope: Scope { source: by, target: on, actor: by, ..scope } }
    }

    fn narrowed(&self, list: &Expr, action: &Action, scope: &Scope<'r>) -> Vec<Id> {
        let seeing = |id: &Id| self.turn(action, Some(*id), scope.on(Some(*id))).scope;
        let mut members = self.list(list, scope);
        members.retain(|id| self.test(&action.r#where, &seeing(id)) != Some(false));
        let key = |id: Id| (self.eval_key(&action.sort, &seeing(&id)).map(steps), id);
        let mut keyed: Vec<_> = members.into_iter().map(key).collect();
        self.note_if(!keyed.is_sorted_by_key(|(key, _)| *key), Path::Sorted);
        keyed.sort_by_key(|(key, _)| *key);
        let most = self.count(&action.take, scope).map_or(usize::MAX, |most| most as usize);
        keyed.into_iter().take(most).map(|(_, id)| id).collect()
    }

    fn go_through(
        &mut self,
        list: &Expr,
        action: &'r Action,
        scope: &Scope<'r>,
        step: Option<Step>,
    ) -> Result<(), Reason> {
        let mut outcome = Ok(());
        for (index, member) in self.narrowed(list, action, scope).into_iter().enumerate() {
            if matches!(action.verb, Verb::Do(_)) && !self.begin_round() {
                break;
            }
            let turn = self.turn(action, Some(member), scope.on(Some(member)).at(index));
            outcome = self.take(action, &turn, step).and(outcome);
        }
        outcome
    }

    /// Carries out a group that is on no list.
    fn repeat(
        &mut self,
        group: &'r Action,
        scope: &Scope<'r>,
        step: Option<Step>,
    ) -> Result<(), Reason> {
        let (mut turn, mut outcome) = (self.turn(group, None, scope.clone()), Ok(()));
        for index in 0..self.count(&group.repeat, &turn.scope).unwrap_or(1) {
            if !self.begin_round() {
                break;
            }
            if group.repeat.is_some() {
                turn.scope = turn.scope.at(index as usize);
            }
            outcome = self.take(group, &turn, step).and(outcome);
            if outcome.is_err() && self.check_written_on(group, &turn).is_err() {
                break;
            }
        }
        outcome
    }

    /// A group and a summons need no target, unless they name one.
    pub(super) fn check_written_on(&self, action: &Action, turn: &Turn<'r>) -> Result<(), Reason> {
        action.on.iter().try_for_each(|_| self.living(turn.on).map(drop))
    }

    /// Takes one turn, with all that it causes.
    fn take(
        &mut self,
        action: &'r Action,
        turn: &Turn<'r>,
        step: Option<Step>,
    ) -> Result<(), Reason> {
        if let Verb::Do(actions) = &action.verb {
            if self.test(&action.when, &turn.scope) == Some(false) {
                return Ok(());
            }
            let is_there = self.check_written_on(action, turn);
            self.report_refusal(is_there, turn.on, "");
            is_there?;
            let moves = action.on.is_some() && action.list().is_none();
            let around = if moves { turn.scope.on(turn.on) } else { turn.scope.clone() };
            return self.carry_out(actions, &turn.inside(action, around), step);
        }
        let (newcomer, mut outcome) = (self.spawned, Ok(()));
        let mut has_summoned = false;
        self.finish_in_step(step, |model| {
            outcome = model.act(action, turn);
            has_summoned = model.spawned > newcomer;
        });
        if !has_summoned || action.then.is_empty() {
            return outcome;
        }
        self.note_if(true, Path::Summoned);
        let scope = turn.inside(action, turn.scope.on(Some(newcomer)));
        if self.rules.order == Order::Queued {
            self.enqueue(Job::hook(&action.then, scope));
            return Ok(());
        }
        self.carry_out(&action.then, &scope, step)
    }
}
