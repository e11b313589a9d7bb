//! Works out how far lasting modifiers can take an attribute.

use super::Placed;
use crate::{
    aggregate::{Term, Terms, aggregate},
    keyword::Operation,
    num::{Arithmetic, Num},
    rules::review::{Effect, Review},
};

/// The least and the greatest.
pub(super) type Range = (Num, Num);

/// A modifier at its strongest, if it can be worked out, and whether it may be any other number too.
pub(super) fn pull(review: &Review, &(effect, modifier, _): &Placed) -> (Option<Term>, bool) {
    let (operation, group) = (modifier.operation, modifier.group);
    let times = most_at_once(effect, group.is_some()).to_count();
    let term = review.link.by_default(&modifier.value, &effect.def.inputs).map(|value| Term {
        magnitude: operation.scale(value, times, &Arithmetic::default()),
        group,
        channel: 0,
        operation,
    });
    (term, review.link.constant(&modifier.value).is_none())
}

/// How far some modifiers can take an attribute together, as if they were all in one channel.
pub(super) struct Reach {
    /// The factor and the offset of those that lower it, and of those that raise it.
    lines: [(Num, Num); 2],
    overrides: Option<Range>,
    /// The lowest `at_most` and the highest `at_least`.
    bounds: Range,
    /// Whether some magnitude is no constant.
    pub is_open: bool,
}

impl Reach {
    pub fn of(pulls: &[(Option<Term>, bool)]) -> Self {
        let terms = || pulls.iter().filter_map(|pull| pull.0);
        let is_override = |term: &Term| term.operation == Operation::Override;
        let lowers = |term: &Term| {
            (term.magnitude < term.operation.neutral()) != (term.operation == Operation::Divide)
        };
        let line = |down: bool| {
            let chosen = terms().filter(|term| !is_override(term) && !term.operation.is_bound());
            let chosen = chosen.filter(|term| lowers(term) == down);
            // A factor counts only down to 0, so that two minuses make no plus.
            let chosen = chosen.map(|term| match term.operation.neutral() == Num::ONE {
                true => Term { magnitude: term.magnitude.max(Num::ZERO), ..term },
                false => term,
            });
            let through =
                |base, mut terms: Terms| aggregate(base, &mut terms, &Arithmetic::default());
            let factors = chosen.clone().filter(|term| term.operation.neutral() == Num::ONE);
            (through(Num::ONE, factors.collect()), through(Num::ZERO, chosen.collect()))
        };
        let of =
            |operation| terms().filter(move |it| it.operation == operation).map(|it| it.magnitude);
        let overrides = || of(Operation::Override);
        Self {
            lines: [true, false].map(line),
            overrides: overrides().min().zip(overrides().max()),
            bounds: (
                of(Operation::AtMost).min().unwrap_or(Num::MAX),
                of(Operation::AtLeast).max().unwrap_or(Num::MIN),
            ),
            is_open: pulls.iter().any(|pull| pull.1),
        }
    }

    pub fn starting_at(&self, bases: Range) -> Range {
        let ends = self
            .lines
            .iter()
            .flat_map(|&(factor, offset)| [bases.0, bases.1].map(|base| base * factor + offset));
        let overrides = self.overrides.into_iter().flat_map(|range| [range.0, range.1]);
        let held = (bases.0.min(self.bounds.0), bases.1.max(self.bounds.1));
        ends.chain(overrides).fold(held, |range, end| (range.0.min(end), range.1.max(end)))
    }
}

/// How many times over one entity can have an effect's modifier.
pub(super) fn most_at_once(effect: &Effect, is_in_group: bool) -> Num {
    let def = effect.def;
    let guards_itself =
        def.require.is_some() || def.immune_to.as_ref().is_some_and(|it| def.identity.matches(it));
    let is_single = is_in_group || effect.is_innate && !effect.is_applied || guards_itself;
    match def.stacking {
        Some(stacking) if is_single || !stacking.by_source => {
            Num::from_count(if stacking.scale { stacking.limit.into() } else { 1 })
        }
        None if is_single => Num::ONE,
        _ => Num::MAX,
    }
}
