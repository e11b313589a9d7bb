//! What a world was given after its last step is kept, played and checked.

use tickwright::{Command, Rules, World};
use tickwright_replay::{
    Cause, Parted, RecordError, Recorder, ReplayError, diff, diff_with_world, rebalance,
};

use crate::{RULES, documented_bytes::File, hero, new_world, open, record, tamper, verify};

fn ending(mut world: World, ticks: u64, end: impl FnOnce(&mut World)) -> (Vec<u8>, World) {
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
    (0..ticks).for_each(|_| recorder.record(world.step()).unwrap());
    end(&mut world);
    (recorder.finish_with(&world).unwrap(), world)
}

fn chill(world: &mut World) {
    world.run(Command::apply("Chill", hero())).unwrap();
}

fn harder() -> Rules {
    Rules::parse(&RULES.replace("0.5", "0.25")).unwrap()
}

#[test]
fn a_player_ends_in_the_recorded_world() {
    let mut late = new_world();
    late.step();
    chill(&mut late);
    for (start, ticks) in [(new_world(), 0), (new_world(), 256), (late.clone(), 0), (late, 3)] {
        let (bytes, world) = ending(start, ticks, |world| {
            chill(world);
            world.attach(b"won");
        });
        let mut player = open(&bytes);
        let verified = player.verify().unwrap();
        assert_eq!((verified.last_tick, verified.checksum), (world.tick(), world.checksum()));
        assert_eq!((verified.commands, player.tail().unwrap().attachment()), (1, &b"won"[..]));
        assert_eq!(player.verify().unwrap(), verified);
        assert!(matches!(player.play_to(world.tick()), Err(ReplayError::AlreadyPast { .. })));
        assert_ne!(player.seek(world.tick()).unwrap().checksum(), world.checksum());
        assert_eq!(player.verify().unwrap(), verified);
    }
}

#[test]
fn it_leaves_no_trace_unless_it_is_used() {
    assert_eq!(ending(new_world(), 3, |_| ()).0, record(3).0);
    assert_eq!(ending(new_world(), 0, |_| ()).0, record(0).0);
}

#[test]
fn it_is_stored_as_documented_and_its_state_and_events_are_checked() {
    let bytes = ending(new_world(), 3, chill).0;
    let mut file = File::read(&bytes);
    assert_eq!(file.chunks.iter().map(|it| it.0).collect::<Vec<_>>(), [1, 2, 3, 5, 4]);
    let tail = lz4_flex::block::decompress_size_prepended(&file.chunks[3].1).unwrap();
    let (commands, bytes, digest): (Vec<Command>, &[u8], u64) =
        postcard::from_bytes(&tail).unwrap();
    let other_events = postcard::to_allocvec(&(commands, bytes, !digest)).unwrap();
    file.chunks[3].1 = lz4_flex::block::compress_prepend_size(&other_events);
    let tampered = ending(new_world(), 3, tamper).0;
    for (bytes, parted) in [(&file.write(), Parted::Events), (&tampered, Parted::State)] {
        assert!(
            matches!(verify(bytes), Err(ReplayError::Mismatch(it)) if (it.tick, it.parted) == (3, parted))
        );
    }
    assert_eq!(
        diff(open(&tampered), open(&record(3).0)).unwrap().parting.unwrap().cause,
        Cause::State
    );

    file.chunks.swap(2, 3);
    assert!(matches!(verify(&file.write()), Err(ReplayError::Damaged { .. })));
}

#[test]
fn a_world_of_another_tick_or_other_rules_is_refused() {
    let finish = |world: &World| {
        let start = World::new(new_world().rules());
        Recorder::new(Vec::new(), &start).unwrap().finish_with(world)
    };
    assert!(matches!(finish(&record(1).1), Err(RecordError::OutOfOrder { .. })));
    assert!(matches!(finish(&World::new(&harder())), Err(RecordError::OtherWorld)));
}

#[test]
fn diff_compares_tails_and_ends() {
    let (bytes, world) = ending(new_world(), 3, chill);
    let parting = diff(open(&bytes), open(&record(3).0)).unwrap().parting.unwrap();
    assert!(matches!(parting.cause, Cause::Commands { .. }) && !parting.differences.is_empty());
    assert_eq!((parting.tick, parting.in_tail), (3, true));
    for same in [&bytes, &ending(world.clone(), 0, |_| ()).0] {
        assert_eq!(diff(open(&bytes), open(same)).unwrap().parting, None);
    }
    for world in [world, record(3).1] {
        assert_eq!(diff_with_world(open(&bytes), &world).unwrap().parting, None);
    }
}

#[test]
fn other_rules_are_given_it_and_it_may_reload() {
    let changed = rebalance(open(&ending(new_world(), 3, chill).0), &harder()).unwrap();
    assert_eq!(changed.change.unwrap().tick, 3);
    assert!(changed.ending.iter().any(|it| it.field == "Speed"));

    let (bytes, world) = ending(new_world(), 3, |world| {
        world.reload(&harder()).unwrap();
        chill(world);
    });
    let unreloaded = rebalance(open(&bytes), new_world().rules()).unwrap();
    assert_eq!(unreloaded.original.checksum, world.checksum());
    assert!(unreloaded.ending.iter().any(|it| it.field == "Speed"));
}
