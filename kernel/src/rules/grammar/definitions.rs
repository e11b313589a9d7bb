//! The keys of what a rule set defines.

use super::actions::{HOOK, MATCH, NUMBERS, SCRIPT, TAG, TRIGGER, WHEN};
use crate::{
    action::RESTING_STATE,
    rules::warning::Warning,
    shape::{Key, Kind, Noun, Shape, Shape::*, key, kind, required},
};

const TAGS: Shape = Set(&TAG);
const ABILITIES: Shape = Set(&Name(Noun::Ability));
const COUNT: Shape = Whole(1, i32::MAX as u64);
const BASES: Shape = Map(Noun::Attribute, &Number);
const UPWARD_STEP: Shape = Word(&[
    "checking_status",
    "downloading",
    "mounting",
    "waiting_for_dependencies",
    "registering",
    "loading",
    "activating",
]);

/// The top level of a file, apart from its scenarios and invariants.
pub(crate) const RULES: Kind = kind(
    "file",
    &[&[
        key("tick_rate", Whole(1, 1_000_000), "Ticks in a second (60); 1 for a turn-based game."),
        key("tags", TAGS, "Declares tags that only the game sets."),
        key("pause", Query, "Time stands still for the entities that match this query."),
        key(
            "order",
            Word(&["nested", "queued"]),
            "Whether an action's jobs run before the next action (nested).",
        ),
        key(
            "requests",
            Word(&["together", "in_turn"]),
            "How a feature's components arrive (together).",
        ),
        key("limits", Table(&LIMITS), "The most that a world may hold, and do for one command."),
        key(
            "global",
            Map(Noun::Global, &NumberOr(&GLOBAL)),
            "Numbers that the game sets, with first values.",
        ),
        key("tag", Map(Noun::Tag, &Table(&kind("tag", &[&[VISIBLE, UI]]))), "More about tags."),
        key("curve", Map(Noun::Curve, &Table(&CURVE)), "Curves, for `curve(Name, x)`."),
        key("function", Map(Noun::Function, &Table(&FUNCTION)), "The game's own functions."),
        key(
            "attribute",
            Map(Noun::Attribute, &Table(&ATTRIBUTE)),
            "The numbers that entities have.",
        ),
        key(
            "link",
            Map(Noun::Link, &Table(&LINK)),
            "The ways in which one entity can have another.",
        ),
        key("formula", Map(Noun::Formula, &Table(&FORMULA)), "Functions written in the rules."),
        key("effect", Map(Noun::Effect, &Table(&EFFECT)), "What can be applied to an entity."),
        key("ability", Map(Noun::Ability, &Table(&ABILITY)), "What an entity can do."),
        key("message", Map(Noun::Tag, &Table(&MESSAGE)), "The payload of each channel."),
        key("archetype", Map(Noun::Archetype, &Table(&ARCHETYPE)), "Kinds of entity."),
        key("component", Map(Noun::Component, &Table(&COMPONENT)), "Parts that entities can gain."),
        key("feature", Map(Noun::Feature, &Table(&FEATURE)), "Parts of the game that come and go."),
        key("import", List(&Table(&IMPORT)), "Tables whose rows are definitions, or tags."),
        key("was", Table(&FORMER), "The former names of tags, data and globals."),
        key("removed", Set(&Text), "What a save may lose, such as \"Burn\" or \"Hero.Gold\"."),
        ALLOW,
    ]],
);

const FORMER_NAMES: Shape = OneOrList(&Text);
const WAS: Key = key("was", FORMER_NAMES, "Its former names, which saves may still hold.");
pub(super) const ALLOW: Key =
    key("allow", Set(&Word(&Warning::NAMES)), "The warnings about it that are meant, by name.");

const UI: Key = key(
    "ui",
    Map(Noun::Ui, &Free),
    "What players are shown, under any keys. A text may hold expressions in braces.",
);

const VISIBLE: Key =
    key("visible", Word(&["all", "owner", "server"]), "Which clients of a server see it (all).");

const GLOBAL: Kind =
    kind("global", &[&[required("value", Number, "Its first value."), VISIBLE, UI]]);

const FORMER: Kind = kind(
    "`was` table",
    &[&[
        key("tag", Map(Noun::Tag, &FORMER_NAMES), "Tags with their former names; children follow."),
        key("data", Map(Noun::Data, &FORMER_NAMES), "Data names with their former names."),
        key("global", Map(Noun::Global, &FORMER_NAMES), "Globals with their former names."),
    ]],
);

const LIMITS: Kind = kind(
    "limits",
    &[&[
        key("entities", COUNT, "The most entities alive at once (1,000,000)."),
        key("effects_per_entity", COUNT, "The most effects, or running abilities, on one (1,024)."),
        key("chain_depth", COUNT, "The longest chain of jobs that cause one another (32)."),
        key("chain_jobs", COUNT, "The most jobs for one command or timer (100,000)."),
    ]],
);

const FUNCTION: Kind = kind(
    "function",
    &[&[
        key("args", List(&Text), "A name for each of its arguments."),
        key("version", Whole(0, u32::MAX as u64), "The version that the game registers (0)."),
        key("stand_in", Value, "What `test`, `run` and `fuzz` take for its result."),
        UI,
    ]],
);

const WHERE: Key =
    key("where", Map(Noun::Column, &Cell), "Reads only the rows that have these values.");
const SHEET: Key = key("sheet", Text, "The sheet of a workbook that has several.");
const HEADER: Key = key("header", COUNT, "The number of the header's row, if that is in doubt.");
const SEPARATOR: Key =
    key("separator", Word(&[",", ";", "tab"]), "What parts the cells, if that is in doubt.");
const DECIMAL: Key =
    key("decimal", Word(&[",", "."]), "The decimal mark of the table, if no cell shows it.");

const IMPORT: Kind = kind(
    "import",
    &[&[
        required("file", Text, "A table with a header, and a name in the first cell of each row."),
        required("into", Word(&["archetype", "effect", "ability", "tags"]), "What each row is."),
        key("extends", Text, "The definition that each row builds on."),
        key("columns", Map(Noun::Column, &Text), "What some columns set, by their headings."),
        key(
            "ignore",
            OneOrList(&Text),
            "The columns to pass over; or \"others\", for all unknown.",
        ),
        WHERE,
        SHEET,
        HEADER,
        SEPARATOR,
        DECIMAL,
    ]],
);

const CURVE: Kind = Kind {
    name: "curve",
    verb: None,
    groups: &[&[
        key("points", List(&Point), "Pairs `[x, y]`, with x rising."),
        key("file", Text, "A table with the curve in a row, or in a `column`."),
        key("row", Text, "The row that holds it, under a header of x values (the curve's name)."),
        key("column", Text, "The column that holds it, where the x values run down the side."),
        key("x", Text, "With `column`: the column of x values (the first)."),
        WHERE,
        SHEET,
        HEADER,
        SEPARATOR,
        DECIMAL,
        key(
            "interpolate",
            Word(&["linear", "step", "cubic"]),
            "How it runs between points (linear).",
        ),
        WAS,
        UI,
        ALLOW,
    ]],
    one_of: &["points", "file"],
};

const ATTRIBUTE: Kind = kind(
    "attribute",
    &[&[
        key("base", Number, "The value before any modifier (0)."),
        key("min", Bound, "The least it can be: a number, or another attribute."),
        key("max", Bound, "The most it can be: a number, or another attribute."),
        key("round", Word(&["down", "nearest", "up"]), "Makes the current value whole."),
        key("precision", Number, "Puts each write of the base at the nearest multiple of this."),
        key(
            "absent",
            Number,
            "What it reads as on an entity that lacks it: 0 for a pool, else `base`.",
        ),
        key("follow_max", Word(&["ratio", "gain"]), "How the base follows a change of its `max`."),
        key("meta", Flag, "It stores nothing, and hands what is executed on it to `on_change`."),
        key("on_change", HOOK, "Actions for when the current value changes, with `old` and `new`."),
        VISIBLE,
        WAS,
        UI,
        ALLOW,
    ]],
);

const LINK: Kind = kind(
    "link",
    &[&[
        key("gone", Word(&["clear", "despawn"]), "What its entity's despawning does (clear)."),
        key(
            "on_change",
            HOOK,
            "Actions for when its entity comes to differ, with `old` and `new`.",
        ),
        VISIBLE,
        WAS,
        UI,
        ALLOW,
    ]],
);

const FORMULA: Kind = kind(
    "formula",
    &[&[
        key("args", List(&Text), "The names of its arguments, which are numbers."),
        required("value", Value, "What a call comes to."),
        UI,
        ALLOW,
    ]],
);

const FEATURE_KEY: Key =
    key("feature", Name(Noun::Feature), "It can be used only while this feature is loaded.");
const DEFAULTS: Key =
    key("data", Map(Noun::Data, &Number), "What `data.Name` reads if the caller gives none.");

const EFFECT: Kind = kind("effect", &[ANY_EFFECT, LASTING_ONLY]);

const ANY_EFFECT: &[Key] = &[
    key("extends", Name(Noun::Effect), "Another effect, whose keys are the defaults."),
    key("duration", Duration, "Seconds that it lasts, or \"infinite\". Without it, it is instant."),
    key("execute", List(&Table(&ENTRY)), "Changes to bases, made at each execution."),
    key("let", List(&Let), "Names for `execute` and `on_execute`, each as \"name = value\"."),
    key("tags", Set(&TagEdit), "What the effect is. \"-Tag\" drops an inherited one."),
    key("require", Value, "A condition for it to land."),
    key("chance", Value, "The chance that it lands, from 0 to 1."),
    key("removes", Query, "Effects that are removed when it lands."),
    key("cues", TAGS, "Tags reported to the presentation."),
    key("on_apply", HOOK, "Actions for each successful application."),
    key("on_execute", HOOK, "Actions for each execution."),
    DEFAULTS,
    FEATURE_KEY,
    VISIBLE,
    WAS,
    UI,
    ALLOW,
];

/// The keys that an instant effect cannot use.
pub(crate) const LASTING_ONLY: &[Key] = &[
    key("modifiers", List(&Table(&MODIFIER)), "Changes to current values while it is on."),
    key("period", Value, "Seconds between executions."),
    key(
        "period_remainder",
        Word(&["carry", "drop"]),
        "What rounding a period leaves over (carry).",
    ),
    key("execute_on_apply", Flag, "Whether a periodic effect also executes at once (false)."),
    key("resume", Word(&["keep", "reset", "execute"]), "Its period after an inhibition (keep)."),
    key("grants", Set(&TagEdit), "Tags that its target has. \"-Tag\" drops an inherited one."),
    key("abilities", ABILITIES, "Abilities that its target has while it is on."),
    key("while", Value, "A condition for it to be on; otherwise it is inhibited."),
    key("until", Value, "A condition that removes it."),
    key(
        "source_gone",
        Word(&["absent", "keep", "remove"]),
        "What its source's despawning does (absent).",
    ),
    key("immune_to", Query, "Effects that are refused while it is on."),
    key("blocks", Query, "Abilities that are blocked while it is on."),
    key("stacking", Table(&STACKING), "Makes applications join one instance."),
    key("on_overflow", HOOK, "Actions for an application to a full stack."),
    key("on_expire", HOOK, "Actions for when its time runs out."),
    key("on_remove", HOOK, "Actions for when it is removed early."),
    key("on_end", HOOK, "Actions for after it has expired or been removed."),
    key("intercept", List(&Table(&INTERCEPT)), "Rewrites or refuses applications to its holder."),
    key("listen", List(&Table(&LISTENER)), "Messages that it hears while it is on."),
];

const OPERATIONS: &[&str] =
    &["add", "multiply", "divide", "compound", "add_final", "override", "at_least", "at_most"];
const CHANGE: &[Key] = &[
    required("attribute", Name(Noun::Attribute), "The attribute that it changes."),
    key("add", Value, "Added before any factor."),
    key("multiply", Value, "A factor. Lasting ones add up: 1.2 and 1.4 make 1.6."),
    key("divide", Value, "A divisor. Lasting ones add up like `multiply`."),
    key("compound", Value, "A factor that multiplies through: 0.5 and 0.5 make 0.25."),
    key("add_final", Value, "Added after every factor."),
    key("override", Value, "Replaces the result. Of lasting ones, the first applied wins."),
    key("at_least", Value, "The least that the result may be."),
    key("at_most", Value, "The most that the result may be."),
    WHEN,
];

const MODIFIER: Kind = Kind {
    name: "modifier",
    verb: None,
    groups: &[
        CHANGE,
        &[
            key("channel", Whole(0, 9), "Channels 0 to 9 are worked out in turn (0)."),
            key("source_tags", Query, "It counts only for a reading effect whose source matches."),
            key("target_tags", Query, "It counts only for a reading effect whose target matches."),
            key(
                "group",
                Name(Noun::Group),
                "Of the modifiers in a group, only the strongest counts.",
            ),
        ],
    ],
    one_of: OPERATIONS,
};

const ENTRY: Kind = Kind {
    name: "execute entry",
    verb: None,
    groups: &[CHANGE, &[key("on", Word(&["target", "source"]), "Whose base changes (target).")]],
    one_of: OPERATIONS,
};

const STACKING: Kind = kind(
    "stacking",
    &[&[
        key(
            "by",
            Word(&["target", "source"]),
            "One stack in all (target), or one for each source.",
        ),
        key("limit", COUNT, "The most stacks."),
        key("duration", Word(&["refresh", "keep", "extend"]), "The time left, on re-application."),
        key("period", Word(&["keep", "reset"]), "The period, on re-application."),
        key("expiry", Word(&["clear", "drop_one", "refresh"]), "What happens when time runs out."),
        key(
            "overflow",
            Word(&["allow", "deny", "clear"]),
            "What an application to a full stack does.",
        ),
        key("scale", Flag, "Whether magnitudes grow with the stacks (true)."),
        key(
            "strongest",
            Value,
            "An application for which this is lower than for the stack is refused.",
        ),
        key("data", NUMBERS, "New data on re-application, from the stack's `data` and `incoming`."),
        key("max_duration", Value, "The most seconds that are left after any application."),
    ]],
);

const INTERCEPT: Kind = kind(
    "intercept",
    &[&[
        key("effects", Query, "The effects that it is offered (all)."),
        key("order", Value, "The lowest is offered an application first (0)."),
        key("let", List(&Let), "Names for its other keys, each as \"name = value\"."),
        WHEN,
        key("incoming", NUMBERS, "New data for the incoming effect."),
        key("data", NUMBERS, "New data for this effect."),
        key("refuse", Value, "A condition that ends the application."),
        key("do", HOOK, "Actions to queue."),
    ]],
);

const LISTENER: Kind = kind(
    "listener",
    &[&[
        required("message", TAG, "The channel that it hears."),
        MATCH,
        key("do", HOOK, "Actions for each message, with `sender` and `message.Field`."),
    ]],
);

const ABILITY: Kind = kind(
    "ability",
    &[&[
        key("extends", Name(Noun::Ability), "Another ability, whose keys are the defaults."),
        key("tags", Set(&TagEdit), "What the ability is. \"-Tag\" drops an inherited one."),
        key("grants", Set(&TagEdit), "Tags that its owner has while it runs."),
        key("let", List(&Let), "Names worked out as it starts, each as \"name = value\"."),
        key(
            "cost",
            Map(Noun::Attribute, &Value),
            "Taken from the owner's bases, which must cover it; \"Owner.Gold\" from a link's.",
        ),
        key(
            "precheck_cost",
            Flag,
            "Tests a cost at activation though its message is yet to come (false).",
        ),
        key("max_targets", Whole(0, i32::MAX as u64), "The most `targets` that it may be given."),
        key("accepts", Value, "A condition on each target. Without it a client can name none."),
        key("cancellable", Flag, "Whether a client may cancel it (false)."),
        key("cooldown", Value, "Seconds before it can start again."),
        key(
            "cooldown_tag",
            TAG,
            "The tag of its cooldown (Cooldown.Name), which others can share.",
        ),
        key("require", Value, "A condition for it to start."),
        key("while", Value, "A condition for it to go on; otherwise it is cancelled."),
        key("blocks", Query, "The owner's other abilities that cannot start while it runs."),
        key("cancels", Query, "The owner's other abilities that are cancelled when it starts."),
        key("trigger", TRIGGER, "What starts it by itself."),
        key("retrigger", Word(&["refuse", "restart", "parallel"]), "If it is running already."),
        key("script", SCRIPT, "What it does: actions and waits, in order."),
        key("on_cancel", HOOK, "Actions for when it is cancelled."),
        key("on_end", HOOK, "Actions for after any end."),
        DEFAULTS,
        FEATURE_KEY,
        VISIBLE,
        WAS,
        UI,
        ALLOW,
    ]],
);

const MESSAGE: Kind = kind(
    "message",
    &[&[
        key(
            "fields",
            Set(&Name(Noun::Data)),
            "The numbers that a message must carry, here and on child channels.",
        ),
        VISIBLE,
        WAS,
        UI,
        ALLOW,
    ]],
);

const GIVEN_ABILITY: Kind = kind(
    "given ability",
    &[&[
        required("ability", Name(Noun::Ability), "The ability to give."),
        key("level", Number, "The level at which it is granted (1)."),
    ]],
);

const GIVEN_EFFECT: Kind = kind(
    "given effect",
    &[&[
        required("effect", Name(Noun::Effect), "The effect to apply."),
        key("level", Number, "The level at which it is applied (1)."),
        key("data", Map(Noun::Data, &Number), "Its data, over its defaults."),
    ]],
);

const GIFTS: &[Key] = &[
    key("attributes", BASES, "The attributes that it gives, with their bases."),
    key("tags", TAGS, "The tags that it gives."),
    key("abilities", Set(&NameOr(Noun::Ability, &GIVEN_ABILITY)), "The abilities that it gives."),
    key(
        "effects",
        List(&NameOr(Noun::Effect, &GIVEN_EFFECT)),
        "The effects that it applies, in order.",
    ),
    WAS,
    UI,
    ALLOW,
];

const COMPONENT: Kind = kind("component", &[GIFTS]);

const ARCHETYPE: Kind = kind(
    "archetype",
    &[
        GIFTS,
        &[
            key("extends", Name(Noun::Archetype), "Another archetype, to which this one adds."),
            key("components", Set(&Name(Noun::Component)), "The components that it always has."),
            key("receiver", Flag, "Whether requests for components reach it (true)."),
        ],
    ],
);

const REQUEST: Kind = kind(
    "request",
    &[&[
        required("component", Name(Noun::Component), "The component to add."),
        required("to", Name(Noun::Archetype), "The archetype that gets it, with its descendants."),
    ]],
);

const FEATURE: Kind = kind(
    "feature",
    &[&[
        key("requires", Set(&Name(Noun::Feature)), "The features that it depends on."),
        key("add", List(&Table(&REQUEST)), "Components that entities have while it is active."),
        key("start", RESTING_STATE, "The state that it heads for when the world is made."),
        key("waits", Set(&UPWARD_STEP), "The steps in which it waits for the game's answer."),
        key("on_register", HOOK, "Actions for when it reaches `registered` from below."),
        key("on_load", HOOK, "Actions for when it reaches `loaded` from below."),
        key("on_activate", HOOK, "Actions for when it reaches `active`."),
        key("on_deactivate", HOOK, "Actions for when it enters `deactivating`."),
        key("on_unload", HOOK, "Actions for when it enters `unloading`."),
        key("on_unregister", HOOK, "Actions for when it enters `unregistering`."),
        WAS,
        UI,
        ALLOW,
    ]],
);
