//! A fault, as a scenario that a designer can read and keep.

use std::collections::BTreeSet;

use tickwright::{Failure, Rules, Suite};

use super::game::{Fault, Game};
use super::player::Run;
use super::shrink::shrink;

/// A [`Fault`], and a few steps that show it.
#[derive(Debug, Clone)]
pub struct Finding {
    rules: Rules,
    fault: Fault,
    run: u64,
    steps: usize,
    culprits: Vec<String>,
    scenario: String,
    failure: Option<Failure>,
}

/// A file of the rule set that would no longer load with a scenario at its end.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "it is one of the rules' files, and cannot take a `[[scenario]]` at its end: name a new file"
)]
#[non_exhaustive]
pub struct AppendError;

impl Finding {
    pub(super) fn of(suite: &Suite, seed: u64, run: Run) -> Option<Self> {
        let (rules, fault) = (suite.rules(), run.fault?);
        let script = shrink(suite, run.script, &fault);
        let title = format!("{fault} (fuzz seed {seed}, run {})", run.number);
        let expect = fault.event().map(|kind| format!("events({kind}) == 0"));
        let scenario = script.scenario(rules, &title, expect);
        let tests = suite.with_text("finding", &scenario);
        let failure = tests.iter().flat_map(Suite::scenarios).find_map(|it| it.test().err());
        let (mut culprits, mut named) = (Game::of(suite, &script).seen.culprits, BTreeSet::new());
        culprits.retain(|&id| named.insert(id));
        let culprits = culprits.into_iter().map(|id| rules.name(id).into()).collect();
        let (rules, steps) = (rules.clone(), script.steps.len());
        Some(Self { rules, fault, run: run.number, steps, culprits, scenario, failure })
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

    /// What to save over a file that now holds `old`.
    ///
    /// One of the rule set's own files keeps all that it has, and gains the scenario at its end
    /// unless it is there already. Any other file becomes just the scenario.
    pub fn saved_over(&self, old: &[u8]) -> Result<Vec<u8>, AppendError> {
        if old.is_empty() || self.rules.sources().iter().all(|source| source.bytes() != old) {
            return Ok(self.scenario.clone().into());
        }
        let text = String::from_utf8_lossy(old);
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let scenario = self.scenario.replace('\n', newline);
        if text.contains(&scenario) {
            return Ok(old.into());
        }
        let gap = newline.repeat(if text.ends_with('\n') { 1 } else { 2 });
        let new = [old, gap.as_bytes(), scenario.as_bytes()].concat();
        let parsed = str::from_utf8(&new).ok().map(toml::de::DeTable::parse);
        if matches!(parsed, Some(Ok(_))) { Ok(new) } else { Err(AppendError) }
    }
}
