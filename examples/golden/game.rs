//! What a game can do under the rule set `language`, and a scenario cannot.

use tickwright::{Command, Entity, FeatureState, Rules, World};
use tickwright_replay::Recorder;

use crate::{Files, Result, take::Take};

pub fn add(files: &mut Files, rules: &Rules) -> Result<()> {
    let mut world = by_name(files, rules)?;
    desync(files, world.clone())?;
    let mut late = Take::new(&world, world.tick() + 1)?;
    (0..8).try_for_each(|_| late.step(&mut world))?;
    late.finish(files, "language-late")
}

fn lark() -> Entity {
    Entity::from_bits(1)
}

/// A policy, names and handles. Each frame has one command, and carries the bytes that the
/// command had before its names were resolved.
fn by_name(files: &mut Files, rules: &Rules) -> Result<World> {
    let winter = rules.id("Winter").ok_or("no Winter")?;
    let mut world = World::builder(rules).seed(u64::MAX).forbid(winter).build();
    let witch = world.spawn_with(Command::spawn_plain())?;
    world.spawn_with(Command::spawn("Lark").named("жаворонок").base("Armor", 4))?;
    let curse = Command::apply("Curse", lark()).stacks(3).data("Slow", 3);
    let curse = world.run(curse)?.handle().ok_or("no handle")?;
    let mut take = Take::new(&world, 4)?;
    let commands = [
        Command::set_data(curse, "Slow", 7),
        Command::feature("Winter", FeatureState::Active),
        Command::remove_instance(curse).stacks(1),
        Command::apply("Hex", lark()).by(witch).level(2).data("Slow", 1),
        Command::remove_instance(curse),
        Command::remove_instance(curse),
        Command::spawn("Statue").base("Wings", 1),
        Command::despawn(lark()).level(2),
        Command::cancel("Song and", lark()),
        Command::apply("Unknown", lark()),
    ];
    for command in commands {
        world.attach(&command.to_bytes());
        // A refusal is recorded like any other outcome.
        _ = world.run(command);
        take.step(&mut world)?;
    }
    take.finish(files, "language-by-name")?;
    Ok(world)
}

/// `language-late` on a machine whose state changed without a command, with that host's snapshot.
fn desync(files: &mut Files, mut world: World) -> Result<()> {
    let mut recorder = Recorder::new(Vec::new(), &world)?;
    recorder.record(world.step())?;
    world.run(Command::set("Armor", lark(), 9))?;
    world = World::restore(world.rules(), &world.snapshot())?;
    recorder.record(world.step())?;
    recorder.snapshot(&world)?;
    files.insert("desyncs/language-late.twr".into(), recorder.finish()?);
    Ok(())
}
