//! Plays one script in one mode.

use alloc::{format, string::String, sync::Arc, vec, vec::Vec};

use super::{
    driver::{Driver, Trace},
    failure::{Failure, Mode, written},
    invariant,
    order::{Draft, command},
    script::{Invariant, Order, Script, Step, StepKind},
    view::{Cast, View},
};
use crate::{
    command::{Command, Refusal, Spec},
    event::Event,
    expr::{Expr, parse::Place},
    frame::Frame,
    id::Entity,
    num::Arithmetic,
    rules::{Rules, report::Lines},
    world::World,
};

/// The most ticks in one scenario: nearly two days at 60 a second.
const MAX_TICKS: u64 = 10_000_000;

pub(super) struct Play<'a> {
    script: &'a Script,
    invariants: &'a [Arc<Invariant>],
    mode: Mode,
    driver: Driver,
    entities: Vec<Entity>,
    specs: Vec<Option<Spec>>,
    /// Each tick of the straight play, which writes it. The other modes must match it.
    traces: &'a mut Vec<Trace>,
    watch: &'a mut dyn FnMut(&World, Option<&Frame>),
}

impl<'a> Play<'a> {
    pub fn new(
        rules: &Rules,
        script: &'a Script,
        invariants: &'a [Arc<Invariant>],
        mode: Mode,
        traces: &'a mut Vec<Trace>,
        watch: &'a mut dyn FnMut(&World, Option<&Frame>),
    ) -> Self {
        let driver = Driver::new(rules, script.seed, mode);
        let entities = vec![Entity::NOBODY; script.cast.len()];
        Self { script, invariants, mode, driver, entities, specs: Vec::new(), traces, watch }
    }

    pub fn run(mut self) -> Result<World, Failure> {
        (self.watch)(&self.driver.world, None);
        let played = self.script.steps.iter().zip(1..).try_for_each(|(step, number)| {
            self.step(step).map_err(|mut failure| {
                failure.0.step = Some((number, Lines::new(&self.script.sources).line(step.at)));
                failure
            })
        });
        // Commands reach a watcher only in a closed frame. The script says nothing of this tick.
        let closed = if self.driver.is_open() { self.tick(self.script.at) } else { Ok(()) };
        match played.and(closed) {
            Ok(()) => Ok(self.driver.world),
            Err(mut failure) => {
                failure.0.mode = self.mode;
                Err(failure)
            }
        }
    }

    fn step(&mut self, step: &Step) -> Result<(), Failure> {
        let cast = Cast::Named(&self.entities, &self.script.cast);
        let view = View::new(&self.driver.world, cast, &step.probes, &self.driver.tally);
        if step.when.as_ref().is_some_and(|when| !when.holds(&view)) {
            self.count(view.math);
            return Ok(());
        }
        let refusal = match &step.kind {
            StepKind::Expect(conditions) => {
                return conditions.iter().try_for_each(|(at, it)| self.expect(&view, *at, it));
            }
            StepKind::Wait(seconds) => {
                let rate = view.world.rules().tick_rate();
                let ticks = view.math.ticks(seconds.evaluate(&view), rate).max(0) as u64;
                self.count(view.math);
                return self.wait(ticks, step.at);
            }
            StepKind::MakeSpec { slot, effect, by, level, data } => {
                let command = Command::apply(*effect, view.entity(*by));
                let command = Draft { command, view: &view }.level(level).data(data).command;
                let made = view.world.make_spec(command);
                self.count(view.math);
                self.specs.resize(self.specs.len().max(slot + 1), None);
                self.specs[*slot] = made.as_ref().ok().cloned();
                made.err()
            }
            StepKind::Order(order) => {
                let command = command(order, &view, &self.script.cast, &self.specs);
                self.count(view.math);
                let unmade = || self.fail(step.at, "this spec was never made".into());
                let outcome = self.driver.run(command.ok_or_else(unmade)?);
                let outcome = outcome.map_err(|fault| self.fail(step.at, fault))?;
                if let (Order::Spawn { slot, .. }, Ok(outcome)) = (order, &outcome) {
                    self.entities[*slot] = outcome.entity().unwrap_or(Entity::NOBODY);
                }
                outcome.err()
            }
        };
        self.judge(step, refusal)?;
        invariant::check(self.invariants, &self.driver.world)
    }

    /// A step's values are worked out here and not in the world, but what they report counts.
    fn count(&mut self, math: Arithmetic) {
        let saturated = math.saturated.get().then_some(Event::Saturated);
        let divided = math.divided_by_zero.get().then_some(Event::DivideByZero);
        saturated.iter().chain(&divided).for_each(|event| self.driver.tally.add(event));
    }

    fn expect(&self, view: &View, at: Place, condition: &Expr) -> Result<(), Failure> {
        if condition.holds(view) {
            return Ok(());
        }
        let text = written(&self.script.sources, at);
        let mut failure = self.fail(at, format!("expected `{text}`"));
        failure.0.condition = Some(text);
        failure.0.readings = view.readings(condition);
        Err(failure)
    }

    fn judge(&self, step: &Step, refusal: Option<Refusal>) -> Result<(), Failure> {
        let message = match (step.refused, refusal) {
            (None, None) => return Ok(()),
            (None, Some(_)) if self.script.allow_refusals => return Ok(()),
            (Some(reason), Some(refusal)) if refusal.reason() == reason => return Ok(()),
            (None, Some(refusal)) => format!("{refusal}"),
            (Some(reason), None) => format!("expected a refusal ({reason}), but it succeeded"),
            (Some(reason), Some(refusal)) => {
                format!("expected a refusal ({reason}), but {refusal}")
            }
        };
        Err(self.fail(step.at, message))
    }

    fn wait(&mut self, ticks: u64, at: Place) -> Result<(), Failure> {
        if self.driver.world.tick() + ticks > MAX_TICKS {
            let message = "this wait takes the scenario past the limit of 10,000,000 ticks";
            return Err(self.fail(at, message.into()));
        }
        (0..ticks).try_for_each(|_| {
            self.tick(at)?;
            invariant::check(self.invariants, &self.driver.world)
        })
    }

    fn tick(&mut self, at: Place) -> Result<(), Failure> {
        let (frame, trace) = self.driver.step().map_err(|fault| self.fail(at, fault))?;
        (self.watch)(&self.driver.world, Some(&frame));
        if self.mode == Mode::Straight {
            self.traces.push(trace);
            return Ok(());
        }
        let what = match self.traces.get(frame.tick() as usize - 1) {
            Some(straight) if *straight == trace => return Ok(()),
            Some(straight) if straight.0 == trace.0 => "the events differ",
            _ => "the checksum differs",
        };
        Err(self.fail(at, format!("{what} from the straight play")))
    }

    fn fail(&self, at: Place, message: String) -> Failure {
        Failure::new(&self.script.sources, at, message, self.driver.world.tick())
    }
}
