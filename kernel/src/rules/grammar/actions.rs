//! The keys of hooks, of the steps of an ability's script, and of triggers.

use crate::{
    action::{ActionKind, Allowed, GROUP},
    keyword::keywords,
    shape::{Key, Kind, Menu, Noun, Shape, Shape::*, key, verb},
};

pub(super) const TAG: Shape = Name(Noun::Tag);
pub(super) const NUMBERS: Shape = Map(Noun::Data, &Value);

pub(super) const WHEN: Key = key("when", Value, "A condition: this is skipped unless it holds.");
pub(super) const MATCH: Key = key(
    "match",
    Word(&["exact", "partial"]),
    "Whether only the channel itself is heard (the default), or its descendants too.",
);

/// The verbs of each action, then the group, and then those that only one menu has.
pub(super) type Verbs = [&'static [Kind]; ActionKind::ALL.len() + 2];

pub(super) const fn actions_and(own: &'static [Kind], in_scenario: bool) -> Verbs {
    let mut verbs: Verbs = [own; _];
    verbs[ActionKind::ALL.len()] = &[GROUP];
    let mut index = 0;
    while index < ActionKind::ALL.len() {
        let action = ActionKind::ALL[index];
        let fits = in_scenario || !matches!(action.allowed(), Allowed::InScenario);
        verbs[index] = if fits { action.verbs() } else { &[] };
        index += 1;
    }
    verbs
}

const HOOK_VERBS: Verbs = actions_and(&[], false);

pub(crate) const HOOK: Shape =
    List(&Choice(&Menu { name: "action", groups: &HOOK_VERBS, shared: &[WHEN] }));

keywords! {
    /// The steps of a script that are no actions.
    pub(crate) ScriptVerb {
        Wait "wait",
        WaitFor "wait_for",
        Commit "commit",
        End "end",
        WaitUntil "wait_until",
    }
}

const TIMEOUT: Key = key("timeout", Value, "Seconds after which the ability is cancelled.");

const STEPS: &[Kind] = &[
    verb(ScriptVerb::Wait.as_str(), Value, "Waits so many seconds.", &[]),
    verb(
        ScriptVerb::WaitFor.as_str(),
        TAG,
        "Waits for a message on this channel.",
        &[&[MATCH, TIMEOUT]],
    ),
    verb(
        ScriptVerb::Commit.as_str(),
        TrueOr(&["cost", "cooldown"]),
        "Pays the cost and starts the cooldown here, not on activation; or only one of them.",
        &[],
    ),
    verb(ScriptVerb::WaitUntil.as_str(), Value, "Waits until this condition holds.", &[&[TIMEOUT]]),
    verb(ScriptVerb::End.as_str(), True, "Ends the ability.", &[]),
];

const SCRIPT_VERBS: Verbs = actions_and(STEPS, false);

pub(super) const SCRIPT: Shape =
    List(&Choice(&Menu { name: "script step", groups: &SCRIPT_VERBS, shared: &[WHEN] }));

keywords! {
    /// What can start an ability.
    pub(crate) TriggerVerb {
        Message "message",
        TagAdded "tag_added",
        TagPresent "tag_present",
    }
}

const TRIGGERS: &[Kind] = &[
    verb(
        TriggerVerb::Message.as_str(),
        TAG,
        "Starts the ability on a message on this channel.",
        &[&[MATCH]],
    ),
    verb(
        TriggerVerb::TagAdded.as_str(),
        TAG,
        "Starts the ability when its owner gains this tag.",
        &[],
    ),
    verb(
        TriggerVerb::TagPresent.as_str(),
        TAG,
        "Starts the ability when this tag comes; cancels it when it goes.",
        &[],
    ),
];

pub(super) const TRIGGER: Shape =
    Choice(&Menu { name: "trigger", groups: &[TRIGGERS], shared: &[] });
