//! The promises of the replay crate, a module for each.

mod answers;
mod diff;
mod documented_bytes;
mod integrity;
mod playback;
mod rebalance;
mod reloading;
mod summons;
mod tail;

use std::io::Cursor;

use tickwright::{Command, Entity, Rules, World};
use tickwright_replay::{Player, Recorder, ReplayError, Verified};

const RULES: &str = include_str!("rules.toml");

fn hero() -> Entity {
    Entity::from_bits(1)
}

/// A witch and a hero, spawned but not yet stepped.
fn new_world() -> World {
    let rules = Rules::parse(RULES).unwrap();
    let mut world = World::builder(&rules).seed(7).forbid(rules.id("Cheats").unwrap()).build();
    world.spawn_with(Command::spawn("Witch").named("witch")).unwrap();
    world.spawn_with(Command::spawn("Hero").named("hero")).unwrap();
    world
}

/// The commands for the frame that is open.
fn act(world: &mut World) {
    let command = match world.open_frame().tick() {
        5 => Command::apply("Chill", hero()).by(Entity::from_bits(0)),
        tick if tick % 50 == 10 => Command::apply("Hit", hero()).data("Amount", 3),
        _ => return,
    };
    world.run(command).unwrap();
}

/// Records a match up to a tick. `also` is called before each step.
fn record_with(
    mut world: World,
    last_tick: u64,
    mut also: impl FnMut(&mut World, &mut Recorder<Vec<u8>>),
) -> (Vec<u8>, World) {
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
    while world.tick() < last_tick {
        also(&mut world, &mut recorder);
        act(&mut world);
        recorder.record(world.step()).unwrap();
    }
    (recorder.finish().unwrap(), world)
}

fn record(last_tick: u64) -> (Vec<u8>, World) {
    record_with(new_world(), last_tick, |_, _| ())
}

/// Changes the hero's health so that no frame shows it.
fn tamper(world: &mut World) {
    world.run(Command::add("Health", hero(), -1)).unwrap();
    *world = World::restore(world.rules(), &world.snapshot()).unwrap();
}

fn open(bytes: &[u8]) -> Player<Cursor<&[u8]>> {
    Player::new(Cursor::new(bytes)).unwrap()
}

fn verify(bytes: &[u8]) -> Result<Verified, ReplayError> {
    Player::new(bytes)?.verify()
}
