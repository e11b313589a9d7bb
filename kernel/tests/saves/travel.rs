//! Entities that are exported, and imported into another world.

use tickwright::{Command, Entity, EventKind, MigrationError, Reason, World};

use crate::{hero_in, outline, patch, rules, run, ticks_left, value, wait};

const RULES: &str = r#"
tick_rate = 10
attribute = { Power = { base = 10 }, Armor = {}, Hooks = {} }
ability.Bite = { cooldown = 3, script = [{ wait = 1 }, { set = "Hooks", add = 100 }] }

[effect.Bond]
duration = 5
cues = ["Glow"]
modifiers = [{ attribute = "Armor", add = "source.Power" }]
stacking = { by = "source" }
on_apply = [{ set = "Hooks", add = 1 }]
"#;

/// A hero and a wolf, each with a bond to the hero and to two strangers. The wolf is biting the hero.
fn party() -> (World, [Entity; 2]) {
    let (mut world, hero) = hero_in(RULES);
    let [wolf, one, two] = [20, 30, 40]
        .map(|power| world.spawn_with(Command::spawn_plain().base("Power", power)).unwrap());
    for source in [hero, one, two] {
        run(&mut world, [hero, wolf].map(|it| Command::apply("Bond", it).by(source)));
    }
    run(&mut world, [Command::grant("Bite", wolf), Command::activate("Bite", wolf).on(hero)]);
    wait(&mut world, 4);
    (world, [wolf, hero])
}

#[test]
fn they_arrive_as_they_were_with_what_they_have_to_do_with_one_another() {
    let (forest, party) = party();
    let (mut town, native) = hero_in(&patch(RULES, &[("rate = 10", "rate = 20")]));
    wait(&mut town, 99);
    let (arrived, report) = town.import_entities(&forest.export_entities(party).unwrap()).unwrap();
    let [wolf, hero] = arrived[..] else { panic!() };
    assert_eq!(
        (town.name(hero), town.validate(), outline(&report)),
        (Some("hero"), Ok(()), vec![])
    );
    assert_eq!((value(&town, wolf, "Armor"), value(&town, wolf, "Hooks")), (80.into(), 3.into()));
    assert_eq!(ticks_left(&town, wolf), [92, 92, 92, 52].map(Some));
    let told: Vec<_> = town.open_frame().events().iter().map(|it| it.kind()).collect();
    assert_eq!(told, [&[EventKind::Spawned; 2][..], &[EventKind::CueAdded; 6]].concat());

    // The strangers count as despawned, and nobody who is here or comes later is taken for them.
    let later = town.spawn_with(Command::spawn_plain()).unwrap();
    run(&mut town, [native, later, hero].map(|it| Command::set("Power", it, 1)));
    assert_eq!(value(&town, wolf, "Armor"), 71);
    wait(&mut town, 12);
    assert_eq!(value(&town, hero, "Hooks"), 103);
}

#[test]
fn an_import_is_a_command_that_a_rewind_takes_back() {
    let (mut world, party) = party();
    let (before, checksum) = (world.checkpoint(), world.checksum());
    let import = Command::import_entities(&world.export_entities(party).unwrap());
    let first = world.run(import.clone()).unwrap().entity().unwrap();
    let frame = world.step().clone();
    assert_eq!(
        (frame.commands(), value(&world, first, "Power")),
        (&[import.clone()][..], 20.into())
    );
    world.rewind(&before).unwrap();
    assert_eq!((world.checksum(), world.validate()), (checksum, Ok(())));
    world.run(Command::from_bytes(&import.to_bytes()).unwrap()).unwrap();
    assert_eq!(*world.step(), frame);
}

#[test]
fn a_refused_import_changes_nothing() {
    let (forest, party) = party();
    let export = forest.export_entities(party).unwrap();
    let (lacking, full) =
        (patch(RULES, &[("Bond", "Tie")]), format!("limits.entities = 2\n{RULES}"));
    for (text, bytes, reason, words) in [
        (&lacking[..], &export[..], Reason::UnknownName, "missing effect Bond"),
        (&full, &export, Reason::Limit, "no room"),
        (RULES, &export[..export.len() - 8], Reason::Invalid, "damaged"),
        (RULES, &forest.snapshot(), Reason::Invalid, "not what `World::export_entities` writes"),
    ] {
        let (mut town, _) = hero_in(text);
        let before = (town.checksum(), town.open_frame().clone());
        let refusal = town.run(Command::import_entities(bytes)).unwrap_err();
        assert!(refusal.reason() == reason && refusal.to_string().contains(words), "{refusal}");
        assert_eq!((town.checksum(), town.open_frame().clone()), before);
    }
    for wrong in [&[][..], &[party[0]; 2], &[Entity::from_bits(9)]] {
        assert!(forest.export_entities(wrong.iter().copied()).is_err());
    }
}

#[test]
fn they_get_the_components_that_the_new_world_requests() {
    let text = r#"
        attribute = { Warmth = {}, Thirst = {} }
        archetype.Hero = {}
        component = { Chilled.attributes = { Warmth = 3 }, Parched.attributes = { Thirst = 4 } }"#;
    let (mut north, hero) = hero_in(text);
    run(&mut north, [Command::request("Chilled", "Hero")]);
    let export = north.export_entities([hero]).unwrap();
    let error = World::new(north.rules()).import_entities(&export).unwrap_err();
    assert!(matches!(error, MigrationError::Refused { .. }), "{error}");

    let mut south = World::new(&rules(&format!("removed = ['Chilled.Warmth']\n{text}")));
    run(&mut south, [Command::request("Parched", "Hero")]);
    let hero = south.import_entities(&export).unwrap().0[0];
    assert_eq!((south.get(hero, "Warmth"), south.get(hero, "Thirst")), (None, Some(4.into())));
    south.validate().unwrap();
}
