//! Fixed rules for the targets that need some, and a short match under any rules.

use std::sync::LazyLock;

use tickwright::{
    AbilityId, ArchetypeId, Command, DataId, EffectId, Entity, Event, FeatureId, FeatureState,
    LinkId, Rules, World,
};
use tickwright_replay::Recorder;

/// Of each kind, so that a large rule set does not make a slow run.
const MOST: usize = 8;

/// The rules of `stage.toml`.
pub static RULES: LazyLock<Rules> =
    LazyLock::new(|| Rules::parse(include_str!("stage.toml")).unwrap());

/// The rules of `patched.toml`.
pub static PATCHED: LazyLock<Rules> =
    LazyLock::new(|| Rules::parse(include_str!("patched.toml")).unwrap());

/// [`RULES`] at another tick rate, so that a migration keeps all that it is given.
pub static RETIMED: LazyLock<Rules> = LazyLock::new(|| {
    Rules::parse(&include_str!("stage.toml").replace("tick_rate = 2", "tick_rate = 1")).unwrap()
});

/// Worlds to bring things into: an empty one under [`RULES`], a busy one, and that under [`PATCHED`].
pub static HOSTS: LazyLock<[World; 3]> = LazyLock::new(|| {
    [begun(0), begun(28), World::migrate(&PATCHED, &begun(28).snapshot()).unwrap().0]
});

/// A little of all that a game does, to the first two entities.
pub fn commands(rules: &Rules) -> Vec<Command> {
    let [first, second] = [0, 1].map(Entity::from_bits);
    let mut all: Vec<_> = rules.ids::<ArchetypeId>().take(1).map(Command::spawn).collect();
    all.extend([Command::spawn_plain(), Command::spawn_plain().named("last")]);
    let features = || rules.ids::<FeatureId>().take(MOST);
    all.extend(features().map(|id| Command::feature(id, FeatureState::Active)));
    let fed = |command, names: &mut dyn Iterator<Item = _>| {
        names.fold(command, |command: Command, name: DataId| command.data(name, 2))
    };
    for id in rules.ids::<AbilityId>().take(MOST) {
        let activate = Command::activate(id, first).on(second).targets([first, second]);
        all.extend([Command::grant(id, first), fed(activate, &mut rules.ability_needs(id))]);
    }
    for id in rules.ids::<EffectId>().take(MOST) {
        let apply = |on, by| fed(Command::apply(id, on).by(by), &mut rules.effect_needs(id));
        all.extend([apply(first, second).stacks(2), apply(second, first)]);
    }
    for id in rules.ids::<LinkId>().take(MOST) {
        let last = rules.ids::<ArchetypeId>().last();
        all.extend(last.map(|it| Command::summon(it, first).like(first).linked(id, first)));
        all.extend([
            Command::spawn_plain().linked(id, second),
            Command::link(id, first, second).first(),
        ]);
        all.push(Command::shuffle(id, second));
    }
    if let Some(id) = rules.ids::<EffectId>().last() {
        let apply = fed(Command::apply(id, first), &mut rules.effect_needs(id));
        all.extend([
            apply.duration(1),
            Command::copy("Debuff", first, second).max_duration(1).moving(),
        ]);
    }
    let channels = rules.heard_channels().take(MOST);
    all.extend(channels.map(|id| fed(Command::broadcast(id).by(second), &mut rules.fields(id))));
    all.extend(features().map(Command::feature_ready));
    all.extend(rules.ids::<LinkId>().take(1).map(|id| Command::unlink(id, first)));
    all.push(Command::despawn(second));
    all.extend(rules.ids::<EffectId>().take(MOST).map(|id| Command::remove(id, first)));
    all.extend(features().map(|id| Command::feature(id, FeatureState::Installed)));
    all
}

/// A world under [`RULES`] after the first `count` commands, with a tick after every eighth.
pub fn begun(count: usize) -> World {
    let mut world = World::new(&RULES);
    for (command, number) in commands(&RULES).into_iter().zip(1..=count) {
        _ = world.run(command);
        if number % 8 == 0 {
            world.step();
        }
    }
    world
}

/// A replay of a short match that starts from `world`, with a snapshot in it.
pub fn recording(mut world: World) -> Vec<u8> {
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
    for some in commands(world.rules()).chunks(8) {
        some.iter().for_each(|command| _ = world.run(command.clone()));
        world.attach(b"input");
        recorder.record(world.step()).unwrap();
    }
    recorder.snapshot(&world).unwrap();
    recorder.finish().unwrap()
}

/// A replay of a match that has an import and a reload.
pub fn patched_recording(mut world: World) -> Vec<u8> {
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
    world.import_entities(&begun(28).export_entities([Entity::from_bits(0)]).unwrap()).unwrap();
    recorder.record(world.step()).unwrap();
    world.reload(&PATCHED).unwrap();
    for some in commands(&PATCHED).chunks(16).take(2) {
        some.iter().for_each(|command| _ = world.run(command.clone()));
        recorder.record(world.step()).unwrap();
    }
    recorder.finish().unwrap()
}

/// Plays a world that was accepted. It must stay valid, rewind, and come back from its snapshot.
pub fn exercise(world: &mut World) {
    restores(world);
    for frame in world.last_frame().into_iter().chain([world.open_frame()]) {
        frame.events().iter().for_each(|event| _ = world.describe(event));
        for (place, command) in frame.commands().iter().enumerate() {
            _ = command.describe(world.rules(), |entity| entity.to_string());
            _ = Event::digest(&frame.events()[frame.events_of(place)]);
        }
    }
    for entity in world.entities().take(2) {
        world.attributes(entity).take(MOST).for_each(|(id, _)| _ = world.explain(entity, id));
        _ = (world.effects(entity).last(), world.running(entity).last());
        world
            .links(entity)
            .for_each(|(link, to)| assert!(world.linked(to, link).any(|it| it == entity)));
    }
    let (start, checksum) = (world.checkpoint(), world.checksum());
    let all = commands(world.rules());
    for some in all.chunks(all.len().div_ceil(4)) {
        world.step();
        some.iter().for_each(|command| _ = world.run(command.clone()));
    }
    world.step();
    restores(world);
    world.rewind(&start).unwrap();
    assert_eq!(world.checksum(), checksum, "a rewind left a trace");
    world.validate().unwrap();
}

/// A valid world's snapshot gives the same world.
pub fn restores(world: &World) {
    world.validate().unwrap();
    let bytes = world.snapshot();
    // Snapshots may bring counters up to 2^62, which leaves them room to go on, but not to come back.
    let is_just_past = |word: &[u8; 8]| u64::from_le_bytes(*word) >> 32 == 1 << 30;
    match World::restore(world.rules(), &bytes) {
        Ok(restored) => {
            assert_eq!(restored.checksum(), world.checksum());
            assert!(restored.snapshot() == bytes, "a snapshot changed on its way through a world");
        }
        Err(error) => assert!(bytes.as_chunks().0.iter().any(is_just_past), "{error}"),
    }
}
