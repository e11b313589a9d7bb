//! What the columns of the table hold, and the keys that several actions share.

use crate::shape::{Key, Kind, Shape, key, verb};

/// Where the rules may say an action. A game may give any action as a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Allowed {
    /// In any hook, script or scenario.
    Anywhere,
    /// The same, but not in a feature's hooks, which have no entity.
    WithEntity,
    /// Only in an effect's hooks.
    InEffect,
    /// Only in a scenario.
    InScenario,
    /// Nowhere: it has no verb.
    Nowhere,
}

/// What an action makes of a target, `on`, and of a source, `by`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Parties {
    /// It is done to `on`, and comes from `by`.
    OnAndBy,
    /// The same, but `by` owns it, so a refusal is reported for `by`.
    OwnedBy,
    /// The same, but the verb's own value stands for `on`, unless that is a list.
    NamedByVerb,
    /// It needs `on`, and takes no `by`.
    OnlyOn,
    /// It has no target. It takes `on` all the same, which a scenario's `by` defaults to.
    OnlyBy,
    /// It takes `on` and `by`, and uses neither.
    Ignored,
    /// As `OnlyBy`, and it takes `do`, a group on the entity that it makes.
    Summons,
    /// It takes neither.
    Neither,
}

const ON: Key = key(
    "on",
    Shape::Entity,
    "The target, such as \"source\" or \"target.Owner\"; or a list, such as \"targets\".",
);
pub(crate) const BY: Key =
    key("by", Shape::Entity, "The source, such as \"target\", \"sender\" or \"outer\".");

const WHERE: Key = key("where", Shape::Value, "Keeps the members of a list of which this holds.");
const SORT: Key = key("sort", Shape::Value, "Orders a list by this value, lowest first.");
const TAKE: Key = key("take", Shape::Value, "Keeps only the first so many of a list.");
const DO: Key = key("do", Shape::Actions, "Actions with the new entity as their `target`.");

/// Several actions as one. It is no command: only its actions are.
pub(crate) const GROUP: Kind = verb(
    "do",
    Shape::Actions,
    "A group of actions, which see its `on` as `target`.",
    &[Parties::OnAndBy.keys(), &[key("repeat", Shape::Value, "How many times it runs (1).")]],
);

impl Parties {
    pub(super) const fn keys(self) -> &'static [Key] {
        match self {
            Self::OnAndBy | Self::OwnedBy | Self::NamedByVerb | Self::OnlyBy | Self::Ignored => {
                &[ON, BY, WHERE, SORT, TAKE]
            }
            Self::Summons => &[ON, BY, WHERE, SORT, TAKE, DO],
            Self::OnlyOn => &[Key { required: true, ..ON }, WHERE, SORT, TAKE],
            Self::Neither => &[],
        }
    }
}

/// A verb or a key as the table gives it. The type of its field gives the shape of its value.
#[derive(Clone, Copy)]
pub(crate) struct Word {
    pub name: &'static str,
    help: &'static str,
    shape: Option<Shape>,
    one_of: &'static [&'static str],
}

pub(super) const fn word(name: &'static str, help: &'static str) -> Word {
    Word { name, help, shape: None, one_of: &[] }
}

impl Word {
    /// For a verb whose value has another shape than its field gives.
    pub(super) const fn taking(self, shape: Shape) -> Self {
        Self { shape: Some(shape), ..self }
    }

    /// For a verb that needs exactly one of these keys.
    pub(super) const fn needing_one_of(self, one_of: &'static [&'static str]) -> Self {
        Self { one_of, ..self }
    }

    pub const fn key(self, shape: Shape) -> Key {
        key(self.name, shape, self.help)
    }
}

pub(crate) const LEVEL: Word =
    word("level", "The level. By default that of the effect or ability at hand, else 1.");
pub(crate) const DATA: Word =
    word("data", "Numbers by name, over those of the effect or ability at hand.");
pub(super) const STACKS: Word = word("stacks", "How many stacks to apply at once (1).");
pub(super) const TARGETS: Word =
    word("targets", "The entities that `on = \"targets\"` will run for.");
pub(super) const FROM: Word = word("from", "Takes only the instances that this entity applied.");
pub(super) const OLDEST: Word =
    word("oldest", "Takes only so many instances, the first applied first.");
pub(super) const NEWEST: Word =
    word("newest", "Takes only so many instances, the last applied first.");
pub(super) const DURATION: Word =
    word("duration", "Seconds that it lasts, or \"infinite\", in place of the effect's own.");
pub(super) const ARCHETYPE: Word =
    word("archetype", "Its archetype. Without one it has every attribute.");
pub(super) const BASES: Word = word("attributes", "Bases to add or override.");
pub(super) const LINKS: Word = word("links", "Its links, which are set before its effects land.");
pub(super) const ADD: Word = word("add", "Added to the base.");
pub(super) const NEW_NUMBER: Word = word("value", "The new number.");
pub(super) const RECEIVERS: Word = word("to", "The archetype, with its descendants.");
pub(super) const STATES: Word = word("to", "A resting state, or the two ends of a range.");

pub(crate) const RESTING_STATE: Shape = Shape::Word(&[
    "terminal",
    "uninstalled",
    "status_known",
    "installed",
    "registered",
    "loaded",
    "active",
]);

/// The keys of one field. It needs its key unless it has a default, or several to choose from.
pub(super) const fn keys<const N: usize>(
    words: [Word; N],
    shape: Option<Shape>,
    has_default: bool,
) -> [Key; N] {
    let mut keys = [ON; N];
    let mut index = 0;
    while index < N {
        let shape = shape.expect("a field of this type cannot be written, so it takes no key");
        keys[index] = Key { required: N == 1 && !has_default, ..words[index].key(shape) };
        index += 1;
    }
    keys
}

/// The shape of a verb's value: that of the first field that can be written and has no key. Where
/// there is none, the verb names an entity.
pub(super) const fn object(fields: &[(Option<Shape>, &[Word])]) -> Shape {
    match fields {
        [(Some(shape), []), ..] => *shape,
        [_, rest @ ..] => object(rest),
        [] => Shape::Entity,
    }
}

/// The tables that an action's verbs pick.
pub(super) const fn verbs<const N: usize>(
    words: [Word; N],
    object: Shape,
    groups: &'static [&'static [Key]],
) -> [Kind; N] {
    let mut kinds = [verb("", object, "", groups); N];
    let mut index = 0;
    while index < N {
        let Word { name, help, shape, one_of } = words[index];
        let shape = if let Some(shape) = shape { shape } else { object };
        kinds[index] = Kind { one_of, ..verb(name, shape, help, groups) };
        index += 1;
    }
    kinds
}
