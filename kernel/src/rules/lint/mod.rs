//! Warns of rules that load, but may not do what their designer meant.

mod cycles;
mod idle;
mod modifiers;
mod tags;

use alloc::{format, string::String, vec::Vec};

use super::{
    Diagnostic, Rules,
    compile::{Folded, Linker, fold},
    document::{self, Keyed, Node, Part, Table},
    report::Report,
};
use crate::id::EffectId;

impl Rules {
    /// What looks mistaken, by file and position. Each call works it out anew.
    ///
    /// It finds the cycles that settling may meet, tags that are tested but never given, messages
    /// that nobody sends, factors that can add up to 0, lasting modifiers on attributes that are spent
    /// or damaged, a `pause` that holds of an entity without tags, and keys or data that can do nothing.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let report = Report::default();
        let link = self.link(&report);
        let rules = document::read(self.sources(), Part::Rules, &report);
        let tests = document::read(self.sources(), Part::Tests, &report);
        let written = rules.map("effect");
        let ids = written.iter().filter_map(|effect| self.id(&effect.name));
        let effects = ids.zip(fold(written, link).unwrap_or_default()).collect();
        let review = Review { link, rules: &rules, effects };
        cycles::review(&review);
        tags::review(&review, &tests);
        modifiers::review(&review);
        idle::review(&review);
        review.pause();
        report.warnings(self.sources())
    }
}

/// A rule set both as it was written, for places, and as it was compiled, for meanings.
struct Review<'a> {
    link: Linker<'a>,
    rules: &'a Table,
    /// All but the cooldowns, by id.
    effects: Vec<(EffectId, Folded<'a>)>,
}

impl Review<'_> {
    /// Nearly every tag matches `not X`, so nearly every effect that grants one would be exempt.
    fn pause(&self) {
        let holds_of_nothing =
            self.link.defs.pause.as_ref().is_some_and(|query| query.holds(&|_| false));
        if let Some(node) = self.rules.get("pause").filter(|_| holds_of_nothing) {
            let message = "this `pause` holds without any tag, so effects that grant an unrelated tag match it \
                 and are never paused, cooldowns among them; pause by a tag that is present instead";
            self.link.report.warn(node.at, message, None);
        }
    }

    fn keys(&self, effect: EffectId) -> Option<&Folded<'_>> {
        let found = self.effects.binary_search_by_key(&effect, |each| each.0);
        found.ok().map(|index| &self.effects[index].1)
    }
}

/// Visits each key of each table within `document`, with that table.
fn each_key<'a>(document: &'a Table, mut visit: impl FnMut(&'a Table, &'static str, &'a Node)) {
    let mut visit_all = |table: &'a Table| {
        table.fields.iter().for_each(|field| visit(table, field.key.name, &field.node));
    };
    visit_all(document);
    for field in &document.fields {
        field.node.walk(&mut |node| node.table().into_iter().for_each(&mut visit_all));
    }
}

/// The first few names, quoted.
fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 6;
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(SHOWN).map(|name| format!("`{name}`")).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
