//! `verify` and `inspect`.

use tickwright::{Command, Rules, World};

use crate::{Desk, assert_has};

#[test]
fn a_replay_verifies_to_the_checksum_of_its_run() {
    let desk = Desk::new();
    let (run, verified) = (desk.json(0, "run game"), desk.json(0, "verify a.twr"));
    assert_eq!(verified["replays"][0]["checksum"], run["checksum"]);
    assert_eq!(verified["replays"][0]["ticks"], 150);
}

#[test]
fn a_corpus_goes_on_past_bad_files_and_says_what_is_wrong_with_each() {
    let desk = Desk::new();
    let good = desk.read("a.twr");
    let mut damaged = good.clone();
    damaged[100] ^= 1;
    desk.write("all/1 damaged.twr", damaged);
    desk.write("all/2 cut.twr", &good[..good.len() - 1]);
    desk.write("all/3 foreign.twr", "PK\u{3}\u{4} some other file");
    desk.write("all/deeper/4.TWR", &good);
    desk.write("all/deeper/._4.TWR", "left by macOS");
    desk.write("all/notes.txt", "not a replay, and not named as one");

    let text = desk.run(2, "verify all ./all/deeper/4.TWR --junit out.xml");
    let summary = "4 replays: 1 verified, 1 failed, 2 unreadable";
    assert_has(
        &text,
        &["is damaged", "intact up to tick 150", "not a Tickwright", "[4/4]", summary],
    );
    assert_has(&desk.text("out.xml"), &[r#"tests="4" failures="1" errors="2""#, "2 cut.twr"]);
    desk.run(1, "verify all/2~cut.twr");
    assert_has(&desk.run(1, "inspect all/2~cut.twr"), &["tick 150", "hero", "cut short"]);
}

#[test]
fn a_junit_file_that_is_an_input_or_cannot_be_written_is_refused_before_the_work() {
    let desk = Desk::new();
    let (replay, rules) = (desk.read("a.twr"), desk.read("game/rules.toml"));
    desk.write("b.twr", &replay);
    for arguments in [
        "verify --junit a.twr b.twr",
        "verify a.twr --junit nowhere/out.xml",
        "test --junit game/rules.toml game",
        "test game --junit nowhere/out.xml",
    ] {
        let shown = desk.run(2, arguments);
        assert!(shown.starts_with("error: "), "{shown}");
    }
    assert_eq!((desk.read("a.twr"), desk.read("game/rules.toml")), (replay, rules));
}

#[test]
fn shards_miss_and_double_nothing() {
    let desk = Desk::new();
    let names: Vec<_> = (0..5).map(|number| format!("{number}.twr")).collect();
    names.iter().for_each(|name| desk.write(&format!("all/{name}"), desk.read("a.twr")));
    for shards in [2, 6] {
        let mut seen = Vec::new();
        for shard in 1..=shards {
            let found = desk.json(0, &format!("verify all --shard {shard}/{shards}"));
            let paths = found["replays"].as_array().unwrap().iter();
            seen.extend(paths.map(|it| it["path"].as_str().unwrap()["all/".len()..].to_string()));
        }
        seen.sort();
        assert_eq!(seen, names);
    }
    for wrong in ["all --shard 0/2", "all --shard 3/2", "all --shard 1", "nowhere --shard 2/2"] {
        desk.run(2, &format!("verify {wrong}"));
    }
}

#[test]
fn inspect_shows_a_tick_and_explains_a_value() {
    let desk = Desk::new();
    let state = desk.run(0, "inspect a.twr --tick 30");
    assert_has(
        &state,
        &["hero (#1, Fighter)", "480 (base 600)", "Frostbite x1 from witch, 120 ticks"],
    );
    for name in ["hero.Speed", "HERO.speed", "#1.Speed"] {
        let text = desk.run(0, &format!("inspect a.twr --tick 30 --explain {name}"));
        assert_has(&text, &["hero.Speed = 480", "multiply 0.8 from Frostbite by witch", "min 0"]);
    }
    assert_has(&desk.run(2, "inspect a.twr --tick 151"), &["ends at tick 150"]);
    assert_has(&desk.run(2, "inspect a.twr --explain her.Speed"), &["there are witch, hero"]);
    assert_has(&desk.run(2, "inspect a.twr --explain hero.Sped"), &["Power, Speed"]);
    assert_has(&desk.run(2, "inspect a.twr --explain hero"), &["ENTITY.Attr"]);
}

#[test]
fn inspect_says_an_entitys_number_and_archetype_once_and_counts_its_grants() {
    let desk = Desk::new();
    let mut world = World::new(&Rules::load(desk.path("game")).unwrap());
    let fighter = world.spawn("Fighter").unwrap();
    world.run(Command::grant("Frostbolt", fighter)).unwrap();
    for _ in 0..2 {
        world.run(Command::spawn("Fighter").named("twin")).unwrap();
    }
    desk.record("b.twr", &world);
    let wanted =
        ["\nFighter#0\n", "\ntwin (#1, Fighter)\n", "\ntwin#2 (Fighter)\n", "Frostbolt x2"];
    assert_has(&desk.run(0, "inspect b.twr"), &wanted);
}

#[test]
fn an_explanation_says_what_does_not_count_and_names_a_source_that_is_gone() {
    let desk = Desk::new();
    let rules = r#"
        attribute.Speed = { base = 100, max = 120 }
        effect.Boots = { duration = 9, modifiers = [{ attribute = "Speed", multiply = 1.5, group = "G" }] }
        effect.Socks = { duration = 9, modifiers = [{ attribute = "Speed", multiply = 1.1, group = "G" }] }
        effect.Nap = { duration = 9, while = false, modifiers = [{ attribute = "Speed", add = -9 }] }
        [[scenario]]
        name = "shod"
        script = [
          { spawn = "hero" }, { spawn = "cobbler" }, { apply = "Boots", on = "hero", by = "cobbler" },
          { apply = "Socks", on = "hero" }, { apply = "Nap", on = "hero" }, { despawn = "cobbler" },
        ]"#;
    desk.write("shoes.toml", rules);
    desk.run(0, "run shoes.toml --record b.twr");
    let text = desk.run(0, "inspect b.twr --explain hero.Speed");
    insta::assert_snapshot!("explanation", text.split_once('\n').unwrap().1);
}
