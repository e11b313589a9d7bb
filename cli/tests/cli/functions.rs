//! Rules that call the game's own functions, and their replays and saves.

use tickwright::{Command, Rules, World};
use tickwright_replay::Recorder;

use crate::{Desk, assert_has};

const RULES: &str = r#"
function.scale = { args = ["x"], version = 2, stand_in = "2 * x" }
attribute = { Power = { base = 5 }, Speed = { base = 0 } }
effect.Aura = { duration = "infinite", modifiers = [{ attribute = "Speed", add = "scale(target.Power)" }] }
effect.Grow.execute = [{ attribute = "Power", add = 1 }]
invariant = [{ name = "slow", holds = "target.Speed < 1000000" }]

[[scenario]]
name = "one"
script = [{ spawn = "hero" }, { apply = "Aura", on = "hero" }, { wait = 1 }, { expect = "hero.Speed == 10" }]
"#;

/// With `f.toml`, and the game's match `NAME.twr`, which ends in `NAME.tws`. Gives their fingerprint.
fn play(desk: &Desk, name: &str, factor: i32) -> u64 {
    desk.write("f.toml", RULES);
    let rules = Rules::builder().file("f.toml", RULES).function("scale", 1, move |x| x[0] * factor);
    let mut world = World::new(&rules.function_version("scale", 2).build().unwrap());
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
    let hero = world.spawn_with(Command::spawn_plain().named("hero")).unwrap();
    for effect in ["Aura", "Grow", "Grow"] {
        world.run(Command::apply(effect, hero)).unwrap();
        recorder.record(world.step()).unwrap();
    }
    desk.write(&format!("{name}.twr"), recorder.finish().unwrap());
    desk.write(&format!("{name}.tws"), world.snapshot());
    world.rules().fingerprint()
}

#[test]
fn check_needs_only_the_declaration_and_gives_the_games_fingerprint() {
    let desk = Desk::new();
    let fingerprint = format!("{:016x}", play(&desk, "real", 3));
    assert_eq!(desk.json(0, "check f.toml")["fingerprint"], fingerprint);
    desk.edit("f.toml", r#", stand_in = "2 * x""#, "");
    assert_eq!(desk.json(0, "check f.toml")["fingerprint"], fingerprint);
    for command in ["test", "run", "fuzz"] {
        let text = desk.run(2, &format!("{command} f.toml"));
        assert_has(&text, &["f.toml:4:", "the game's function `scale`", "a `stand_in`"]);
    }
}

#[test]
fn an_undeclared_function_is_told_from_a_misspelt_one() {
    let desk = Desk::new();
    for (name, advice) in
        [("falloff", "declare it as `[function.falloff]`"), ("scal", "mean `scale`")]
    {
        desk.write("f.toml", RULES.replace("scale(", &format!("{name}(")));
        for command in ["check f.toml", "test f.toml"] {
            assert_has(&desk.run(2, command), &["f.toml:4:", advice]);
        }
    }
}

#[test]
fn test_run_and_fuzz_say_that_they_use_the_stand_in() {
    let desk = Desk::new();
    desk.write("f.toml", RULES);
    for command in ["test f.toml", "fuzz f.toml --runs 2", "run f.toml --record t.twr --save t.tws"]
    {
        assert_has(&desk.run(0, command), &["`scale` is played by its stand-in"]);
    }
    assert_has(&desk.run(0, "verify t.twr --rules f.toml"), &["unchanged"]);
    for file in ["t.twr", "t.twr --rules f.toml", "t.tws --rules f.toml"] {
        assert_has(&desk.run(0, &format!("inspect {file} --explain hero.Speed")), &["10"]);
    }
}

#[test]
fn a_real_match_is_verified_inspected_compared_and_reported_by_its_own_answers() {
    let desk = Desk::new();
    play(&desk, "real", 3);
    play(&desk, "other", 4);
    assert_eq!(desk.json(0, "verify real.twr other.twr a.twr")["verified"], 3);
    assert_has(&desk.run(0, "verify real.twr other.twr --rules f.toml"), &["unchanged"]);
    for file in ["real.twr", "real.twr --rules f.toml", "real.tws --rules f.toml"] {
        assert_has(&desk.run(0, &format!("inspect {file} --explain hero.Speed")), &["21"]);
    }
    desk.run(0, "report real.twr -o real.html");
    desk.run(0, "diff real.twr real.tws");
    assert_has(&desk.run(1, "diff real.twr other.twr"), &["at tick 1", "15 | 20"]);
    for files in ["real.twr other.tws", "real.tws other.tws --rules f.toml"] {
        assert_has(&desk.run(1, &format!("diff {files}")), &["21 | 28"]);
    }
}

#[test]
fn a_call_that_the_match_never_made_cannot_be_verified() {
    let desk = Desk::new();
    play(&desk, "real", 3);
    desk.edit("f.toml", "add = 1", "add = 10");
    let text = desk.run(2, "verify real.twr --rules f.toml");
    assert_has(&text, &["UNVERIFIABLE", "cannot verify from tick 2", "`scale(15)`"]);
    let object = desk.json(2, "verify real.twr --rules f.toml");
    assert_eq!((&object["unverifiable"], &object["failed"]), (&1.into(), &0.into()));
    assert_eq!(object["replays"][0]["error"]["kind"], "missing_answer");
}

#[test]
fn a_save_migrates_unless_it_depends_on_the_function() {
    let desk = Desk::new();
    play(&desk, "real", 3);
    desk.edit("f.toml", "add = 1", "add = 2");
    assert_has(&desk.run(2, "migrate real.tws --rules f.toml -o new.tws"), &["function `scale`"]);
    assert!(!desk.path("new.tws").exists());
    desk.edit("f.toml", "scale(target.Power)", "target.Power");
    desk.edit("f.toml", "add = 2", "add = 'scale(2)'");
    desk.run(0, "migrate real.tws --rules f.toml -o new.tws");
    desk.run(0, "inspect new.tws --rules f.toml");
}
