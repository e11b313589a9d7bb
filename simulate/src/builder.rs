//! A simulation's options, and the variants that they make.

use tickwright::{Num, Scenario, Suite};

use crate::{
    Error, Simulation, Stat, Sweep, Tolerance,
    simulation::{Contender, Role},
    sweep::{MOST_VARIANTS, too_many_variants},
};

/// It keeps the sums of squares within 128 bits.
const MOST_RUNS: u64 = 1_000_000_000;

/// The options of a [`Simulation`].
#[derive(Clone, Debug)]
#[must_use]
pub struct SimulationBuilder {
    scenario: Scenario,
    runs: Option<u64>,
    tolerance: Option<Tolerance>,
    sweeps: Vec<Sweep>,
    old: Option<Suite>,
    stats: Vec<Stat>,
}

impl Simulation {
    /// Chooses the options for a scenario, then builds its simulation.
    pub fn builder(scenario: &Scenario) -> SimulationBuilder {
        let (runs, tolerance, sweeps, old, stats) = Default::default();
        let scenario = scenario.with_seed(scenario.seed());
        SimulationBuilder { scenario, runs, tolerance, sweeps, old, stats }
    }
}

impl SimulationBuilder {
    /// How many runs to play (1,000); with [`until_error`](Self::until_error), the most (1,000,000).
    pub fn runs(self, runs: u64) -> Self {
        Self { runs: Some(runs), ..self }
    }

    /// The seed of the first run, from which those of the others follow; the scenario's if not given.
    pub fn seed(self, seed: u64) -> Self {
        Self { scenario: self.scenario.with_seed(seed), ..self }
    }

    /// Stops once every mean of every variant is known this well.
    pub fn until_error(self, tolerance: Tolerance) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }

    /// Makes a variant for each value. Several sweeps give every combination, and the last changes fastest.
    pub fn vary(mut self, sweep: Sweep) -> Self {
        self.sweeps.push(sweep);
        self
    }

    /// Puts these older rules first, so that each difference is what the newer ones have done. They play
    /// their own scenario of the same name, or else the newer one.
    pub fn against(self, old: &Suite) -> Self {
        Self { old: Some(old.clone()), ..self }
    }

    /// Adds a variant in which this stat is raised, and reports its weight.
    pub fn weigh(mut self, stat: Stat) -> Self {
        self.stats.push(stat);
        self
    }

    /// Loads the rules of every variant.
    ///
    /// # Errors
    ///
    /// A variant does not load, or the options make no sense.
    pub fn build(self) -> Result<Simulation, Error> {
        let runs = self.runs.unwrap_or(if self.tolerance.is_some() { 1_000_000 } else { 1_000 });
        self.check(runs)?;
        let mut contenders = Vec::new();
        contenders.extend(self.old.as_ref().map(|old| self.under_old_rules(old)).transpose()?);
        for values in self.combinations() {
            contenders.push(self.varied(&values)?);
        }
        for stat in &self.stats {
            let (stat, step, scenario) = stat.raise(&self.scenario)?;
            let name = format!("{stat}{}{step}", if step > 0 { "+" } else { "" });
            contenders.push(Contender::new(name, Role::Raised, vec![(stat, step)], scenario));
        }
        Ok(Simulation::new(contenders, self.scenario.seed(), runs, self.tolerance))
    }

    fn check(&self, runs: u64) -> Result<(), Error> {
        let variants =
            self.sweeps.iter().fold(1_usize, |all, it| all.saturating_mul(it.values.len()));
        if variants.saturating_add(self.stats.len()) > MOST_VARIANTS {
            return Err(too_many_variants());
        }
        let is_repeated = |&(place, sweep): &(usize, &Sweep)| {
            self.sweeps[..place].iter().any(|it| it.path.eq_ignore_ascii_case(&sweep.path))
        };
        let is_weighing = !self.stats.is_empty();
        let message = if !(1..=MOST_RUNS).contains(&runs) {
            "a simulation takes from 1 to 1,000,000,000 runs".into()
        } else if variants == 0 {
            "a sweep needs at least one value".into()
        } else if let Some((_, sweep)) = self.sweeps.iter().enumerate().find(is_repeated) {
            format!("`{}` is varied twice; give all its values together", sweep.path)
        } else if is_weighing && (self.old.is_some() || !self.sweeps.is_empty()) {
            "stats are weighed under one rule set, without a sweep or older rules".into()
        } else if (is_weighing || self.tolerance.is_some()) && self.scenario.measures().is_empty() {
            format!("`{}` measures nothing; give it a `measure` step", self.scenario.name())
        } else {
            return Ok(());
        };
        Err(Error::Invalid(message))
    }

    fn under_old_rules(&self, old: &Suite) -> Result<Contender, Error> {
        let is_namesake = |it: &&Scenario| it.name().eq_ignore_ascii_case(self.scenario.name());
        let scenario = match old.scenarios().iter().find(is_namesake) {
            Some(own) => Ok(own.clone()),
            None => old.adopt(&self.scenario),
        };
        let scenario = scenario.map_err(|error| Error::Variant { variant: "old".into(), error })?;
        Ok(Contender::new("old".into(), Role::Old, Vec::new(), scenario))
    }

    /// Without a sweep there is one, which changes nothing.
    fn combinations(&self) -> Vec<Vec<(&str, Num)>> {
        self.sweeps.iter().fold(vec![Vec::new()], |so_far, Sweep { path, values }| {
            let longer = so_far.iter().flat_map(|before| {
                values.iter().map(move |&value| [&before[..], &[(path.as_str(), value)]].concat())
            });
            longer.collect()
        })
    }

    fn varied(&self, values: &[(&str, Num)]) -> Result<Contender, Error> {
        let parts: Vec<_> = values.iter().map(|(path, value)| format!("{path}={value}")).collect();
        let name = match (values, &self.old) {
            ([], None) => "base".into(),
            ([], Some(_)) => "new".into(),
            _ => parts.join(" "),
        };
        let scenario = self.scenario.with_numbers(values);
        let scenario = scenario.map_err(|error| Error::Variant { variant: name.clone(), error })?;
        let values = values.iter().map(|&(path, value)| (path.into(), value)).collect();
        Ok(Contender::new(name, Role::Judged, values, scenario))
    }
}
