//! The example games load without warnings, pass their scenarios, and stand up to the fuzzer.

use std::path::Path;

use tickwright::Suite;
use tickwright_fuzz::Fuzzer;

fn is_sound(game: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(game);
    let suite = Suite::load(folder).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(suite.rules().warnings(), []);
    assert_eq!(suite.warnings(), []);

    assert!(!suite.scenarios().is_empty());
    for scenario in suite.scenarios() {
        scenario.test().unwrap_or_else(|failure| panic!("{failure}"));
    }

    if let Some(finding) = Fuzzer::new(&suite).runs(16).play(|_| ()).finding() {
        panic!("{}", finding.scenario());
    }
}

#[test]
fn the_action_rpg_is_sound() {
    is_sound("action-rpg");
}

#[test]
fn the_deckbuilder_is_sound() {
    is_sound("deckbuilder");
}

#[test]
fn the_strategy_game_is_sound() {
    is_sound("strategy");
}
