//! Warns of lasting modifiers on a `min` or a `max`. Bounds hold the base too, so a stat that nothing
//! writes stays where its bound has pushed it.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format, vec,
    vec::Vec,
};

use super::{
    Placed,
    reach::{Range, Reach, pull},
};
use crate::{
    id::AttributeId,
    num::Num,
    rules::{
        defs::{AttributeDef, Bound, ComponentDef, FollowMax},
        document::{Keyed, Table},
        review::{Review, Written, each_key},
        warning::Warning,
    },
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Min,
    Max,
}

/// How a stat comes to end elsewhere than it began.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Harm {
    /// Its bound holds it back from the start, and does not let it go later.
    StartsPast,
    Pushed,
    /// `follow_max = "gain"` gives it more than the cap took.
    Gains,
    /// `follow_max = "ratio"` cannot bring it back from 0, or from its `min`.
    Sticks,
}

pub(super) fn review(review: &Review, modifiers: &[Placed], tests: &Table) {
    let (link, defs) = (review.link, review.link.defs);
    let (written, bases) = (written(review, tests), Bases::of(review));
    let mut pulls = BTreeMap::<AttributeId, Vec<_>>::new();
    for placed in modifiers {
        pulls.entry(placed.1.attribute).or_default().push(pull(review, placed));
    }
    let reaches: BTreeMap<_, _> = pulls.iter().map(|(&id, all)| (id, Reach::of(all))).collect();
    // For each bound, the stat that comes off worst.
    let mut harmed = BTreeMap::<(AttributeId, Side), (Harm, AttributeId)>::new();
    for (stat, def) in defs.names.ids::<AttributeId>().zip(&defs.attributes) {
        for (side, bound) in [(Side::Min, def.min), (Side::Max, def.max)] {
            if let Some(bound) = bound.and_then(Bound::attribute)
                && let Some(reach) = reaches.get(&bound)
                && !def.meta
                && !written.contains(&stat)
                && !side.warning().is_allowed_by(&review.attribute(stat).node)
            {
                let bound_def = &defs.attributes[bound.index()];
                let harm = |(base, starts): (Num, Range)| {
                    let reached = held(bound_def, reach.starting_at(starts));
                    let reached = match reach.is_open || written.contains(&bound) {
                        true => (reached, held(bound_def, (Num::MIN, Num::MAX))),
                        false => (reached, reached),
                    };
                    harm(def, side, base, starts, reached)
                };
                if let Some(harm) = bases.pairs(stat, bound).filter_map(harm).min() {
                    let worst = harmed.entry((bound, side)).or_insert((harm, stat));
                    *worst = (harm, stat).min(*worst);
                }
            }
        }
    }
    for placed @ &(effect, modifier, at) in modifiers {
        for side in [Side::Min, Side::Max] {
            let Some(&(harm, stat)) = harmed.get(&(modifier.attribute, side)) else { continue };
            let (alone, starts) =
                (Reach::of(&[pull(review, placed)]), bases.range(modifier.attribute));
            let tightens = |start| match side {
                Side::Min => alone.starting_at((start, start)).1 > start,
                Side::Max => alone.starting_at((start, start)).0 < start,
            };
            let tightens = tightens(starts.0) || tightens(starts.1);
            let (stat, bound) = (link.name(stat), review.attribute(modifier.attribute));
            let (key, operation) =
                if side == Side::Min { ("min", "at_least") } else { ("max", "at_most") };
            let (is_to_blame, why) = match harm {
                Harm::StartsPast => (true, "nothing moves it back"),
                Harm::Pushed => (tightens || alone.is_open, "nothing moves it back"),
                Harm::Gains => (true, "`follow_max = \"gain\"` adds every rise to it for good"),
                Harm::Sticks => {
                    (tightens, "no `follow_max = \"ratio\"` brings it back from so low")
                }
            };
            if is_to_blame {
                let name = &bound.name;
                let message = format!(
                    "`{name}` bounds the base of `{stat}` too, and {why}; drop the `{key}` of \
                     `{stat}`, and bound it with an `{operation}` modifier, which leaves its base alone"
                );
                link.report.warn(side.warning(), &[&effect.keys, &bound.node], at, message);
            }
        }
    }
}

impl Side {
    fn warning(self) -> Warning {
        match self {
            Self::Min => Warning::FloorNotRestored,
            Self::Max => Warning::CapNotRestored,
        }
    }
}

/// For a stat that starts at `base`, whose bound starts within `starts`, is known to reach the first
/// range, and may reach the second.
fn harm(
    stat: &AttributeDef,
    side: Side,
    base: Num,
    starts: Range,
    (known, possible): (Range, Range),
) -> Option<Harm> {
    let is_past = |range: Range| if side == Side::Min { range.1 > base } else { range.0 < base };
    match stat.follow_max.filter(|_| side == Side::Max) {
        None if is_past(starts) => Some(Harm::StartsPast),
        None => is_past(possible).then_some(Harm::Pushed),
        // One that starts full stays full.
        Some(FollowMax::Gain) => (base < starts.1).then_some(Harm::Gains),
        Some(FollowMax::Ratio) => {
            let floor = if let Some(Bound::Number(min)) = stat.min { min } else { Num::ZERO };
            let meets_floor = base < starts.1 && base * known.0 < floor * starts.1;
            (base > floor && (known.0.on_grid() <= Num::ZERO || meets_floor))
                .then_some(Harm::Sticks)
        }
    }
}

/// A range within the bounds of an attribute that are numbers.
fn held(def: &AttributeDef, range: Range) -> Range {
    let number = |bound, or| if let Some(Bound::Number(number)) = bound { number } else { or };
    let hold = |value: Num| value.min(number(def.max, Num::MAX)).max(number(def.min, Num::MIN));
    (hold(range.0), hold(range.1))
}

/// The attributes that the rules write, and those with `follow_max` that a scenario shows the game to.
fn written(review: &Review, tests: &Table) -> BTreeSet<AttributeId> {
    let defs = review.link.defs;
    let costs = defs.abilities.iter().flat_map(|def| &def.cost).map(|cost| cost.attribute);
    let entries = defs.effects.iter().flat_map(|def| &def.execute).map(|entry| entry.attribute);
    let mut written: BTreeSet<_> = costs.chain(entries).collect();
    let set = |Written { key, node, .. }: Written| {
        defs.names.find::<AttributeId>(node.text().filter(|_| key == "set")?)
    };
    review.each_key(|key| written.extend(set(key)));
    each_key(tests, &[], |key| {
        written.extend(set(key).filter(|it| defs.attributes[it.index()].follow_max.is_some()));
    });
    written
}

/// The bases that entities start with.
struct Bases<'a> {
    review: &'a Review<'a>,
    /// By attribute: each base, with the archetype or component that gives it.
    given: Vec<Vec<(Num, &'a ComponentDef)>>,
    ranges: Vec<Option<Range>>,
}

impl<'a> Bases<'a> {
    fn of(review: &'a Review<'a>) -> Self {
        let defs = review.link.defs;
        let mut given = vec![Vec::new(); defs.attributes.len()];
        for giver in defs.archetypes.iter().map(|def| &def.gives).chain(&defs.components) {
            for &(attribute, base) in &giver.attributes {
                given[attribute.index()].push((base, giver));
            }
        }
        let range = |all: &Vec<(Num, _)>| {
            all.iter().map(|it| it.0).min().zip(all.iter().map(|it| it.0).max())
        };
        Self { review, ranges: given.iter().map(range).collect(), given }
    }

    fn by_default(&self, attribute: AttributeId) -> Num {
        self.review.link.defs.attributes[attribute.index()].base
    }

    fn range(&self, attribute: AttributeId) -> Range {
        self.ranges[attribute.index()].unwrap_or([self.by_default(attribute); 2].into())
    }

    /// Each base of a stat, with those that its bound can have beside it.
    fn pairs(&self, stat: AttributeId, bound: AttributeId) -> impl Iterator<Item = (Num, Range)> {
        let given = &self.given[stat.index()];
        let has_default = |id: AttributeId| {
            self.given[id.index()].is_empty() || self.review.attribute(id).node.has("base")
        };
        let default = (self.by_default(stat), [self.by_default(bound); 2].into());
        let pairs = given.iter().map(move |&(base, giver)| {
            let all = &giver.attributes;
            let beside = all.binary_search_by_key(&bound, |it| it.0).map(|place| all[place].1);
            (base, beside.map_or(self.range(bound), |it| (it, it)))
        });
        pairs.chain((has_default(stat) && has_default(bound)).then_some(default))
    }
}
