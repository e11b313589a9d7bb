//! `fuzz` saves a scenario that `test` fails until the rules are mended.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::{Value, json};

use crate::{Desk, assert_has};

const BROKEN: &str = r#"tick_rate = 2
attribute.Gold = { base = 100 }
effect.Never.require = false
invariant = [{ name = "no debt", holds = "target.Gold >= 0" }]
[effect.Buy]
execute = [{ attribute = "Gold", add = -60 }]
"#;

fn shop(rules: &str) -> Desk {
    let desk = Desk::new();
    desk.write("shop/rules.toml", rules);
    desk
}

fn mend(desk: &Desk) {
    desk.edit("shop/rules.toml", "execute =", "require = 'target.Gold >= 60'\nexecute =");
}

#[test]
fn a_finding_saved_in_the_folder_fails_until_the_rules_are_mended() {
    let desk = shop(BROKEN);
    let shown = desk.run(1, "fuzz shop --runs 50 --out shop/found.toml");
    let saved = desk.text("shop/found.toml");
    assert_has(&shown, &[&saved, "FAILED the invariant \"no debt\" is broken"]);
    desk.run(1, "test shop");
    desk.run(1, "fuzz shop --runs 50 --out shop/found.toml");
    assert_eq!(desk.text("shop/found.toml"), saved);
    desk.run(1, "fuzz shop --runs 50 --seed 1 --out shop/found.toml");
    let both = desk.text("shop/found.toml");

    mend(&desk);
    assert_has(&desk.run(0, "test shop"), &["2 passed"]);
    let shown = desk.run(0, "fuzz shop --runs 20 --out shop/found.toml");
    assert_has(&shown, &["effects never reached: Never\n"]);
    assert_eq!(desk.text("shop/found.toml"), both);
    assert_eq!(desk.path("shop").read_dir().unwrap().count(), 2);
}

#[test]
fn a_file_of_the_rules_gains_the_finding_with_its_own_line_ends() {
    let rules = format!("\u{feff}{}", BROKEN.replace('\n', "\r\n"));
    let desk = shop(&rules);
    desk.run(1, "fuzz shop -o found.toml");
    desk.run(1, "fuzz shop/rules.toml -o ./shop/rules.toml");
    let scenario = desk.text("found.toml").replace('\n', "\r\n");
    assert_eq!(desk.text("shop/rules.toml"), format!("{rules}\r\n{scenario}"));
    desk.run(1, "test shop/rules.toml");
    mend(&desk);
    desk.run(0, "test shop/rules.toml");
}

#[test]
#[cfg(unix)]
fn a_file_of_the_rules_that_is_edited_during_play_keeps_the_edit() {
    // The finding is printed before it is saved. This one fills the pipe, and so waits for the test.
    let desk = shop(&BROKEN.replace("no debt", &"a".repeat(200_000)));
    let mut command = desk.command("fuzz shop -o shop/rules.toml");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "[[scenario]]");
    desk.edit("shop/rules.toml", "base = 100", "base = 101");
    lines.for_each(drop);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_has(&desk.text("shop/rules.toml"), &["base = 101", "[[scenario]]"]);
}

#[test]
fn json_has_the_finding_and_a_shard_plays_its_share() {
    let desk = shop(BROKEN);
    let found = desk.json(1, "fuzz shop --runs 50 --seed 3");
    assert_eq!((&found["seed"], &found["finding"]["kind"]), (&json!(3), &json!("invariant")));
    assert_eq!(found["finding"]["failure"]["readings"][0]["text"], "target.Gold");
    mend(&desk);
    let sound = desk.json(0, "fuzz shop --runs 20 --shard 3/3");
    assert_eq!((&sound["runs"], &sound["finding"]), (&json!(6), &Value::Null));
    assert_eq!(sound["unreached"], json!({ "effects": ["Never"], "abilities": [] }));
}

#[test]
fn bad_usage_is_refused_before_any_play() {
    let closed = format!("scenario = []\n{BROKEN}");
    let desk = shop(&closed);
    for option in [
        "--runs 0",
        "--seconds nan",
        "--runs 1 --seconds 1",
        "--shard 0/2",
        "--out no/where.toml",
        "--out shop/rules.toml",
    ] {
        let shown = desk.run(2, &format!("fuzz shop {option}"));
        assert!(shown.starts_with("error: "), "{shown}");
    }
    assert_eq!(desk.text("shop/rules.toml"), closed);
    desk.run(2, "fuzz missing.toml");
}

#[test]
fn another_file_is_replaced_only_by_force_and_earlier_findings_stay() {
    let desk = shop(BROKEN);
    for other in ["game/rules.toml", "game/scenarios.toml"] {
        let before = desk.read(other);
        assert_has(&desk.run(2, &format!("fuzz shop -o {other}")), &[other, "--force"]);
        assert_eq!(desk.read(other), before);
    }
    desk.run(1, "fuzz shop -o game/rules.toml --force");
    let first = desk.text("game/rules.toml");
    assert!(first.starts_with("[[scenario]]"));
    desk.run(1, "fuzz shop -o game/rules.toml --seed 1");
    assert_has(&desk.text("game/rules.toml"), &[&first, "seed 1"]);
    desk.run(1, "fuzz shop -o shop/rules.toml --force");
    assert_has(&desk.text("shop/rules.toml"), &[BROKEN, &first]);
}

#[test]
fn a_shard_that_makes_no_run_is_not_ok() {
    let desk = Desk::new();
    assert_has(&desk.run(2, "fuzz game --runs 2 --shard 3/4"), &["no run", "all 4 shards"]);
}

#[test]
fn a_finding_takes_no_name_that_a_scenario_has() {
    let desk = shop(BROKEN);
    desk.run(1, "fuzz shop -o shop/found.toml");
    desk.edit("shop/found.toml", "entity_1", "buyer");
    for file in ["found", "found", "more"] {
        desk.run(1, &format!("fuzz shop -o shop/{file}.toml"));
    }
    let tested = desk.json(1, "test shop");
    let names =
        tested["scenarios"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap());
    assert_eq!(
        names.map(|it| it.rsplit_once(')').unwrap().1).collect::<Vec<_>>(),
        ["", " 2", " 3"]
    );
}
