//! `migrate`.

use serde_json::json;

use crate::{Desk, assert_has};

/// The rules `patched` have Chill for Frostbite, and say so only if `with_was`.
pub fn patch(desk: &Desk, with_was: bool) {
    let rules = desk.text("game/rules.toml").replace("Frostbite", "Chill");
    let was = if with_was { "was = ['Frostbite']\n" } else { "" };
    desk.write("patched/rules.toml", rules.replace("period =", &format!("{was}period =")));
}

#[test]
fn a_save_is_reported_on_and_written_only_if_asked() {
    let desk = Desk::with_save();
    patch(&desk, true);
    let (save, files) = (desk.read("mid.tws"), || desk.path("").read_dir().unwrap().count());
    let before = files();
    let lines = ["mid.tws: 1 change, at tick 45\n  renamed effect Chill", "1 save: 1 migrated"];
    assert_has(&desk.run(0, "migrate mid.tws --rules patched"), &lines);
    assert_eq!(files(), before);

    let migrated = &desk.json(0, "migrate mid.tws --rules patched -o new.tws")["saves"][0];
    assert_eq!(migrated["saved"], "new.tws");
    let state = desk.json(0, "inspect new.tws --rules patched");
    assert_eq!(state["checksum"], migrated["checksum"]);
    assert_eq!(state["entities"][1]["effects"][0]["effect"], "Chill");

    desk.run(0, "migrate mid.tws --rules game -o same/");
    assert_eq!(desk.unlabelled("same/mid.tws"), desk.unlabelled("mid.tws"));
    assert_eq!(desk.read("mid.tws"), save);
}

#[test]
fn a_refusal_names_each_missing_thing_and_writes_nothing() {
    let desk = Desk::with_save();
    patch(&desk, false);
    desk.edit("patched/rules.toml", "Mana", "Focus");
    desk.write("new.tws", "old");
    let text = desk.run(1, "migrate mid.tws --rules patched -o new.tws");
    assert_has(
        &text,
        &["REFUSED mid.tws", "\n  missing effect Frostbite", "\n  missing attribute Mana"],
    );
    let missing = &desk.json(1, "migrate mid.tws --rules patched")["saves"][0]["error"]["missing"];
    assert_eq!((&missing[0]["name"], &missing[0]["ids"]), (&json!("Mana"), &json!([0, 1])));
    assert_eq!(desk.text("new.tws"), "old");
}

#[test]
fn format_1_needs_its_own_rules() {
    let desk = Desk::new();
    desk.add_format_1("old");
    desk.add_format_1("newer");
    desk.write("newer/more.toml", "effect.Aardvark = {}");
    assert_has(&desk.run(2, "migrate old.tws --rules newer"), &["format 1", "with --from"]);
    assert_has(
        &desk.run(2, "migrate old.tws --rules newer --from game"),
        &["--from does not give"],
    );
    desk.run(0, "migrate old.tws --rules newer --from old -o new.tws");
    let old = desk.json(0, "inspect old.tws --rules old");
    assert_eq!(desk.json(0, "inspect new.tws")["entities"], old["entities"]);
}

#[test]
fn a_folder_is_mirrored_past_its_bad_files() {
    let desk = Desk::with_save();
    patch(&desk, false);
    desk.run(0, "run game --save end.tws");
    desk.write("saves/eu/deep/end.TWS", desk.read("end.tws"));
    desk.write("saves/na/mid.tws", desk.read("mid.tws"));
    desk.write("saves/eu/._end.tws", "left by macOS");
    #[cfg(unix)]
    std::os::unix::fs::symlink("nowhere", desk.path("saves/.#end.tws")).unwrap();
    desk.write("saves/notes.txt", "not a save");
    assert_has(&desk.run(1, "migrate saves --rules patched"), &["2 saves: 1 migrated, 1 refused"]);

    desk.write("saves/cut.tws", &desk.read("mid.tws")[..99]);
    desk.write("saves/replay.tws", desk.read("a.twr"));
    desk.write("saves/taken.tws", desk.read("end.tws"));
    desk.write("out/taken.tws/file", "in the way");
    let text = desk.run(2, "migrate saves --rules patched -o out");
    let summary = "5 saves: 1 migrated, 1 refused, 2 unreadable, 1 unwritable";
    assert_has(&text, &["is damaged", "not a Tickwright snapshot", "not a regular file", summary]);
    desk.run(0, "inspect out/eu/deep/end.TWS --rules patched");
    assert!(!desk.path("out/na").exists());
    assert_has(&desk.run(2, "migrate game --rules patched"), &["no .tws file in this folder"]);
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let desk = Desk::with_save();
    patch(&desk, true);
    let save = desk.read("mid.tws");
    let saves = ["mid.tws", "saves/a.tws", "saves/sub/a.tws", "more/a.tws"];
    saves.iter().for_each(|name| desk.write(name, &save));
    for (arguments, cause) in [
        ("mid.tws -o ./mid.tws", "this is an input"),
        ("mid.tws -o .", "this is an input"),
        ("mid.tws -o patched/rules.toml", "named as an input"),
        ("saves -o saves", "this is an input"),
        ("saves -o saves/sub", "this is an input"),
        ("saves -o out/../saves", "this is an input"),
        ("saves more -o out", "would be written here"),
        ("saves -o out.tws", "must be a folder"),
    ] {
        assert_has(&desk.run(2, &format!("migrate --rules patched {arguments}")), &[cause]);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("saves", desk.path("link")).unwrap();
        assert_has(&desk.run(2, "migrate saves --rules patched -o link"), &["this is an input"]);
    }
    assert!(saves.iter().all(|name| desk.read(name) == save) && !desk.path("out").exists());
}

/// Elsewhere the file might take up its whole size.
#[cfg(unix)]
#[test]
fn a_file_of_more_than_a_gibibyte_is_refused_unread() {
    let desk = Desk::with_save();
    let file = std::fs::File::options().write(true).open(desk.path("mid.tws")).unwrap();
    file.set_len(1 << 36).unwrap();
    for arguments in ["migrate mid.tws --rules game", "inspect mid.tws", "diff a.twr mid.tws"] {
        assert_has(&desk.run(2, arguments), &["mid.tws: cannot read it: it is larger than 1 GiB"]);
    }
}

#[test]
fn the_rules_of_an_old_save_may_hold_a_mistake() {
    let (desk, rules) = (Desk::new(), include_str!("old/rules.toml"));
    desk.write("old.tws", include_bytes!("old/save.tws"));
    desk.write("old.toml", rules);
    desk.write("new.toml", rules.replace("chance = 25", "chance = 0.25"));
    desk.run(0, "migrate old.tws --from old.toml --rules new.toml");
    assert_has(&desk.run(0, "inspect old.tws --rules old.toml --explain hero.Health"), &["= 90"]);
    desk.run(0, "diff old.tws old.tws --rules old.toml");
}
