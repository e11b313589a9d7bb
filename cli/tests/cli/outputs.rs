//! What a command writes never costs the user another file.

use std::fs;

use tickwright::{Rules, World};

use crate::{Desk, assert_has};

#[test]
fn an_output_never_replaces_an_input() {
    let desk = Desk::new();
    desk.write("match.bin", desk.read("a.twr"));
    desk.write("match.html", desk.read("a.twr"));
    desk.run(0, "run game --save save.xml");
    desk.write("game/levels.CSV", "x,1\nA,2");
    desk.write("game/levels.txt", "x,1\nA,2");
    desk.write("game/curves.toml", "curve.A.file = 'levels.txt'");
    desk.write("book.xlsx", "mine");
    desk.write("units.json", r#"[{ "Name": "Imported" }]"#);
    desk.write("game/units.toml", "import = [{ file = '../units.json', into = 'archetype' }]");
    for (command, file) in [
        ("run game --record", "game/rules.toml"),
        ("run game --record", "game/levels.txt"),
        ("run game --force --record", "units.json"),
        ("report a.twr --force -o", "book.xlsx"),
        ("report match.bin -o", "a.twr"),
        ("report match.bin -o", "./match.bin"),
        ("verify match.bin --junit", "match.bin"),
        ("test game --junit", "game/levels.CSV"),
        ("fuzz game --runs 1 -o", "a.twr"),
        ("fuzz game --runs 1 -o", "match.bin"),
        ("run game --force --record", "game/levels.txt"),
        ("test game --junit", "game/levels.txt"),
        ("test game --force --junit", "game/levels.txt"),
        ("verify a.twr --rules game --force --junit", "game/levels.txt"),
        ("report match.bin --force -o", "match.bin"),
        ("test game --junit", "save.xml"),
        ("test --junit", "match.bin"),
        ("report a.twr -o", "game/levels.txt"),
        ("report a.twr -o", "match.html"),
    ] {
        let before = desk.read(file);
        assert_eq!(desk.json(2, &format!("{command} {file}"))["error"]["kind"], "usage");
        assert_eq!(desk.read(file), before, "{command}");
    }
    assert_has(&desk.run(2, "run game --record folder/"), &["not a regular file"]);
}

#[test]
fn a_junit_file_or_a_report_replaces_only_its_like_or_by_force() {
    let desk = Desk::new();
    desk.run(0, "test game --junit results");
    desk.run(0, "report a.twr -o page");
    let (results, page) = (desk.text("results"), desk.text("page"));
    for (command, unlike) in [
        ("test game --junit", &page),
        ("verify a.twr --junit", &page),
        ("report a.twr -o", &results),
    ] {
        for (file, text) in [
            ("pom.xml", "<?xml version='1.0'?>\n<project><testsuites/></project>"),
            ("logo.svg", "<svg/>"),
            ("Game.csproj", "<Project Sdk='Microsoft.NET.Sdk'></Project>"),
            ("index.html", "<!doctype html>\n<title>Mine</title>"),
            ("notes.xml", "mine"),
            ("other", unlike),
        ] {
            desk.write(file, text);
            assert_has(&desk.run(2, &format!("{command} {file}")), &["not an earlier", "--force"]);
            desk.run(2, &format!("{command} {file} --force --no-such-option"));
            assert_eq!(desk.text(file), text, "{command} {file}");
            desk.run(0, &format!("{command} {file} --force"));
            assert_ne!(desk.text(file), text);
            desk.run(0, &format!("{command} {file}"));
        }
    }
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions_and_a_read_only_one_stays() {
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk::new();
    let path = desk.path("a.twr");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    desk.run(0, "run game --record a.twr");
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);

    desk.write("a.twr", "checked in");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
    assert_has(&desk.run(2, "run game --record a.twr"), &["a.twr", "read-only"]);
    assert_eq!(desk.text("a.twr"), "checked in");
}

#[test]
fn a_recording_or_a_save_is_replaced_only_by_what_made_it_or_by_force() {
    let desk = Desk::with_save();
    desk.write("game/z.toml", "[[scenario]]\nname = 'other'\nscript = [{ wait = 1 }]");
    desk.write("b.twr", desk.read("a.twr"));
    desk.write("end.tws", desk.read("mid.tws"));
    let makers = [
        "run game --record",
        "run game --scenario other --record",
        "run game --save",
        "run game --scenario other --save",
        "inspect a.twr --save",
        "inspect b.twr --save",
        "migrate mid.tws --rules game -o",
        "migrate end.tws --rules game -o",
    ];
    desk.write("out", "");
    desk.run(0, "migrate end.tws --rules game -o out");
    for maker in makers {
        let before = desk.read("out");
        assert_has(&desk.run(2, &format!("{maker} out")), &["out: this is a", "--force"]);
        assert_eq!(desk.read("out"), before);
        desk.run(0, &format!("{maker} out --force"));
        assert_ne!(desk.read("out"), before);
        desk.run(0, &format!("{maker} out"));
    }
}

#[test]
fn what_has_no_label_needs_force() {
    let desk = Desk::with_save();
    desk.add_format_1("old");
    desk.record("game.twr", &World::new(&Rules::load(desk.path("game")).unwrap()));
    desk.write("game.tws", desk.unlabelled("mid.tws"));
    desk.write("notes.txt", "mine");
    for output in ["record game.twr", "record notes.txt", "save game.tws", "save old.tws"] {
        assert_has(&desk.run(2, &format!("run game --{output}")), &["--force"]);
    }
}

#[test]
fn a_label_tells_of_no_folder_and_no_name() {
    let desk = Desk::with_save();
    fs::create_dir(desk.path("far")).unwrap();
    for name in ["game", "a.twr"] {
        fs::rename(desk.path(name), desk.path("far").join(name)).unwrap();
    }
    desk.run(0, "run far/game --record b.twr");
    desk.run(0, "inspect far/a.twr --tick 45 --save again.tws");
    assert_eq!(desk.read("b.twr"), desk.read("far/a.twr"));
    assert_eq!(desk.read("again.tws"), desk.read("mid.tws"));
    assert!(!String::from_utf8_lossy(&desk.read("b.twr")).contains("hurts"));

    desk.edit("far/game/scenarios.toml", "a frostbolt", "it");
    desk.run(0, "run far/game --record c.twr");
    assert_ne!(desk.read("c.twr"), desk.read("b.twr"));
    desk.run(0, "diff b.twr c.twr");
}
