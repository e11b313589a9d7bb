//! An action's turns: one for each member of its list or each round of its group, or else just one.

use super::abilities::Step;
use super::expr::Expr;
use super::number::steps;
use super::paths::Path;
use super::script::{Action, Verb};
use super::state::{Id, Model, Reason, Scope};

/// Who acts on whom, and what the action's keys see.
pub struct Turn<'r> {
    pub on: Option<Id>,
    pub by: Option<Id>,
    pub scope: Scope<'r>,
    /// Whether its `when` is false.
    pub is_skipped: bool,
}

impl<'r> Turn<'r> {
    /// What the actions in a `do` see, if they are `around` this.
    pub fn inside(&self, around: Scope<'r>) -> Scope<'r> {
        Scope { source: self.by, actor: self.by, in_group: true, ..around }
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
        let scope = self.seen_by_keys(action, member, scope);
        if self.test(&action.when, &scope) == Some(false) {
            return Turn { on: None, by: None, scope, is_skipped: true };
        }
        let [on, by] = match scope.is_of_step() {
            true => [scope.target, scope.source],
            false => {
                let [on, by] = self.written_parties(action, member, &scope);
                [on.unwrap_or(scope.target), by.unwrap_or(scope.actor)]
            }
        };
        Turn { on, by, scope, is_skipped: false }
    }

    /// Its `on` and its `by`, if it has them.
    fn written_parties(
        &self,
        action: &Action,
        member: Option<Id>,
        scope: &Scope<'r>,
    ) -> [Option<Option<Id>>; 2] {
        let on = action.on.as_ref().map(|on| member.or_else(|| self.who(on, scope)));
        [on, action.by.as_ref().map(|by| self.who(by, scope))]
    }

    /// In a scenario's own step, `on` and `by` stand in for each other, and are `target` and `source`.
    fn seen_by_keys(&self, action: &Action, member: Option<Id>, scope: Scope<'r>) -> Scope<'r> {
        if !scope.is_of_step() {
            return scope;
        }
        let [on, by] = self.written_parties(action, member, &scope);
        let (on, by) = (on.or(by).flatten(), by.or(on).flatten());
        Scope { source: by, target: on, actor: by, ..scope }
    }

    fn narrowed(&self, list: &Expr, action: &Action, scope: &Scope<'r>) -> Vec<Id> {
        let seeing = |(index, id): (usize, Id)| {
            self.seen_by_keys(action, Some(id), scope.on(Some(id)).at(index))
        };
        let members = self.list(list, scope).into_iter().enumerate();
        let kept = members.filter(|it| self.test(&action.r#where, &seeing(*it)) != Some(false));
        let members: Vec<_> = kept.map(|(_, id)| id).enumerate().collect();
        let key = |it: (usize, Id)| (self.eval_key(&action.sort, &seeing(it)).map(steps), it.1);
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
        let scope = self.seen_by_keys(group, None, scope.clone());
        let (mut parties, mut outcome) = (None, Ok(()));
        for index in 0..self.count(&group.repeat, &scope).unwrap_or(1) {
            if !self.begin_round() {
                break;
            }
            let round = if group.repeat.is_some() {
                scope.clone().at(index as usize)
            } else {
                scope.clone()
            };
            // The first round that runs settles `on` and `by` for all.
            let turn = match parties {
                None => self.turn(group, None, round),
                Some((on, by)) => {
                    let is_skipped = self.test(&group.when, &round) == Some(false);
                    Turn { on, by, scope: round, is_skipped }
                }
            };
            if turn.is_skipped {
                continue;
            }
            parties = Some((turn.on, turn.by));
            let is_gone = self.check_written_on(group, &turn).is_err();
            outcome = self.take(group, &turn, step).and(outcome);
            if is_gone {
                break;
            }
        }
        outcome
    }

    /// A group needs no target, unless it names one.
    fn check_written_on(&self, action: &Action, turn: &Turn<'r>) -> Result<(), Reason> {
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
            if turn.is_skipped {
                return Ok(());
            }
            let is_there = self.check_written_on(action, turn);
            self.report_refusal(is_there, turn.on, "");
            is_there?;
            let moves = action.on.is_some() && action.list().is_none();
            let around = if moves { turn.scope.on(turn.on) } else { turn.scope.clone() };
            return self.carry_out(actions, &turn.inside(around), step);
        }
        let mut outcome = Ok(());
        self.finish_in_step(step, |model| outcome = model.act(action, turn));
        outcome
    }
}
