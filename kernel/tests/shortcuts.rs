//! What an operation costs, and what it reports, follows from what is on its entity now.

use tickwright::{Command, Entity, Event, Rules, World};

const RULES: &str = r#"
    tick_rate = 1
    tags = ["Wet"]
    attribute.Health = { base = 100 }
    attribute.Shield = { base = 100, max = "Health" }
    attribute.Armor = { base = 1 }
    attribute.Power = { base = 1 }
    archetype.Plain.attributes = { Health = 100, Armor = 1, Power = 1 }
    archetype.Shielded.attributes = { Health = 100, Shield = 100 }

    [effect]
    Vigor = { duration = 5, modifiers = [{ attribute = "Health", add = -10 }] }
    Poison = { duration = 9, period = 1, execute = [{ attribute = "Health", add = -1 }] }
    Might = { duration = 9, modifiers = [{ attribute = "Power", add = "target.Health" }] }
    Ward = { duration = 9, modifiers = [{ attribute = "Armor", add = 1, target_tags = "Wet" }] }
    Scale = { duration = 9, modifiers = [{ attribute = "Power", add = "1 / (target.Armor - 1)" }] }
"#;

fn world(archetype: &str) -> (World, Entity) {
    let mut world = World::builder(&Rules::parse(RULES).unwrap()).history(8).build();
    let hero = world.spawn(archetype).unwrap();
    world.run(Command::apply("Poison", hero)).unwrap();
    // An entity's first period is found by a search, and goes the long way.
    world.step();
    (world, hero)
}

/// Which of a write, a buff and a period of Health take their shortcuts.
fn shortcuts(world: &mut World, hero: Entity) -> [u64; 3] {
    let before = world.shortcuts_taken();
    world.run(Command::add("Health", hero, -1)).unwrap();
    world.run(Command::apply("Vigor", hero)).unwrap();
    world.step();
    [0, 1, 2].map(|shortcut| world.shortcuts_taken()[shortcut] - before[shortcut])
}

#[test]
fn a_follower_counts_only_where_and_while_it_is() {
    let (mut world, hero) = world("Plain");
    assert_eq!(shortcuts(&mut world, hero), [1; 3]);
    world.run(Command::apply("Might", hero)).unwrap();
    assert_eq!(shortcuts(&mut world, hero), [0; 3]);
    world.run(Command::remove("Might", hero)).unwrap();
    assert_eq!(shortcuts(&mut world, hero), [1; 3]);
    world.disable_shortcuts();
    assert_eq!(shortcuts(&mut world, hero), [0; 3]);
}

#[test]
fn a_bound_is_followed_on_an_entity_that_has_what_it_bounds() {
    let (mut world, hero) = world("Shielded");
    assert_eq!(shortcuts(&mut world, hero), [0; 3]);
    assert_eq!(world.get(hero, "Shield"), Some(87.into()));
}

#[test]
fn an_effect_that_was_rewound_causes_no_report_of_a_fault() {
    let [straight, rewound] = [false, true].map(|mispredicts| {
        let (mut world, hero) = world("Plain");
        world.run(Command::apply("Scale", hero)).unwrap();
        assert!(world.step().events().contains(&Event::DivideByZero));
        let saved = world.checkpoint();
        if mispredicts {
            world.run(Command::apply("Ward", hero)).unwrap();
            world.rewind(&saved).unwrap();
        }
        world.run(Command::add_tag("Wet", hero)).unwrap();
        world.step().clone()
    });
    assert_eq!(straight, rewound);
}

/// Each effect and ability here leaves a shortcut something to follow up.
const FOLLOWERS: &str = r#"
    tick_rate = 1
    attribute.Health = { base = 9 }
    attribute.Rage = { base = 0, on_change = [{ set = "Armor", add = 1 }] }
    attribute.Armor = { base = 1 }
    attribute.Power = { base = 1 }

    [effect]
    Poison = { duration = 8, period = 1, execute = [{ attribute = "Health", add = -2 }] }
    Fury = { duration = 8, period = 3, execute = [{ attribute = "Rage", add = "source.Power" }] }
    Burn = { duration = 8, period = 1, execute = [{ attribute = "Power", add = 900000000 }] }
    Alive = { duration = "infinite", until = "target.Health <= 0" }
    Soak = { duration = 2, grants = ["Wet"], modifiers = [{ attribute = "Rage", add = 1 }] }
    Ward = { duration = 9, modifiers = [{ attribute = "Armor", add = 5, target_tags = "Wet" }] }
    Scale = { duration = 9, modifiers = [{ attribute = "Power", add = "target.Armor" }] }
    Gills = { duration = 9, abilities = ["Swim"], grants = ["Fish"] }
    Rain = { duration = 3, grants = ["Puddle"] }

    [ability.Swim]
    trigger = { tag_present = "Puddle" }
    script = [{ wait = 9 }]
"#;

#[test]
fn a_crowd_plays_the_same_frames_without_them() {
    let loads: [&[&str]; 8] = [
        &["Poison"],
        &["Poison", "Alive"],
        &["Poison", "Soak"],
        &["Fury", "Alive"],
        &["Burn"],
        &["Burn"],
        &["Ward", "Scale", "Soak"],
        &["Gills", "Rain"],
    ];
    let [on, off] = [true, false].map(|with_shortcuts| {
        let mut world = World::new(&Rules::parse(FOLLOWERS).unwrap());
        if !with_shortcuts {
            world.disable_shortcuts();
        }
        for effects in loads {
            let member = world.spawn_with(Command::spawn_plain()).unwrap();
            for &effect in effects {
                world.run(Command::apply(effect, member)).unwrap();
            }
        }
        (0..10).map(|_| world.step().clone()).collect::<Vec<_>>()
    });
    assert_eq!(on, off);
}
