//! Two archers shoot at each other under the arena rules, in headless Bevy. A sync test rolls back and
//! simulates again on every frame. Arrows are Bevy entities that carry a spec.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_ggrs::{LocalInputs, LocalPlayers, RollbackFrameCount, prelude::*};
use bevy_tickwright::{
    Confirmed, Gameplay, Predicted, TickwrightGgrsPlugin, TickwrightSystems,
    tickwright::{self, Command, EventKind, Rules, Spec},
};

/// The input is whether the player shoots.
type Config = GgrsConfig<bool>;

const FRAMES: i32 = 300;
const FLIGHT_TICKS: u64 = 10;

/// By player.
#[derive(Resource)]
struct Heroes([tickwright::Entity; 2]);

#[derive(Component, Clone, Hash)]
#[require(Rollback)]
struct Arrow {
    lands_at: u64,
    target: tickwright::Entity,
    spec: Spec,
}

/// What the player would have been shown. It is never rolled back.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
struct Tally {
    sounds: usize,
    hits: usize,
    mismatches: usize,
}

fn read_inputs(mut commands: Commands, players: Res<LocalPlayers>, frame: Res<RollbackFrameCount>) {
    let inputs = players.0.iter().map(|&player| (player, frame.0 % [20, 35][player] == 0));
    commands.insert_resource(LocalInputs::<Config>(inputs.collect()));
}

fn shoot(
    mut commands: Commands,
    mut gameplay: ResMut<Gameplay>,
    heroes: Res<Heroes>,
    inputs: Res<PlayerInputs<Config>>,
) -> Result {
    for player in (0..2).filter(|&player| inputs[player].0) {
        let (archer, target) = (heroes.0[player], heroes.0[1 - player]);
        let spec = gameplay.make_spec(Command::spec("Strike", archer))?;
        commands.spawn(Arrow { lands_at: gameplay.tick() + FLIGHT_TICKS, target, spec });
        // A refusal, as for a cooldown, is an event like any other.
        _ = gameplay.run(Command::activate("VenomArrow", archer).on(target));
    }
    Ok(())
}

fn land(mut commands: Commands, mut gameplay: ResMut<Gameplay>, arrows: Query<(Entity, &Arrow)>) {
    let mut due: Vec<_> = arrows.iter().filter(|it| it.1.lands_at == gameplay.tick()).collect();
    // The order of commands matters, and that of a query changes with a rollback.
    due.sort_by_key(|(_, arrow)| arrow.target);
    for (entity, arrow) in due {
        _ = gameplay.run(Command::apply_spec(arrow.spec.clone(), arrow.target));
        commands.entity(entity).despawn();
    }
}

fn present(
    mut predicted: MessageReader<Predicted>,
    mut confirmed: MessageReader<Confirmed>,
    mut tally: ResMut<Tally>,
) {
    let is_hit = |event: &tickwright::Event| event.kind() == EventKind::EffectExecuted;
    tally.sounds += predicted.read().filter(|told| is_hit(&told.event)).count();
    tally.hits += confirmed.read().filter(|told| is_hit(&told.event)).count();
}

fn app(check_distance: usize) -> Result<App> {
    let rules = Rules::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/arena"))?;
    let mut world = tickwright::World::builder(&rules).seed(1).build();
    let heroes = Heroes([world.spawn("Ranger")?, world.spawn("Ranger")?]);

    let mut app = App::new();
    let session = SessionBuilder::<Config>::new().with_fps(rules.tick_rate() as usize)?;
    let session = session.with_check_distance(check_distance).start_synctest_session()?;
    app.add_plugins((GgrsPlugin::<Config>::default(), TickwrightGgrsPlugin::<Config>::default()))
        .insert_resource(Gameplay::new(world))
        .insert_resource(Session::SyncTest(session))
        .add_systems(GgrsSchedule, (land, shoot).chain().in_set(TickwrightSystems::Commands));

    app.add_plugins(MinimalPlugins)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .insert_resource(heroes)
        .init_resource::<Tally>()
        .rollback_component_with_clone::<Arrow>()
        .checksum_component_with_hash::<Arrow>()
        .add_systems(ReadInputs, read_inputs)
        .add_systems(Update, present)
        .add_observer(|_: On<SyncTestMismatch>, mut tally: ResMut<Tally>| tally.mismatches += 1);
    Ok(app)
}

/// Gives what was shown, and the final checksum.
fn play(mut app: App) -> (Tally, u64) {
    let tally = |app: &App| *app.world().resource::<Tally>();
    while app.world().resource::<RollbackFrameCount>().0 < FRAMES && tally(&app).mismatches == 0 {
        app.update();
    }
    (tally(&app), app.world().resource::<Gameplay>().checksum())
}

fn main() -> Result {
    let (Tally { sounds, hits, mismatches }, checksum) = play(app(7)?);
    if mismatches > 0 {
        return Err("the sync test failed".into());
    }
    println!("the sync test passed {FRAMES} frames; checksum {checksum:016x}");
    println!("{sounds} executions were predicted, and {hits} confirmed so far");
    Ok(())
}

#[test]
fn rolling_back_on_every_frame_changes_nothing() {
    let [(plain, expected), (rolled, checksum)] =
        [0, 7].map(|distance| play(app(distance).unwrap()));
    assert_eq!((rolled.mismatches, rolled.sounds, checksum), (0, plain.sounds, expected));
    assert!(rolled.hits > 25 && rolled.hits <= rolled.sounds);
}

#[test]
fn state_that_is_not_rolled_back_fails_the_sync_test() {
    let leak = |mut calls: Local<i32>, mut gameplay: ResMut<Gameplay>, heroes: Res<Heroes>| {
        *calls += 1;
        _ = gameplay.run(Command::set("Gold", heroes.0[0], *calls));
    };
    let mut app = app(7).unwrap();
    app.add_systems(GgrsSchedule, leak.after(shoot));
    assert_eq!(play(app).0.mismatches, 1);
}
