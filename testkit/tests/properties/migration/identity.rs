//! A migration that has nothing to change changes nothing, checksum included.

use std::collections::BTreeMap;

use tickwright::{FeatureState, Migration, MigrationKind, Rules, World};
use tickwright_testkit::{Edit, load};
use toml::Value;

use super::cycles::Excuses;
use super::{check_patches, cuts, definitions, is_news, moments, text};
use crate::cases::{Verdict, check, fields, generator, same, seeds};

/// Nothing was reported but renames, and nothing happened.
fn is_quiet(migrated: &World, report: &Migration) -> Verdict {
    let entries = report.entries().iter().filter(|entry| entry.kind != MigrationKind::Renamed);
    same("the report", &Vec::from_iter(entries), &[])?;
    same("the events", &Vec::from_iter(migrated.open_frame().events().iter().filter(is_news)), &[])
}

fn is_alike(before: &World, after: &World) -> Verdict {
    same("the fields before and after", &fields(before), &fields(after))?;
    same("the checksums before and after", &[before.checksum()], &[after.checksum()])
}

/// The same rules with another fingerprint, so that a migration cannot just restore.
fn touched(rules: &Rules) -> Rules {
    let text = String::from_utf8_lossy(rules.sources()[0].bytes());
    let touched = load(&format!("{text}\n[curve.Unused]\npoints = [[0, 0], [1, 1]]")).unwrap();
    assert_ne!(touched.fingerprint(), rules.fingerprint());
    touched
}

/// Whether a feature has gained a dependency that then failed to come up. Each migration tries again.
fn lacks_a_dependency(world: &World) -> bool {
    definitions(world.rules(), "feature").iter().any(|(name, keys)| {
        let needed = match world.feature(name.as_str()) {
            Some(FeatureState::Active) => FeatureState::Active,
            state if state >= Some(FeatureState::Registered) => FeatureState::Registered,
            _ => return false,
        };
        let requires = keys.get("requires").and_then(Value::as_array).into_iter().flatten();
        requires.filter_map(Value::as_str).any(|name| world.feature(name) < Some(needed))
    })
}

/// The cases hold reloads and imports, so this also holds of what a migration has left.
#[test]
fn the_same_rules_change_nothing_with_or_without_a_new_fingerprint() {
    let excuses = Excuses::default();
    for seed in seeds(16) {
        check(&generator().whole_language(seed % 2 == 0).case(seed), |case| {
            let playable = case.playable().ok_or("the case is not playable")?.with_every_command();
            let mut touches = BTreeMap::new();
            for moment in moments(&playable, 6) {
                let (world, save) = (&moment.world, moment.world.snapshot());
                let (restored, report) = World::migrate(world.rules(), &save).map_err(text)?;
                same(
                    "the snapshots",
                    &[(&save, report)],
                    &[(&restored.snapshot(), Migration::default())],
                )?;

                let rules = touches
                    .entry(world.rules().fingerprint())
                    .or_insert_with(|| touched(world.rules()));
                let (migrated, report) = World::migrate(rules, &save).map_err(text)?;
                same("the last frames", &[world.last_frame()], &[migrated.last_frame()])?;
                if migrated.checksum() != world.checksum() && lacks_a_dependency(world) {
                    continue;
                }
                let verdict = is_alike(world, &migrated)
                    .and_then(|()| is_quiet(&migrated, &report))
                    .and_then(|()| same("the renames", report.entries(), &[]));
                excuses.judge(rules, moment.has_cut || cuts(migrated.open_frame()), verdict)?;
            }
            Ok(())
        });
    }
    excuses.close("identity");
}

#[test]
fn a_rename_there_and_back_changes_nothing() {
    let excuses = Excuses::default();
    check_patches(16, &[Edit::Renames], |playable, patched| {
        same("the edits", patched.edits(), &[Edit::Renames])?;
        let back = patched.back().ok_or("the way back does not load")?;
        for moment in moments(playable, 4) {
            let world = &moment.world;
            let (there, report) =
                World::migrate(patched.rules(), &world.snapshot()).map_err(text)?;
            let (again, second) = World::migrate(&back, &there.snapshot()).map_err(text)?;
            let events = |world: &World| world.last_frame().map(|frame| frame.events().to_vec());
            same("the last frames", &[events(world)], &[events(&again)])?;
            let verdict = is_alike(world, &again)
                .and_then(|()| is_quiet(&there, &report))
                .and_then(|()| is_quiet(&again, &second));
            excuses.judge(&back, moment.has_cut || cuts(there.open_frame()), verdict)?;
        }
        Ok(())
    });
    excuses.close("there and back");
}
