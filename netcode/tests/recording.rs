//! Each machine's replay verifies, and two of them show where a match parted.

mod table;

use std::{fs::File, io};

use serde::{Serialize, Serializer, ser::Error};
use table::{Brawl, Table, builder, hero, start};
use tickwright::{Command, Rules, World};
use tickwright_ggrs::{Game, Halt, Session};
use tickwright_replay::{Cause, Parting, Player, diff};

fn parting(prediction: usize, cheat: Option<(u64, bool)>) -> Option<Parting> {
    let folder = tempfile::tempdir().unwrap();
    let path = |me: usize| folder.path().join(me.to_string());
    let session = |me| {
        let (world, game) = start(2, 80);
        let options = Session::builder(world, Brawl { cheat: cheat.filter(|_| me == 1), ..game });
        options.prediction(prediction).record(File::create(path(me)).unwrap()).play(&[0, 1], me)
    };
    let mut table = Table::new(1, [0, 1].map(|me| session(me).unwrap()));
    table.play_out();
    let player = |me| Player::new(File::open(path(me)).unwrap()).unwrap();
    for (me, machine) in table.machines.into_iter().enumerate() {
        let (world, _) = machine.session.finish().unwrap();
        let verified = player(me).verify().unwrap();
        assert_eq!((verified.last_tick, verified.checksum), (world.tick(), world.checksum()));
    }
    diff(player(0), player(1)).unwrap().parting
}

#[test]
fn peers_that_agree_record_equal_replays() {
    assert_eq!((parting(0, None), parting(8, None)), (None, None));
}

#[test]
fn diff_names_the_tick_and_what_parted() {
    for prediction in [0, 8] {
        let world = parting(prediction, Some((30, true))).unwrap();
        assert_eq!((world.tick, world.differences[0].entity), (30, Some(hero(0))));
        assert!(world.differences[0].field.contains("Speed"));
        let game = parting(prediction, Some((30, false))).unwrap();
        assert!(matches!(game, Parting { tick: 30, cause: Cause::GameBytes { .. }, .. }));
    }
}

#[test]
fn the_snapshot_at_a_desync_shows_what_no_command_does() {
    let text = table::RULES.replace("-5 * random()", "-bite(5)");
    let rules = [5, 6].map(|bite| {
        let rules = Rules::builder().file("rules.toml", &text);
        rules.function("bite", 1, move |_| bite.into()).build().unwrap()
    });
    let files = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
    let session = |me: usize| {
        let mut world = World::new(&rules[me]);
        (0..2).for_each(|_| _ = world.spawn("Hero").unwrap());
        let options = Session::builder(world, start(2, 200).1).record(files[me].reopen().unwrap());
        options.play(&[0, 1], me).unwrap()
    };
    let mut table = Table::new(1, [0, 1].map(session));
    table.play_out();
    table.machines.into_iter().for_each(|machine| _ = machine.session.finish().unwrap());
    let player = |me: usize| Player::with_rules(files[me].reopen().unwrap(), &rules[0]).unwrap();
    let Parting { cause, differences, .. } = diff(player(0), player(1)).unwrap().parting.unwrap();
    assert_eq!(cause, Cause::State);
    assert!(differences[0].field.contains("Health"));
}

#[test]
fn a_full_disk_ends_the_recording_and_not_the_match() {
    let [unaware, mut careful] = [(); 2].map(|()| {
        let disk = io::Cursor::new([0; 2048]);
        let mut table = Table::new(0, [builder(1, 600).record(disk).play(&[0], 0).unwrap()]);
        table.agree([0]);
        table.machines.remove(0).session
    });
    assert!(unaware.finish().is_err() && careful.end_recording().is_err());
    assert_eq!(careful.finish().unwrap().0.tick(), 600);
}

/// It runs a command in each tick, and cannot be serialised after the third.
#[derive(Clone)]
struct Brittle {
    is_broken: bool,
}

impl Serialize for Brittle {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.is_broken { Err(S::Error::custom("broken")) } else { to.serialize_unit() }
    }
}

impl Game for Brittle {
    type Input = u8;

    fn tick(&mut self, world: &mut World, _: &[Option<u8>]) {
        self.is_broken = world.tick() == 2;
        world.run(Command::add("Gold", hero(0), 1)).unwrap();
    }
}

#[test]
fn a_replay_ends_in_the_world_that_is_given_back_even_between_steps() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let options = Session::builder(start(1, 0).0, Brittle { is_broken: false });
    let mut session = options.record(file.reopen().unwrap()).play(&[0], 0).unwrap();
    let halt = (0..100).find_map(|_| session.advance(|_, _, _| 0).err());
    assert!(matches!(halt, Some(Halt::Unserialisable { .. })));
    let (world, _) = session.finish().unwrap();
    let verified = Player::new(file).unwrap().verify().unwrap();
    assert_eq!((verified.last_tick, verified.checksum), (world.tick(), world.checksum()));
    assert_eq!(world.open_frame().commands().len(), 1);
}
