//! `new`, `check`, `test`, `run` and `schema`.

use crate::{Desk, assert_has};

#[test]
fn a_new_rule_set_passes_without_warnings_and_overwrites_nothing() {
    let desk = Desk::new();
    assert_has(&desk.run(0, "check game"), &["1 scenario, 0 warnings"]);
    assert_has(&desk.run(0, "test game"), &["1 passed, 0 failed"]);
    assert_eq!(desk.run(0, "schema").trim_end(), desk.text("game/schema.json").trim_end());
    desk.write("game/rules.toml", "# mine");
    assert_has(&desk.run(2, "new game"), &["not empty"]);
    assert_eq!(desk.text("game/rules.toml"), "# mine");
}

#[test]
fn errors_come_together_with_their_lines_and_spellings() {
    let desk = Desk::new();
    desk.edit("game/rules.toml", "\"Speed\", multiply", "\"Sped\", multiply");
    desk.edit("game/rules.toml", "period", "perod");
    let wanted = ["rules.toml:25:1", "perod = 1", "`period`?", "rules.toml:26:28", "`Speed`?"];
    for command in ["check game", "test game", "run game", "verify a.twr --rules game"] {
        assert_has(&desk.run(2, command), &wanted);
    }
}

#[test]
fn finding_nothing_is_an_error() {
    let desk = Desk::new();
    desk.write("empty/notes.txt", "");
    for command in ["check nowhere", "check empty", "verify nowhere", "verify empty", "run empty"] {
        assert_has(&desk.run(2, command), &[command.split_once(' ').unwrap().1]);
    }
    assert_has(&desk.run(2, "test game game/rules.toml"), &["no scenario", "1 passed"]);
    assert_has(&desk.run(2, "run game --scenario fire"), &["`a frostbolt hurts and slows`"]);
    desk.run(2, "test game --scenario fire");
}

#[test]
fn a_replay_in_place_of_rules_names_the_commands_for_it() {
    let desk = Desk::new();
    for command in ["check", "test", "run", "fuzz", "verify a.twr --rules"] {
        assert_has(&desk.run(2, &format!("{command} a.twr")), &["not a replay", "`inspect`"]);
    }
}

#[test]
fn a_failed_expectation_is_explained_and_reported() {
    let desk = Desk::new();
    desk.edit("game/rules.toml", "0.8", "0.7");
    desk.write("game/z.toml", "[[scenario]]\nname = 'at peace'\nscript = [{ wait = 1 }]");
    let text = desk.run(1, "test game --junit out.xml");
    assert_has(&text, &["hero.Speed = 420", "multiply 0.7 from Frostbite", "1 passed, 1 failed"]);
    let counts = r#"tests="2" failures="1" errors="0""#;
    assert_has(&desk.text("out.xml"), &[counts, r#"name="at peace""#, "hero.Speed = 420"]);
    assert_has(&desk.run(0, "test game --scenario At~Peace"), &["1 passed, 0 failed"]);
}

#[test]
fn the_log_tells_the_fight_by_name() {
    let desk = Desk::new();
    assert_has(&desk.run(0, "run game --all"), &["FrostHit from witch executes", "tag Cooldown\n"]);
    let log = desk.run(0, "run game");
    let lines: Vec<_> = log.lines().skip(1).filter(|line| !line.contains("checksum")).collect();
    insta::assert_snapshot!("log", lines.join("\n"));
}

#[test]
fn a_failed_run_destroys_no_replay_and_leaves_no_part_of_one() {
    let desk = Desk::new();
    let old = desk.read("a.twr");
    desk.run(2, "run game --record nowhere/a.twr");
    desk.run(2, "run game --record game");
    desk.edit("game/rules.toml", "0.8", "0.7");
    assert_has(&desk.run(1, "run game --record a.twr"), &["left as it was"]);
    assert_eq!(desk.read("a.twr"), old);
    assert_eq!(desk.path("").read_dir().unwrap().count(), 2);
    desk.run(1, "run game --record failed.twr");
    assert_has(&desk.run(0, "inspect failed.twr --explain hero.Speed"), &["hero.Speed = 420"]);
}

#[test]
fn rules_as_windows_saves_them_play_the_same() {
    let desk = Desk::new();
    for file in ["rules.toml", "scenarios.toml"] {
        let text = desk.text(&format!("game/{file}")).replace('\n', "\r\n");
        desk.write(&format!("моя игра/{}", file.to_uppercase()), format!("\u{feff}{text}"));
    }
    desk.run(0, "run моя~игра --record b.twr");
    desk.run(0, "diff a.twr b.twr");
    desk.edit("моя игра/RULES.TOML", "period", "perod");
    assert_has(&desk.run(2, "check моя~игра"), &["RULES.TOML:25:1", "perod = 1\n"]);
}
