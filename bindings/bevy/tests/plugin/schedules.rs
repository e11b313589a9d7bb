//! When the world steps.

use std::time::Duration;

use bevy::prelude::*;
use bevy_tickwright::{
    Confirmed, Gameplay, Predicted, TickwrightPlugin, TickwrightSystems,
    tickwright::{Command, Rules, World},
};

use crate::game::{self, Game};

#[test]
fn a_second_has_as_many_ticks_as_the_rules_say() {
    for rate in [1, 30, 60, 144] {
        let rules = Rules::parse(&format!("tick_rate = {rate}")).unwrap();
        let mut app = game::app(TickwrightPlugin::default());
        app.insert_resource(Gameplay::new(World::new(&rules)));
        app.updates(120);
        assert_eq!(app.gameplay().tick(), 2 * rate);
    }
}

#[test]
fn the_rate_follows_a_reload() {
    let mut app = game::app(TickwrightPlugin::default());
    app.insert_resource(game::new_match()).updates(60);
    app.gameplay().reload(&Rules::parse("tick_rate = 10").unwrap()).unwrap();
    app.updates(60);
    assert_eq!(app.gameplay().tick(), 30 + 10);
}

#[test]
fn another_schedule_steps_once_a_run_and_leaves_the_fixed_clock_alone() {
    let mut app = game::stepping();
    app.insert_resource(Time::<Fixed>::from_hz(50.0)).updates(7);
    assert_eq!(app.gameplay().tick(), 7);
    assert_eq!(app.world().resource::<Time<Fixed>>().timestep(), Duration::from_millis(20));
}

#[test]
fn without_the_default_setup_only_what_is_added_runs() {
    let mut app = game::app(TickwrightPlugin::default().with_default_system_setup(false));
    app.insert_resource(game::new_match()).updates(10);
    assert_eq!(app.gameplay().tick(), 0);

    let [step, events] =
        [TickwrightSystems::Step, TickwrightSystems::Events].map(TickwrightPlugin::systems);
    app.add_systems(PostUpdate, (step, events).chain());
    app.gameplay().spawn("Witch").unwrap();
    app.updates(3);
    assert_eq!(
        (app.gameplay().tick(), app.told::<Confirmed>().len(), app.check_links()),
        (3, 1, 1)
    );
}

#[test]
fn commands_wait_for_a_world_and_come_before_its_step() {
    let mut app = game::app(TickwrightPlugin::default().in_schedule(Update));
    let spawn = |mut gameplay: ResMut<Gameplay>| _ = gameplay.spawn("Zombie");
    app.add_systems(Update, spawn.in_set(TickwrightSystems::Commands)).updates(3);
    app.insert_resource(game::new_match()).updates(2);
    let ticks: Vec<_> = app.told::<Confirmed>().iter().map(|told| told.tick).collect();
    assert_eq!(ticks, [1, 2]);
}

#[test]
fn a_paused_game_can_step_by_hand_and_undo() {
    let mut app = game::stepping();
    app.configure_sets(Update, TickwrightSystems::Step.run_if(|| false));
    let before = app.gameplay().checkpoint();
    for _ in 0..2 {
        app.gameplay().run(Command::spawn("Witch")).unwrap();
        app.gameplay().step();
        app.updates(3);
        assert_eq!((app.gameplay().tick(), app.check_links()), (1, 1));
        assert_eq!((app.told::<Predicted>().len(), app.told::<Confirmed>().len()), (1, 1));
        app.gameplay().rewind(&before).unwrap();
        app.update();
        assert_eq!(app.check_links(), 0);
    }
}
