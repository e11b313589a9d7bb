//! What an operation does. Each part calls only on those below it:
//!
//! - `timers` and `commands`, where all work begins; `run`, which alone pops jobs; `script`, `actions`
//! - `perform`: what each action does
//! - `features`, `entities`, `components`, `messages`, `abilities`
//! - `effects`, `writes`: change, settle, enqueue
//! - `conclude`: reports a settling, and ends what it has made due to end (`ending`)
//! - `settle`: computes values; `jobs`: the queue; `tags`
//! - `read`, which changes nothing

mod abilities;
mod actions;
mod commands;
mod components;
mod conclude;
mod effects;
mod ending;
mod entities;
mod features;
mod jobs;
mod messages;
mod perform;
mod read;
mod run;
mod script;
mod settle;
mod tags;
mod timers;
mod validate;
mod writes;

use alloc::{
    collections::{BTreeMap, VecDeque},
    vec::Vec,
};
use core::{cell::Cell, iter};

pub(crate) use abilities::Activation;
pub(crate) use read::{Context, Subject, View};

use self::{jobs::Queue, read::Evaluation, settle::Settling};
use crate::{
    action::Values,
    event::Event,
    expr::Expr,
    id::{AnyId, DataId, Entity, FeatureId},
    keyword::Reason,
    num::{Arithmetic, Num},
    rules::defs::Defs,
    state::{Due, Header, Instance, Row, Run, State, fetch_room_after},
};

/// One command or step at work.
pub(crate) struct Sim<'a> {
    defs: &'a Defs,
    state: &'a mut State,
    work: &'a mut Work,
    events: &'a mut Vec<Event>,
    math: Arithmetic,
    /// Whether anything has been put in `work` for `run` to pick up or clear away.
    unfinished: bool,
}

/// Lists that are empty between commands. They are kept only for their memory.
#[derive(Debug, Default)]
pub(crate) struct Work {
    settling: Settling,
    queue: Queue,
    ended: Ended,
    despawns: VecDeque<Entity>,
    /// Features that may be able to move; the last goes first.
    moving: VecDeque<FeatureId>,
    /// The rows that a step wakes, and the timers that it finds there.
    woken: Vec<Row>,
    due: Due,
    /// The data that the running action of a hook gives.
    action_data: Values<DataId>,
}

/// What queued jobs may still read, though it is no longer or never was in the state.
#[derive(Debug, Default)]
struct Ended {
    /// By serial. An application that did not stay has a number counted down from the top.
    instances: BTreeMap<u64, Instance>,
    runs: BTreeMap<u64, Run>,
}

/// A refusal, before it is put into words.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Refused {
    pub reason: Reason,
    pub culprit: Option<AnyId>,
}

impl From<Reason> for Refused {
    fn from(reason: Reason) -> Self {
        Self { reason, culprit: None }
    }
}

impl Reason {
    fn because_of(self, culprit: impl Into<AnyId>) -> Refused {
        Refused { reason: self, culprit: Some(culprit.into()) }
    }
}

impl<'a> Sim<'a> {
    #[inline]
    pub fn new(
        defs: &'a Defs,
        state: &'a mut State,
        work: &'a mut Work,
        events: &'a mut Vec<Event>,
    ) -> Self {
        Self { defs, state, work, events, math: Arithmetic::default(), unfinished: false }
    }

    /// The lists, for adding something that `run` must pick up or clear away.
    #[inline]
    fn leave(&mut self) -> &mut Work {
        self.unfinished = true;
        self.work
    }

    /// As pushing the event, for the hottest paths. Made only once there is room, it is written in
    /// place; copying it from the stack would stall the processor until every earlier store is done.
    #[inline(always)]
    fn report(&mut self, event: impl FnOnce() -> Event) {
        self.events.extend(iter::once_with(event));
        fetch_room_after(self.events.last());
    }

    #[inline]
    fn view(&self) -> View<'_> {
        View { defs: self.defs, state: self.state, math: &self.math }
    }

    /// Evaluates an expression, and spends the rolls that it makes.
    #[inline]
    fn value(&mut self, expr: &Expr, context: &Context<'_>) -> Num {
        match expr.constant() {
            Some(value) => value,
            None => self.evaluating(context, |scope| expr.evaluate(scope)),
        }
    }

    /// Whether a condition holds, as one that is not there does.
    #[inline]
    fn passes(&mut self, condition: &Option<Expr>, context: &Context<'_>) -> bool {
        condition.as_ref().is_none_or(|condition| self.value(condition, context).is_true())
    }

    #[inline(never)]
    fn evaluating<T>(
        &mut self,
        context: &Context<'_>,
        read: impl FnOnce(&Evaluation<'_>) -> T,
    ) -> T {
        let rolled = Cell::new(0);
        let context = Context { subject: self.find(context.subject), ..*context };
        let result = read(&self.view().scope(&context, &rolled));
        self.spend_rolls(context.target, rolled.get());
        result
    }

    #[inline]
    fn spend_rolls(&mut self, entity: Entity, rolls: u64) {
        if rolls > 0
            && let Some(row) = self.state.row(entity)
        {
            self.state.edit(row, 0, |header: &mut Header| header.rolls += rolls);
        }
    }

    /// Looks up an instance or a run as it is now, or was when it ended.
    #[inline]
    fn find<'s>(&'s self, subject: Subject<'s>) -> Subject<'s> {
        let ended = &self.work.ended;
        let found = match subject {
            Subject::InstanceOf(row, serial) => {
                let live = self.state.get(row, serial);
                live.or_else(|| ended.instances.get(&serial)).map(Subject::Instance)
            }
            Subject::RunOf(row, serial) => {
                let live = self.state.get(row, serial);
                live.or_else(|| ended.runs.get(&serial)).map(Subject::Run)
            }
            _ => None,
        };
        found.unwrap_or(subject)
    }

    fn report_refusal(
        &mut self,
        refused: Refused,
        subject: Option<AnyId>,
        entity: Entity,
        source: Entity,
    ) {
        let (entity, source, reason) = (entity.somebody(), source.somebody(), refused.reason);
        self.events.push(Event::Refused { entity, source, subject, reason });
    }

    /// The tick at which a duration, a period or a wait that begins now is over.
    #[inline]
    fn deadline(&mut self, seconds: &Expr, context: &Context<'_>) -> u64 {
        let seconds = self.value(seconds, context);
        self.state.tick() + self.math.span(seconds, self.defs.library.tick_rate)
    }
}
