//! Random rule sets and scripts, made by swarm: each case turns a random subset of the language on.
//!
//! Leaving parts out is what reaches the rare paths: a stack overflows only if nothing keeps removing it.

mod abilities;
mod actions;
mod chains;
mod definitions;
mod effects;
mod formulas;
mod links;
mod lists;
mod outright;
mod patch;
mod steps;
mod swarm;
mod text;
mod values;

use crate::Case;
pub use patch::{Edit, Patched};
use swarm::{Kind, Part, Swarm};

/// The parts that leave something behind. A bound does, since a cap that drops lowers the base.
const WRITERS: &[Part] = &[
    Part::Abilities,
    Part::Archetypes,
    Part::Bounds,
    Part::Executions,
    Part::Features,
    Part::Hooks,
    Part::Interception,
    Part::Messages,
    Part::Meta,
    Part::OnChange,
    Part::Shuffles,
];

/// The parts whose keys and words came with behaviour 2 or after it.
const NEW_KEYS: &[Part] = &[
    Part::AbilityKeys,
    Part::Absent,
    Part::Accepts,
    Part::AtLeast,
    Part::Copies,
    Part::CostChecks,
    Part::CueDetails,
    Part::Durations,
    Part::Exactly,
    Part::Formulas,
    Part::GlobalTables,
    Part::HalfCommits,
    Part::LinkedCosts,
    Part::Links,
    Part::Lists,
    Part::Mathematics,
    Part::Merging,
    Part::Orders,
    Part::Outer,
    Part::Precision,
    Part::Reflection,
    Part::Remainders,
    Part::RollKeys,
    Part::Rounds,
    Part::Shuffles,
    Part::SourceGone,
    Part::Strongest,
    Part::Summons,
    Part::TargetLimits,
    Part::WaitUntil,
];

/// Makes valid rule sets, each with a script to play on it. The same seed and options give the same case everywhere.
///
/// ```
/// use tickwright_testkit::Generator;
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
    modifiers_only: bool,
    mistakes: bool,
    new_keys: bool,
}

impl Default for Generator {
    fn default() -> Self {
        Self {
            steps: 60,
            raw_writes: true,
            extreme_values: true,
            whole_language: false,
            modifiers_only: false,
            mistakes: false,
            new_keys: true,
        }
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

    /// Leaves out all that writes: every effect is lasting, and only shapes values and grants tags.
    pub fn modifiers_only(self, modifiers_only: bool) -> Self {
        Self { modifiers_only, ..self }
    }

    /// Whether rules may hold what is refused in a person's files, such as data that is never given.
    /// They reach more of the simulation, and can be [played](Case::playable) all the same.
    pub fn mistakes(self, mistakes: bool) -> Self {
        Self { mistakes, ..self }
    }

    /// Whether rules may use the keys and words that behaviour 1 lacks.
    pub fn new_keys(self, new_keys: bool) -> Self {
        Self { new_keys, ..self }
    }

    /// The case for a seed.
    pub fn case(&self, seed: u64) -> Case {
        let forbidden = [
            (Part::RawWrites, self.raw_writes),
            (Part::Extremes, self.extreme_values),
            (Part::Mistakes, self.mistakes),
        ];
        let mut forbidden: Vec<_> = forbidden
            .into_iter()
            .filter_map(|(part, allowed)| (!allowed).then_some(part))
            .collect();
        forbidden.extend(WRITERS.iter().filter(|_| self.modifiers_only));
        forbidden.extend(NEW_KEYS.iter().filter(|_| !self.new_keys));
        let mut swarm = Swarm::new(seed, self.whole_language, &forbidden);
        if self.modifiers_only {
            swarm.first_instant = swarm.count(Kind::Effect);
        }
        let mut tables = swarm.other_definitions();
        tables.extend(swarm.effects());
        tables.extend(swarm.abilities());
        Case::new(seed, tables.join("\n"), swarm.script(self.steps))
    }
}
