//! Entities on both sides, and events that name them.

use bevy::prelude::*;
use bevy_tickwright::{
    Confirmed, Gameplay, GameplayEntity, GameplayError, Linger, SpawnGameplay,
    tickwright::{Command, EventKind, Reason},
};

use crate::game::{self, Game};

fn witch(app: &mut App) -> Entity {
    app.world_mut().spawn(SpawnGameplay::archetype("Witch")).id()
}

fn cast(app: &mut App, ability: &str, witch: Entity) {
    let command = Command::activate(ability, app.id(witch));
    app.gameplay().run(command).unwrap();
}

/// The Bevy entity and source of each event of a kind, since the last call.
fn heard(app: &mut App, kind: EventKind) -> Vec<[Option<Entity>; 2]> {
    let told = app.told::<Confirmed>().into_iter().filter(|told| told.event.kind() == kind);
    told.map(|told| [told.entity, told.source]).collect()
}

#[test]
fn a_summons_comes_and_goes_on_the_tick_of_its_event() {
    let mut app = game::stepping();
    let witch = witch(&mut app);
    app.update();
    assert_eq!(heard(&mut app, EventKind::Spawned), [[Some(witch), None]]);

    cast(&mut app, "Howl", witch);
    app.updates(2);
    let [[Some(wolf), summoner]] = heard(&mut app, EventKind::Spawned)[..] else { panic!() };
    assert_eq!((summoner, app.check_links()), (Some(witch), 2));
    let id = app.id(wolf);
    assert_eq!(app.gameplay().get(id, "Health"), Some(20.into()));

    app.updates(5);
    assert_eq!(heard(&mut app, EventKind::Despawned), [[Some(wolf), None]]);
    assert_eq!((app.check_links(), app.find(id)), (1, None));
    assert!(app.world().get_entity(wolf).is_err());
}

#[test]
fn a_despawn_takes_along_what_either_side_ties_to_it() {
    let mut app = game::stepping();
    let [first, second, third] = [(); 3].map(|()| witch(&mut app));
    cast(&mut app, "Raise", first);
    app.update();
    let zombie = app.gameplay().entities().last().unwrap();
    let zombie = app.find(zombie).unwrap();
    app.world_mut().entity_mut(second).insert(ChildOf(zombie));

    app.world_mut().despawn(first);
    app.update();
    let gone = heard(&mut app, EventKind::Despawned);
    assert_eq!(gone, [first, zombie, second].map(|it| [Some(it), None]));
    assert_eq!(app.check_links(), 1);

    app.world_mut().entity_mut(third).remove::<GameplayEntity>();
    app.update();
    assert_eq!(app.check_links(), 0);
    assert!(app.world().get_entity(third).is_ok());
}

#[test]
fn despawns_reach_the_rules_in_the_order_of_the_ids() {
    let mut app = game::stepping();
    let witches = [(); 3].map(|()| witch(&mut app));
    [2, 0, 1].into_iter().for_each(|place| _ = app.world_mut().despawn(witches[place]));
    app.update();
    assert_eq!(heard(&mut app, EventKind::Despawned), witches.map(|it| [Some(it), None]));
}

#[test]
fn one_that_lingers_loses_only_its_link() {
    let mut app = game::stepping();
    let witch = app.world_mut().spawn((SpawnGameplay::archetype("Witch"), Linger)).id();
    let id = app.id(witch);
    app.gameplay().run(Command::despawn(id)).unwrap();
    app.update();
    assert_eq!(app.check_links(), 0);
    assert!(app.world().entity(witch).contains::<Linger>());
}

#[test]
fn spawns_wait_for_a_world_in_their_order_and_a_refusal_is_told() {
    let mut app = game::stepping();
    app.world_mut().remove_resource::<Gameplay>();
    let [first, gone, last] = [(); 3].map(|()| witch(&mut app));
    let misspelt = app.world_mut().spawn(SpawnGameplay::archetype("Wich")).id();
    app.world_mut().despawn(gone);
    app.updates(2);

    app.insert_resource(game::new_match()).update();
    assert_eq!([first, last].map(|it| app.id(it).to_bits()), [0, 1]);
    assert_eq!(app.check_links(), 2);
    let [GameplayError::Spawn { entity, refusal }] = &app.told()[..] else { panic!() };
    assert_eq!((*entity, refusal.reason()), (misspelt, Reason::UnknownName));
}

#[test]
fn another_world_has_other_entities_and_is_heard_from_its_start() {
    let mut app = game::stepping();
    let old = witch(&mut app);
    app.updates(5);
    app.told::<Confirmed>();

    let mut next = game::new_match();
    let zombie = next.spawn("Zombie").unwrap();
    app.insert_resource(next);
    let new = witch(&mut app);
    app.update();
    assert!(app.world().get_entity(old).is_err());
    assert_eq!(app.check_links(), 2);
    assert_eq!(heard(&mut app, EventKind::Spawned), [[app.find(zombie), None], [Some(new), None]]);

    app.world_mut().remove_resource::<Gameplay>();
    app.update();
    assert!(app.world().get_entity(new).is_err());
}
