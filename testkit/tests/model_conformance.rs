//! The reference model passes the acceptance scenarios on its own.

use std::path::{Path, PathBuf};
use std::{env, fs};

use tickwright_testkit::model::{Model, Rules};

fn rule_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = entries.flat_map(|path| if path.is_dir() { rule_files(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml")).collect()
}

/// `TICKWRIGHT_SCENARIOS` names another folder to play.
#[test]
fn the_model_passes_every_scenario() {
    let conformance = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/conformance");
    let folder = env::var_os("TICKWRIGHT_SCENARIOS").unwrap_or(conformance.into());
    let (mut played, mut failures) = (0, Vec::new());
    for path in rule_files(Path::new(&folder)) {
        let file = path.display();
        let rules = Rules::parse(&fs::read_to_string(&path).unwrap())
            .unwrap_or_else(|error| panic!("{file}: {error}"));
        for scenario in rules.scenarios() {
            played += 1;
            if let Err(failure) = Model::play(&rules, scenario) {
                failures.push(format!("{file}: {}: {failure}", scenario.name));
            }
        }
    }
    assert!(played > 0, "found no scenario");
    assert!(failures.is_empty(), "{} of {played} failed:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn the_player_notices_each_kind_of_failure() {
    let rules = Rules::parse(
        r#"
        attribute.Health = { base = 1 }
        effect.Never = { require = false }
        invariant = [{ name = "alive", holds = "target.Health > 0" }]
        scenario = [
          { name = "is false", script = [{ spawn = "a" }, { expect = "a.Health == 2" }] },
          { name = "refused for some", script = [{ spawn = "a" }, { apply = "Never", on = "a" }] },
          { name = "refused for none", script = [{ spawn = "a", refused = "limit" }] },
          { name = "invariant", script = [{ spawn = "a", attributes = { Health = 0 } }] },
        ]"#,
    )
    .unwrap();
    for scenario in rules.scenarios() {
        let failure = Model::play(&rules, scenario).unwrap_err().to_string().to_lowercase();
        assert!(failure.contains(&scenario.name), "{failure}");
    }
}

#[test]
fn a_despawn_cannot_summon_the_next_for_ever() {
    let rules = Rules::parse(
        r#"
        limits.chain_jobs = 10
        archetype.Heir = {}
        link.Lord = { gone = "despawn", on_change = [{ summon = "Heir", links = { Lord = "target" } }] }

        [[scenario]]
        name = "ten heirs"
        script = [
          { spawn = "king" },
          { spawn = "duke", links = { Lord = "king" } },
          { despawn = "king" },
          { expect = ["events(chain_cut) == 1", "events(spawned) == 12", "events(despawned) == 12"] },
        ]"#,
    )
    .unwrap();
    Model::play(&rules, &rules.scenarios()[0]).unwrap();
}
