//! Each natural mistake in `mistakes/` is refused, or fails its scenario, in words that name it; its
//! sound neighbour passes.

use std::{
    fs,
    path::{Path, PathBuf},
};

use tickwright::{Rules, Suite};

/// The rule sets whose names start so.
fn files(prefix: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mistakes");
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| {
        let name = file.file_name().unwrap().to_string_lossy();
        name.starts_with(prefix) && name.ends_with(".toml")
    });
    files.sort();
    assert!(!files.is_empty(), "no name in {} starts with {prefix}", folder.display());
    files
}

/// What the first line says that the output must contain.
fn says(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let word = text.lines().next().and_then(|line| line.strip_prefix("# says: "));
    word.unwrap_or_else(|| panic!("{} needs a first line `# says: WORD`", file.display())).into()
}

#[track_caller]
fn assert_none(faults: impl Iterator<Item = String>) {
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_mistake_is_refused_by_name() {
    assert_none(files("refused_").iter().filter_map(|file| {
        let Err(error) = Suite::load(file) else {
            return Some(format!("{} loads", file.display()));
        };
        let word = says(file);
        let is_named = error.diagnostics().iter().any(|it| it.message().contains(&word));
        (!is_named).then(|| format!("this does not say `{word}`: {error}"))
    }));
}

#[test]
fn a_mistake_in_old_rules_still_loads() {
    assert_none(files("refused_").iter().filter_map(|file| {
        let old = || Rules::builder().path(file).behaviour(1);
        let later = || old().build().and_then(|rules| Suite::new(&rules));
        Suite::build(old()).and_then(|_| later()).err().map(|error| error.to_string())
    }));
}

/// How its first scenario that does not pass fails.
fn failure(file: &Path) -> Option<String> {
    let suite = Suite::load(file).unwrap();
    suite.scenarios().iter().find_map(|scenario| Some(scenario.test().err()?.to_string()))
}

#[test]
fn a_fault_fails_its_scenario_by_name() {
    assert_none(files("fails_").iter().filter_map(|file| match failure(file) {
        Some(failure) if failure.contains(&says(file)) => None,
        failure => Some(format!("{} gives {failure:?}", file.display())),
    }));
}

#[test]
fn what_only_looks_like_a_mistake_passes() {
    assert_none(files("fine_").iter().filter_map(|file| failure(file)));
}
