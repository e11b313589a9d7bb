//! Plays a step's action. Each action of a list or a group is a command of its own, as a game would give it.

use alloc::{format, vec::Vec};

use super::{
    command::{entities, parties},
    failure::Failure,
    play::Play,
    scope::{Bound, TestScope},
    script::Step,
};
use crate::{
    command::{Command, Refusal},
    id::Entity,
    keyword::Reason,
    rules::defs::{Deed, Statement},
    sim::narrow,
};

/// One step while it is played.
pub(super) struct Acting<'p, 'a> {
    play: &'p mut Play<'a>,
    step: &'p Step,
    rounds: u32,
    /// Whether the world has been changed since it was last checked.
    is_unchecked: bool,
    refusal: Option<Refusal>,
    /// Whether any of its commands has not been refused.
    has_acted: bool,
}

impl<'a> Play<'a> {
    /// `spawns` is the slot of the entity that it makes. Gives the last refusal.
    pub(super) fn act(
        &mut self,
        step: &Step,
        statement: &Statement,
        spawns: Option<usize>,
    ) -> Result<Option<Refusal>, Failure> {
        let mut acting = self.acting(step);
        acting.statement(statement, Bound::NOTHING, spawns).map(|()| acting.refusal)
    }

    /// Goes through a bot's actions until one is taken. A list or a group is taken if any of its commands is.
    pub(super) fn try_each(
        &mut self,
        step: &Step,
        tries: &[Statement],
        bound: Bound,
    ) -> Result<(), Failure> {
        let mut acting = self.acting(step);
        for statement in tries {
            acting.statement(statement, bound, None)?;
            if acting.has_acted {
                break;
            }
        }
        if acting.is_unchecked { self.check_world(step.at) } else { Ok(()) }
    }

    fn acting<'p>(&'p mut self, step: &'p Step) -> Acting<'p, 'a> {
        Acting { play: self, step, rounds: 0, is_unchecked: false, refusal: None, has_acted: false }
    }
}

impl Acting<'_, '_> {
    fn evaluate<T>(
        &mut self,
        bound: Bound,
        read: impl FnOnce(&TestScope) -> T,
    ) -> Result<T, Failure> {
        self.play.evaluate(self.step, bound, |_, scope| Ok(read(scope)))
    }

    /// Whether its `when` holds, as one that is not there does.
    fn passes(&mut self, statement: &Statement, bound: Bound) -> Result<bool, Failure> {
        let Some(when) = &statement.when else { return Ok(true) };
        self.evaluate(bound, |scope| when.holds(scope))
    }

    /// The limit on groups within one another bounds the depth.
    fn statement(
        &mut self,
        statement: &Statement,
        around: Bound,
        spawns: Option<usize>,
    ) -> Result<(), Failure> {
        if statement.is_single() {
            let is_due = self.passes(statement, around)?;
            return if is_due { self.action(statement, around, spawns) } else { Ok(()) };
        }
        let mut members = Vec::new();
        let repeats = self.evaluate(around, |scope| {
            if let Some(each) = &statement.each {
                narrow(each, entities(&each.list, scope), &mut members, |expr, member| {
                    let bound =
                        member.map_or(around, |(it, index)| Bound { index, ..around.moved(it) });
                    expr.evaluate(&TestScope { bound, ..*scope })
                });
            }
            let Deed::Group { repeat: Some(count), .. } = &statement.deed else { return None };
            Some(count.evaluate(scope).to_count())
        })?;
        let rounds =
            if statement.each.is_some() { members.len() as u32 } else { repeats.unwrap_or(1) };
        let mut settled = None;
        for index in 0..rounds {
            let bound = match (members.get(index as usize), repeats) {
                (Some(&member), _) => Bound { index, ..around.moved(member) },
                (None, Some(_)) => Bound { index, ..around },
                (None, None) => around,
            };
            if let Deed::Group { .. } = statement.deed {
                self.count_round()?;
            }
            if !self.passes(statement, bound)? {
                continue;
            }
            let Deed::Group { moves, .. } = statement.deed else {
                self.action(statement, bound, spawns)?;
                continue;
            };
            let (on, source) = match settled.filter(|_| members.is_empty()) {
                Some(parties) => parties,
                None => *settled.insert(self.evaluate(bound, |scope| parties(statement, scope))?),
            };
            if (moves || !members.is_empty()) && !self.play.world().exists(on) {
                self.refusal = Some(self.play.refuse_group(self.step, on, source)?);
                if moves {
                    break;
                }
                continue;
            }
            let bound = Bound { source, ..if moves { bound.moved(on) } else { bound } };
            statement.body.iter().try_for_each(|it| self.statement(it, bound, None))?;
        }
        Ok(())
    }

    fn action(
        &mut self,
        statement: &Statement,
        bound: Bound,
        spawns: Option<usize>,
    ) -> Result<(), Failure> {
        if core::mem::replace(&mut self.is_unchecked, true) {
            self.play.check_world(self.step.at)?;
        }
        let at = self.step.at;
        let command = self
            .play
            .evaluate(self.step, bound, |play, scope| play.command(statement, scope, at))?;
        let source = command.by;
        let outcome = self.play.give(command, at)?;
        self.has_acted |= outcome.is_ok();
        match outcome.map(|outcome| outcome.entity()) {
            Ok(Some(entity)) => {
                spawns.into_iter().for_each(|slot| self.play.entities[slot] = entity);
                let bound =
                    Bound { source: source.somebody().unwrap_or(entity), ..bound.moved(entity) };
                statement.body.iter().try_for_each(|it| self.statement(it, bound, None))?;
            }
            Ok(None) => {}
            Err(refusal) => self.refusal = Some(refusal),
        }
        Ok(())
    }

    fn count_round(&mut self) -> Result<(), Failure> {
        let limit = self.play.world().rules().defs().limits.chain_jobs;
        self.rounds += 1;
        match self.rounds <= limit {
            true => Ok(()),
            false => {
                let message =
                    format!("this step has more rounds than `chain_jobs`, which is {limit}");
                Err(self.play.fail(self.step.at, message))
            }
        }
    }
}

impl Play<'_> {
    /// A group is no command. The despawn of what has gone is refused just as it is.
    fn refuse_group(&mut self, step: &Step, on: Entity, by: Entity) -> Result<Refusal, Failure> {
        let refusal = self.give(Command::despawn(on).by(by), step.at)?.err();
        Ok(refusal.unwrap_or_else(|| Refusal::explained(Reason::NoEntity, "it has gone".into())))
    }
}
