//! Scenarios that were copied or left unfinished.

use alloc::{collections::BTreeMap, format};

use crate::rules::{
    document::{Keyed, Table, Value},
    report::Report,
};

pub(super) fn check(tests: &Table, report: &Report) {
    let mut names = BTreeMap::new();
    for scenario in tests.list("scenario") {
        if let Some((name, node)) = scenario.word("name").zip(scenario.get("name")) {
            let first = *names.entry((node.at.file, name.to_ascii_lowercase())).or_insert(node.at);
            if first != node.at {
                report.twice(first, node.at, &format!("a scenario named `{name}`"));
            }
        }
        for expect in scenario.list("script").iter().filter_map(|step| step.get("expect")) {
            if matches!(&expect.value, Value::List(conditions) if conditions.is_empty()) {
                let message = "this `expect` is empty, and passes whatever happens; \
                               write a condition, or remove the step";
                report.error(expect.at, message);
            }
        }
    }
}
