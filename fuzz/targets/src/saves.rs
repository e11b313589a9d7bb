//! Snapshots and exports, as they come and with a valid heading and check.

use tickwright::{FeatureId, GlobalId, Rules, World};

use super::envelope::{EXPORT, SNAPSHOT, in_format_1, is_of_this_behaviour, records, sealed};
use super::stage::{HOSTS, PATCHED, RETIMED, RULES, begun, exercise};

/// A snapshot, which is restored.
pub fn snapshot(input: &[u8]) -> bool {
    _ = World::restore(&RULES, input).map_err(|error| error.to_string());
    let bytes = sealed(SNAPSHOT, input);
    let restored = World::restore(&RULES, &bytes).map_err(|error| error.to_string());
    let Ok(mut world) = restored else { return false };
    if is_of_this_behaviour(&bytes) {
        assert_eq!(records(&world.snapshot()), records(&bytes));
    }
    world.entities().map(Some).chain([None]).for_each(|entity| _ = world.fields(entity));
    exercise(&mut world);
    true
}

/// A snapshot, which is looked into without rules, and migrated to each of two patches.
pub fn migration(input: &[u8]) -> bool {
    _ = World::migrate(&PATCHED, input).map_err(|error| error.to_string());
    let bytes = sealed(SNAPSHOT, input);
    _ = World::outline(&bytes).map(|world| inspect(&world)).map_err(|error| error.to_string());
    let migrates = |rules: &Rules| {
        let migrated = World::builder(rules).old_rules(&RULES).migrate(&bytes);
        let Ok((mut world, report)) = migrated.map_err(|error| error.to_string()) else {
            return false;
        };
        _ = report.to_string();
        exercise(&mut world);
        true
    };
    migrates(&PATCHED) & migrates(&RETIMED)
}

/// Reads all that `tickwright inspect` does, which is all that an outline allows.
fn inspect(world: &World) {
    let rules = world.rules();
    _ = (world.tick(), world.seed(), world.checksum());
    rules.ids::<GlobalId>().for_each(|id| _ = (rules.name(id), world.global(id)));
    rules.ids::<FeatureId>().for_each(|id| _ = (rules.name(id), world.feature(id)));
    for entity in world.entities() {
        _ = (world.name(entity), world.archetype(entity).map(|id| rules.name(id)));
        for (id, _) in world.attributes(entity) {
            _ = (rules.name(id), rules.is_meta(id), world.base(entity, id));
        }
        world.tags(entity).for_each(|(id, _)| _ = rules.name(id));
        world.links(entity).for_each(|(id, to)| _ = (rules.name(id), world.linked(to, id).len()));
        world.components(entity).for_each(|id| _ = rules.name(id));
        world.abilities(entity).for_each(|it| _ = rules.name(it.ability));
        world.effects(entity).for_each(|it| _ = rules.name(it.effect));
        world.running(entity).for_each(|it| _ = rules.name(it.ability));
    }
}

/// An export, which is imported into each of the [`HOSTS`].
pub fn import(input: &[u8]) -> bool {
    imports(HOSTS[0].clone(), input);
    let bytes = sealed(EXPORT, input);
    HOSTS.iter().filter(|&host| imports(host.clone(), &bytes)).count() == HOSTS.len()
}

fn imports(mut world: World, export: &[u8]) -> bool {
    let (start, snapshot, frame) =
        (world.checkpoint(), world.snapshot(), world.open_frame().clone());
    let imported = world.import_entities(export).map_err(|error| error.to_string());
    if let Ok((entities, report)) = &imported {
        _ = (report.to_string(), world.export_entities(entities.iter().copied()));
        exercise(&mut world);
        world.rewind(&start).unwrap();
    }
    let is_as_before = world.snapshot() == snapshot && *world.open_frame() == frame;
    assert!(is_as_before, "an import that was refused or rewound left a trace: {imported:?}");
    imported.is_ok()
}

/// Honest inputs for [`snapshot`] and [`migration`], in both formats.
pub fn snapshots() -> Vec<Vec<u8>> {
    let all = (0..60).step_by(3).map(|count| begun(count).snapshot());
    all.flat_map(|snapshot| [in_format_1(&snapshot), snapshot]).collect()
}

/// Honest inputs for [`import`]: an entity that leaves its sources behind, and three that go together.
pub fn exports() -> Vec<Vec<u8>> {
    let of = |world: World| {
        [1, 3].map(|count| world.export_entities(world.entities().take(count)).unwrap())
    };
    (3..60).step_by(3).map(begun).flat_map(of).collect()
}
