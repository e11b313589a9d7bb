//! Scenarios and invariants: the tests that designers write beside their rules.
//!
//! `compile` turns a scenario into a `script`. `play` goes through its steps, gives their commands
//! and ticks to a `driver`, and has a `monitor` check the invariants after each. A test plays it three
//! times, once in each [`Mode`], and the later plays must leave the same `trace` as the first.

mod act;
mod balance;
mod boost;
mod budget;
mod command;
mod compile;
mod driver;
mod event_counts;
mod failure;
mod faults;
mod inputs;
mod invariant;
mod measure;
mod monitor;
mod namespace;
mod play;
mod readings;
mod scope;
mod script;
mod start;
mod survey;
mod trace;
mod variant;
mod wait;

use alloc::{format, sync::Arc, vec::Vec};
use core::fmt;

pub use balance::{Balance, Figure, Statistic};
use boost::Boost;
pub use failure::{Failure, Mode, Reading};
pub use measure::{Measurements, Scene};
use play::{Play, Purpose};
use script::{Invariant, Script};
use trace::Reference;

use crate::{
    frame::Frame,
    rules::{Diagnostic, LoadError, Rules, RulesBuilder, Source, document::Part, report::Report},
    world::World,
};

/// A rule set with its scenarios and invariants.
///
/// ```
/// let suite = tickwright::Suite::parse(r#"
///     attribute.Health = { base = 100, min = 0 }
///     effect.Hit.execute = [{ attribute = "Health", add = -130 }]
///
///     [[scenario]]
///     name = "health stops at nothing"
///     script = [{ spawn = "hero" }, { apply = "Hit", on = "hero" }, { expect = "hero.Health == 0" }]
/// "#)?;
/// for scenario in suite.scenarios() {
///     scenario.test()?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Suite {
    rules: Rules,
    scenarios: Vec<Scenario>,
    invariants: Arc<[Arc<Invariant>]>,
    warnings: Vec<Diagnostic>,
}

/// A script that tests the rules in a new world, or in one from a save. It is cheap to clone.
#[derive(Clone)]
pub struct Scenario {
    rules: Rules,
    script: Arc<Script>,
    invariants: Arc<[Arc<Invariant>]>,
    /// In place of the script's, or the save's.
    seed: Option<u64>,
    boost: Option<Boost>,
}

impl Suite {
    /// Compiles the scenarios and invariants in the files that the rules were made from.
    ///
    /// # Errors
    ///
    /// All that is wrong with the scenarios and invariants.
    pub fn new(rules: &Rules) -> Result<Self, LoadError> {
        Self::for_built_rules(rules, rules.sources(), Part::Tests, &[])
    }

    /// Builds the rules and their suite, and reports the errors of both together.
    ///
    /// # Errors
    ///
    /// All that is wrong with the rules, scenarios and invariants.
    pub fn build(builder: RulesBuilder) -> Result<Self, LoadError> {
        let compilation = builder.compile()?;
        let link = compilation.compiled.link(&compilation.report);
        let tests = compile::compile(&compilation.sources, Part::Tests, false, link, |_| true);
        let warnings = compilation.report.warnings(&compilation.sources);
        Ok(Self::assemble(compilation.finish()?, tests, &[], warnings))
    }

    /// As [`Rules::parse`], with the scenarios and invariants.
    ///
    /// # Errors
    ///
    /// As [`build`](Self::build).
    pub fn parse(text: &str) -> Result<Self, LoadError> {
        Self::build(Rules::builder().file("rules.toml", text))
    }

    /// As [`Rules::load`], with the scenarios and invariants.
    ///
    /// # Errors
    ///
    /// As [`build`](Self::build), or a file cannot be read.
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, LoadError> {
        Self::build(Rules::builder().path(path))
    }

    /// A suite of only the scenarios in `text`, under these rules and invariants and any that it
    /// adds. Errors call the text `name`.
    ///
    /// # Errors
    ///
    /// All that is wrong with the text.
    pub fn with_text(&self, name: &str, text: &str) -> Result<Self, LoadError> {
        let source = Source::of_tests(name, text)?;
        Self::for_built_rules(&self.rules, &[source], Part::OnlyTests, &self.invariants)
    }

    fn for_built_rules(
        rules: &Rules,
        sources: &[Source],
        part: Part,
        earlier: &[Arc<Invariant>],
    ) -> Result<Self, LoadError> {
        let report = if part == Part::Tests { rules.report() } else { Report::default() };
        let link = rules.link(&report);
        let tests = compile::compile(sources, part, !earlier.is_empty(), link, |_| true);
        report.verdict(sources)?;
        Ok(Self::assemble(rules.clone(), tests, earlier, report.warnings(sources)))
    }

    fn assemble(
        rules: Rules,
        (scripts, invariants): (Vec<Script>, Vec<Invariant>),
        earlier: &[Arc<Invariant>],
        warnings: Vec<Diagnostic>,
    ) -> Self {
        let invariants = earlier.iter().cloned().chain(invariants.into_iter().map(Arc::new));
        let invariants: Arc<[_]> = invariants.collect();
        let scenario = |script| Scenario {
            rules: rules.clone(),
            script: Arc::new(script),
            invariants: invariants.clone(),
            seed: None,
            boost: None,
        };
        Self { scenarios: scripts.into_iter().map(scenario).collect(), rules, invariants, warnings }
    }

    /// The rules that it tests.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The scenarios, by file and then position.
    pub fn scenarios(&self) -> &[Scenario] {
        &self.scenarios
    }

    /// The names of the invariants, by file and then position.
    pub fn invariants(&self) -> impl ExactSizeIterator<Item = &str> {
        self.invariants.iter().map(|invariant| invariant.name.as_str())
    }

    /// What looks mistaken in the scenarios. [`Rules::warnings`] has what does in the rules.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Checks every invariant against every entity of a world that runs these rules.
    ///
    /// # Errors
    ///
    /// The first invariant that is broken, or the world has other rules.
    pub fn check(&self, world: &World) -> Result<(), Failure> {
        if let Some(first) = self.invariants.first()
            && world.rules().fingerprint() != self.rules.fingerprint()
        {
            let message =
                format!("this invariant is for {:?}, not {:?}", self.rules, world.rules());
            return Err(Failure::new(&first.sources, first.at, message, world.tick()));
        }
        invariant::check(&self.invariants, world)
    }
}

impl Scenario {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.script.name
    }

    /// The file that it is in, as [`Diagnostic::file`] would give it.
    pub fn file(&self) -> &str {
        &self.script.sources[self.script.at.file as usize].label
    }

    /// The line where it starts, from 1.
    pub fn line(&self) -> u32 {
        self.script.line
    }

    /// The seed of its world, unless it starts from a save, which brings its own.
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(self.script.seed)
    }

    /// The same scenario with other rolls. One that starts from a save takes this seed for the save's.
    #[must_use]
    pub fn with_seed(&self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self.clone() }
    }

    /// Plays it in every [`Mode`], and returns the world at its end.
    ///
    /// # Errors
    ///
    /// The first step or invariant that fails, or modes that disagree.
    pub fn test(&self) -> Result<World, Failure> {
        let mut reference = Reference::default();
        let (world, _) = self.play_for(Purpose::Record(&mut reference))?;
        self.play_for(Purpose::Match(&reference, Mode::Rewinding))?;
        self.play_for(Purpose::Match(&reference, Mode::Restoring))?;
        Ok(world)
    }

    /// Plays it straight, and returns the world at its end.
    ///
    /// `watch` sees the new world without a frame, and then the world after each step, with the
    /// frame that the step closed. If commands are left in an open frame when the script ends or
    /// fails, one more step closes it; the invariants are not checked after that one.
    ///
    /// # Errors
    ///
    /// The first step or invariant that fails.
    pub fn play(&self, watch: impl FnMut(&World, Option<&Frame>)) -> Result<World, Failure> {
        self.play_and_measure(watch).map(|(world, _)| world)
    }

    fn play_for<'a>(&'a self, purpose: Purpose<'a>) -> Result<(World, Measurements), Failure> {
        Play::new(self, purpose)?.run()
    }
}

impl fmt::Debug for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Suite")
            .field("rules", &self.rules)
            .field("scenarios", &self.scenarios)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scenario({:?})", self.name())
    }
}
