//! Prints a hero's speed whenever it changes. Edit `examples/assets/rules` while it runs.

use std::time::Duration;

use bevy::{app::ScheduleRunnerPlugin, log::LogPlugin, prelude::*};
use bevy_tickwright::{
    Gameplay, GameplayEntity, GameplayRules, RuleLoader, SpawnGameplay, TickwrightPlugin,
    tickwright::Num,
};

#[derive(Component, Default, PartialEq)]
struct Speed(Option<Num>);

fn start(mut commands: Commands, mut loader: RuleLoader) {
    let rules = GameplayRules::new(loader.load("rules"));
    commands.insert_resource(rules.with_world(|world| world.seed(42)));
    commands.spawn((SpawnGameplay::archetype("Hero"), Speed::default()));
}

fn show(gameplay: If<Res<Gameplay>>, mut heroes: Query<(&GameplayEntity, &mut Speed)>) {
    for (hero, mut shown) in &mut heroes {
        if shown.set_if_neq(Speed(gameplay.get(**hero, "Speed"))) {
            shown.0.inspect(|speed| println!("Speed is {speed}"));
        }
    }
}

fn app() -> App {
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").into(),
        watch_for_changes_override: Some(true),
        ..default()
    };
    let mut app = App::new();
    app.add_plugins(MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(10))))
        .add_plugins((LogPlugin::default(), assets, TickwrightPlugin::default()))
        .add_systems(Startup, start)
        .add_systems(Update, show);
    app
}

fn main() -> AppExit {
    app().run()
}

#[test]
fn it_shows_the_speed_of_its_rules() {
    let (mut app, began) = (app(), std::time::Instant::now());
    let mut speeds = app.world_mut().query::<&Speed>();
    while !speeds.iter(app.world()).any(|speed| speed.0 == Some(650.into())) {
        assert!(began.elapsed() < Duration::from_secs(60), "the hero never came");
        app.update();
    }
}
