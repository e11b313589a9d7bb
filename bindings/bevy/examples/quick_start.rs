//! Chills a hero, and prints the event.

use bevy::prelude::*;
use bevy_tickwright::{
    Confirmed, Gameplay, GameplayEntity, SpawnGameplay, TickwrightPlugin, TickwrightSystems,
    tickwright::{self, Command, Event, Rules},
};

const RULES: &str = r#"
attribute.Speed = {}
archetype.Hero.attributes = { Speed = 600 }

[effect.Frostbite]
duration = 5
modifiers = [{ attribute = "Speed", multiply = 0.8 }]
stacking = { limit = 3 }
"#;

fn main() -> Result {
    let world = tickwright::World::new(&Rules::parse(RULES)?);
    App::new()
        .add_plugins((MinimalPlugins, TickwrightPlugin::default()))
        .insert_resource(Gameplay::new(world))
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, chill.in_set(TickwrightSystems::Commands))
        .add_systems(Update, show)
        .run();
    Ok(())
}

fn spawn(mut commands: Commands) {
    commands.spawn((Name::new("Ada"), SpawnGameplay::archetype("Hero")));
}

fn chill(mut gameplay: ResMut<Gameplay>, new: Query<&GameplayEntity, Added<GameplayEntity>>) {
    for hero in &new {
        _ = gameplay.run(Command::apply("Frostbite", **hero).stacks(2));
    }
}

fn show(mut events: MessageReader<Confirmed>, mut exit: MessageWriter<AppExit>) {
    for told in events.read() {
        if let Event::AttributeChanged { new, .. } = told.event {
            println!("Speed is {new}");
            exit.write(AppExit::Success);
        }
    }
}
