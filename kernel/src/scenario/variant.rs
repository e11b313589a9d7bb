//! One scenario under other rules than it came with.

use alloc::{collections::BTreeSet, sync::Arc, vec::Vec};

use super::{
    Scenario, Suite, compile,
    script::{Invariant, Script},
};
use crate::{
    num::Num,
    place::Place,
    rules::{LoadError, Rules, Source, document::Part},
};

/// Compiles again what stands at these places. It was loaded before, so other keys need no check.
fn again(
    sources: &[Source],
    places: &BTreeSet<Place>,
    rules: &Rules,
) -> Result<(Vec<Script>, Vec<Invariant>), LoadError> {
    let report = rules.report();
    let tests = compile::compile(sources, Part::Tests, true, rules.link(&report), |at| {
        places.contains(&at)
    });
    report.verdict(sources).map(|()| tests)
}

impl Scenario {
    /// The same scenario and invariants, under rules in which each of these numbers is replaced.
    ///
    /// A number goes by the path of its keys, such as `ability.Fireball.data.Damage`. The items of a list,
    /// and the numbers within an expression, count from 0: `effect.Burn.modifiers.0.add`. A key that is
    /// inherited, or left to its default, is set for that definition and its heirs.
    ///
    /// # Errors
    ///
    /// A path leads to no number, or the rules do not load with these values.
    #[doc(hidden)]
    pub fn with_numbers(&self, numbers: &[(&str, Num)]) -> Result<Self, LoadError> {
        if numbers.is_empty() {
            return Ok(self.clone());
        }
        let (rules, mut invariants) = (self.rules.with_numbers(numbers)?, Vec::new());
        for written in self.invariants.chunk_by(|a, b| Arc::ptr_eq(&a.sources, &b.sources)) {
            let places = written.iter().map(|invariant| invariant.at).collect();
            invariants.extend(again(&written[0].sources, &places, &rules)?.1);
        }
        self.under(rules, invariants.into_iter().map(Arc::new).collect())
    }

    fn under(&self, rules: Rules, invariants: Arc<[Arc<Invariant>]>) -> Result<Self, LoadError> {
        let (mut scripts, _) = again(&self.script.sources, &[self.script.at].into(), &rules)?;
        // The same text gives the same script at the same place.
        let script = Arc::new(scripts.swap_remove(0));
        Ok(Self { rules, script, invariants, seed: self.seed, boost: None })
    }
}

impl Suite {
    /// For the simulator: another suite's scenario, under these rules and invariants.
    #[doc(hidden)]
    pub fn adopt(&self, scenario: &Scenario) -> Result<Scenario, LoadError> {
        scenario.under(self.rules.clone(), self.invariants.clone())
    }
}
