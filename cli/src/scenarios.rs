//! Picks the scenarios that `--scenario` names.

use tickwright::{Scenario, Suite};

use crate::{
    problem::{Kind, Problem},
    text::offer,
};

/// The scenarios of a name, whatever its ASCII letter case; without a name, all.
pub fn choose<'a>(suite: &'a Suite, name: Option<&str>) -> Vec<&'a Scenario> {
    let fits = |it: &&Scenario| name.is_none_or(|name| it.name().eq_ignore_ascii_case(name));
    suite.scenarios().iter().filter(fits).collect()
}

pub fn none_found(name: Option<&str>, suites: &[Suite]) -> Problem {
    let mut all = suites.iter().flat_map(Suite::scenarios).peekable();
    let message = match name.filter(|_| all.peek().is_some()) {
        Some(name) => {
            let there = offer(all.map(|it| format!("`{}`", it.name())));
            format!("no scenario is named `{name}`; {there}")
        }
        None => "there is no scenario in it: add a [[scenario]] with a name and a script".into(),
    };
    Problem::new(Kind::NoScenario, message)
}
