//! What is recorded plays back the same.

use std::io::{self, Write};

use tickwright::{Command, Num, Rules, World};
use tickwright_replay::{Parted, Player, RecordError, Recorder, ReplayError};

use crate::{act, hero, new_world, open, record, record_with, tamper, verify};

#[test]
fn every_frame_comes_back_with_the_games_bytes() {
    let mut world = new_world();
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
    let play = |tick: u32| {
        act(&mut world);
        // Long gaps, and the first and last ticks of a chunk.
        if [1, 256, 257, 768].contains(&tick) {
            world.attach(&tick.to_le_bytes());
        }
        world.step().clone()
    };
    let frames: Vec<_> = (1..=800).map(play).collect();
    // As under rollback, the recorder hears of frames long after the world has left them.
    frames.iter().for_each(|frame| recorder.record(frame).unwrap());
    let bytes = recorder.finish().unwrap();

    let mut player = open(&bytes);
    let played: Vec<_> = std::iter::from_fn(|| player.step().unwrap()).collect();
    assert_eq!(played, frames);
    assert_eq!(player.verify().unwrap().checksum, world.checksum());
}

#[test]
fn the_same_match_records_to_the_same_bytes() {
    assert_eq!(record(300).0, record(300).0);
}

#[test]
fn a_recording_can_begin_in_mid_match_and_in_mid_frame() {
    let mut world = record(20).1;
    world.run(Command::apply("Boots", hero())).unwrap();
    let (bytes, world) = record_with(world, 70, |_, _| ());
    let verified = verify(&bytes).unwrap();
    assert_eq!((verified.first_tick, verified.last_tick, verified.commands), (20, 70, 1));
    assert_eq!(verified.checksum, world.checksum());
}

#[test]
fn a_world_restored_at_tick_0_is_not_taken_for_a_new_one() {
    let world = new_world();
    let restored = World::restore(world.rules(), &world.snapshot()).unwrap();
    let (bytes, world) = record_with(restored, 20, |_, _| ());
    assert_eq!(verify(&bytes).unwrap().checksum, world.checksum());
}

#[test]
fn seeking_goes_both_ways_and_names_the_ends() {
    let bytes = record(600).0;
    let mut player = open(&bytes);
    for tick in [300, 600, 12, 0, 257] {
        assert_eq!(player.seek(tick).unwrap().checksum(), record(tick).1.checksum());
    }
    let error = player.seek(601).unwrap_err();
    assert_eq!(error.to_string(), "this replay has no tick 601: it ends at tick 600");
    assert_eq!(player.seek(5).unwrap().get(hero(), "Speed"), Some(300.into()));
    assert!(matches!(player.play_to(4), Err(ReplayError::AlreadyPast { reached: 5, .. })));

    let late = record_with(record(20).1, 30, |_, _| ()).0;
    let mut player = open(&late);
    player.play_to(25).unwrap();
    let error = player.play_to(4).unwrap_err();
    assert_eq!(error.to_string(), "this replay has no tick 4: it starts at tick 20");
}

#[test]
fn a_change_without_a_command_is_named_by_its_tick_for_good() {
    let also = |world: &mut World, _: &mut _| (world.tick() == 299).then(|| tamper(world));
    let bytes = record_with(new_world(), 300, |world, recorder| _ = also(world, recorder)).0;
    let mut player = open(&bytes);
    for _ in 0..2 {
        let Err(ReplayError::Mismatch(mismatch)) = player.verify() else { panic!("it verified") };
        assert_eq!((mismatch.tick, mismatch.parted), (300, Parted::State));
    }
}

#[test]
fn events_are_checked_where_the_state_agrees() {
    let rules = |amount: i32| {
        let text = "attribute.A = {}\n\
            effect.Cry = { on_apply = [{ cue = \"Loud\", when = \"loud()\" }] }";
        Rules::builder().file("a.toml", text).function("loud", 0, move |_| amount.into()).build()
    };
    let mut world = World::new(&rules(1).unwrap());
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
    let crier = world.spawn_with(Command::spawn_plain()).unwrap();
    world.run(Command::apply("Cry", crier)).unwrap();
    recorder.record(world.step()).unwrap();
    let bytes = recorder.finish().unwrap();
    let quiet = Player::with_rules(&bytes[..], &rules(0).unwrap()).unwrap().verify();
    assert!(matches!(quiet, Err(ReplayError::Mismatch(it)) if it.parted == Parted::Events));
}

#[test]
fn without_answers_rules_that_call_the_game_are_verified_through_the_library() {
    let text = "attribute.A = {}\neffect.E.execute = [{ attribute = \"A\", add = \"twice(2)\" }]";
    let twice = |x: &[Num]| x[0] + x[0];
    let rules = Rules::builder().file("a.toml", text).function("twice", 1, twice).build().unwrap();
    let mut world = World::new(&rules);
    let mut recorder = Recorder::without_answers(Vec::new(), &world).unwrap();
    let entity = world.spawn_with(Command::spawn_plain()).unwrap();
    world.run(Command::apply("E", entity)).unwrap();
    recorder.record(world.step()).unwrap();
    let bytes = recorder.finish().unwrap();

    assert!(
        matches!(verify(&bytes), Err(ReplayError::NeedsFunctions { names, .. }) if names == ["twice"])
    );
    let verified = Player::with_rules(&bytes[..], &rules).unwrap().verify().unwrap();
    assert_eq!(verified.checksum, world.checksum());
    let other = Player::with_rules(&bytes[..], new_world().rules());
    assert!(matches!(other, Err(ReplayError::OtherRules { .. })));
}

#[test]
fn a_replay_takes_at_most_5_bytes_a_tick_and_12_a_command() {
    let empty = record(0).0.len() as u64;
    for every in [1, 3, 40, u64::MAX] {
        let also = |world: &mut World, _: &mut _| {
            if world.tick() % every == 1 % every {
                let value = (world.tick() * 7919 % 1000) as i32;
                world.run(Command::set("Speed", hero(), value)).unwrap();
            }
        };
        let bytes = record_with(new_world(), 5_000, also).0;
        let (size, commands) = (bytes.len() as u64 - empty, verify(&bytes).unwrap().commands);
        assert!(size <= 5 * 5_000 + 12 * commands, "{size} bytes for {commands} commands");
    }
}

#[test]
fn the_recorder_refuses_frames_that_would_not_play_back() {
    let mut world = new_world();
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
    assert!(matches!(recorder.record(world.open_frame()), Err(RecordError::NoChecksum)));
    let mut stranger = World::new(world.rules());
    assert!(matches!(recorder.record(stranger.step()), Err(RecordError::OtherWorld)));
    let first = world.step().clone();
    let skipped = recorder.record(world.step());
    assert!(matches!(skipped, Err(RecordError::OutOfOrder { expected: 1, found: 2, .. })));
    recorder.record(&first).unwrap();
    assert_eq!(verify(&recorder.finish().unwrap()).unwrap().last_tick, 1);
}

#[test]
fn a_dropped_recorder_leaves_every_tick() {
    let (mut world, mut bytes) = (new_world(), Vec::new());
    let mut recorder = Recorder::new(&mut bytes, &world).unwrap();
    (0..9).for_each(|_| recorder.record(world.step()).unwrap());
    drop(recorder);
    assert!(matches!(verify(&bytes), Err(ReplayError::CutShort { intact_to: Some(9), .. })));
}

#[test]
fn a_writer_that_fails_once_fails_the_recording() {
    struct FailsOnce(u32);
    impl Write for FailsOnce {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += 1;
            if self.0 == 4 { Err(io::Error::other("full")) } else { Ok(bytes.len()) }
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut world = new_world();
    let mut recorder = Recorder::new(FailsOnce(0), &world).unwrap();
    recorder.record(world.step()).unwrap();
    assert!(matches!(recorder.flush(), Err(RecordError::Io(_))));
    assert!(matches!(recorder.finish(), Err(RecordError::Io(_))));
}
