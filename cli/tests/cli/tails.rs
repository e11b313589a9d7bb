//! Every command that reads a replay plays the commands after its last step.

use tickwright::{Command, Rules, World};
use tickwright_replay::Recorder;

use crate::{Desk, assert_has};

/// Writes `NAME.twr` and `NAME.tws` for a match of 3 ticks, after which a latecomer is given an effect.
fn end_with(desk: &Desk, name: &str, effect: &str) -> World {
    let mut world = World::new(&Rules::load(desk.path("game")).unwrap());
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
    (0..3).for_each(|_| recorder.record(world.step()).unwrap());
    let late = world.spawn_with(Command::spawn("Fighter").named("late")).unwrap();
    world.run(Command::apply(effect, late)).unwrap();
    desk.write(&format!("{name}.twr"), recorder.finish_with(&world).unwrap());
    desk.write(&format!("{name}.tws"), world.snapshot());
    world
}

#[test]
fn verify_inspect_and_report_end_with_the_recorded_world() {
    let desk = Desk::new();
    let world = end_with(&desk, "hit", "FrostHit");
    let checksum = format!("checksum {:016x}", world.checksum());
    assert_has(&desk.run(0, "verify hit.twr"), &["3 ticks, 2 commands", &checksum]);
    let end = desk.run(0, "inspect hit.twr");
    assert_has(&end, &["tick 3 (0.10s) and 2 commands after it", &checksum, "late (#0"]);
    assert!(!desk.run(0, "inspect hit.twr --tick 3").contains("late"));
    let page = desk.json(0, "report hit.twr -o hit.html");
    assert_eq!(page["last_tick"], 3);
    assert_eq!(page["counts"]["events"], world.open_frame().events().len());

    assert_has(&desk.run(0, "verify hit.twr --rules game"), &["unchanged", &checksum]);
    desk.edit("game/rules.toml", "-source.Power", "-2 * source.Power");
    assert_has(&desk.run(1, "verify hit.twr --rules game"), &["at tick 3", "Health: 80 -> 60"]);
}

#[test]
fn diff_compares_them() {
    let desk = Desk::new();
    end_with(&desk, "hit", "FrostHit");
    end_with(&desk, "cold", "Frostbite");
    let wanted = ["after tick 3: the commands", "hit.twr: apply FrostHit", "Health: 80 | 100"];
    assert_has(&desk.run(1, "diff hit.twr cold.twr"), &wanted);
    desk.run(0, "inspect hit.twr --tick 3 --save before.tws");
    for same in ["hit.twr", "hit.tws", "before.tws"] {
        desk.run(0, &format!("diff hit.twr {same}"));
    }
    desk.run(1, "diff hit.twr cold.tws");
}
