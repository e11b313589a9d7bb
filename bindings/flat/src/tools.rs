//! Scenarios, the simulator and the viewer's data, for a designer's tools. Only JavaScript is given these.

use serde_json::json;
use tickwright as kernel;
use tickwright_replay::{self as replay, story};
use tickwright_simulate as simulate;

use crate::{
    Error, Json, Result, Rules, RulesBuilder, Status,
    error::at,
    json,
    scenario::{failure, record_scenario},
};

/// A rule set with its scenarios and invariants.
#[derive(Debug)]
pub struct Suite(kernel::Suite);

impl Suite {
    /// Checks and compiles the rules and their scenarios. The error lists every fault of both.
    pub fn new(builder: &RulesBuilder) -> Result<Self> {
        Ok(Self(kernel::Suite::build(builder.0.clone())?))
    }

    /// The JSON Schema of a file of rules and scenarios.
    pub fn schema() -> Json {
        serde_json::from_str(&kernel::Rules::schema()).unwrap_or_default()
    }

    /// The rules that it tests.
    pub fn rules(&self) -> Rules {
        Rules(self.0.rules().clone())
    }

    /// What is probably a mistake, in the rules and then in the scenarios.
    pub fn warnings(&self) -> Json {
        json::diagnostics(&[&self.0.rules().warnings(), self.0.warnings()].concat())
    }

    /// The scenarios, by file and then position. Other methods take a place in this list.
    pub fn scenarios(&self) -> Json {
        let one = |it: &kernel::Scenario| {
            let (name, measures) = (it.name(), it.measures());
            json!({ "name": name, "file": it.file(), "line": it.line(), "measures": measures })
        };
        self.0.scenarios().iter().map(one).collect()
    }

    fn scenario(&self, index: u32) -> Result<&kernel::Scenario> {
        at(self.0.scenarios(), index, "scenario")
    }

    /// Plays a scenario as `tickwright test` does, and gives its failure, or `null` if it passes.
    pub fn test(&self, index: u32) -> Result<Json> {
        Ok(self.scenario(index)?.test().err().map_or(Json::Null, |it| failure(&it)))
    }

    /// Plays a scenario, and gives its replay. If it fails, the replay ends there.
    pub fn record(&self, index: u32) -> Result<Vec<u8>> {
        Ok(record_scenario(self.scenario(index)?)?.0)
    }
}

/// Plays one scenario under many seeds, as `tickwright simulate` does. Setting an option starts it anew.
#[derive(Debug)]
pub struct Simulation {
    options: simulate::SimulationBuilder,
    simulation: simulate::Simulation,
    tally: simulate::Tally,
}

impl Simulation {
    /// A simulation of so many runs, none of which has been played.
    pub fn new(suite: &Suite, index: u32, runs: u32) -> Result<Self> {
        Self::of(simulate::Simulation::builder(suite.scenario(index)?).runs(runs.into()))
    }

    fn of(options: simulate::SimulationBuilder) -> Result<Self> {
        let simulation = options.clone().build()?;
        Ok(Self { options, tally: simulation.tally(), simulation })
    }

    /// Sets the seed of the first run, in place of the scenario's.
    pub fn seed(&mut self, seed: u64) -> Result<()> {
        Self::of(self.options.clone().seed(seed)).map(|it| *self = it)
    }

    /// Makes a variant for each value of a sweep, such as `ability.Fireball.cooldown=2..5`.
    pub fn vary(&mut self, sweep: &str) -> Result<()> {
        Self::of(self.options.clone().vary(sweep.parse()?)).map(|it| *self = it)
    }

    /// Puts older rules first, so that each difference is what the newer ones have done.
    pub fn against(&mut self, old: &Suite) -> Result<()> {
        Self::of(self.options.clone().against(&old.0)).map(|it| *self = it)
    }

    /// Reports what one more point of a stat, such as `mage.Power`, is worth.
    pub fn weigh(&mut self, stat: &str) -> Result<()> {
        Self::of(self.options.clone().weigh(stat.parse()?)).map(|it| *self = it)
    }

    /// Plays at most so many more runs, and gives whether any are left.
    pub fn play(&mut self, most: u32) -> Result<bool> {
        if let Some(runs) = self.simulation.pending(&self.tally) {
            let end = runs.end.min(runs.start + u64::from(most));
            self.simulation.play(&mut self.tally, runs.start..end)?;
        }
        Ok(self.simulation.pending(&self.tally).is_some())
    }

    /// What the runs so far have come to. It is an error if one of them has failed.
    pub fn report(&self) -> Result<Json> {
        Ok(json!(self.simulation.report(&self.tally)?))
    }

    /// The [`report`] as one page with tables and charts, which has no script.
    pub fn html(&self) -> Result<String> {
        Ok(self.simulation.report(&self.tally)?.to_html())
    }
}

/// A match as the viewer takes it. Its form may change with any release.
#[derive(Debug)]
pub struct Story(String);

impl Story {
    /// Plays a whole replay.
    pub fn new(replay: &[u8]) -> Result<Self> {
        let story = story::Story::of_replay(replay::Player::new(replay)?, None, None, drop);
        let unfit = |why: &dyn std::fmt::Display| Error::new(Status::BadReplay, why);
        let story = story.map_err(|error| match error {
            story::StoryError::Replay(error) => error.into(),
            other => unfit(&other),
        })?;
        serde_json::to_string(&story).map(Self).map_err(|error| unfit(&error))
    }

    /// Its JSON.
    pub fn text(&self) -> String {
        self.0.clone()
    }
}
