//! Warns of rules that load, but may not do what their designer meant.

mod abilities;
mod absent;
mod allow;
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
mod summons;
mod tags;

use alloc::vec::Vec;

pub(crate) use scenarios::in_tests;

use super::{
    Diagnostic, Rules,
    defs::Modifier,
    document::{self, Keyed, Node, Part, Value},
    report::Report,
    review::{Effect, Review},
};
use crate::{
    expr::parse::{Form, Syntax},
    place::Place,
};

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
        summons::review(&review);
        tags::review(&review, &tests);
        report.warnings(self.sources())
    }
}

/// The actions that always run, on the source or the target, with those in such groups.
fn sure_actions(actions: &[Node]) -> Vec<&Node> {
    let (mut open, mut sure) = (Vec::from_iter(actions), Vec::new());
    while let Some(action) = open.pop() {
        let is_computed = |it: &Node| {
            !matches!(&it.value, Value::Expression(Syntax { form: Form::Number { .. }, .. }))
        };
        let may_skip = action.has("when") || action.get("repeat").is_some_and(is_computed);
        let is_on = |word| action.word("on").is_some_and(|on| on.eq_ignore_ascii_case(word));
        if !may_skip && (!action.has("on") || is_on("source") || is_on("target")) {
            open.extend(action.list("do").iter().filter(|_| !action.has("summon")));
            sure.push(action);
        }
    }
    sure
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
