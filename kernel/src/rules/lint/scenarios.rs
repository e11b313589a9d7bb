//! Warns of scenarios that test less than they seem to.

use alloc::{collections::BTreeSet, format, string::String, vec::Vec};

use crate::{
    expr::parse::Form,
    id::DataId,
    rules::{
        compile::Linker,
        document::{Keyed, Node, Table, Value},
        review::each_table,
        warning::Warning,
    },
};

/// `has_invariants` tells whether any stand elsewhere than in `tests`.
pub(crate) fn in_tests(tests: &Table, has_invariants: bool, link: Linker) {
    let has_invariants = has_invariants || !tests.list("invariant").is_empty();
    let mut names = BTreeSet::new();
    for scenario in tests.list("scenario") {
        let (name, steps) = (scenario.word("name").unwrap_or_default(), scenario.list("script"));
        let at = scenario.get("name").unwrap_or(scenario).at;
        if !names.insert(name.to_ascii_lowercase()) {
            let message = format!("a scenario in another file is named `{name}` too");
            link.report.warn(Warning::RepeatedName, &[scenario], at, message);
        }
        // Loading a save and keeping an invariant are tests too.
        if !has_invariants && !scenario.has("start") && !steps.iter().any(asserts) {
            let message = format!("`{name}` asserts nothing; add an `expect`");
            link.report.warn(Warning::NoAssertion, &[scenario], at, message);
        }
        for entry in actions_in(scenario).into_iter().flat_map(|step| step.map("data")) {
            if link.defs.names.find::<DataId>(&entry.name).is_none() {
                let valid = link.defs.names.all::<DataId>().iter().map(String::as_str);
                let near = link.report.nearest(&entry.name, valid);
                let message = format!("the rules never mention the data `{}`", entry.name);
                link.report.warn_of_spelling(
                    Warning::UnreadData,
                    &[scenario],
                    entry.at,
                    message,
                    near,
                );
            }
        }
    }
}

/// Its steps, and the actions in their groups.
pub(super) fn actions_in(scenario: &Node) -> Vec<&Table> {
    let mut actions = Vec::new();
    scenario.list("script").iter().for_each(|step| each_table(step, |it| actions.push(it)));
    actions
}

/// A scenario that measures is there for `simulate`, and need not assert.
fn asserts(step: &Node) -> bool {
    let always_holds = |condition: &Node| match &condition.value {
        Value::Expression(syntax) => {
            matches!(syntax.form, Form::Number { value, .. } if value.is_true())
        }
        _ => false,
    };
    step.has("refused") || step.has("measure") || !step.list("expect").iter().all(always_holds)
}
