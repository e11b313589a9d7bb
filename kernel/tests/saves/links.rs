//! Links and given times, through snapshots, patches and exports.

use tickwright::{Command, Entity, Event, World};

use crate::{hero_in, migrated, patch, refusal, run, ticks_left, value, wait};

const RULES: &str = r#"
tick_rate = 10
attribute = { Power = { base = 10 }, Attack = {}, Hooks = {} }
link.Owner.on_change = [{ set = "Hooks", add = 1 }]
effect.Bound = { duration = "infinite", modifiers = [{ attribute = "Attack", add = "target.Owner.Power" }] }
effect.Haste = { duration = 4 }
ability.Guard.script = [{ wait_until = "source.Owner.Power < 5", timeout = 9 }, { set = "Hooks", add = 100 }]
"#;

/// The hero's list is not in the order of the ids.
fn pack() -> (World, Entity, [Entity; 3]) {
    let (mut world, hero) = hero_in(RULES);
    let [a, b, c] =
        [(); 3].map(|()| world.spawn_with(Command::spawn_plain().linked("Owner", hero)).unwrap());
    run(&mut world, [Command::link("Owner", c, hero).first(), Command::apply("Bound", a)]);
    (world, hero, [c, a, b])
}

fn list(world: &World, entity: Entity, link: &str) -> Vec<Entity> {
    world.linked(entity, link).collect()
}

#[test]
fn a_list_keeps_its_order_through_a_snapshot_and_a_rename() {
    let (world, hero, wolves) = pack();
    let restored = World::restore(world.rules(), &world.snapshot()).unwrap();
    assert_eq!(
        (list(&restored, hero, "Owner"), restored.checksum()),
        (wolves.into(), world.checksum())
    );

    let renamed = patch(
        RULES,
        &[
            ("Owner", "Master"),
            ("link.Master.", "link.Alpha = {}\nlink.Master.was = ['Owner']\nlink.Master."),
        ],
    );
    let (mut world, report) = migrated(&world, &renamed);
    assert_eq!(
        (list(&world, hero, "Master"), report),
        (wolves.into(), vec!["renamed link Master".into()])
    );
    run(&mut world, [Command::set("Power", hero, 30)]);
    assert_eq!([value(&world, wolves[1], "Attack"), value(&world, wolves[1], "Hooks")], [30, 0]);
}

#[test]
fn a_link_is_dropped_only_if_the_rules_say_so() {
    let (world, _, wolves) = pack();
    let without =
        "attribute = { Power = {}, Attack = {}, Hooks = {} }\neffect.Bound.duration = 'infinite'";
    assert!(refusal(&world, without).contains("Owner"));
    let (world, _) = migrated(&world, &format!("removed = ['Owner']\n{without}"));
    assert_eq!(world.links(wolves[0]).count(), 0);
}

#[test]
fn an_export_keeps_the_links_among_its_entities_and_no_other() {
    let (forest, hero, [c, a, b]) = pack();
    let (mut town, _) = hero_in(RULES);
    let (arrived, _) =
        town.import_entities(&forest.export_entities([a, hero, c]).unwrap()).unwrap();
    assert_eq!(list(&town, arrived[1], "Owner"), [arrived[2], arrived[0]]);
    assert_eq!([value(&town, arrived[0], "Attack"), value(&town, arrived[0], "Hooks")], [10, 0]);
    let events = town.open_frame().events().iter();
    assert_eq!(events.filter(|it| matches!(it, Event::LinkChanged { .. })).count(), 2);

    let (alone, _) = town.import_entities(&forest.export_entities([a, b]).unwrap()).unwrap();
    assert_eq!((town.link(alone[0], "Owner"), value(&town, alone[0], "Attack")), (None, 0.into()));
    town.validate().unwrap();
}

#[test]
fn a_run_goes_on_waiting_for_its_condition() {
    let (mut world, hero, [wolf, ..]) = pack();
    run(&mut world, [Command::grant("Guard", wolf), Command::activate("Guard", wolf)]);
    let (mut same, _) = migrated(&world, &patch(RULES, &[("rate = 10", "rate = 20")]));
    assert_eq!(same.running(wolf).next().unwrap().ticks_left, Some(180));
    run(&mut same, [Command::set("Power", hero, 4)]);
    assert_eq!(value(&same, wolf, "Hooks"), 100);

    let (met, _) = migrated(&world, &patch(RULES, &[("< 5", "< 50")]));
    assert_eq!(value(&met, wolf, "Hooks"), 100);
}

#[test]
fn a_time_that_was_given_outlives_a_patch() {
    let (mut world, hero) = hero_in(RULES);
    let haste = || Command::apply("Haste", hero);
    run(
        &mut world,
        [
            haste(),
            haste().duration(7),
            haste().forever(),
            Command::apply("Bound", hero).duration(2),
        ],
    );
    wait(&mut world, 10);
    let full = |world: &World| world.effects(hero).map(|it| it.duration_ticks).collect::<Vec<_>>();
    assert_eq!(
        full(&World::restore(world.rules(), &world.snapshot()).unwrap()),
        [Some(40), Some(70), None, Some(20)]
    );

    let (world, _) = migrated(&world, &patch(RULES, &[("rate = 10", "rate = 20"), ("= 4", "= 9")]));
    assert_eq!(ticks_left(&world, hero), [Some(60), Some(120), None, Some(20)]);
    assert_eq!(full(&world), [Some(80), Some(140), None, Some(40)]);
}
