//! Plays one script in one mode.

use alloc::{collections::BTreeSet, format, string::String, vec::Vec};

use super::{
    Scenario,
    boost::Boost,
    budget::Budget,
    command::command,
    driver::{Defect, Driver, HISTORY, Upkeep},
    failure::{Failure, Mode, written},
    faults::{Excuses, Fault},
    measure::{Measurements, Scene},
    monitor::Monitor,
    scope::{Bound, Cast, TestScope, Traces},
    script::{Script, Step, StepKind},
    trace::Reference,
    wait::RunningBot,
};
use crate::{
    command::{Command, Outcome, Refusal, Spec},
    event::Event,
    expr::{Expr, Scope, nth},
    frame::Frame,
    id::{ArchetypeId, Entity},
    keyword::Reason,
    migration::MigrationError,
    num::Arithmetic,
    place::Place,
    rules::{defs::Statement, report::Lines},
    world::World,
};

/// What a play is for.
pub(super) enum Purpose<'a> {
    /// To show its frames to a watcher. It is played straight.
    Show(&'a mut dyn FnMut(&World, Option<&Frame>)),
    /// To measure it quickly: straight, without checksums, and with no tick after the script's end.
    Measure(&'a mut dyn FnMut(&Scene)),
    /// To make the reference of a test. It is played straight.
    Record(&'a mut Reference),
    /// To go as the reference did, though in another mode.
    Match(&'a Reference, Mode),
}

pub(super) struct Play<'a> {
    script: &'a Script,
    purpose: Purpose<'a>,
    pub driver: Driver<'a>,
    monitor: Monitor<'a>,
    pub entities: Vec<Entity>,
    specs: Vec<Option<Spec>>,
    pub first_tick: u64,
    /// In the order of their steps.
    pub bots: Vec<RunningBot<'a>>,
    /// Until it has been given.
    boost: Option<Boost>,
    pub measurements: Measurements,
    /// How many events of the open frame have been in a [`Scene`].
    observed: usize,
}

fn first_world(scenario: &Scenario, checksums: bool) -> Result<World, Failure> {
    let Scenario { rules, script, seed, .. } = scenario;
    let builder = World::builder(rules).seed(scenario.seed()).history(HISTORY).checksums(checksums);
    let Some(start) = &script.start else { return Ok(builder.build()) };
    let refused = |error| {
        let message = match error {
            MigrationError::NeedsOldRules => "this save is of format 1 and from other rules; \
                bring it up to date with `tickwright migrate --from`"
                .into(),
            MigrationError::Refused { missing } => {
                let lines: Vec<_> = missing.entries().iter().map(|it| format!("{it}")).collect();
                format!("this save does not migrate: {}", lines.join(". "))
            }
            error => format!("this save does not migrate: {error}"),
        };
        Failure::new(&script.sources, start.at, message, 0)
    };
    let (mut world, _) = builder.migrate(&start.snapshot).map_err(refused)?;
    seed.iter().for_each(|&seed| world.reseed(seed));
    Ok(world)
}

impl<'a> Play<'a> {
    pub fn new(scenario: &'a Scenario, purpose: Purpose<'a>) -> Result<Self, Failure> {
        let Scenario { script, invariants, boost, .. } = scenario;
        let (mode, moments, trace) = match purpose {
            Purpose::Show(_) | Purpose::Measure(_) => (Mode::Straight, 0, false),
            Purpose::Record(_) => (Mode::Straight, 0, true),
            Purpose::Match(reference, mode) => (mode, reference.moments, true),
        };
        let world = first_world(scenario, !matches!(purpose, Purpose::Measure(_)))?;
        let upkeep = Upkeep { trace, event_counts: script.counts_events() };
        let mut driver = Driver::new(world, mode, Budget::new(moments), &script.excuses, upkeep);
        if !invariants.is_empty() {
            driver.note_writes();
        }
        let (monitor, mut entities) = (Monitor::new(invariants), script.first_entities.clone());
        entities.resize(script.cast.len(), Entity::NOBODY);
        Ok(Self {
            first_tick: driver.world.tick(),
            script,
            purpose,
            driver,
            monitor,
            entities,
            specs: Vec::new(),
            bots: Vec::new(),
            boost: *boost,
            measurements: Measurements::none(script.measures.len()),
            observed: 0,
        })
    }

    pub fn run(mut self) -> Result<(World, Measurements), Failure> {
        if let Purpose::Show(watch) = &mut self.purpose {
            watch(&self.driver.world, None);
        }
        self.observe(World::open_frame);
        let at = self.script.at;
        let played = self.check_world(at).and_then(|()| self.give_boost(at)).and_then(|()| {
            self.script.steps.iter().zip(1..).try_for_each(|(step, number)| {
                self.step(step).map_err(|mut failure| {
                    failure.0.step = Some((number, Lines::new(&self.script.sources).line(step.at)));
                    failure
                })
            })
        });
        self.measurements.ticks = self.world().tick() - self.first_tick;
        self.observe(World::open_frame);
        // Commands are shown only in a closed frame. This tick is no part of the script, so the
        // invariants are not checked after it.
        let needs_closing = self.driver.is_open && !matches!(self.purpose, Purpose::Measure(_));
        let closed = if needs_closing { self.tick(at) } else { Ok(()) };
        self.driver.world.stop_noting_writes();
        match played.and(closed).and_then(|()| self.compare_end()) {
            Ok(()) => Ok((self.driver.world, self.measurements)),
            Err(mut failure) => {
                failure.0.mode = self.driver.mode;
                Err(failure)
            }
        }
    }

    fn step(&mut self, step: &'a Step) -> Result<(), Failure> {
        let (at, top) = (step.at, Bound::NOTHING);
        if !self.evaluate(step, top, |_, scope| Ok(step.when.iter().all(|it| it.holds(scope))))? {
            return Ok(());
        }
        let refusal = match &step.kind {
            StepKind::Expect(conditions) => {
                let traces = Traces::default();
                let scope = self.scope(step, top, &traces);
                return conditions.iter().try_for_each(|(at, it)| self.expect(&scope, *at, it));
            }
            StepKind::Wait(seconds) => return self.wait(step, seconds),
            StepKind::WaitUntil { condition, timeout } => {
                return self.wait_until(step, condition, timeout.as_ref());
            }
            StepKind::Bot(bot) => return self.start_bot(step, bot),
            StepKind::Measure(values) => {
                return values.iter().try_for_each(|(place, value)| {
                    let value = self.evaluate(step, top, |_, scope| Ok(value.evaluate(scope)))?;
                    self.measurements.values[*place] = Some(value.on_grid());
                    Ok(())
                });
            }
            StepKind::MakeSpec { apply, slot } => {
                let command =
                    self.evaluate(step, top, |play, scope| play.command(apply, scope, at))?;
                let made = self.world().make_spec(command);
                self.specs.resize(self.specs.len().max(slot + 1), None);
                self.specs[*slot] = made.as_ref().ok().cloned();
                made.err()
            }
            StepKind::Import { from, into } => {
                self.import(from, into).map_err(|defect| self.fail(at, defect))?.err()
            }
            StepKind::Find { archetype, nth, slot } => {
                let place = self.evaluate(step, top, |_, scope| {
                    Ok(nth.as_ref().map_or(0, |it| it.evaluate(scope).on_grid().floor().to_int()))
                })?;
                self.find(*archetype, place).map(|entity| self.entities[*slot] = entity).err()
            }
            StepKind::Act { statement, spawns } => self.act(step, statement, *spawns)?,
        };
        self.check_refusal(step, refusal)?;
        self.check_world(at)?;
        self.give_boost(at)
    }

    pub fn world(&self) -> &World {
        &self.driver.world
    }

    fn scope<'s>(&'s self, step: &'s Step, bound: Bound, traces: &'s Traces) -> TestScope<'s> {
        let (cast, event_counts) =
            (Cast(&self.entities, &self.script.cast), &self.driver.event_counts);
        let (world, probes, first_tick) = (self.world(), &step.probes, self.first_tick);
        TestScope { world, cast, bound, probes, event_counts, first_tick, traces }
    }

    /// Reads the world as a step sees it, and counts the faults of that.
    pub fn evaluate<T>(
        &mut self,
        step: &Step,
        bound: Bound,
        read: impl FnOnce(&Self, &TestScope) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let traces = Traces::default();
        let found = read(self, &self.scope(step, bound, &traces))?;
        self.count_faults(traces.math, step.at).map(|()| found)
    }

    pub fn give(
        &mut self,
        command: Command,
        at: Place,
    ) -> Result<Result<Outcome, Refusal>, Failure> {
        self.driver.run(command).map_err(|defect| self.fail(at, defect))
    }

    fn import(&mut self, from: &[usize], into: &[usize]) -> Result<Result<(), Refusal>, Defect> {
        let first = self.driver.world.next_entity();
        let outcome =
            match self.driver.world.export_entities(from.iter().map(|&slot| self.entities[slot])) {
                Ok(export) => self.driver.run(Command::import_entities(&export))?,
                Err(refusal) => Err(refusal),
            };
        let new = into.iter().zip(first.0..);
        Ok(outcome.map(|_| new.for_each(|(&slot, id)| self.entities[slot] = Entity(id))))
    }

    fn find(&self, archetype: ArchetypeId, place: i32) -> Result<Entity, Refusal> {
        let (world, named) = (self.world(), BTreeSet::from_iter(&self.entities));
        let fits = |it: &Entity| world.archetype(*it) == Some(archetype) && !named.contains(it);
        let found: Vec<_> = world.entities().filter(fits).collect();
        nth(found.iter().copied(), place).somebody().ok_or_else(|| {
            let (kind, count) = (world.rules().name(archetype), found.len());
            let cause = format!("there is no such `{kind}` among the {count} that have no name");
            Refusal::explained(Reason::NoEntity, cause)
        })
    }

    pub fn command(
        &self,
        statement: &Statement,
        scope: &TestScope,
        at: Place,
    ) -> Result<Command, Failure> {
        let unmade = || self.fail(at, "this spec was never made".into());
        command(statement, scope, &self.specs).ok_or_else(unmade)
    }

    /// Looks for a fault, and then for a broken invariant, after the step `at`.
    pub fn check_world(&mut self, at: Place) -> Result<(), Failure> {
        if let Some(fault) = self.driver.fault.take() {
            return Err(self.fail_for(&fault, at));
        }
        self.driver.with_written(|world, written| self.monitor.check(world, written))
    }

    /// A step's values are worked out here and not in the world, so the world cannot report that one
    /// saturated or divided by zero. That counts all the same.
    fn count_faults(&mut self, math: Arithmetic, at: Place) -> Result<(), Failure> {
        if !math.has_fault() {
            return Ok(());
        }
        for (_, event) in Event::of_faults(&math) {
            self.driver.event_counts.add(&event);
            if self.script.excuses.lack(&event) {
                return Err(self.fail_for(&Fault::of_step(event), at));
            }
        }
        Ok(())
    }

    fn expect(&self, scope: &TestScope, at: Place, condition: &Expr) -> Result<(), Failure> {
        let holds = condition.holds(scope);
        let allows_faults = matches!(self.script.excuses, Excuses::All);
        let fault = Event::of_faults(scope.math()).last().filter(|_| !allows_faults);
        if holds && fault.is_none() {
            return Ok(());
        }
        let text = written(&self.script.sources, at);
        let message = match fault {
            None => format!("expected `{text}`"),
            Some((_, Event::Saturated)) => {
                format!("`{text}` makes a number beyond ±2.1 billion, so it shows nothing")
            }
            Some(_) => format!("`{text}` divides by zero, so it shows nothing"),
        };
        let mut failure = self.fail(at, message);
        failure.0.condition = Some(text);
        failure.0.readings = scope.readings(condition);
        Err(failure)
    }

    fn check_refusal(&self, step: &Step, refusal: Option<Refusal>) -> Result<(), Failure> {
        let name =
            |entity| Some(&*self.script.cast[self.entities.iter().position(|&it| it == entity)?]);
        let message = match (step.refused, refusal) {
            (None, None) => return Ok(()),
            (None, Some(_)) if self.script.allow_refusals => return Ok(()),
            (Some(reason), Some(refusal)) if refusal.reason() == reason => return Ok(()),
            (None, Some(refusal)) => format!("{}", refusal.naming(name)),
            (Some(reason), None) => format!("expected a refusal ({reason}), but it succeeded"),
            (Some(reason), Some(refusal)) => {
                format!("expected a refusal ({reason}), but {}", refusal.naming(name))
            }
        };
        Err(self.fail(step.at, message))
    }

    /// Gives it as soon as its entity is there.
    fn give_boost(&mut self, at: Place) -> Result<(), Failure> {
        let is_due = |boost: &mut Boost| !self.entities[boost.slot].is_nobody();
        let Some(boost) = self.boost.take_if(is_due) else { return Ok(()) };
        let (entity, script) = (self.entities[boost.slot], self.script);
        boost.give(self, entity, &script.cast[boost.slot], at)?;
        self.check_world(at)
    }

    /// Shows a measuring watcher the events of this frame that it has not seen.
    fn observe(&mut self, frame: impl Fn(&World) -> &Frame) {
        let Purpose::Measure(watch) = &mut self.purpose else { return };
        let (world, cast) = (&self.driver.world, &self.entities[..]);
        let frame = frame(world);
        watch(&Scene { world, cast, frame, seen: self.observed });
        self.observed = frame.events().len();
    }

    pub fn tick(&mut self, at: Place) -> Result<(), Failure> {
        if self.driver.is_open {
            self.observe(World::open_frame);
        }
        self.driver.step().map_err(|defect| self.fail(at, defect))?;
        if self.world().closed_frame().events().len() > self.observed {
            self.observe(World::closed_frame);
        }
        self.observed = 0;
        let world = &self.driver.world;
        match &mut self.purpose {
            Purpose::Show(watch) => watch(world, Some(world.closed_frame())),
            Purpose::Measure(_) => {}
            Purpose::Record(reference) => {
                reference.add_tick(self.driver.trace, self.driver.moments)
            }
            Purpose::Match(reference, _) => {
                reference.compare_tick(self.driver.trace).map_err(|how| self.fail(at, how))?;
            }
        }
        Ok(())
    }

    fn compare_end(&self) -> Result<(), Failure> {
        let Purpose::Match(reference, _) = self.purpose else { return Ok(()) };
        reference.compare_end(self.driver.trace).map_err(|how| self.fail(self.script.at, how))
    }

    /// Names the place in the rules, or else the step.
    fn fail_for(&self, fault: &Fault, step: Place) -> Failure {
        let world = &self.driver.world;
        let mut failure = match fault.explain(world.rules()) {
            (Some(at), message) => Failure::new(world.rules().sources(), at, message, world.tick()),
            (None, message) => self.fail(step, message),
        };
        failure.0.fault = Some(fault.kind());
        failure
    }

    pub fn fail(&self, at: Place, message: String) -> Failure {
        Failure::new(&self.script.sources, at, message, self.driver.world.tick())
    }
}
