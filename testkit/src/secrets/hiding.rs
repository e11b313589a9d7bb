//! Writes random `visible` keys into generated rules.

use std::collections::BTreeMap;

use crate::{Case, dice::Dice, load};

const KINDS: [&str; 6] = ["attribute", "effect", "ability", "message", "global", "link"];
const TAGS: [&str; 7] =
    ["State.Wet", "State.Hot", "State.Hot.Very", "Mark", "Cue.Flash", "Kind.Fire", "Other"];

/// Visible things that capture hidden numbers, lists and messages, or have hidden causes, as generated
/// ones seldom do without showing them at once.
const BAIT: &str = r#"
[effect.Lure]
duration = 3
period = "1 + global.Bait / 100000"
period_remainder = "carry"
modifiers = [{ attribute = "A0", add = "global.Bait / 10000000" }]
on_execute = [
  { set_global = "Bait", value = "snapshot(global.Bait) + snapshot(size(linked(target, Deck))) + 1" },
  { cue = "Cue.Flash", data = { Word = "global.Bait" } },
]

[effect.Hush]
visible = "server"
duration = "ticks(2)"
on_expire = [{ cue = "Cue.Flash" }]

[link.Deck]
visible = "owner"

[ability.Lured]
trigger = { message = "Whisper" }
retrigger = "restart"
script = [{ wait = 1 }]

[message.Whisper]
visible = "server"
fields = ["Word"]
"#;
const BAIT_STEPS: [&str; 5] = [
    r#"{ shuffle = "Deck", on = "e0" }"#,
    r#"{ apply = "Hush", on = "e0" }"#,
    r#"{ apply = "Lure", on = "e0" }"#,
    r#"{ grant = "Lured", on = "e0" }"#,
    r#"{ send = "Whisper", on = "e0", by = "e0", data = { Word = 1 } }"#,
];
/// The first entities have spawned by this step.
const SPAWNED: usize = 8;

/// By the path of each definition.
type Keys = BTreeMap<String, &'static str>;

/// The same case, with some [`BAIT`] in its rules and its script.
pub fn with_bait(case: &Case, dice: &mut Dice) -> Case {
    let global = "[global]\nBait = { value = 1, visible = \"server\" }\n";
    let mut steps = case.steps().to_vec();
    // A step names only an entity whose spawn cannot be refused.
    let is_sure = |name: &String| {
        steps[..SPAWNED].iter().any(|it| it.contains(&format!("spawn = {name}")))
            && steps.iter().any(|it| it.contains(&format!("on = {name}")))
    };
    let cards = (0..SPAWNED).map(|number| format!("\"e{number}\"")).filter(is_sure);
    let deals =
        Vec::from_iter(cards.map(|on| format!(r#"{{ link = "Deck", on = {on}, to = "e0" }}"#)));
    steps.splice(SPAWNED..SPAWNED, deals);
    for _ in 0..3 {
        let place = SPAWNED + dice.below(steps.len() - SPAWNED);
        steps.splice(place..place, BAIT_STEPS.map(String::from));
    }
    Case::new(case.seed(), case.rules().replace("[global]\n", global) + BAIT, steps)
}

/// The same case, with up to two thirds of its things hidden.
pub fn with_secrets(case: &Case, dice: &mut Dice) -> Case {
    let generated = case.rules().strip_suffix(BAIT).unwrap_or(case.rules());
    let tables = generated.lines().filter_map(header).map(String::from);
    let paths = tables.chain(["G0", "G1"].map(|name| format!("global.{name}")));
    let paths = paths.filter(|it| it.split_once('.').is_some_and(|it| KINDS.contains(&it.0)));
    let (mut keys, sixths) = (Keys::new(), 1 + dice.below(4));
    for path in paths.chain(TAGS.map(|tag| format!("tag.{tag:?}"))) {
        if dice.below(6) < sixths {
            keys.insert(path, ["all", "owner", "owner", "server", "server"][dice.below(5)]);
        }
    }
    loop {
        let text = written(case.rules(), &keys);
        let Err(error) = load(&text) else {
            return Case::new(case.seed(), text, case.steps().to_vec());
        };
        let (error, before) = (error.to_string(), keys.clone());
        error.lines().for_each(|line| _ = follow_advice(line, &mut keys));
        assert!(keys != before, "{error}");
    }
}

fn header(line: &str) -> Option<&str> {
    line.strip_prefix('[')?.strip_suffix(']')
}

/// Hides what would give a tag away. A component cannot be hidden, so then the tag must show.
fn follow_advice(error: &str, keys: &mut Keys) -> Option<()> {
    let (giver, advice) = error.split_once("` would give away")?;
    let (kind, name) = giver.rsplit_once("the ")?.1.split_once(" `")?;
    if kind == "component" {
        let mut causes = ["tag.", "ability."].into_iter();
        let cause = causes.find_map(|kind| keys.keys().find(|it| it.starts_with(kind)))?.clone();
        keys.remove(&cause);
    } else {
        let key = keys.entry(format!("{kind}.{name}")).or_insert("all");
        *key = if advice.contains("server") { "server" } else { "owner" }.max(*key);
    }
    Some(())
}

fn written(rules: &str, keys: &Keys) -> String {
    let (mut text, mut table) = (String::new(), "");
    for line in rules.lines() {
        table = header(line).unwrap_or(table);
        let global = line.split_once(" = ").filter(|_| table == "global");
        let path = global.map(|it| format!("global.{}", it.0)).or(header(line).map(String::from));
        text += &match (path.and_then(|it| keys.get(&it)), global) {
            (Some(key), Some((name, value))) => {
                let value = value.trim_start_matches("{ value = ").trim_end_matches(" }");
                format!("{name} = {{ value = {value}, visible = {key:?} }}\n")
            }
            (Some(key), None) => format!("{line}\nvisible = {key:?}\n"),
            (None, _) => format!("{line}\n"),
        };
    }
    let tags = keys.iter().filter(|it| it.0.starts_with("tag."));
    tags.fold(text, |text, (path, key)| format!("{text}\n[{path}]\nvisible = {key:?}\n"))
}
