//! Snapshots in `run` and `inspect`, and scenarios that start from one or import.

use serde_json::{Value, json};

use crate::{Desk, assert_has};

impl Desk {
    /// With `mid.tws`: tick 45 of `a.twr`, in which the hero has Frostbite and the witch a cooldown.
    pub fn with_save() -> Self {
        let desk = Self::new();
        desk.run(0, "inspect a.twr --tick 45 --save mid.tws");
        desk
    }

    /// Adds the scenario `later`, which starts from `mid.tws`.
    pub fn go_on(&self, steps: &str) {
        let scenario = format!("name = 'later'\nstart = '../mid.tws'\nscript = [{steps}]");
        self.write("game/later.toml", format!("[[scenario]]\n{scenario}"));
    }

    /// With `old.tws`, of format 1, and its rules `old`.
    pub fn add_format_1(&self, folder: &str) {
        let golden = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/golden/format-1");
        let replay = std::fs::File::open(format!("{golden}/replays/arena.twr")).unwrap();
        let player = tickwright_replay::Player::new(replay).unwrap();
        for source in player.world().rules().sources() {
            self.write(&format!("{folder}/{}", source.name()), source.bytes());
        }
        let save = std::fs::read(format!("{golden}/snapshots/arena.tws")).unwrap();
        self.write("old.tws", save);
    }
}

#[test]
fn run_saves_the_state_that_its_replay_ends_in() {
    let desk = Desk::new();
    let run = desk.json(0, "run game --save end.tws");
    assert_eq!(run["saved"], "end.tws");
    assert_eq!(desk.json(0, "inspect end.tws")["checksum"], run["checksum"]);
    assert_has(&desk.run(0, "inspect a.twr --save same.tws"), &["saved same.tws"]);
    assert_eq!(desk.unlabelled("same.tws"), desk.unlabelled("end.tws"));
}

#[test]
fn a_failure_is_saved_but_never_over_a_file() {
    let desk = Desk::with_save();
    let before = desk.read("mid.tws");
    desk.write("cut.twr", desk.read("a.twr").split_last().unwrap().1);
    desk.edit("game/scenarios.toml", "Health == 70", "Health == 71");
    for (command, new) in [("run game", "failed.tws"), ("inspect cut.twr", "cut.tws")] {
        assert_has(&desk.run(1, &format!("{command} --save mid.tws --force")), &["left as it was"]);
        assert_eq!(desk.read("mid.tws"), before);
        let checksum = &desk.json(1, &format!("{command} --save {new}"))["checksum"];
        assert_eq!(&desk.json(0, &format!("inspect {new} --rules game"))["checksum"], checksum);
    }
}

#[test]
fn a_snapshot_shows_what_its_replay_does_with_or_without_rules() {
    let desk = Desk::new();
    desk.write("all.toml", include_str!("json/everything.toml"));
    desk.run(0, "run all.toml --record all.twr");
    for (replay, rules, tick) in [("a.twr", "game", 45), ("all.twr", "all.toml", 1)] {
        desk.run(0, &format!("inspect {replay} --tick {tick} --save any-name --force"));
        for form in ["", " --json"] {
            let shown = desk.run(0, &format!("inspect {replay} --tick {tick}{form}"));
            assert_eq!(desk.run(0, &format!("inspect any-name{form}")), shown);
            assert_eq!(desk.run(0, &format!("inspect any-name --rules {rules}{form}")), shown);
        }
    }
}

#[test]
fn inspect_says_what_a_snapshot_needs() {
    let desk = Desk::with_save();
    desk.add_format_1("old");
    desk.write("cut.tws", &desk.read("mid.tws")[..64]);
    assert_has(&desk.run(0, "inspect mid.tws --rules game --explain hero.Speed"), &["= 480"]);
    for (arguments, cause) in [
        ("mid.tws --explain hero.Speed", "give them with --rules"),
        ("mid.tws --save copy.tws", "give them with --rules"),
        ("mid.tws --tick 3", "mid.tws: this snapshot is of tick 45, not 3"),
        ("mid.tws --rules old", "`tickwright migrate` carries it over"),
        ("old.tws", "format 1, which holds no names"),
        ("cut.tws", "cut.tws: this snapshot is damaged"),
        ("a.twr --rules old", "recorded under other rules"),
        ("a.twr --rules mid.tws", "expected rules, not a save"),
    ] {
        assert_has(&desk.run(2, &format!("inspect {arguments}")), &[cause]);
    }
    let old = desk.json(0, "inspect old.tws --rules old --save new.tws");
    assert_eq!(desk.json(0, "inspect new.tws")["entities"], old["entities"]);
}

#[test]
fn a_scenario_goes_on_from_a_save_with_its_names_and_its_time() {
    let desk = Desk::with_save();
    desk.go_on("{ apply = 'FrostHit', on = 'hero', by = 'witch' }, { wait = 1 }");
    let log = desk.run(0, "run game --scenario later --record later.twr");
    let lines =
        ["1.50s     46  hero Health 78 -> 58 by witch", "2.00s     60  hero Health 58 -> 56"];
    assert_has(&log, &[lines[0], lines[1], "ok 30 ticks"]);
    let run = desk.json(0, "run game --scenario later");
    let replay = &desk.json(0, "verify later.twr")["replays"][0];
    for key in ["first_tick", "last_tick", "ticks", "checksum"] {
        assert_eq!(run[key], replay[key], "{key}");
    }
    assert_has(&desk.run(0, "report later.twr -o later.html"), &["ticks 45 to 75"]);
}

#[test]
fn what_the_migration_of_a_start_does_opens_the_log() {
    let desk = Desk::with_save();
    desk.go_on("{ wait = 1 }");
    desk.edit("game/rules.toml", "abilities = [", "tags = ['Veteran']\nabilities = [");
    let first = &desk.json(0, "run game --scenario later --record later.twr")["events"][0];
    let seen = ["tick", "time", "entity", "name"].map(|key| first[key].clone());
    assert_eq!(Value::from(seen.to_vec()), json!([46, 1.5, "witch", "Veteran"]));
    desk.run(0, "verify later.twr");
}

#[test]
fn a_start_that_does_not_migrate_writes_nothing() {
    let desk = Desk::with_save();
    desk.go_on("{ wait = 1 }");
    desk.run(0, "run game --scenario later --record later.twr");
    desk.edit("game/rules.toml", "Frostbite", "Chill");
    let arguments = "run game --scenario later --record none.twr --save none.tws";
    assert_has(&desk.run(1, arguments), &["Frostbite", "FAILED before its first step"]);
    assert_eq!(desk.json(1, arguments)["checksum"], Value::Null);
    assert!(!desk.path("none.twr").exists() && !desk.path("none.tws").exists());

    let causes =
        ["later.twr: it starts from a snapshot at tick 45", "\n  missing effect Frostbite"];
    assert_has(&desk.run(1, "verify later.twr --rules game"), &causes);
    desk.edit("game/rules.toml", "[effect.Chill]", "[effect.Chill]\nwas = ['Frostbite']");
    assert_has(&desk.run(0, "verify later.twr --rules game"), &["unchanged"]);
}

#[test]
fn imported_entities_have_their_names_even_if_they_go_at_once() {
    let desk = Desk::with_save();
    let import = "{ import = ['witch', 'hero'], as = ['crone', 'twin'] }";
    desk.go_on(&format!(
        "{import}, {{ wait = 1 }}, {{ import = 'hero', as = 'x' }}, {{ despawn = 'x' }}"
    ));
    let log = desk.run(0, "run game --scenario later --record later.twr");
    assert_has(&log, &["witch#2 spawns", "hero#3 Health 78 -> 76 by witch#2", "hero#4 despawns"]);
    assert_has(&desk.run(0, "inspect later.twr"), &["hero#3 (Fighter)"]);

    desk.edit("game/later.toml", "['witch', 'hero']", "['hero', 'witch']");
    desk.run(0, "run game --scenario later --record other.twr");
    let parting = desk.json(1, "diff later.twr other.twr");
    let commands = &parting["parting"]["commands"];
    assert!(commands[0] != commands[1] && commands.to_string().len() < 200, "{commands}");
}

#[test]
fn a_save_never_replaces_an_input_or_the_replay() {
    let desk = Desk::with_save();
    desk.go_on("{ wait = 1 }");
    let before = desk.read("mid.tws");
    let scenario = format!("\u{feff}{}", desk.text("game/later.toml"));
    let wide: Vec<_> = scenario.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let capitals = scenario.replace("scenario]]", "Scenario]]").replace("start =", "START =");
    assert_ne!(capitals, scenario);
    for text in [desk.read("game/later.toml"), scenario.into_bytes(), wide, capitals.into_bytes()] {
        desk.write("game/later.toml", text);
        assert_has(&desk.run(2, "run game --save ./mid.tws"), &["this is an input"]);
    }
    assert_has(&desk.run(2, "inspect mid.tws --rules game --save mid.tws"), &["this is an input"]);
    assert_has(&desk.run(2, "run game --save a.twr"), &["name a .tws file"]);
    assert_has(&desk.run(2, "run game --save both --record ./both"), &["a file each"]);
    assert_eq!(desk.read("mid.tws"), before);
}
