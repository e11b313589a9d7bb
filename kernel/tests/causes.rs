//! Events say why they happened, and cues carry their numbers.

use tickwright::{Cause, Command, Entity, Event, Frame, Num, Rules, World};

const RULES: &str = r#"
tick_rate = 1
attribute = { Health = { base = 100, min = 0 }, Mana = { base = 50 } }
message.Hurt = {}

[effect]
Damage = { execute = [{ attribute = "Health", add = "-30 * level" }, { attribute = "Mana", add = 1, on = "source" }], cues = ["Hit"], on_execute = [{ send = "Hurt" }] }
Thorns = { duration = "infinite", listen = [{ message = "Hurt", do = [{ set = "Health", add = -1, on = "sender" }] }] }
Poison = { duration = 2, period = 1, execute_on_apply = false, execute = [{ attribute = "Health", add = -2 }] }
Bomb = { duration = 1, cues = ["Fuse"], on_expire = [{ set = "Health", add = -5 }, { cue = "Bang", data = { Size = "2 * level" } }] }

[ability.Volley]
script = [{ apply = "Damage" }, { wait = 1 }, { apply = "Damage" }]
"#;

fn duel() -> (World, [Entity; 2]) {
    let mut world = World::builder(&Rules::parse(RULES).unwrap()).history(8).build();
    let both =
        ["mage", "knight"].map(|it| world.spawn_with(Command::spawn_plain().named(it)).unwrap());
    (world, both)
}

/// Each change of Health, with its cause.
fn hits(world: &World, frame: &Frame) -> Vec<String> {
    let name = |entity| world.name(entity).unwrap().to_string();
    let hit = |(event, cause): (&Event, Cause)| match *event {
        Event::AttributeChanged { entity, attribute, old, new, .. }
            if world.rules().name(attribute) == "Health" =>
        {
            Some(format!("{} {}: {}", name(entity), new - old, cause.describe(world.rules(), name)))
        }
        _ => None,
    };
    let one_by_one = (0..frame.events().len()).map(|place| frame.cause_of(place));
    assert!(frame.events_with_causes().map(|it| it.1).eq(one_by_one));
    frame.events_with_causes().filter_map(hit).collect()
}

#[test]
fn every_event_has_the_cause_at_the_root_of_its_chain() {
    for has_shortcuts in [true, false] {
        let (mut world, [mage, knight]) = duel();
        if !has_shortcuts {
            world.disable_shortcuts();
        }
        for command in [
            Command::apply("Thorns", knight),
            Command::apply("Poison", mage),
            Command::apply("Poison", knight),
            Command::apply("Bomb", mage),
            Command::activate("Volley", mage).on(knight),
            Command::add("Health", mage, -7),
        ] {
            world.run(Command::grant("Volley", mage)).unwrap();
            world.run(command).unwrap();
        }
        let frame = world.step().clone();
        let expected = [
            "knight -30: Volley of mage",
            "mage -1: Volley of mage",
            "mage -7: a command",
            "mage -2: a period of Poison on mage",
            "knight -2: a period of Poison on knight",
            "mage -5: the expiry of Bomb on mage",
            "knight -30: Volley of mage",
            "mage -1: Volley of mage",
        ];
        assert_eq!(hits(&world, &frame), expected);
        let restored = World::restore(world.rules(), &world.snapshot()).unwrap();
        assert_eq!(restored.last_frame(), Some(&frame));
    }
}

#[test]
fn a_rewind_within_a_frame_takes_its_causes_back() {
    let (mut world, [mage, knight]) = duel();
    world.run(Command::grant("Volley", mage)).unwrap();
    let checkpoint = world.checkpoint();
    world.run(Command::activate("Volley", mage).on(knight)).unwrap();
    world.step();
    world.rewind(&checkpoint).unwrap();
    world.run(Command::add("Health", mage, -7)).unwrap();
    assert_eq!(hits(&world, world.open_frame()), ["mage -7: a command"]);
}

#[test]
fn a_cue_carries_its_level_its_change_and_its_data() {
    let (mut world, [mage, knight]) = duel();
    for command in [
        Command::apply("Damage", knight).by(mage).level(3),
        Command::apply("Damage", knight).by(mage),
        Command::apply("Bomb", mage).level(4),
        Command::cue("Bang", mage).data("Size", 9),
    ] {
        world.run(command).unwrap();
    }
    let numbers = |event: &Event| match event {
        Event::CueExecuted { detail, .. } => {
            assert!(
                detail.changes().len() <= 1,
                "the source's Mana is no change of the cue's entity"
            );
            let size = detail.data().first().map_or(Num::ZERO, |it| it.1);
            Some([detail.level(), detail.change(), size].map(Num::to_int))
        }
        Event::CueAdded { level, .. } => Some([level.to_int(), 0, 0]),
        _ => None,
    };
    let cues: Vec<_> = world.step().events().iter().filter_map(numbers).collect();
    assert_eq!(cues, [[3, -90, 0], [1, -10, 0], [4, 0, 0], [1, 0, 9], [4, 0, 8]]);
}
