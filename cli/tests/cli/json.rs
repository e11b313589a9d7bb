//! The shapes of the `--json` outputs, on which scripts rely.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{
    Desk,
    comparing::{openly, peer},
};

/// Each path to a value, with its type.
fn paths(path: &str, value: &Value, found: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(fields) if !fields.is_empty() => {
            return fields.iter().for_each(|(key, it)| paths(&format!("{path}.{key}"), it, found));
        }
        Value::Array(items) if !items.is_empty() => {
            return items.iter().for_each(|item| paths(&format!("{path}[]"), item, found));
        }
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Bool(_) => "boolean",
        empty => &empty.to_string(),
    };
    found.insert(format!("{path}: {kind}"));
}

#[test]
fn the_shapes_stay() {
    let desk = Desk::new();
    let mut shapes = String::new();
    let mut add = |code, arguments| {
        let mut found = BTreeSet::new();
        paths("  ", &desk.json(code, arguments), &mut found);
        shapes += &format!("{arguments} (exit {code})\n{}\n", Vec::from_iter(found).join("\n"));
    };
    peer(&desk, "x", |_, _| ());
    peer(&desk, "y", openly);
    add(0, "new other");
    add(0, "run game --record b.twr");
    add(2, "verify a.twr game/rules.toml");
    add(0, "inspect a.twr --tick 30");
    add(0, "inspect a.twr --tick 30 --explain hero.Speed");
    add(0, "diff a.twr b.twr");
    add(1, "diff x.twr y.twr");
    add(0, "completions bash");
    add(2, "verify --no-such-option");
    desk.edit("game/rules.toml", "0.8", "0.5");
    add(0, "check game");
    add(1, "test game other");
    add(1, "verify a.twr --rules game");
    desk.edit("game/rules.toml", "period", "perod");
    add(2, "check game");
    insta::assert_snapshot!(shapes);
}

#[test]
fn numbers_have_their_decimal_digits() {
    let desk = Desk::new();
    let text = desk.run(0, "inspect a.twr --tick 30 --explain hero.Speed --json");
    crate::assert_has(&text, &[r#""magnitude":0.8,"#, r#""current":480,"#]);
}
