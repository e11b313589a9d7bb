//! A replay in which the world takes new rules.

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use serde_json::{Value, json};
use tickwright::{Command, Rules, World};
use tickwright_replay::Recorder;

use crate::{Desk, assert_has};

const BEFORE: &str = "tick_rate = 10
attribute = { Health.base = 50, Speed.base = 10 }
effect.Slow = { duration = 2, modifiers = [{ attribute = 'Speed', add = -1 }] }
effect.Curse.duration = 9
effect.Zap.execute = [{ attribute = 'Health', add = -5 }]";

/// Every name sorts to another place than it had.
const AFTER: &str = "tick_rate = 20
removed = ['Curse', 'Zap']
attribute = { Vigour = { was = ['Health'] }, Speed.base = 10 }
effect.Bog = { was = ['Slow'], duration = 2, modifiers = [{ attribute = 'Speed', add = -4 }] }";

/// `r.twr` has 40 ticks and reloads in the 11th. `N.tws` is the snapshot of tick N.
fn desk_with_reload() -> Desk {
    let desk = Desk::new();
    desk.write("before.toml", BEFORE);
    desk.write("after.toml", AFTER);
    let mut world = World::new(&Rules::parse(BEFORE).unwrap());
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
    let [hero, idler] =
        ["hero", "idler"].map(|name| world.spawn_with(Command::spawn_plain().named(name)).unwrap());
    for (effect, target) in [("Slow", hero), ("Curse", hero), ("Slow", idler)] {
        world.run(Command::apply(effect, target)).unwrap();
    }
    for tick in 1..=40 {
        if tick == 11 {
            world.run(Command::apply("Zap", hero)).unwrap();
            world.reload(&Rules::parse(AFTER).unwrap()).unwrap();
        } else if tick == 20 {
            world.run(Command::set("Vigour", hero, 7)).unwrap();
        }
        recorder.record(world.step()).unwrap();
        desk.write(&format!("{tick}.tws"), world.snapshot());
    }
    desk.write("r.twr", recorder.finish().unwrap());
    desk
}

/// What the page's scripts read.
fn story(page: &str) -> Value {
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    let data: Value = serde_json::from_str(data.split_once('<').unwrap().0).unwrap();
    let packed = BASE64_STANDARD.decode(data["story"].as_str().unwrap()).unwrap();
    serde_json::from_reader(GzDecoder::new(&packed[..])).unwrap()
}

#[test]
fn inspect_has_the_names_and_the_time_of_its_tick() {
    let desk = desk_with_reload();
    assert_has(&desk.run(0, "inspect r.twr --tick 10"), &["(1.00s)", "Health  50", "effect Slow"]);
    assert_has(&desk.run(0, "inspect r.twr --tick 20"), &["(1.50s)", "Vigour  7", "effect Bog"]);
    assert_has(&desk.run(0, "inspect r.twr --tick 20 --explain hero.Speed"), &["-4 from Bog"]);
    desk.run(0, "inspect r.twr --tick 20 --save again.tws");
    let [again, then] =
        ["again", "20"].map(|name| desk.json(0, &format!("inspect {name}.tws --rules after.toml")));
    assert_eq!(again, then);
}

#[test]
fn a_snapshot_is_compared_under_the_rules_of_its_tick() {
    let desk = desk_with_reload();
    for pair in ["r.twr 10.tws", "r.twr 11.tws", "40.tws r.twr", "r.twr r.twr"] {
        assert_has(&desk.run(0, &format!("diff {pair}")), &["equal"]);
    }
    desk.run(0, "migrate 10.tws --rules after.toml -o early.tws");
    assert_has(&desk.run(2, "diff r.twr early.tws"), &["early.tws: ", "under other rules"]);
}

#[test]
fn verify_follows_the_reload_but_changed_rules_stay() {
    let desk = desk_with_reload();
    assert_has(&desk.run(0, "verify r.twr"), &["40 ticks"]);
    assert_has(&desk.run(1, "verify r.twr --rules before.toml"), &["first differs at tick 11"]);
}

#[test]
fn the_tracks_of_a_report_go_on_under_their_new_names() {
    let desk = desk_with_reload();
    desk.run(0, "report r.twr -o r.html");
    let story = story(&desk.text("r.html"));
    let word = |word: &Value| story["words"][word.as_u64().unwrap() as usize].as_str().unwrap();
    let tracks = |entity: usize| -> Value {
        let tracks = story["entities"][entity]["tracks"].as_array().unwrap().iter();
        tracks.map(|it| json!([word(&it["name"]), it["ticks"], it["values"]])).collect()
    };
    // Ticks are stored as gaps.
    let hero = json!([
        ["Speed", [1, 10, 19], [9.0, 6.0, 10.0]],
        ["Vigour", [1, 10, 9], [50.0, 45.0, 7.0]],
        // The reload counts its time left in ticks of the new rate.
        ["Bog", [1, 10, 19], [1, 1, null]],
        ["Curse", [1, 10], [1, null]],
    ]);
    assert_eq!(tracks(0), hero);
    assert_eq!(tracks(1)[0], hero[0]);
    assert_eq!(story["paces"][1], json!({ "tick": 10, "seconds": 1.0, "rate": 20 }));
    let log: Vec<_> = story["log"]["texts"].as_array().unwrap().iter().map(word).collect();
    assert_has(
        &log.join("\n"),
        &["hero gets Zap", "the world takes new rules", "Bog on hero expires"],
    );
}
