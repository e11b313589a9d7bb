//! Saves outlive patches: migration, imports, reloads, and what a game stores beside them.

mod gifts;
mod given_levels;
mod kept;
mod links;
mod names;
mod reload;
mod scenarios;
mod stored;
mod times;
mod travel;

use tickwright::{Command, Entity, Migration, MigrationError, Num, Rules, World};

fn rules(text: &str) -> Rules {
    Rules::parse(text).unwrap()
}

/// A world with one entity, `hero`, who is a `Hero` if the rules have that archetype.
fn hero_in(text: &str) -> (World, Entity) {
    let mut world = World::builder(&rules(text)).seed(5).build();
    let spawn = world
        .rules()
        .id("Hero")
        .map_or_else(Command::spawn_plain, |id: tickwright::ArchetypeId| Command::spawn(id));
    let hero = world.spawn_with(spawn.named("hero")).unwrap();
    (world, hero)
}

/// The text with each of these changes, which must all be there to make.
#[track_caller]
fn patch(text: &str, changes: &[(&str, &str)]) -> String {
    changes.iter().fold(text.into(), |text: String, (old, new)| {
        assert!(text.contains(old), "there is no `{old}`");
        text.replace(old, new)
    })
}

/// Its kinds and names, such as `added attribute Mana`.
fn outline(report: &Migration) -> Vec<String> {
    report.entries().iter().map(|it| format!("{} {} {}", it.kind, it.what, it.name)).collect()
}

#[track_caller]
fn migrated(world: &World, text: &str) -> (World, Vec<String>) {
    let (world, report) = World::migrate(&rules(text), &world.snapshot()).unwrap();
    (world, outline(&report))
}

#[track_caller]
fn refusal(world: &World, text: &str) -> String {
    match World::migrate(&rules(text), &world.snapshot()).unwrap_err() {
        MigrationError::Refused { missing, .. } => missing.to_string(),
        error => panic!("{error}"),
    }
}

#[track_caller]
fn run(world: &mut World, commands: impl IntoIterator<Item = Command>) {
    commands.into_iter().for_each(|command| _ = world.run(command).unwrap());
}

fn wait(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| _ = world.step());
}

#[track_caller]
fn value(world: &World, entity: Entity, attribute: &str) -> Num {
    world.get(entity, attribute).unwrap()
}

fn ticks_left(world: &World, entity: Entity) -> Vec<Option<u64>> {
    world.effects(entity).map(|instance| instance.ticks_left).collect()
}
