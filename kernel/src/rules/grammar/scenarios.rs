//! The keys of scenarios and invariants.

use super::{
    Key, Kind, Menu, Noun, Shape,
    Shape::*,
    actions::{ACTIONS, BY, DATA, LEVEL, ON, STACKS, TAG, WHEN, verb},
    definitions::{BASES, RESTING_STATE},
    key, kind, required,
};
use crate::keyword::Reason;

const FEATURE: Shape = Name(Noun::Feature);
const COMPONENT: Shape = Name(Noun::Component);
const ARCHETYPE: Shape = Name(Noun::Archetype);

/// The top-level keys that stand beside the rules and are no part of them.
pub(crate) const TESTS: Kind = kind(
    "file",
    &[&[
        key(
            "scenario",
            List(&Table(&SCENARIO)),
            "Scripts that test the rules, each in a new world.",
        ),
        key("invariant", List(&Table(&INVARIANT)), "Conditions that must always hold."),
    ]],
);

const SCENARIO: Kind = kind(
    "scenario",
    &[&[
        required("name", Text, "What it shows."),
        key("seed", Whole(0, u64::MAX), "The seed of its rolls (0)."),
        key("allow_refusals", Flag, "Whether a step without `refused` may be refused (false)."),
        required("script", List(&Choice(&STEP)), "Its steps, in order."),
    ]],
);

const INVARIANT: Kind = kind(
    "invariant",
    &[&[
        required("name", Text, "What it promises."),
        required("holds", Value, "A condition about `target`, for every entity at every tick."),
        key("archetype", ARCHETYPE, "Narrows it to this archetype and its descendants."),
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
    groups: &[ACTIONS, STEPS],
    shared: &[WHEN, key("refused", Word(&REASONS), "The reason for which it must be refused.")],
};

const RECEIVERS: &[Key] = &[required("to", ARCHETYPE, "The archetype, with its descendants.")];

const STEPS: &[Kind] = &[
    verb!(
        "spawn",
        Text,
        "Spawns an entity, which later steps call by this name.",
        &[
            key("archetype", ARCHETYPE, "Its archetype. Without one it has every attribute."),
            key("attributes", BASES, "Bases to add or override."),
        ]
    ),
    verb!("wait", Value, "Steps the world for so many seconds."),
    verb!("expect", OneOrList(&Value), "Conditions that must hold now."),
    verb!(
        "make_spec",
        Name(Noun::Effect),
        "Makes a spec of this effect, to apply later.",
        &[
            required("as", Text, "The name that `apply_spec` will use."),
            Key { required: true, ..BY },
            LEVEL,
            DATA,
        ]
    ),
    verb!(
        "apply_spec",
        Text,
        "Applies a spec that `make_spec` made.",
        &[Key { required: true, ..ON }, STACKS,]
    ),
    verb!(
        "feature",
        FEATURE,
        "Moves this feature.",
        &[required(
            "to",
            OneOrList(&RESTING_STATE),
            "A resting state, or the two ends of a range.",
        )]
    ),
    verb!("feature_ready", FEATURE, "Lets this parked feature go on."),
    verb!("feature_failed", FEATURE, "Fails the step in which this feature is parked."),
    verb!("feature_cancel", FEATURE, "Returns this parked feature to its last resting state."),
    verb!("request", COMPONENT, "Requests this component for an archetype.", RECEIVERS),
    verb!("release", COMPONENT, "Takes back one request for this component.", RECEIVERS),
    verb!(
        "extension_event",
        TAG,
        "Sends this to the game's extension handlers.",
        &[Key { required: true, ..ON }]
    ),
];
