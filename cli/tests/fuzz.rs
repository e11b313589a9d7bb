//! `tickwright fuzz` saves a scenario that `tickwright test` fails until the rules are mended.

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

const BROKEN: &str = r#"tick_rate = 2
attribute.Gold = { base = 100 }
effect.Never.require = false
invariant = [{ name = "no debt", holds = "target.Gold >= 0" }]
[effect.Buy]
execute = [{ attribute = "Gold", add = -60 }]
"#;

fn mend(rules: &str) -> String {
    rules.replace("[effect.Buy]\n", "[effect.Buy]\nrequire = 'target.Gold >= 60'\n")
}

fn folder(rules: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("rules.toml"), rules).unwrap();
    folder
}

/// The exit code, and standard output.
fn run(folder: &Path, line: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tickwright"));
    let output = command.current_dir(folder).args(line.split(' ')).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn a_finding_saved_in_the_folder_fails_until_the_rules_are_mended() {
    let folder = folder(BROKEN);
    let (at, read) = (folder.path(), || fs::read_to_string(folder.path().join("found.toml")));
    let (code, shown) = run(at, "fuzz . --runs 50 --out found.toml");
    let saved = read().unwrap();
    assert!(code == 1 && shown.starts_with(&saved), "{shown}");
    assert!(shown.contains("FAILED the invariant \"no debt\" is broken"), "{shown}");
    assert_eq!(run(at, "test .").0, 1);
    assert_eq!(run(at, "fuzz . --runs 50 --out found.toml").0, 1);

    fs::write(at.join("rules.toml"), mend(BROKEN)).unwrap();
    assert_eq!(run(at, "test .").0, 0);
    let (code, shown) = run(at, "fuzz . --runs 20 --out found.toml");
    assert!(code == 0 && shown.contains("effects never reached: Never\n"), "{shown}");
    assert_eq!((read().unwrap(), fs::read_dir(at).unwrap().count()), (saved, 2));
}

#[test]
fn a_single_file_of_rules_gains_the_finding_or_is_left_alone() {
    let (open, closed) = (folder(BROKEN), folder(&format!("scenario = []\n{BROKEN}")));
    let read = |folder: &TempDir| fs::read_to_string(folder.path().join("rules.toml")).unwrap();
    assert_eq!(run(open.path(), "fuzz rules.toml --runs 50 --out rules.toml").0, 1);
    assert!(read(&open).starts_with(BROKEN));
    assert_eq!(run(open.path(), "test rules.toml").0, 1);
    fs::write(open.path().join("rules.toml"), mend(&read(&open))).unwrap();
    assert_eq!(run(open.path(), "test rules.toml").0, 0);

    assert_eq!(run(closed.path(), "fuzz rules.toml --runs 50 --out rules.toml").0, 2);
    assert_eq!(read(&closed), format!("scenario = []\n{BROKEN}"));
}

#[test]
fn json_has_the_finding_and_a_shard_plays_its_share() {
    let object = |rules: &str, line| -> Value {
        serde_json::from_str(&run(folder(rules).path(), line).1).unwrap()
    };
    let found = object(BROKEN, "fuzz . --runs 50 --seed 3 --json");
    assert_eq!((&found["ok"], &found["seed"]), (&json!(false), &json!(3)));
    assert_eq!(found["finding"]["kind"], "invariant");
    assert_eq!(found["finding"]["failure"]["readings"][0]["text"], "target.Gold");
    let sound = object(&mend(BROKEN), "fuzz . --runs 20 --shard 3/3 --json");
    assert_eq!((&sound["runs"], &sound["finding"]), (&json!(6), &Value::Null));
    assert_eq!(sound["unreached"], json!({ "effects": ["Never"], "abilities": [] }));
}

#[test]
fn bad_usage_is_refused_before_any_play() {
    let folder = folder(&mend(BROKEN));
    let options =
        ["--runs 0", "--seconds nan", "--runs 1 --seconds 1", "--shard 0/2", "--out no/where.toml"];
    for option in options {
        assert_eq!(run(folder.path(), &format!("fuzz . {option}")), (2, String::new()), "{option}");
    }
    assert_eq!(run(folder.path(), "fuzz missing.toml").0, 2);
}
