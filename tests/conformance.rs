//! Every acceptance scenario passes straight, with rewinds, and through snapshot bytes.
//!
//! To play other rule sets: `TICKWRIGHT_SCENARIOS=FOLDER cargo test --test conformance -- --ignored`.

use std::path::{Path, PathBuf};

use tickwright::Suite;

/// Plays each file under `path` as a rule set of its own.
fn play_each(path: &Path) {
    let mut files: Vec<PathBuf> = match path.read_dir() {
        Ok(entries) => entries.map(|entry| entry.unwrap().path()).collect(),
        Err(_) => vec![path.into()],
    };
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();
    assert!(!files.is_empty(), "there are no rule sets in {}", path.display());
    let failures: Vec<String> = files.iter().flat_map(|file| failures(file)).collect();
    assert!(failures.is_empty(), "{}\n\n{} failed", failures.join("\n\n"), failures.len());
}

fn failures(file: &Path) -> Vec<String> {
    let suite = match Suite::load(file) {
        Ok(suite) => suite,
        Err(error) => return vec![error.to_string()],
    };
    assert!(!suite.scenarios().is_empty(), "{} has no scenario", file.display());
    let failure = |scenario: &tickwright::Scenario| {
        // Shown only if the test fails, where it names the scenario in which a panic came.
        println!("{}:{}", scenario.file(), scenario.line());
        scenario.test().err().map(|failure| format!("{}\n{failure}", scenario.name()))
    };
    suite.scenarios().iter().filter_map(failure).collect()
}

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance").join(name)
}

#[test]
fn effects() {
    play_each(&folder("effects"));
}

#[test]
fn abilities() {
    play_each(&folder("abilities"));
}

#[test]
fn features() {
    play_each(&folder("features"));
}

#[test]
fn corrections() {
    play_each(&folder("corrections"));
}

#[test]
#[ignore = "needs TICKWRIGHT_SCENARIOS"]
fn others() {
    play_each(std::env::var_os("TICKWRIGHT_SCENARIOS").expect("a path").as_ref());
}
