//! The steps that let time pass, and the bots that play meanwhile.
//!
//! Bots act only while a script waits. Before each tick, those whose turn has come take it, in the order
//! of their steps. A `wait_until` ends the moment that its condition holds, even between two bots; those
//! that have not had their turn still have it before the next tick.

use super::{
    failure::Failure,
    play::Play,
    scope::Bound,
    script::{Bot, Step},
};
use crate::{
    expr::{Expr, Fact, Load, Op, Scope},
    id::Entity,
    num::Num,
    place::Place,
};

/// The most ticks in one scenario: nearly two days at 60 a second.
const MAX_TICKS: u64 = 10_000_000;

#[derive(Clone, Copy)]
pub(super) struct RunningBot<'a> {
    step: &'a Step,
    bot: &'a Bot,
    entity: Entity,
    /// The tick of its next turn.
    turn: u64,
    /// The part of a tick that rounding `every` has left over.
    remainder: Num,
}

/// Whether an expression can change only together with an event, so that a quiet tick need not test it.
fn changes_only_with_events(expr: &Expr) -> bool {
    expr.ops().iter().all(|op| match op {
        Op::Read(read) => matches!(read.fact, Fact::Current(_) | Fact::Has(_)),
        Op::Load(load) => matches!(load, Load::Exists(_)),
        _ => !op.needs_scope(),
    })
}

impl<'a> Play<'a> {
    pub(super) fn start_bot(&mut self, step: &'a Step, bot: &'a Bot) -> Result<(), Failure> {
        let entity = self.evaluate(step, Bound::NOTHING, |_, scope| Ok(scope.whom(&bot.entity)))?;
        if !self.world().exists(entity) {
            return Err(self.fail(step.at, "this bot has no living entity to play".into()));
        }
        let turn = self.world().tick();
        self.bots.push(RunningBot { step, bot, entity, turn, remainder: Num::ZERO });
        Ok(())
    }

    pub(super) fn wait(&mut self, step: &Step, seconds: &Expr) -> Result<(), Failure> {
        let ticks = self.ticks(step, seconds)?;
        self.check_room(ticks, step.at)?;
        self.pass(ticks, step.at, |_| Ok(false)).map(drop)
    }

    pub(super) fn wait_until(
        &mut self,
        step: &Step,
        condition: &Expr,
        timeout: Option<&Expr>,
    ) -> Result<(), Failure> {
        let ticks = timeout.map_or(Ok(u64::MAX), |seconds| self.ticks(step, seconds))?;
        let (needs_event, mut tested_at) = (changes_only_with_events(condition), None);
        let is_met = self.pass(ticks, step.at, |play| {
            let events = play.driver.events_so_far;
            if needs_event && tested_at.replace(events) == Some(events) {
                return Ok(false);
            }
            play.evaluate(step, Bound::NOTHING, |_, scope| Ok(condition.holds(scope)))
        })?;
        self.measurements.timed_out |= !is_met;
        Ok(())
    }

    fn ticks(&mut self, step: &Step, seconds: &Expr) -> Result<u64, Failure> {
        self.evaluate(step, Bound::NOTHING, |_, scope| {
            Ok(scope.math().ticks(seconds.evaluate(scope), scope.library().tick_rate).max(0) as u64)
        })
    }

    fn check_room(&self, ticks: u64, at: Place) -> Result<(), Failure> {
        if self.world().tick() - self.first_tick + ticks > MAX_TICKS {
            let message = "this wait takes the scenario past the limit of 10,000,000 ticks";
            return Err(self.fail(at, message.into()));
        }
        Ok(())
    }

    /// Lets so many ticks pass, unless `is_over` says so first. Gives whether it did.
    fn pass(
        &mut self,
        ticks: u64,
        at: Place,
        mut is_over: impl FnMut(&mut Self) -> Result<bool, Failure>,
    ) -> Result<bool, Failure> {
        for _ in 0..ticks {
            if is_over(self)? {
                return Ok(true);
            }
            for place in 0..self.bots.len() {
                if self.bots[place].turn <= self.world().tick() {
                    self.bots[place] = self.take_turn(self.bots[place])?;
                    if is_over(self)? {
                        return Ok(true);
                    }
                }
            }
            self.check_room(1, at)?;
            self.tick(at)?;
            self.check_world(at)?;
        }
        is_over(self)
    }

    /// Gives the bot as it waits for its next turn. One whose entity has gone has no more.
    fn take_turn(&mut self, running: RunningBot<'a>) -> Result<RunningBot<'a>, Failure> {
        let RunningBot { step, bot, entity, turn, remainder } = running;
        let bound = Bound { source: entity, ..Bound::NOTHING.moved(entity) };
        if self.world().exists(entity) {
            self.try_each(step, &bot.tries, bound)?;
        }
        if !self.world().exists(entity) {
            return Ok(RunningBot { turn: u64::MAX, ..running });
        }
        let (ticks, remainder) = match &bot.every {
            Some(every) => self.evaluate(step, bound, |_, scope| {
                Ok(scope.math().carry(every.evaluate(scope), scope.library().tick_rate, remainder))
            })?,
            None => (1, remainder),
        };
        Ok(RunningBot { turn: turn + ticks, remainder, ..running })
    }
}
