//! Scenarios that start from a save, or import.

use tickwright::{Command, LoadError, Rules, Suite};

use crate::{hero_in, run, wait};

fn save() -> Vec<u8> {
    let (mut world, hero) = hero_in("attribute.Gold = {}");
    run(&mut world, [Command::set("Gold", hero, 9), Command::spawn_plain().named("Hero")]);
    wait(&mut world, 5);
    world.snapshot()
}

fn suite(rules: &str, keys: &str, save: &[u8]) -> Result<Suite, LoadError> {
    let text = format!("{rules}\n[[scenario]]\nname = 'old'\nstart = '../saves/a.tws'\n{keys}");
    Suite::build(Rules::builder().file("tests/a.toml", text).file("saves/a.tws", save))
}

#[test]
fn a_scenario_begins_from_the_migrated_save_and_knows_its_entities() {
    let script =
        "script = [{ import = 'hero', as = 'twin' }, { set = 'Coins', on = 'HERO', add = 1 },
        { wait = 1 }, { expect = ['hero.Coins == 10', 'twin.Coins == 9'] }]";
    let suite = suite("attribute.Coins.was = ['Gold']", script, &save()).unwrap();
    assert_eq!(suite.scenarios()[0].test().unwrap().tick(), 65);
}

#[test]
fn a_save_that_is_refused_or_breaks_an_invariant_fails_the_scenario() {
    let poor = "attribute.Gold = {}\n[[invariant]]\nname = 'poor'\nholds = 'target.Gold < 5'";
    for (rules, words) in [("", "missing attribute Gold of hero"), (poor, "poor")] {
        let failure =
            suite(rules, "script = []", &save()).unwrap().scenarios()[0].test().unwrap_err();
        assert!(failure.to_string().contains(words), "{failure}");
    }
}

#[test]
fn the_letter_case_of_its_path_makes_no_difference() {
    let text =
        "attribute.Gold = {}\nscenario = [{ name = 'old', start = 'Boss.TWS', script = [] }]";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.toml"), text).unwrap();
    std::fs::write(folder.path().join("boss.tws"), save()).unwrap();
    let given = Rules::builder().file("a.toml", text).file("boss.tws", save());
    for suite in [Suite::load(folder.path()), Suite::build(given)] {
        assert_eq!(suite.unwrap().scenarios()[0].test().unwrap().tick(), 5);
    }
}

#[test]
fn mistakes_are_load_errors() {
    for (keys, save, words) in [
        ("script = [{ expect = 'hero.Gold' }]", b"text".to_vec(), "not a Tickwright snapshot"),
        ("seed = 1\nscript = []", save(), "a save brings its own seed"),
        ("script = [{ spawn = 'hero' }]", save(), "has an entity `hero` already"),
        ("script = [{ import = 'hero', as = ['a', 'b'] }]", save(), "a name for each"),
    ] {
        let error = suite("attribute.Gold = {}", keys, &save).unwrap_err();
        assert!(error.diagnostics().len() == 1 && error.to_string().contains(words), "{error}");
    }
}
