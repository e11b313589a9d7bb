//! The golden saves, and what a game kept beside them, open under other rules.

use tickwright::{Command, MigrationError, Rules, World};
use tickwright_golden::{FOLDERS, load, matches, player};

#[test]
fn every_snapshot_migrates_unchanged_over_a_patch_that_changes_nothing() {
    let mut migrated = 0;
    for (folder, name, replay) in matches() {
        let player = player(folder, &name, replay).unwrap();
        let old = player.world().rules();
        let add = |all: tickwright::RulesBuilder, it: &tickwright::Source| {
            all.file(it.name(), it.bytes())
        };
        let patch = old.sources().iter().fold(tickwright_golden::builder(old.behaviour()), add);
        let patch = patch.file("patch.toml", "removed = ['NeverThere']").build().unwrap();
        let bytes = folder.get_file(format!("snapshots/{name}.tws")).unwrap().contents();
        if bytes[8] == 1 {
            assert_eq!(World::migrate(&patch, bytes).unwrap_err(), MigrationError::NeedsOldRules);
        }
        let (world, report) = World::builder(&patch).old_rules(old).migrate(bytes).unwrap();
        assert_eq!(report.to_string(), World::migrate(old, bytes).unwrap().1.to_string(), "{name}");
        assert_eq!(world.checksum(), World::restore(old, bytes).unwrap().checksum(), "{name}");
        migrated += 1;
    }
    assert!(migrated > 30);
}

#[test]
fn an_export_a_command_and_a_spec_follow_a_patch() {
    let kept = |name: &str| FOLDERS[1].get_file(format!("kept/{name}.bin")).unwrap().contents();
    let after: Rules = load(FOLDERS[1].get_dir("rules/after").unwrap()).unwrap();
    let mut world = World::new(&after);
    let knight = world.import_entities(kept("export")).unwrap().0[0];
    assert_eq!((world.name(knight), world.stacks(knight, "Scorch")), (Some("knight"), 1));

    world.run(Command::from_bytes(kept("command")).unwrap()).unwrap();
    assert_eq!(world.stacks(knight, "Scorch"), 2);
    // The power of 24 that it kept, and the frost that the patch reads.
    world.run(Command::from_bytes(kept("spec")).unwrap()).unwrap();
    assert_eq!(world.get(knight, "Health"), Some((100 - 24 - 3).into()));
}
