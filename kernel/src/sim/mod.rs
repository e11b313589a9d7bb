//! What an operation does. Each part calls only on those below it:
//!
//! - `timers`, `commands` and `arrivals`, where all work begins; `run`, which alone pops jobs; `script`, `actions`
//!   and their `lists`
//! - `perform`: what each action does
//! - `features`, `entities`, `components`, `links`, `messages`, `abilities`
//! - `effects`, `shortcuts`, `writes`: change, settle, enqueue
//! - `conclude`: reports a settling, and ends what it has made due to end (`ending`)
//! - `settle`: computes values; `jobs` and their `queue`s; `tags`; `periods`; `guess`, for a client
//! - `read`, which changes nothing

mod abilities;
mod actions;
mod arrivals;
mod commands;
mod components;
mod conclude;
mod effects;
mod ending;
mod entities;
mod features;
mod guess;
mod jobs;
mod links;
mod lists;
mod messages;
mod perform;
mod periods;
mod queue;
mod read;
mod run;
mod script;
mod settle;
mod shortcuts;
mod tags;
mod timers;
mod validate;
mod writes;

use alloc::{boxed::Box, collections::VecDeque, vec::Vec};

pub(crate) use abilities::Activation;
pub(crate) use arrivals::{Arrival, Carried, Consequence, Task};
pub(crate) use lists::narrow;
pub(crate) use read::{Context, Rolls, Subject, View};

use self::{
    effects::SpareExtras,
    queue::Queues,
    read::{Ended, Evaluation},
    settle::Settling,
};
use crate::{
    event::{Event, EventList},
    expr::{Code, Expr},
    id::{AnyId, Entity, FeatureId},
    keyword::Reason,
    num::{Arithmetic, Num},
    place::Place,
    rules::defs::Defs,
    state::{Due, Header, Row, State},
};

/// One command or step at work.
pub(crate) struct Sim<'a> {
    defs: &'a Defs,
    state: &'a mut State,
    work: &'a mut Work,
    events: &'a mut EventList,
    math: Arithmetic,
    /// Whether anything has been put in `work` for `run` to pick up or clear away.
    unfinished: bool,
}

/// Lists that are empty between commands. They are kept only for their memory.
#[derive(Debug, Default)]
pub(crate) struct Work {
    settling: Settling,
    queues: Queues,
    ended: Ended,
    spare_extras: SpareExtras,
    despawns: VecDeque<Entity>,
    /// Features that may be able to move; the last goes first.
    moving: VecDeque<FeatureId>,
    /// The rows that a step wakes, and the timers that it finds there.
    timers: Option<Box<(Vec<Row>, Due)>>,
    /// While a test asks: for the events that tell of faults, their places in the frame and in the rules.
    pub blamed: Option<Vec<(usize, Place)>>,
}

impl Work {
    /// For tests: every change goes through the settling's lists from now on.
    pub fn disable_shortcuts(&mut self) {
        self.settling.without_shortcuts = true;
    }

    /// How often each shortcut was taken.
    pub fn shortcuts_taken(&self) -> [u64; 3] {
        self.settling.shortcuts_taken
    }
}

/// A refusal, before it is put into words.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Refused {
    pub reason: Reason,
    pub culprit: Option<AnyId>,
    /// Whether it is the last of those that a copy has reported for its recipient.
    pub is_reported: bool,
}

impl From<Reason> for Refused {
    fn from(reason: Reason) -> Self {
        Self { reason, culprit: None, is_reported: false }
    }
}

impl Reason {
    fn because_of(self, culprit: impl Into<AnyId>) -> Refused {
        Refused { reason: self, culprit: Some(culprit.into()), is_reported: false }
    }
}

impl<'a> Sim<'a> {
    #[inline]
    pub fn new(
        defs: &'a Defs,
        state: &'a mut State,
        work: &'a mut Work,
        events: &'a mut EventList,
    ) -> Self {
        Self { defs, state, work, events, math: Arithmetic::default(), unfinished: false }
    }

    /// The lists, for adding something that `run` must pick up or clear away.
    #[inline]
    fn work_to_finish(&mut self) -> &mut Work {
        self.unfinished = true;
        self.work
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        View { defs: self.defs, state: self.state, math: &self.math }
    }

    /// Evaluates an expression, and spends the rolls that it makes.
    #[inline]
    fn value(&mut self, expr: &Expr, context: &Context<'_>) -> Num {
        match expr {
            Expr::Const(value) => *value,
            Expr::Code(code) if expr.chain().is_some() => self.evaluate_chain(code, context),
            Expr::Code(code) => self.evaluate(code, context),
        }
    }

    #[inline(never)]
    fn evaluate_chain(&mut self, code: &Code, context: &Context<'_>) -> Num {
        let operand = |it: &_| context.at_hand(it, self.state, &self.work.ended);
        match code.evaluate_chain(&self.math, operand) {
            Some(value) => value,
            None => self.evaluate(code, context),
        }
    }

    #[inline(never)]
    fn evaluate(&mut self, code: &Code, context: &Context<'_>) -> Num {
        self.evaluating(
            context,
            #[inline(always)]
            |scope| code.evaluate(scope),
        )
    }

    /// Whether a condition holds, as one that is not there does.
    #[inline]
    fn passes(&mut self, condition: &Option<Expr>, context: &Context<'_>) -> bool {
        condition.as_ref().is_none_or(|condition| self.value(condition, context).is_true())
    }

    #[inline]
    fn evaluating<T>(
        &mut self,
        context: &Context<'_>,
        read: impl FnOnce(&Evaluation<'_>) -> T,
    ) -> T {
        let rolled = Rolls::default();
        let result = read(&self.view().scope(context, &rolled).remembering(&self.work.ended));
        self.spend(rolled);
        result
    }

    #[inline(always)]
    fn spend(&mut self, rolls: Rolls) {
        #[inline(never)]
        fn spend(state: &mut State, rolls: Rolls) {
            for (entity, words) in rolls.counts() {
                if let Some(sample) = &mut state.sample {
                    sample.spend(entity, words);
                } else if let Some(row) = state.row(entity) {
                    state.edit(row, 0, |header: &mut Header| header.rolls += words);
                }
            }
        }
        match rolls.is_empty() {
            // It owns no memory.
            true => core::mem::forget(rolls),
            false => spend(self.state, rolls),
        }
    }

    fn report_refusal(
        &mut self,
        refused: Refused,
        subject: Option<AnyId>,
        entity: Entity,
        source: Entity,
    ) {
        self.doubt(refused, entity);
        let (entity, source, reason) = (entity.somebody(), source.somebody(), refused.reason);
        self.events.push(Event::Refused { entity, source, subject, reason });
    }

    /// Says where the latest event comes from, if a test asks.
    #[cold]
    fn blame(&mut self, at: Place) {
        if let Some(blamed) = &mut self.work.blamed {
            blamed.push((self.events.len() - 1, at));
        }
    }

    /// The tick at which a duration, a period or a wait that begins now is over.
    #[inline]
    fn deadline(&mut self, seconds: &Expr, context: &Context<'_>) -> u64 {
        let seconds = self.value(seconds, context);
        self.state.tick() + self.math.span(seconds, self.defs.library.tick_rate)
    }
}
