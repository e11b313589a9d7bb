//! Makes a world and plays scenarios in it.

use super::expr::Expr;
use super::features::Progress;
use super::number::{Arithmetic, STEPS, steps};
use super::parser::parse;
use super::possible::Possible;
use super::rules::Rules;
use super::script::{Action, Scenario, Verb};
use super::state::{Model, Owner, Scope};

/// The step at which a scenario failed, and how.
#[derive(Debug, thiserror::Error)]
#[error("step {step}: {problem}")]
pub struct Failure {
    step: usize,
    problem: String,
}

impl<'r> Model<'r> {
    /// An empty world, whose features have headed for their `start`.
    pub fn new(rules: &'r Rules, seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut model = Self {
            rules,
            key,
            tick: 0,
            math: Default::default(),
            events: Default::default(),
            root: None,
            globals: Default::default(),
            entities: Default::default(),
            spawned: 0,
            instances: Default::default(),
            runs: Default::default(),
            handles: 0,
            features: rules.feature.keys().map(|name| (name.as_str(), Progress::START)).collect(),
            woken_features: Default::default(),
            requests: Default::default(),
            cycles: Default::default(),
            possible: Possible::of(rules),
            readings: Default::default(),
            paths: Default::default(),
            work: Default::default(),
            endings: Default::default(),
            assembling: false,
            names: Default::default(),
            specs: Default::default(),
        };
        model.globals = model.eval_all(&rules.global, &Scope::default());
        for (name, feature) in rules.feature.iter().filter(|(_, feature)| feature.start.is_some()) {
            let outcome = model.start_feature(name, feature.start.as_slice());
            model.report_refusal(outcome, None, name);
            model.conclude();
        }
        model
    }

    /// Plays a scenario in a new world, with its expectations, its refusals and the invariants.
    pub fn play(rules: &'r Rules, scenario: &'r Scenario) -> Result<Self, Failure> {
        let mut model = Self::new(rules, scenario.seed);
        for (index, step) in scenario.script.iter().enumerate() {
            model
                .play_step(step, scenario.allow_refusals)
                .map_err(|problem| Failure { step: index + 1, problem })?;
        }
        Ok(model)
    }

    /// Carries out one step of a scenario, checking nothing. The error is the reason for its refusal.
    pub fn run(&mut self, step: &'r Action) -> Result<(), &'static str> {
        match &step.verb {
            Verb::Expect(_) => Ok(()),
            Verb::Wait(seconds) => {
                (0..self.ticks(self.literal(seconds))).for_each(|_| self.step());
                Ok(())
            }
            _ => {
                let scope = Scope::default();
                // A plain command's queue is the outermost.
                let outcome = match step.is_plain() {
                    true => self.act(step, &self.turn(step, None, scope)),
                    false => self.carry_out(std::slice::from_ref(step), &scope, None),
                };
                self.conclude();
                outcome
            }
        }
    }

    fn play_step(&mut self, step: &'r Action, allow_refusals: bool) -> Result<(), String> {
        match &step.verb {
            Verb::Expect(conditions) => {
                conditions.all().iter().try_for_each(|text| self.expect(text))?
            }
            Verb::Wait(seconds) => {
                for _ in 0..self.ticks(self.literal(seconds)) {
                    self.step();
                    self.check_invariants()?;
                }
            }
            _ => match (self.run(step).err(), step.refused.as_deref()) {
                (refusal, expected) if refusal == expected => self.check_invariants()?,
                (_, None) if allow_refusals => self.check_invariants()?,
                (refusal, expected) => {
                    return Err(format!("refused for {refusal:?}, not {expected:?}"));
                }
            },
        }
        // Looking reports nothing.
        self.math = Arithmetic::default();
        Ok(())
    }

    fn expect(&self, text: &str) -> Result<(), String> {
        let condition = parse(text)?;
        let value = |expr: &Expr| steps(self.eval(expr, &Scope::default())) as f64 / STEPS as f64;
        if value(&condition) != 0.0 {
            return Ok(());
        }
        let is_number = |it: &&Expr| !it.is_list() && !self.is_entity(it, &Scope::default());
        let numbers = condition.operands().into_iter().filter(is_number).map(value);
        Err(format!("`{text}` is false, of {:?}", numbers.collect::<Vec<_>>()))
    }

    fn check_invariants(&self) -> Result<(), String> {
        for invariant in &self.rules.invariant {
            for (&id, entity) in &self.entities {
                let ancestry = self.rules.ancestry(entity.archetype);
                let applies =
                    invariant.archetype.iter().all(|name| ancestry.contains(&name.as_str()));
                if applies
                    && steps(
                        self.eval(&invariant.holds, &Scope::new(Owner::Rules, Some(id), Some(id))),
                    ) == 0
                {
                    return Err(format!("entity {id} breaks the invariant `{}`", invariant.name));
                }
            }
        }
        Ok(())
    }
}
