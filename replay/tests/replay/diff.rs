//! `diff` names the tick, the cause, the entity and the field.

use tickwright::{Command, World};
use tickwright_replay::{Cause, Parting, Recorder, diff, diff_with_world, diff_worlds};

use crate::{hero, new_world, open, record, record_with, tamper};

fn parting(a: &[u8], b: &[u8]) -> Parting {
    diff(open(a), open(b)).unwrap().parting.expect("they are equal")
}

/// The match in which the frame of tick 300 has something more.
fn with(more: impl Fn(&mut World)) -> Vec<u8> {
    record_with(new_world(), 400, |world, _| _ = (world.tick() == 299).then(|| more(world))).0
}

fn first_field(parting: &Parting) -> (&str, &str) {
    let first = &parting.differences[0];
    (first.name.as_deref().unwrap(), &first.field)
}

#[test]
fn recordings_of_one_match_are_equal_from_the_later_start() {
    let (whole, late) = (record(400).0, record_with(record(100).1, 400, |_, _| ()).0);
    for (other, first_tick) in [(&whole, 0), (&late, 100)] {
        let diff = diff(open(&whole), open(other)).unwrap();
        assert_eq!((diff.first_tick, diff.last_tick, diff.parting), (first_tick, 400, None));
    }
}

#[test]
fn recordings_that_begin_at_different_points_of_a_frame_are_equal() {
    let boots = |world: &mut World| drop(world.run(Command::apply("Boots", hero())));
    let from = |world| record_with(world, 400, |_, _| ()).0;
    let joiner = World::restore(new_world().rules(), &new_world().snapshot()).unwrap();
    let (mut opening, mut later) = (new_world(), record(299).1);
    [&mut opening, &mut later].into_iter().for_each(boots);
    let booted_first =
        record_with(new_world(), 400, |it, _| _ = (it.tick() == 0).then(|| boots(it)));
    for (a, b) in [
        (record(400).0, from(joiner)),
        (booted_first.0, from(opening.clone())),
        (with(boots), from(later)),
    ] {
        let diff = diff(open(&a), open(&b)).unwrap();
        assert_eq!((diff.last_tick, diff.parting), (400, None));
    }
    let found = parting(&record(400).0, &from(opening));
    assert_eq!(
        (found.tick, &found.cause, first_field(&found)),
        (0, &Cause::State, ("hero", "Speed"))
    );
}

#[test]
fn a_command_or_the_games_bytes_can_part_first() {
    let plain = record(400).0;
    let hasted = parting(&plain, &with(|it| drop(it.run(Command::add("Speed", hero(), 5)))));
    assert!(matches!(&hasted.cause, Cause::Commands { first, .. } if first[0].is_none()));
    assert_eq!((hasted.tick, first_field(&hasted)), (300, ("hero", "Speed")));
    assert_eq!(hasted.differences[0].values, [Some("600".into()), Some("605".into())]);

    let pressed = parting(&with(|it| it.attach(b"ab")), &with(|it| it.attach(b"ax")));
    assert!(matches!(pressed.cause, Cause::GameBytes { offset: 1, .. }));
    assert_eq!((pressed.tick, pressed.differences.len()), (300, 0));
}

#[test]
fn a_change_without_a_command_is_named_from_a_later_snapshot() {
    // The snapshot is of tick 330, and is written at tick 350.
    let mut kept = None;
    let astray = |world: &mut World, recorder: &mut Recorder<_>| match world.tick() {
        299 => tamper(world),
        330 => kept = Some(world.clone()),
        350 => recorder.snapshot(kept.as_ref().unwrap()).unwrap(),
        _ => {}
    };
    let (honest, astray) = (record(400), record_with(new_world(), 400, astray));
    let found = parting(&honest.0, &astray.0);
    assert_eq!((found.tick, &found.cause, found.seen_at), (300, &Cause::State, 330));
    assert_eq!(first_field(&found), ("hero", "Health"));
    let truth = record(330).1.get(hero(), "Health").unwrap().to_string();
    assert_eq!(found.differences[0].values[0].as_ref(), Some(&truth));
    assert_eq!(parting(&astray.0, &honest.0).differences[0].values[1], Some(truth));

    let blind = parting(&honest.0, &with(tamper));
    assert_eq!((blind.tick, blind.cause, blind.differences.len()), (300, Cause::State, 0));
}

#[test]
fn snapshots_ahead_of_the_recorded_frames_are_compared_with_each_other() {
    let peer = |cheats: bool| {
        let also = |world: &mut World, recorder: &mut Recorder<_>| match world.tick() {
            9 if cheats => tamper(world),
            19 => {
                let mut ahead = world.clone();
                (0..5).for_each(|_| _ = ahead.step());
                recorder.snapshot(&ahead).unwrap();
            }
            _ => {}
        };
        record_with(new_world(), 20, also).0
    };
    let found = parting(&peer(false), &peer(true));
    assert_eq!((found.tick, found.seen_at, first_field(&found)), (10, 24, ("hero", "Health")));
}

#[test]
fn a_shorter_or_cut_replay_parts_where_it_ends() {
    let (long, short) = (record(400).0, record(300).0);
    let found = parting(&long, &short);
    assert!(matches!(found, Parting { tick: 301, cause: Cause::Length { shorter: 1, .. }, .. }));
    let cut = diff(open(&long[..long.len() - 40]), open(&long)).unwrap();
    assert_eq!((cut.cut_short, cut.last_tick), ([true, false], 256));
}

#[test]
fn worlds_compare_with_each_other_and_with_a_replay() {
    let (bytes, mut world) = (record(40).0, record(30).1);
    assert_eq!(diff_with_world(open(&bytes), &world).unwrap().parting, None);
    world.run(Command::despawn(hero())).unwrap();
    let found = diff_with_world(open(&bytes), &world).unwrap();
    assert_eq!(found, diff_worlds(&record(30).1, &world));
    assert_eq!(first_field(&found.parting.unwrap()), ("hero", "exists"));
}
