//! A rule set with a script, and how to make one smaller.

use crate::model::{Model, Rules};

/// A rule set and a script. Any step may be refused.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Case {
    seed: u64,
    rules: String,
    steps: Vec<String>,
}

impl Case {
    /// A case from its parts.
    pub fn new(seed: u64, rules: String, steps: Vec<String>) -> Self {
        Self { seed, rules, steps }
    }

    /// The seed of its world, which for a generated case is also the seed that made it.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The rule set, as TOML. In a generated one the top-level keys come first, and an empty line
    /// stands between tables.
    pub fn rules(&self) -> &str {
        &self.rules
    }

    /// The steps of a scenario, each an inline table whose values are plain numbers. One more
    /// kind stands for a command that a scenario cannot spell: `{ key_rolls = [32 bytes] }`.
    pub fn steps(&self) -> &[String] {
        &self.steps
    }

    /// The rules and the steps as they are, as a `[[scenario]]` that fails at the first refusal.
    pub fn text(&self) -> String {
        let Self { seed, rules, steps } = self;
        let script: String = steps.iter().map(|step| format!("  {step},\n")).collect();
        format!(
            "{rules}\n[[scenario]]\nname = \"generated\"\nseed = {seed}\nallow_faults = true\n\
             script = [\n{script}]\n"
        )
    }

    /// The rules and a `[[scenario]]` that passes: each step that the reference model refuses is
    /// marked `refused`, and `key_rolls` is left out. It loads as a person's file unless the generator was allowed
    /// [`mistakes`](crate::Generator::mistakes). Panics if the case is not valid.
    pub fn scenario(&self) -> String {
        let mut marked = self.clone();
        marked.steps.retain(|step| !step.contains("key_rolls"));
        let rules = Rules::parse(&marked.text()).expect("the case is valid");
        let mut model = Model::new(&rules, self.seed);
        for (text, step) in marked.steps.iter_mut().zip(&rules.scenarios()[0].script) {
            if let Err(reason) = model.run(step) {
                *text =
                    format!("{}, refused = \"{reason}\" }}", text.trim_end_matches('}').trim_end());
            }
        }
        marked.text()
    }

    /// Drops steps, tables, lines and keys for as long as the case stays [playable](Self::playable)
    /// and `fails`.
    #[must_use]
    pub fn shrink(&self, fails: impl Fn(&Self) -> bool) -> Self {
        // Without these, hooks that feed each other or summon would run for minutes in the model.
        let limits = |case: &Self| {
            ["chain_jobs", "effects_per_entity", "entities"].map(|key| case.rules.contains(key))
        };
        let fails =
            |case: Self| limits(&case) == limits(self) && case.playable().is_some() && fails(&case);
        let mut case = self.clone();
        loop {
            let before = case.clone();
            case.steps =
                thin(&case.steps, |steps| fails(Self { steps: steps.to_vec(), ..case.clone() }));
            for separator in ["\n\n", "\n", ", "] {
                let pieces: Vec<_> = case.rules.split(separator).collect();
                let kept = thin(&pieces, |kept| {
                    fails(Self { rules: kept.join(separator), ..case.clone() })
                });
                case.rules = kept.join(separator);
            }
            if case == before {
                return case;
            }
        }
    }
}

/// Drops ever shorter runs of items while what is left passes the test.
fn thin<T: Clone>(items: &[T], test: impl Fn(&[T]) -> bool) -> Vec<T> {
    let mut kept = items.to_vec();
    for length in [16, 4, 2, 1] {
        let mut end = kept.len();
        while end >= length {
            let fewer = [&kept[..end - length], &kept[end..]].concat();
            if test(&fewer) {
                (kept, end) = (fewer, end - length);
            } else {
                end -= length.div_ceil(2);
            }
        }
    }
    kept
}
