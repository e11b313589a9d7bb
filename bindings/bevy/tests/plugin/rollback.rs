//! One machine under a sync test, which rolls back on every frame.

use bevy::prelude::*;
use bevy_ggrs::{LocalInputs, LocalPlayers, RollbackFrameCount, prelude::*};
use bevy_tickwright::{
    Cancelled, Confirmed, ConfirmedFrame, Gameplay, GameplayEntity, GameplayError, GameplayRules,
    Linger, Predicted, RuleSet, RulesChanged, SpawnGameplay, TickwrightGgrsPlugin,
    tickwright::{Command, RewindError, Rules, World},
};

use crate::game::{self, Game};

type Config = GgrsConfig<u8>;

fn app() -> App {
    let read = |mut commands: Commands, players: Res<LocalPlayers>| {
        commands
            .insert_resource(LocalInputs::<Config>(players.0.iter().map(|&it| (it, 0)).collect()));
    };
    let plugins = (GgrsPlugin::<Config>::default(), TickwrightGgrsPlugin::<Config>::default());
    let mut app = game::app((AssetPlugin::default(), plugins));
    app.add_systems(ReadInputs, read).add_observer(|it: On<SyncTestMismatch>| panic!("{:?}", *it));
    app
}

fn session(distance: usize) -> Session<Config> {
    let builder = SessionBuilder::new().with_max_prediction_window(distance + 1);
    Session::SyncTest(builder.with_check_distance(distance).start_synctest_session().unwrap())
}

#[test]
fn a_second_has_as_many_ticks_as_the_rules_say() {
    for rate in [30, 60, 120] {
        let world = World::new(&Rules::parse(&format!("tick_rate = {rate}")).unwrap());
        let mut app = app();
        app.insert_resource(Gameplay::new(world)).insert_resource(session(2)).updates(120);
        assert_eq!(app.gameplay().tick(), 2 * rate);
    }
}

/// Spawns and despawns in every way, on both sides.
fn churn(
    mut commands: Commands,
    mut gameplay: ResMut<Gameplay>,
    linked: Query<(Entity, &GameplayEntity)>,
) {
    let witch = gameplay.entities().next().unwrap();
    let newest = linked.iter().filter(|it| **it.1 != witch).max_by_key(|it| **it.1);
    match (gameplay.tick() % 9, newest) {
        (0 | 3, _) => _ = commands.spawn(SpawnGameplay::archetype("Zombie")),
        (1, _) => _ = gameplay.run(Command::activate("Raise", witch)),
        (2, Some((entity, _))) => commands.entity(entity).despawn(),
        (4, Some((entity, _))) => commands.entity(entity).despawn_rollback(),
        (5, _) => _ = commands.spawn((SpawnGameplay::archetype("Wolf"), Linger)),
        (7, _) => _ = gameplay.run(Command::activate("Howl", witch)),
        _ => {}
    }
}

#[test]
fn rolling_back_changes_no_link_and_no_event() {
    // The last goes further back than a world's default history.
    let [plain, short, long] = [0, 5, 20].map(|distance| {
        let mut gameplay = game::new_match();
        gameplay.spawn("Witch").unwrap();
        (0..100).for_each(|_| _ = (*gameplay).step());
        let mut app = app();
        app.insert_resource(gameplay).insert_resource(session(distance));
        app.add_systems(GgrsSchedule, churn);
        for _ in 0..80 {
            app.update();
            app.check_links();
        }
        let frames = app.told::<ConfirmedFrame>();
        assert_eq!(frames.last().unwrap().tick(), app.gameplay().tick() - distance as u64 - 1);

        app.world_mut().remove_resource::<Session<Config>>();
        app.update();
        let predicted: Vec<_> = app.told::<Predicted>().into_iter().map(|it| it.0.event).collect();
        let confirmed = app.told::<Confirmed>();
        assert!(confirmed.iter().all(|it| it.entity.is_some()));
        assert!(confirmed.iter().map(|it| &it.event).eq(&predicted));
        assert!(app.told::<Cancelled>().is_empty() && app.told::<GameplayError>().is_empty());
        let lingering = app.world_mut().query::<&Linger>().iter(app.world()).count();
        (app.gameplay().checksum(), predicted, lingering)
    });
    assert!(plain.1.len() > 40 && plain.2 > 0);
    assert!(plain == short && plain == long);
}

#[test]
fn old_checkpoints_are_let_go() {
    let mut app = app();
    app.insert_resource(game::new_match()).insert_resource(session(3));
    let first = app.gameplay().checkpoint();
    app.updates(60);
    assert_eq!(app.gameplay().rewind(&first), Err(RewindError::TooOld));
}

#[test]
fn a_session_waits_for_its_rules_and_an_edit_for_the_sessions_end() {
    let mut app = app();
    let handle = app.world().resource::<Assets<RuleSet>>().reserve_handle();
    let put = |app: &mut App, rules: Rules| {
        app.world_mut().resource_mut::<Assets<RuleSet>>().insert(&handle, rules.into()).unwrap();
        app.updates(20);
        (app.told::<RulesChanged>(), app.gameplay().rules().tick_rate())
    };
    app.insert_resource(GameplayRules::new(handle.clone())).insert_resource(session(3)).updates(9);
    assert_eq!(app.world().resource::<RollbackFrameCount>().0, 0);
    assert_eq!(put(&mut app, game::rules()), (vec![RulesChanged::Started], 30));
    assert_eq!(
        put(&mut app, Rules::parse("tick_rate = 5").unwrap()),
        (vec![RulesChanged::Held], 30)
    );
    assert_eq!(app.gameplay().tick(), 20);

    app.world_mut().remove_resource::<Session<Config>>();
    app.update();
    assert!(matches!(app.told()[..], [RulesChanged::Reloaded(_)]));
    assert_eq!(app.gameplay().rules().tick_rate(), 5);
}

#[test]
fn a_reload_within_a_tick_is_rolled_back_with_its_rate() {
    let fast = Rules::parse(&game::RULES.replace("= 30", "= 60")).unwrap();
    let reload = move |mut gameplay: ResMut<Gameplay>, rate: Res<RollbackFrameRate>| {
        assert_eq!(rate.0, if gameplay.tick() <= 10 { 30 } else { 60 });
        if gameplay.tick() == 10 {
            gameplay.reload(&fast).unwrap();
        }
    };
    let mut app = app();
    app.insert_resource(game::new_match()).insert_resource(session(4));
    app.add_systems(GgrsSchedule, reload).updates(22 + 30);
    assert_eq!((app.gameplay().tick(), app.told::<Confirmed>().len()), (11 + 30, 1));
}

#[test]
fn another_world_within_a_session_is_an_error() {
    let mut app = app();
    app.insert_resource(game::new_match()).insert_resource(session(3)).updates(20);
    app.insert_resource(game::new_match()).updates(2);
    assert!(matches!(app.told()[..], [GameplayError::Rewind(RewindError::OtherWorld)]));
}
