//! Random rule sets and scripts, made by swarm: each case turns a random subset of the language on.
//!
//! Leaving parts out is what reaches the rare paths: a stack overflows only if nothing keeps removing it.

mod abilities;
mod actions;
mod effects;
mod setting;
mod steps;
mod swarm;
mod text;
mod values;

use crate::model::{Model, Rules};
use swarm::{Part, Swarm};

/// Makes valid rule sets, each with a script to play on it. The same seed and options give the same case everywhere.
///
/// ```
/// use tickwright_fuzz::Generator;
///
/// let case = Generator::new().steps(20).case(7);
/// assert!(case.rules().contains("[effect.E0]"));
/// assert_eq!(case.steps().len(), 20);
/// ```
#[derive(Debug, Clone)]
pub struct Generator {
    steps: usize,
    raw_writes: bool,
    extreme_values: bool,
    whole_language: bool,
}

impl Default for Generator {
    fn default() -> Self {
        Self { steps: 60, raw_writes: true, extreme_values: true, whole_language: false }
    }
}

impl Generator {
    /// Scripts of 60 steps, with raw writes and extreme values allowed.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many steps a script has.
    pub fn steps(self, steps: usize) -> Self {
        Self { steps, ..self }
    }

    /// Whether scripts may use `set`, `add_tag`, `remove_tag` and `set_global`.
    pub fn raw_writes(self, raw_writes: bool) -> Self {
        Self { raw_writes, ..self }
    }

    /// Whether some cases use numbers at the ends of the range and below the grid.
    pub fn extreme_values(self, extreme_values: bool) -> Self {
        Self { extreme_values, ..self }
    }

    /// Turns every part of the language on in every case, instead of a random subset.
    pub fn whole_language(self, whole_language: bool) -> Self {
        Self { whole_language, ..self }
    }

    /// The case for a seed.
    pub fn case(&self, seed: u64) -> Case {
        let forbidden = [(Part::RawWrites, self.raw_writes), (Part::Extremes, self.extreme_values)];
        let forbidden: Vec<_> = forbidden
            .into_iter()
            .filter_map(|(part, allowed)| (!allowed).then_some(part))
            .collect();
        let swarm = Swarm::new(seed, self.whole_language, &forbidden);
        let mut tables = swarm.setting();
        tables.extend(swarm.effects());
        tables.extend(swarm.abilities());
        Case { seed, rules: tables.join("\n"), steps: swarm.script(self.steps) }
    }
}

/// A rule set and a script. Any step may be refused.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Case {
    seed: u64,
    rules: String,
    steps: Vec<String>,
}

impl Case {
    /// The seed that made it, which is also the seed of its world.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The rule set, as TOML. An empty line stands between tables, and the top-level keys come first.
    pub fn rules(&self) -> &str {
        &self.rules
    }

    /// The steps of a scenario, each an inline table whose values are plain numbers.
    ///
    /// The entities are `e0`, `e1` and so on, in order of spawning.
    pub fn steps(&self) -> &[String] {
        &self.steps
    }

    /// The rules and a `[[scenario]]` that passes: each step that the reference model refuses is marked `refused`.
    pub fn scenario(&self) -> String {
        let rules =
            Rules::parse(&self.with_script(&self.steps)).expect("generated rules are valid");
        let mut model = Model::new(&rules, self.seed);
        let marked = self.steps.iter().zip(&rules.scenarios()[0].script).map(|(text, step)| {
            match model.run(step) {
                Ok(()) => text.clone(),
                Err(reason) => format!(
                    "{}, refused = \"{reason}\" }}",
                    text.strip_suffix(" }").unwrap_or(text)
                ),
            }
        });
        self.with_script(&marked.collect::<Vec<_>>())
    }

    /// The rules and a `[[scenario]]` with these steps.
    pub fn with_script(&self, steps: &[String]) -> String {
        let (rules, seed, script) = (&self.rules, self.seed, text::lines(steps));
        format!("{rules}\n[[scenario]]\nname = \"generated\"\nseed = {seed}\nscript = {script}\n")
    }
}
