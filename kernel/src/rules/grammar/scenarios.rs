//! The keys of scenarios and invariants.

use super::{
    actions::{NUMBERS, Verbs, WHEN, actions_and},
    definitions::ALLOW,
};
use crate::{
    action::{BY, DATA, LEVEL},
    keyword::{Reason, keywords},
    shape::{Key, Kind, Menu, Noun, Shape, Shape::*, key, kind, required, verb},
};

const ARCHETYPE: Shape = Name(Noun::Archetype);

/// The top-level keys that stand beside the rules and are no part of them.
pub(crate) const TESTS: Kind = kind(
    "file",
    &[&[
        key(
            "scenario",
            List(&Table(&SCENARIO)),
            "Scripts that test the rules, each in a world of its own.",
        ),
        key("invariant", List(&Table(&INVARIANT)), "Conditions that must always hold."),
    ]],
);

const SCENARIO: Kind = kind(
    "scenario",
    &[&[
        required("name", Text, "What it shows."),
        key("seed", Whole(0, u64::MAX), "The seed of its rolls (0)."),
        key("start", Text, "A save to begin from, migrated; its named entities are known."),
        key("allow_refusals", Flag, "Whether a step without `refused` may be refused (false)."),
        key(
            "allow_faults",
            Flag,
            "Whether it passes despite a fault such as a division by zero (false).",
        ),
        key("balance", OneOrList(&Value), "What `simulate` must find, as in \"mean(Win) > 0.45\"."),
        required("script", List(&Choice(&STEP)), "Its steps, in order."),
        ALLOW,
    ]],
);

const INVARIANT: Kind = kind(
    "invariant",
    &[&[
        required("name", Text, "What it promises."),
        required("holds", Value, "A condition about `target`, for every entity at every tick."),
        key("archetype", ARCHETYPE, "Narrows it to this archetype and its descendants."),
        ALLOW,
    ]],
);

const REASONS: [&str; Reason::ALL.len()] = {
    let mut words = [""; Reason::ALL.len()];
    let mut index = 0;
    while index < words.len() {
        words[index] = Reason::ALL[index].as_str();
        index += 1;
    }
    words
};

const STEP: Menu = Menu {
    name: "scenario step",
    groups: &VERBS,
    shared: &[WHEN, key("refused", Word(&REASONS), "The reason for which it must be refused.")],
};

const VERBS: Verbs = actions_and(STEPS, true);

keywords! {
    /// The steps of a scenario that are no actions.
    pub(crate) ScenarioVerb {
        Wait "wait",
        Expect "expect",
        MakeSpec "make_spec",
        Import "import",
        Find "find",
        Bot "bot",
        WaitUntil "wait_until",
        Measure "measure",
    }
}

const STEPS: &[Kind] = &[
    verb(ScenarioVerb::Wait.as_str(), Value, "Steps the world for so many seconds.", &[]),
    verb(ScenarioVerb::Expect.as_str(), OneOrList(&Value), "Conditions that must hold now.", &[]),
    verb(
        ScenarioVerb::MakeSpec.as_str(),
        Name(Noun::Effect),
        "Makes a spec of this effect, to apply later.",
        &[&[
            required("as", Text, "The name that `apply_spec` will use."),
            Key { required: true, ..BY },
            LEVEL.key(Value),
            DATA.key(NUMBERS),
        ]],
    ),
    verb(
        ScenarioVerb::Import.as_str(),
        OneOrList(&Text),
        "Exports these entities, and imports them again as new ones.",
        &[&[required("as", OneOrList(&Text), "What later steps call the new ones.")]],
    ),
    verb(
        ScenarioVerb::Find.as_str(),
        Text,
        "Gives this name to a living entity that has none in the script, such as a summoned one.",
        &[&[
            required("archetype", Name(Noun::Archetype), "The archetype that it was spawned with."),
            key(
                "nth",
                Value,
                "Which of those, from the oldest (0), or if negative the newest (-1).",
            ),
        ]],
    ),
    verb(
        ScenarioVerb::Bot.as_str(),
        Entity,
        "Plays this entity from now on, while the scenario waits.",
        &[&[
            key("every", Value, "Seconds between its turns (one tick)."),
            required(
                "try",
                Actions,
                "It takes the first of these that applies and is not refused.",
            ),
        ]],
    ),
    verb(
        ScenarioVerb::WaitUntil.as_str(),
        Value,
        "Steps the world until this condition holds.",
        &[&[key("timeout", Value, "Seconds after which the script goes on all the same.")]],
    ),
    verb(
        ScenarioVerb::Measure.as_str(),
        Map(Noun::Measure, &Value),
        "Notes these values under their names, for `simulate`.",
        &[],
    ),
];
