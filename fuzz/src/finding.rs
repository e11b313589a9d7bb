//! A fault, as a scenario that a designer can read and keep.

use std::collections::BTreeSet;

use tickwright::{Failure, Suite};

use crate::{fault::Fault, game::Game, run::Run, shrink::shrink};

/// A [`Fault`], and a few steps that show it.
#[derive(Debug, Clone)]
pub struct Finding {
    fault: Fault,
    run: u64,
    steps: usize,
    culprits: Vec<String>,
    scenario: String,
    failure: Option<Failure>,
}

impl Finding {
    pub(crate) fn of(suite: &Suite, seed: u64, run: Run) -> Option<Self> {
        let (rules, fault) = (suite.rules(), run.fault?);
        let script = shrink(suite, run.script, &fault);
        let title = format!("{fault} (fuzz seed {seed}, run {})", run.number);
        let scenario = script.scenario(suite, &title);
        let tests = suite.with_text("finding", &scenario);
        let failure = tests.iter().flat_map(Suite::scenarios).find_map(|it| it.test().err());
        let (mut culprits, mut named) = (Game::of(suite, &script).seen.culprits, BTreeSet::new());
        culprits.retain(|&id| named.insert(id));
        let culprits = culprits.into_iter().map(|id| rules.name(id).into()).collect();
        let steps = script.steps.len();
        Some(Self { fault, run: run.number, steps, culprits, scenario, failure })
    }

    /// What is wrong.
    pub fn fault(&self) -> &Fault {
        &self.fault
    }

    /// The number of the run that found it, from 0.
    pub fn run(&self) -> u64 {
        self.run
    }

    /// How many steps lead to it.
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// The names in the cycle or chain that was cut, each once. Other faults have none.
    pub fn culprits(&self) -> &[String] {
        &self.culprits
    }

    /// A `[[scenario]]` that fails beside these rules until they are mended.
    pub fn scenario(&self) -> &str {
        &self.scenario
    }

    /// How that scenario fails. It can pass only if a function of the game's is not pure.
    pub fn failure(&self) -> Option<&Failure> {
        self.failure.as_ref()
    }
}
