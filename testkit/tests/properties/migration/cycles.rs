//! The one excuse: a migration settles every cycle again, and some may then come out otherwise.

use std::cell::Cell;

use tickwright::Rules;
use toml::Value;

use super::definitions;
use crate::cases::Verdict;

/// Counts comparisons, and those that were excused.
#[derive(Default)]
pub struct Excuses {
    compared: Cell<usize>,
    excused: Cell<usize>,
}

impl Excuses {
    /// Lets a difference pass if a cycle was cut, or if the rules let one run through a bound.
    pub fn judge(&self, rules: &Rules, has_cut: bool, verdict: Verdict) -> Verdict {
        let is_excused = verdict.is_err() && (has_cut || has_cycle_through_a_bound(rules));
        self.compared.set(self.compared.get() + 1);
        self.excused.set(self.excused.get() + usize::from(is_excused));
        if is_excused { Ok(()) } else { verdict }
    }

    /// Fails if more than one comparison in 100 was excused.
    pub fn close(self, test: &str) {
        let (compared, excused) = (self.compared.get(), self.excused.get());
        println!("{test}: {excused} of {compared} comparisons were excused for a cycle");
        assert!(excused <= compared.div_ceil(100), "{excused} of {compared} were excused");
    }
}

/// Whether a warning of a cycle names an attribute that has another for a bound.
fn has_cycle_through_a_bound(rules: &Rules) -> bool {
    let attributes = definitions(rules, "attribute").into_iter();
    let mut bounded = attributes.filter(|(_, keys)| {
        ["min", "max"].iter().any(|key| keys.get(key).is_some_and(Value::is_str))
    });
    let warnings = rules.warnings();
    let cycles = || warnings.iter().map(|it| it.message()).filter(|it| it.starts_with("a cycle"));
    bounded.any(|(name, _)| cycles().any(|cycle| cycle.contains(&format!("`{name}`"))))
}
