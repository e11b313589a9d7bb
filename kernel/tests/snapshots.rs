//! Snapshots give the same world, or an error that says what is wrong.

use tickwright::{BEHAVIOUR, Command, FeatureState, MigrationError, Rules, SnapshotError, World};
use xxhash_rust::xxh3::xxh3_64;

const RULES: &str = include_str!("everything.toml");

/// A world that holds every kind of record, each with its optional parts.
fn busy_world() -> World {
    let mut world = World::builder(&Rules::parse(RULES).unwrap()).seed(7).build();
    let [lark, crow, ghost] = ["lark", "a rather large crow", "ghost"]
        .map(|name| world.spawn_with(Command::spawn("Bird").named(name)).unwrap());
    for command in [
        Command::apply("Curse", lark).by(ghost).stacks(2).data("Slow", 4),
        Command::apply("Curse", crow).by(lark).data("Slow", 5),
        Command::despawn(ghost),
        Command::add_tag("Mark", crow),
        Command::activate("Sing", lark).on(crow).targets([crow]),
        Command::activate("Sing", crow),
        Command::send("Event.Call", lark).by(crow).data("Pitch", 2),
        Command::request("Flying", "Bird"),
        Command::feature("Winter", FeatureState::Active),
        Command::feature_failed("Storm"),
        Command::feature("Storm", FeatureState::Loaded),
    ] {
        world.run(command).unwrap();
    }
    world.step();
    world
}

/// Gives changed bytes a check that matches them.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let end = bytes.len() - 8;
    let check = xxh3_64(&bytes[..end]);
    bytes[end..].copy_from_slice(&check.to_le_bytes());
    bytes
}

fn all_fields(world: &World) -> Vec<tickwright::Field> {
    world.entities().map(Some).chain([None]).flat_map(|entity| world.fields(entity)).collect()
}

#[test]
fn a_restored_world_plays_on_as_the_first_does() {
    let mut world = busy_world();
    let mut joiner = World::restore(world.rules(), &world.snapshot()).unwrap();
    for _ in 0..30 {
        assert_eq!(joiner.step(), world.step());
    }
}

#[test]
fn the_checksum_is_the_same_whether_or_not_it_is_kept() {
    let world = busy_world();
    let mut plain =
        World::builder(world.rules()).checksums(false).restore(&world.snapshot()).unwrap();
    assert_eq!(plain.checksum(), world.checksum());
    assert_eq!(plain.step().checksum(), None);
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let world = busy_world();
    let bytes = world.snapshot();
    for place in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[place] ^= 0x10;
        for bad in [&changed[..], &bytes[..place]] {
            match World::restore(world.rules(), bad).unwrap_err() {
                SnapshotError::NotASnapshot => assert!(place < 8),
                SnapshotError::Damaged { .. } => assert!(place >= 8),
                other => panic!("at byte {place}: {other}"),
            }
        }
    }
}

#[test]
fn a_later_version_and_other_rules_are_named() {
    let world = busy_world();
    let mut later = world.snapshot();
    later[8] = 3;
    let error = World::restore(world.rules(), &resealed(later)).unwrap_err();
    assert!(matches!(error, SnapshotError::TooNew { version: 3, .. }), "{error}");

    let others = Rules::parse(&RULES.replace("cooldown = 4", "cooldown = 5")).unwrap();
    let error = World::restore(&others, &world.snapshot()).unwrap_err();
    assert!(matches!(error, SnapshotError::OtherRules { .. }), "{error}");
}

/// Every field of the state is in the snapshot, so this changes each of them.
#[test]
fn changing_any_field_changes_the_checksum_and_leaves_a_world_that_plays() {
    let world = busy_world();
    let (bytes, fields) = (world.snapshot(), all_fields(&world));
    let mut accepted = 0;
    // After the heading come the legend and the last frame, each with its length.
    let skip = |at: usize| {
        at + 8 + usize::from(u16::from_le_bytes([bytes[at], bytes[at + 1]])).next_multiple_of(8)
    };
    let state = skip(skip(24))..bytes.len() - 8;
    for (place, bit) in state.flat_map(|place| [(place, 1), (place, 0x80)]) {
        let mut changed = bytes.clone();
        changed[place] ^= bit;
        let Ok(mut other) = World::restore(world.rules(), &resealed(changed)) else { continue };
        accepted += 1;
        assert_ne!(other.checksum(), world.checksum(), "byte {place}");
        assert_ne!(all_fields(&other), fields, "byte {place}");
        other.run(Command::feature_ready("Storm")).unwrap();
        for _ in 0..12 {
            other.step();
        }
        other.validate().unwrap_or_else(|error| panic!("byte {place}: {error}"));
    }
    assert!(accepted > 300, "only {accepted} changes gave a valid world");
}

/// The same snapshot, as a release with another behaviour number would have headed it.
fn with_behaviour(world: &World, mut bytes: Vec<u8>, behaviour: u32) -> Vec<u8> {
    let hash = world.rules().fingerprint().wrapping_sub(BEHAVIOUR.into());
    bytes[12..16].copy_from_slice(&behaviour.to_le_bytes());
    bytes[16..24].copy_from_slice(&hash.wrapping_add(behaviour.into()).to_le_bytes());
    resealed(bytes)
}

#[test]
fn an_earlier_behaviour_opens_and_a_later_one_does_not() {
    let world = busy_world();
    let patched = Rules::parse(&RULES.replace("cooldown = 4", "cooldown = 5")).unwrap();
    let earlier = with_behaviour(&world, world.snapshot(), BEHAVIOUR - 1);
    assert_eq!(World::restore(world.rules(), &earlier).unwrap().snapshot(), world.snapshot());
    assert_eq!(World::migrate(&patched, &earlier).unwrap().0.checksum(), world.checksum());

    let later = with_behaviour(&world, world.snapshot(), BEHAVIOUR + 1);
    let error = World::restore(world.rules(), &later).unwrap_err();
    assert!(error.to_string().contains("by a release with behaviour"), "{error}");
    let error = World::migrate(&patched, &later).unwrap_err();
    assert!(matches!(error, MigrationError::LaterBehaviour { .. }), "{error}");
}

#[test]
fn a_value_that_an_earlier_behaviour_got_wrong_is_worked_out_again() {
    let mut world = World::new(&Rules::parse("attribute.Health.base = 7").unwrap());
    world.spawn_with(Command::spawn_plain()).unwrap();
    let mut bytes = world.snapshot();
    // The whole part of the current value, which is the last word before the check.
    let place = bytes.len() - 12;
    bytes[place] = 9;
    assert!(World::restore(world.rules(), &resealed(bytes.clone())).is_err());
    let opened = World::restore(world.rules(), &with_behaviour(&world, bytes, BEHAVIOUR - 1));
    assert_eq!(opened.unwrap().checksum(), world.checksum());
}
