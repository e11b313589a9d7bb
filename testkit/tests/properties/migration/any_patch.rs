//! Under any patch, a migration, a reload or an import gives a sound world or a refusal that helps.

use std::cell::RefCell;
use std::collections::BTreeMap;

use tickwright::{EventKind, Migration, MigrationError, MigrationKind, Rules, World};
use tickwright_testkit::{Edit, Input, Patched};

use super::kept::Comparison;
use super::{Moment, check_patches, moments, text};
use crate::cases::{Verdict, fields, same, seeds};

const USUAL: u64 = 120;

/// How often each thing was seen.
#[derive(Default)]
struct Tally(RefCell<BTreeMap<String, usize>>);

impl Tally {
    fn add(&self, what: impl ToString) {
        *self.0.borrow_mut().entry(what.to_string()).or_default() += 1;
    }

    fn add_entries(&self, report: &Migration) {
        for entry in report.entries() {
            self.add(entry.kind);
            self.add(format!("{} {}", entry.kind, entry.what));
        }
    }

    fn count(&self, what: &str) -> usize {
        self.0.borrow().get(what).copied().unwrap_or(0)
    }
}

/// It validates, survives a snapshot, and plays on as its restored copy does.
fn is_sound(mut world: World, inputs: &[&Input]) -> Verdict {
    world.validate().map_err(text)?;
    let mut restored = World::restore(world.rules(), &world.snapshot()).map_err(text)?;
    for input in inputs.iter().copied().take(12).chain([&Input::Step; 3]) {
        same("the checksums, then restored", &[world.checksum()], &[restored.checksum()])?;
        input.feed(&mut world);
        input.feed(&mut restored);
        world.validate().map_err(|fault| format!("after {input:?}, {fault}"))?;
    }
    same("the fields, then restored", &fields(&world), &fields(&restored))
}

/// Tries `call` on a copy of `world`. A refusal must leave the copy as it was.
fn attempt(
    world: &World,
    call: impl FnOnce(&mut World) -> Result<Migration, MigrationError>,
) -> Result<Result<(World, Migration), Migration>, String> {
    let mut copy = world.clone();
    match call(&mut copy) {
        Ok(report) => Ok(Ok((copy, report))),
        Err(MigrationError::Refused { missing, .. }) => {
            let all = |world: &World| [(world.snapshot(), world.open_frame().clone())];
            same("before and after a refusal", &all(world), &all(&copy)).map(|()| Err(missing))
        }
        Err(error) => Err(text(error)),
    }
}

/// Migrates and reloads, which must come to the same. Returns the reloaded world, or what is missing.
fn carry_over(
    moment: &Moment,
    rules: &Rules,
    patched: &Patched,
    tally: &Tally,
) -> Result<Result<World, Migration>, String> {
    let world = &moment.world;
    let migrated = World::migrate(rules, &world.snapshot());
    match (migrated, attempt(world, |world| world.reload(rules))?) {
        (Ok((migrated, report)), Ok((reloaded, second))) => {
            same("the reports, migrated then reloaded", report.entries(), second.entries())?;
            same("the snapshots", &[migrated.snapshot()], &[reloaded.snapshot()])?;
            let events = &reloaded.open_frame().events()[world.open_frame().events().len()..];
            same(
                "the first event",
                &[events.first().map(|it| it.kind())],
                &[Some(EventKind::Reloaded)],
            )?;
            same("the events", migrated.open_frame().events(), &events[1..])?;
            let comparison = Comparison { old: world, new: &migrated, report: &report, patched };
            if comparison.is_possible() {
                comparison.check()?;
                tally.add("compared with the old world");
            }
            tally.add_entries(&report);
            is_sound(migrated, &moment.rest).map(|()| Ok(reloaded))
        }
        (Err(MigrationError::Refused { missing, .. }), Err(second)) => {
            tally.add_entries(&missing);
            same("the refusals", missing.entries(), second.entries()).map(|()| Err(missing))
        }
        (migrated, reloaded) => Err(format!("migrated {migrated:?}, but reloaded {reloaded:?}")),
    }
}

/// What a refusal says to list as `removed`, if it says so of all that is missing.
fn advice(missing: &Migration) -> Option<Vec<&str>> {
    let details = missing.entries().iter().map(|entry| &entry.detail);
    details.map(|detail| detail.split_once("removed = [\"")?.1.split('"').next()).collect()
}

/// Imports some of the moment's entities into a world of the new rules.
fn import(moment: &Moment, into: &World, tally: &Tally) -> Verdict {
    let (world, skipped) = (&moment.world, moment.rest.len() % 2);
    let Ok(export) = world.export_entities(world.entities().skip(skipped)) else { return Ok(()) };
    if matches!(into.clone().import_entities(&export), Err(MigrationError::NoRoom { .. })) {
        return Ok(());
    }
    match attempt(into, |world| Ok(world.import_entities(&export)?.1))? {
        Ok((world, _)) => is_sound(world, &moment.rest).map(|()| tally.add("imports")),
        Err(_) => {
            tally.add("refused imports");
            Ok(())
        }
    }
}

#[test]
fn any_patch_gives_a_sound_world_or_a_refusal_that_changes_nothing() {
    let tally = Tally::default();
    check_patches(USUAL, &[], |playable, patched| {
        patched.edits().iter().for_each(|edit| tally.add(format!("{edit:?}")));
        for (at, moment) in moments(playable, 3).iter().enumerate() {
            let carried = carry_over(moment, patched.rules(), patched, &tally)?;
            tally.add(if carried.is_ok() { "migrations" } else { "refused migrations" });
            if let Some(names) = carried.as_ref().err().and_then(advice) {
                let rules = patched.removing(&names).ok_or("the advice does not load")?;
                carry_over(moment, &rules, patched, &tally)?
                    .map_err(|missing| format!("after removing {names:?}: {missing}"))?;
                tally.add("advice taken");
            }
            match carried {
                Ok(world) if at == 1 => import(moment, &world, &tally)?,
                _ if at == 0 => import(moment, &World::new(patched.rules()), &tally)?,
                _ => {}
            }
        }
        Ok(())
    });
    println!("{:#?}", tally.0.borrow());
    if seeds(USUAL).count() >= USUAL as usize {
        let kinds = MigrationKind::ALL.iter().map(ToString::to_string);
        let paths = kinds.chain(Edit::DRAWN.map(|edit| format!("{edit:?}")));
        let paths = paths.chain(["advice taken", "compared with the old world"].map(String::from));
        let missed: Vec<_> = paths.filter(|path| tally.count(path) == 0).collect();
        assert!(missed.is_empty(), "never reached: {missed:?}");
        for what in ["migrations", "imports"] {
            let refused = tally.count(&format!("refused {what}"));
            assert!(tally.count(what) > 3 * refused, "{refused} {what} were refused");
        }
    }
}
