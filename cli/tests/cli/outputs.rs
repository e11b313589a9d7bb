//! What a command writes never costs the user another file.

use std::fs;

use crate::{Desk, assert_has};

#[test]
fn an_output_never_replaces_an_input() {
    let desk = Desk::new();
    desk.write("match.bin", desk.read("a.twr"));
    desk.write("game/levels.CSV", "x,1\nA,2");
    desk.write("game/levels.txt", "x,1\nA,2");
    desk.write("game/curves.toml", "curve.A.file = 'levels.txt'");
    for (command, file) in [
        ("run game --record", "game/rules.toml"),
        ("run game --record", "game/levels.txt"),
        ("report match.bin -o", "a.twr"),
        ("report match.bin -o", "./match.bin"),
        ("verify match.bin --junit", "match.bin"),
        ("test game --junit", "game/levels.CSV"),
        ("fuzz game --runs 1 -o", "a.twr"),
    ] {
        let before = desk.read(file);
        assert_eq!(desk.json(2, &format!("{command} {file}"))["error"]["kind"], "usage");
        assert_eq!(desk.read(file), before, "{command}");
    }
    assert_has(&desk.run(2, "run game --record folder/"), &["not a regular file"]);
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
