//! A recording goes on across a reload and an import.

use tickwright::{Command, Rules, World};
use tickwright_replay::{Player, Recorder, ReplayError, diff, rebalance};

use crate::{RULES, hero, new_world, open, record_with, tamper, verify};

/// Every id moves, and the chill is harder.
fn patched() -> String {
    format!("{}\n[attribute.Aa]\n[effect.Aa]\ntags = ['Aa']", RULES.replace("0.5", "0.25"))
}

/// Reloads in the middle of the frame after `tick`, and imports the hero.
fn reload_at(tick: u64, world: &mut World, rules: &Rules) {
    if world.tick() == tick {
        world.run(Command::apply("Hit", hero()).data("Amount", 1)).unwrap();
        world.reload(rules).unwrap();
        world.import_entities(&world.export_entities([hero()]).unwrap()).unwrap();
    }
}

#[test]
fn it_verifies_and_seeks_to_either_side() {
    let rules = Rules::parse(&patched()).unwrap();
    for tick in [0, 7] {
        let (bytes, world) =
            record_with(new_world(), 70, |world, _| reload_at(tick, world, &rules));
        assert_eq!(verify(&bytes).unwrap().checksum, world.checksum());
        let mut player = open(&bytes);
        assert_eq!(player.seek(9).unwrap().get(hero(), "Speed"), Some(150.into()));
        assert_eq!(
            player.seek(0).unwrap().rules().fingerprint(),
            new_world().rules().fingerprint()
        );
    }
    let mut begun = new_world();
    reload_at(0, &mut begun, &rules);
    assert_eq!(verify(&record_with(begun, 9, |_, _| ()).0).unwrap().last_tick, 9);
}

#[test]
fn under_other_rules_it_does_not_reload() {
    let rules = Rules::parse(&patched()).unwrap();
    let bytes = record_with(new_world(), 30, |world, _| reload_at(7, world, &rules)).0;
    let changes_at = |rules: &Rules| rebalance(open(&bytes), rules).unwrap().change.unwrap().tick;
    assert_eq!([&rules, new_world().rules()].map(changes_at), [5, 8]);
}

#[test]
fn a_hosts_snapshot_after_the_reload_shows_a_desync() {
    let rules = Rules::parse(&patched()).unwrap();
    let [honest, astray] = [false, true].map(|is_astray| {
        record_with(new_world(), 30, |world, recorder| match world.tick() {
            12 if is_astray => tamper(world),
            14 => recorder.snapshot(world).unwrap(),
            _ => reload_at(7, world, &rules),
        })
    });
    let parting = diff(open(&honest.0), open(&astray.0)).unwrap().parting.unwrap();
    assert_eq!((parting.tick, &*parting.differences[0].field), (13, "Health"));
}

#[test]
fn without_answers_later_rules_that_call_the_games_functions_say_so() {
    let load = |text: String| {
        Rules::builder()
            .file("a.toml", text)
            .function("half", 0, |_| tickwright::Num::ratio(1, 2))
            .build()
            .unwrap()
    };
    let calling = load(RULES.replace("0.5", "'half()'"));
    let mut world = new_world();
    let mut recorder = Recorder::without_answers(Vec::new(), &world).unwrap();
    while world.tick() < 30 {
        reload_at(7, &mut world, &calling);
        recorder.record(world.step()).unwrap();
    }
    let bytes = recorder.finish().unwrap();
    let mut player = open(&bytes);
    (0..2)
        .for_each(|_| assert!(matches!(player.verify(), Err(ReplayError::NeedsFunctions { .. }))));
    Player::with_rules(&bytes[..], &load(RULES.into())).unwrap().verify().unwrap();
}
