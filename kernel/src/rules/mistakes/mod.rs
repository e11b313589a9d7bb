//! Refuses rules that would run, but cannot be what their designer meant.
//!
//! Only the files that a person gives are checked: rules that a release has already run must go on
//! loading. No check reads the scenarios to judge the rules, since a game may ship without them.

mod actions;
mod data;
mod definitions;
mod incoming;
mod scenarios;
mod slip;
mod tags;

use super::{compile::Linker, document::Table, review::Review};

pub(super) fn in_rules(rules: &Table, link: Linker) {
    if link.report.seeks_mistakes() && !link.report.has_errors() {
        let review = Review::new(link, rules);
        definitions::check(&review);
        actions::check(rules, link);
        tags::check(&review);
        data::check(&review);
    }
}

/// `tests` are the scenarios and invariants.
pub(crate) fn in_tests(tests: &Table, link: Linker) {
    if link.report.seeks_mistakes() {
        scenarios::check(tests, link.report);
        actions::check(tests, link);
    }
}
