//! The dice of one case, the parts of the language that it uses, and its names.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::text::quoted;

/// A part of the language that a case may leave out.
#[derive(Clone, Copy)]
pub enum Part {
    Abilities,
    /// An ability's `let`, `extends` and `qualified`.
    AbilityKeys,
    Absent,
    Accepts,
    Archetypes,
    AtLeast,
    Bounds,
    Chains,
    Chance,
    Channels,
    Conditions,
    Copies,
    CostChecks,
    Costs,
    CueDetails,
    Cues,
    Curves,
    Data,
    Despawns,
    Durations,
    Exactly,
    Executions,
    Extends,
    Extremes,
    Features,
    FollowMax,
    Formulas,
    Fractions,
    Functions,
    GlobalTables,
    Globals,
    Grants,
    Groups,
    HalfCommits,
    Hooks,
    Immunity,
    Interception,
    Lets,
    LinkedCosts,
    Links,
    Lists,
    Mathematics,
    Merging,
    Messages,
    Meta,
    Mistakes,
    Modifiers,
    OnChange,
    Orders,
    Outer,
    Pause,
    Periods,
    Precision,
    Qualifiers,
    Random,
    RawWrites,
    Reads,
    Reflection,
    Remainders,
    Removal,
    Require,
    RollKeys,
    Rounding,
    /// Groups of actions, where `Groups` are those of modifiers.
    Rounds,
    Shuffles,
    Snapshots,
    SourceGone,
    Specs,
    Stacking,
    Strongest,
    Summons,
    TargetLimits,
    TightLimits,
    Triggers,
    Until,
    WaitUntil,
    Waits,
    While,
}

/// Asking and answering takes so many parts that they would seldom meet. So does working through links.
const TOGETHER: [&[Part]; 2] = {
    use Part::*;
    [
        &[Abilities, Chains, Costs, Messages, Outer],
        &[Abilities, Costs, Despawns, Hooks, LinkedCosts, Links, Lists, Reads, WaitUntil],
    ]
};

/// The tags that entities have. The queries also use their parents.
pub const STATES: &[&str] = &["State.Wet", "State.Hot", "State.Hot.Very", "Mark"];
/// The tags that effects and abilities are.
pub const KINDS: &[&str] = &["Kind.Fire", "Kind.Ice", "Other"];
/// Every channel under `Event` has the field `Amount`.
pub const CHANNELS: &[&str] = &["Event", "Event.Hit", "Event.Hit.Hard", "Ping"];
pub const DATA: &[&str] = &["Amount", "Extra"];

/// A kind of definition. Its names are a letter and a number.
#[derive(Clone, Copy)]
pub enum Kind {
    Attribute,
    Effect,
    Ability,
    Component,
    Archetype,
    Feature,
    Link,
}

impl Kind {
    pub const ALL: [Self; 7] = [
        Self::Attribute,
        Self::Effect,
        Self::Ability,
        Self::Component,
        Self::Archetype,
        Self::Feature,
        Self::Link,
    ];

    pub fn table(self) -> &'static str {
        ["attribute", "effect", "ability", "component", "archetype", "feature", "link"]
            [self as usize]
    }

    pub fn name(self, index: usize) -> String {
        format!("{}{index}", ["A", "E", "B", "C", "T", "F", "L"][self as usize])
    }
}

/// The random choices of one case. It is named for swarm testing, in which each case uses only some
/// [parts](Part) of the language.
pub struct Swarm {
    dice: RefCell<ChaCha8Rng>,
    parts: u128,
    pub counts: [usize; 7],
    pub tick_rate: u32,
    pub entities: usize,
    /// The effects before this one are lasting, and the others instant.
    pub first_instant: usize,
}

impl Swarm {
    pub fn new(seed: u64, whole_language: bool, forbidden: &[Part]) -> Self {
        let dice = RefCell::new(ChaCha8Rng::seed_from_u64(seed));
        let mut swarm =
            Self { dice, parts: 0, counts: [0; 7], tick_rate: 0, entities: 0, first_instant: 0 };
        let density = swarm.pick(&[35, 60, 85]);
        swarm.parts =
            (0..128).map(|bit| u128::from(swarm.odds(density) || whole_language) << bit).sum();
        for parts in TOGETHER.iter().filter(|_| swarm.odds(20)).collect::<Vec<_>>() {
            swarm.parts |= parts.iter().fold(0, |bits, &part| bits | 1 << part as u8);
        }
        // These two drown everything else, so they are rarer.
        let rare = [Part::Extremes, Part::TightLimits].into_iter().filter(|_| swarm.odds(60));
        swarm.parts &=
            !rare.chain(forbidden.iter().copied()).fold(0, |bits, part| bits | 1 << part as u8);

        let some = |wanted: bool| if wanted { swarm.between(1..=3) } else { 0 };
        let bundles = swarm.uses(Part::Archetypes);
        swarm.counts = [
            swarm.between(2..=5),
            swarm.between(2..=7),
            some(swarm.uses(Part::Abilities)),
            some(bundles) + usize::from(bundles && swarm.odds(50)),
            some(bundles),
            some(swarm.uses(Part::Features)),
            some(swarm.uses(Part::Links)).min(2),
        ];
        swarm.tick_rate = swarm.pick(&[1, 2, 4, 4, 10, 30]);
        // A list needs several to have an order.
        let fewest = if swarm.has(Kind::Link) && swarm.uses(Part::Lists) { 3 } else { 1 };
        swarm.entities = swarm.between(fewest..=4);
        swarm.first_instant =
            swarm.count(Kind::Effect) - swarm.between(0..=swarm.count(Kind::Effect) / 2);
        swarm
    }

    pub fn between(&self, range: RangeInclusive<usize>) -> usize {
        range.start()
            + self.dice.borrow_mut().next_u32() as usize % (range.end() - range.start() + 1)
    }

    pub fn odds(&self, percent: usize) -> bool {
        self.between(0..=99) < percent
    }

    pub fn pick<T: Copy>(&self, choices: &[T]) -> T {
        choices[self.between(0..=choices.len() - 1)]
    }

    /// One of the words, in quotes.
    pub fn word(&self, choices: &[&str]) -> String {
        quoted(self.pick(choices))
    }

    pub fn several<T>(&self, range: RangeInclusive<usize>, make: impl FnMut() -> T) -> Vec<T> {
        std::iter::repeat_with(make).take(self.between(range)).collect()
    }

    /// Draws until a draw gives something.
    pub fn until<T>(&self, mut draw: impl FnMut() -> Option<T>) -> T {
        loop {
            if let Some(found) = draw() {
                return found;
            }
        }
    }

    pub fn uses(&self, part: Part) -> bool {
        self.parts >> part as u8 & 1 == 1
    }

    pub fn maybe(&self, part: Part, percent: usize) -> bool {
        self.uses(part) && self.odds(percent)
    }

    pub fn count(&self, kind: Kind) -> usize {
        self.counts[kind as usize]
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.count(kind) > 0
    }

    pub fn any(&self, kind: Kind) -> String {
        kind.name(self.between(0..=self.count(kind) - 1))
    }

    /// Each name of a kind, at these odds.
    pub fn subset(&self, kind: Kind, percent: usize) -> Vec<String> {
        (0..self.count(kind)).filter(|_| self.odds(percent)).map(|index| kind.name(index)).collect()
    }
}
