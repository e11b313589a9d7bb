//! Warns of rules that load, but may not do what their designer meant.

mod abilities;
mod absent;
mod bounds;
mod caps;
mod chances;
mod cycles;
mod data;
mod factors;
mod idle;
mod periods;
mod reach;
mod readings;
mod scenarios;
mod stacks;
mod tags;

use alloc::vec::Vec;

pub(crate) use scenarios::in_tests;

use super::{
    Diagnostic, Rules,
    defs::Modifier,
    document::{self, Keyed, Part},
    report::Report,
    review::{Effect, Review},
};
use crate::expr::parse::Place;

impl Rules {
    /// What looks mistaken and is not allowed, by file and position. Each call works it out anew.
    ///
    /// Each warning has a [name](Diagnostic::name), and `allow = ["name"]` on a definition says that
    /// it is meant. The manual's page on limits lists them.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let report = Report::default();
        let mut rules = document::read(self.sources(), Part::Rules, &report);
        document::take_ui(&mut rules);
        document::extend_abilities(&mut rules, &report);
        let tests = document::read(self.sources(), Part::Tests, &report);
        let review = Review::new(self.link(&report), &rules);
        let modifiers = modifiers(&review);
        abilities::review(&review);
        absent::review(&review);
        bounds::review(&review, &modifiers);
        caps::review(&review, &modifiers, &tests);
        chances::review(&review);
        cycles::review(&review);
        data::review(&review, &tests);
        factors::review(&review, &modifiers);
        idle::review(&review);
        periods::review(&review);
        readings::review(&review, &modifiers);
        stacks::review(&review);
        tags::review(&review, &tests);
        report.warnings(self.sources())
    }
}

/// A modifier, with an effect that has it and the place where it is written.
type Placed<'a> = (&'a Effect<'a>, &'a Modifier, Place);

/// In the order written.
fn modifiers<'a>(review: &'a Review) -> Vec<Placed<'a>> {
    let of = |effect: &'a Effect| {
        let pairs = effect.def.modifiers.iter().zip(effect.keys.list("modifiers"));
        pairs.map(move |(modifier, node)| (effect, modifier, node.at))
    };
    let mut all: Vec<_> = review.effects.iter().flat_map(of).collect();
    all.sort_by_key(|&(_, _, at)| at);
    all
}
