//! The bodies of the libFuzzer targets, over what libFuzzer has found and over inputs that are valid.

#[allow(unused_imports, reason = "the targets' binaries use the rest")]
#[path = "../targets/src/mod.rs"]
mod targets;

use std::fs;
use std::path::Path;

use tickwright::Command;

use targets::{
    TARGETS, begun, conversation, exports, patch_day, patched_recording, recording, replay_input,
    snapshots, stored_commands,
};

#[test]
fn no_saved_finding_comes_back() {
    let findings = Path::new(env!("CARGO_MANIFEST_DIR")).join("targets/findings");
    for entry in walkdir::WalkDir::new(findings).min_depth(2) {
        let path = entry.unwrap().into_path();
        let target = TARGETS.iter().find(|(name, _)| path.parent().unwrap().ends_with(name));
        println!("{}", path.display());
        target.expect("the folder is named for no target").1(&fs::read(path).unwrap());
    }
}

/// Else a target would only ever test the first check on its way.
#[test]
fn every_target_accepts_a_valid_input_and_refuses_a_broken_one() {
    let mut snapshot = begun(30).snapshot();
    *snapshot.last_mut().unwrap() ^= 1;
    let (up, down) = conversation(20, true);
    let valid = [
        "attribute.A = {}\nscenario = [{ name = 'long', script = [{ wait = 9999 }] }]".into(),
        "\u{1}curve(C, target.B)".into(),
        "x,1\nDamage,3".into(),
        snapshot.clone(),
        snapshot,
        exports().remove(20),
        Command::spawn("Bird").to_bytes(),
        replay_input(&recording(begun(3))),
        up,
        down,
    ];
    for ((name, body), input) in TARGETS.into_iter().zip(valid) {
        assert!(body(&input), "{name} refuses a valid input");
        assert!(!body(&[&input[..4], &input[5..]].concat()), "{name} accepts a broken input");
    }
}

#[test]
fn every_seed_of_a_save_a_command_or_a_patched_match_is_accepted() {
    let replays = [0, 9].map(|count| replay_input(&patched_recording(begun(count))));
    let seeds = [
        ("snapshot", snapshots()),
        ("migration", snapshots()),
        ("import", exports()),
        ("command", stored_commands()),
        ("replay", replays.into()),
        ("server_message", [false, true].map(patch_day).into()),
    ];
    for (name, inputs) in seeds {
        let (_, body) = TARGETS.into_iter().find(|target| target.0 == name).unwrap();
        for (number, input) in inputs.iter().enumerate() {
            assert!(body(input), "{name} refuses seed {number}");
        }
    }
}
