//! `diff` and `verify --rules`.

use tickwright::{Command, Rules, World};
use tickwright_replay::Recorder;

use crate::{Desk, assert_has};

/// Writes `NAME.twr` and `NAME.tws` for a match of 30 ticks, in which `event` happens in tick 10.
pub fn peer(desk: &Desk, name: &str, event: impl Fn(&mut World, Command)) {
    let mut world = World::new(&Rules::load(desk.path("game")).unwrap());
    let hero = world.spawn_with(Command::spawn("Fighter").named("hero")).unwrap();
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
    for tick in 1..=30 {
        if tick == 10 {
            event(&mut world, Command::set("Mana", hero, 7));
        }
        recorder.record(world.step()).unwrap();
    }
    recorder.snapshot(&world).unwrap();
    desk.write(&format!("{name}.twr"), recorder.finish().unwrap());
    desk.write(&format!("{name}.tws"), world.snapshot());
}

pub fn openly(world: &mut World, command: Command) {
    world.run(command).unwrap();
}

pub fn secretly(world: &mut World, command: Command) {
    openly(world, command);
    *world = World::restore(world.rules(), &world.snapshot()).unwrap();
}

#[test]
fn diff_names_the_tick_the_cause_and_the_field() {
    let desk = Desk::new();
    peer(&desk, "honest", |_, _| ());
    peer(&desk, "open", openly);
    peer(&desk, "secret", secretly);
    assert_has(&desk.run(0, "diff honest.twr honest.twr"), &["equal from tick 0 to tick 30"]);
    let field = "hero (#0) Mana: 50 | 7";
    let commands = desk.run(1, "diff honest.twr open.twr");
    assert_has(&commands, &["tick 10: the commands", "open.twr: set Mana to 7 on hero", field]);
    let state = desk.run(1, "diff honest.twr secret.twr");
    assert_has(&state, &["tick 10: the state", "snapshot at tick 30", field]);
    assert_has(&desk.run(1, "verify secret.twr"), &["differs from the recording at tick 10"]);
}

#[test]
fn a_snapshot_takes_its_rules_from_a_replay_or_the_option() {
    let desk = Desk::new();
    peer(&desk, "x", |_, _| ());
    peer(&desk, "y", openly);
    assert_has(&desk.run(2, "diff x.tws y.tws"), &["--rules"]);
    for pair in ["x.tws y.tws --rules game", "x.twr y.tws", "x.tws y.twr"] {
        assert_has(&desk.run(1, &format!("diff {pair}")), &["hero (#0) Mana: 50 | 7"]);
    }
    desk.run(0, "diff y.twr y.tws");
    desk.run(0, "diff y.twr y.tws --rules game");
    desk.edit("game/rules.toml", "0.8", "0.7");
    assert_has(&desk.run(2, "diff x.twr y.twr --rules game"), &["x.twr: ", "under other rules"]);
    desk.write("cut.tws", &desk.read("x.tws")[..50]);
    assert_has(&desk.run(2, "diff x.twr cut.tws"), &["cut.tws: this snapshot is damaged"]);
    assert_has(
        &desk.run(2, "diff x.twr game/rules.toml"),
        &["not a Tickwright replay or snapshot"],
    );
}

#[test]
fn changed_rules_name_the_matches_that_change() {
    let desk = Desk::new();
    peer(&desk, "calm", |_, _| ());
    desk.edit("game/rules.toml", "# No duration", "[effect.Aardvark]\n# Still no duration");
    assert_has(&desk.run(0, "verify . --rules game"), &["2 replays: 2 verified"]);
    desk.edit("game/rules.toml", "add = -2", "add = -3");
    let wanted = [
        "a.twr: first differs at tick 30",
        "hero (#1) Health: 78 -> 77\n  ends differently, at tick 150",
        "hero (#1) Health: 70 -> 65",
        "calm.twr: unchanged",
        "1 verified, 1 changed",
    ];
    assert_has(&desk.run(1, "verify . --rules game"), &wanted);
}
