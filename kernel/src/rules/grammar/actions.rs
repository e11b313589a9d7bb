//! The keys of actions, and of the steps of an ability's script.

use super::{Key, Kind, Menu, Noun, Shape, Shape::*, key, kind, required};

pub(super) const TAG: Shape = Name(Noun::Tag);
const EFFECT: Shape = Name(Noun::Effect);
const ABILITY: Shape = Name(Noun::Ability);
pub(super) const NUMBERS: Shape = Map(Noun::Data, &Value);

pub(super) const WHEN: Key = key("when", Value, "A condition: this is skipped unless it holds.");
pub(super) const MATCH: Key = key(
    "match",
    Word(&["exact", "partial"]),
    "Whether only the channel itself is heard (the default), or its descendants too.",
);
pub(super) const ON: Key = key(
    "on",
    Text,
    "The target: \"target\", \"source\", \"sender\" or \"targets\"; in a scenario, an entity.",
);
pub(super) const BY: Key =
    key("by", Text, "The source: \"source\", \"target\" or \"sender\"; in a scenario, an entity.");
pub(super) const LEVEL: Key =
    key("level", Value, "The level. By default that of the effect or ability at hand, else 1.");
pub(super) const STACKS: Key = key("stacks", Value, "How many stacks to apply at once (1).");
pub(super) const DATA: Key =
    key("data", NUMBERS, "Numbers by name, over those of the effect or ability at hand.");

const PARTIES: &[Key] = &[ON, BY];
const TARGETS: Key =
    key("targets", OneOrList(&Text), "The entities that `on = \"targets\"` will run for.");
const FEWER: Key = key("stacks", Value, "How many stacks to take from each instance (all).");
const SELECTION: &[Key] = &[
    key("from", Text, "Takes only the instances that this entity applied."),
    key("oldest", Value, "Takes only so many instances, the first applied first."),
    key("newest", Value, "Takes only so many instances, the last applied first."),
];

/// The kind of table that the key `$verb` picks.
macro_rules! verb {
    ($verb:literal, $shape:expr, $help:literal $(, $group:expr)* $(,)?) => {
        kind($verb, &[&[required($verb, $shape, $help)] $(, $group)*])
    };
}
pub(super) use verb;

pub(super) const ACTIONS: &[Kind] = &[
    verb!("apply", EFFECT, "Applies this effect.", PARTIES, &[LEVEL, STACKS, DATA]),
    verb!(
        "remove",
        EFFECT,
        "Removes this effect's instances; \"self\" is the instance at hand.",
        PARTIES,
        &[FEWER],
        SELECTION,
    ),
    verb!(
        "remove_matching",
        Query,
        "Removes the effects that match this query.",
        PARTIES,
        &[FEWER],
        SELECTION,
    ),
    verb!(
        "adjust",
        Query,
        "Changes the time left of the timed effects that match this query.",
        PARTIES,
        &[required("seconds", Value, "Added to the time left, leaving at least one tick.")],
        SELECTION,
    ),
    Kind {
        one_of: &["value", "add"],
        ..verb!(
            "set",
            Name(Noun::Attribute),
            "Changes this attribute's base.",
            PARTIES,
            &[key("value", Value, "The new base."), key("add", Value, "Added to the base.")],
        )
    },
    verb!(
        "set_data",
        Name(Noun::Data),
        "Rewrites this number in the data of the effect at hand.",
        PARTIES,
        &[required("value", Value, "The new number.")],
    ),
    verb!("add_tag", TAG, "Adds one to the entity's own count of this tag.", PARTIES),
    verb!("remove_tag", TAG, "Takes one from the entity's own count of this tag.", PARTIES),
    verb!(
        "set_global",
        Name(Noun::Global),
        "Changes this global.",
        PARTIES,
        &[required("value", Value, "The new number.")],
    ),
    verb!("grant", ABILITY, "Gives the target this ability.", PARTIES, &[LEVEL]),
    verb!(
        "revoke",
        ABILITY,
        "Takes back the target's newest own grant of this ability.",
        PARTIES,
        &[key("level", Value, "Takes only a grant of this level.")],
    ),
    verb!("activate", ABILITY, "Starts this ability of `by`.", PARTIES, &[DATA, TARGETS]),
    verb!("cancel", Query, "Cancels the target's running abilities that match.", PARTIES),
    verb!("send", TAG, "Sends a message on this channel to the target.", PARTIES, &[DATA, TARGETS]),
    verb!("broadcast", TAG, "Sends a message on this channel to all.", PARTIES, &[DATA, TARGETS]),
    verb!("cue", TAG, "Reports this cue to the presentation.", PARTIES),
    verb!("despawn", Text, "Despawns this entity, once the queue of jobs is empty.", &[BY]),
];

pub(super) const HOOK: Shape =
    List(&Choice(&Menu { name: "action", groups: &[ACTIONS], shared: &[WHEN] }));

const STEPS: &[Kind] = &[
    verb!("wait", Value, "Waits so many seconds."),
    verb!(
        "wait_for",
        TAG,
        "Waits for a message on this channel.",
        &[MATCH, key("timeout", Value, "Seconds after which the ability is cancelled.")],
    ),
    verb!("commit", True, "Pays the cost and starts the cooldown here, not on activation."),
    verb!("end", True, "Ends the ability."),
];

pub(super) const SCRIPT: Shape =
    List(&Choice(&Menu { name: "script step", groups: &[ACTIONS, STEPS], shared: &[WHEN] }));

const TRIGGERS: &[Kind] = &[
    verb!("message", TAG, "Starts the ability on a message on this channel.", &[MATCH]),
    verb!("tag_added", TAG, "Starts the ability when its owner gains this tag."),
    verb!("tag_present", TAG, "Starts the ability when this tag comes; cancels it when it goes."),
];

pub(super) const TRIGGER: Shape =
    Choice(&Menu { name: "trigger", groups: &[TRIGGERS], shared: &[] });
