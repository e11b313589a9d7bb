//! A preview says what a command would do, and does nothing.

use tickwright::{Command, Entity, Num, Preview, Reason, Rules, World};

use crate::{duel, num};

const RULES: &str = r#"
    tick_rate = 10
    attribute.Mana.base = 50
    attribute.Speed.base = 100
    attribute.Health = { base = 100, min = 0 }
    attribute.Doom.on_change = [{ despawn = "target" }]
    archetype.Imp.effects = ["Slow"]
    archetype.Imp.attributes.Speed = 1
    effect.Hit.execute = [{ attribute = "Health", add = -30 }]
    effect.Dice.execute = [{ attribute = "Health", add = "-roll(10, 6)" }]
    effect.Slow = { duration = 2, modifiers = [{ attribute = "Speed", multiply = 0.5 }] }
    effect.Stun = { duration = 1, chance = 0.25 }
    effect.Burn = { duration = 3, period = 1, execute = [{ attribute = "Health", add = -5 }] }
    effect.Regrowth = { duration = "infinite", period = 1, execute = [{ attribute = "Health", add = 1 }] }
    effect.Fidget = { duration = "infinite", period = 0.1, execute = [{ attribute = "Mana", add = "random()" }] }
    effect.Ritual.on_apply = [
      { repeat = "roll(1, 3)", do = [{ summon = "Imp" }] },
      { set = "Doom", add = 1, when = "random() < 0.5 and random() < 0.5" },
    ]
    [ability.Fireball]
    cost = { Mana = 20 }
    cooldown = 9
    script = [{ wait = 0.5 }, { apply = "Hit" }, { apply = "Burn" }]
"#;

/// Its lists in words.
fn told(world: &World, preview: &Preview) -> String {
    let (rules, mut lines) = (world.rules(), Vec::new());
    for &(entity, id, it) in &preview.attributes {
        let range = format!(" ({} to {})", it.least, it.greatest);
        let range = if it.least == it.greatest { "" } else { &range };
        lines.push(format!("{entity} {} {}{range}", rules.name(id), it.mean));
    }
    for (sign, effects) in [('+', &preview.gained), ('-', &preview.lost)] {
        lines.extend(
            effects.iter().map(|it| format!("{} {sign}{} {}", it.0, rules.name(it.1), it.2)),
        );
    }
    lines.join(", ")
}

fn foretold(world: &mut World, command: &Command, ticks: u32) -> String {
    let preview = world.preview_over(command, ticks).unwrap();
    told(world, &preview)
}

fn armed() -> (World, Entity, Entity, Command) {
    let (mut world, mage, orc) = duel(RULES);
    world.run(Command::grant("Fireball", mage)).unwrap();
    (world, mage, orc, Command::activate("Fireball", mage).on(orc))
}

#[test]
fn it_is_exact_where_nothing_rolls() {
    let (mut world, mage, orc, cast) = armed();
    let preview = world.preview(&Command::apply("Slow", orc)).unwrap();
    assert_eq!(told(&world, &preview), "#1 Speed -50, #1 +Slow 1");
    assert!(!preview.is_estimate && !preview.is_partial && preview.refusal.is_none());
    world.run(Command::apply("Slow", orc)).unwrap();
    assert_eq!(foretold(&mut world, &Command::remove("Slow", orc), 0), "#1 Speed 50, #1 -Slow 1");
    world.run(Command::set("Health", orc, 12)).unwrap();
    assert_eq!(foretold(&mut world, &Command::apply("Hit", orc), 0), "#1 Health -12");

    world.run(Command::set("Mana", mage, 0)).unwrap();
    let preview = world.preview(&cast).unwrap();
    assert_eq!(
        (preview.refusal.unwrap().reason(), preview.refusal_chance),
        (Reason::Cost, Num::ONE)
    );
    assert!(preview.attributes.is_empty());
    let misspelt = world.preview(&Command::apply("Hitt", orc));
    assert_eq!(misspelt.unwrap_err().reason(), Reason::UnknownName);
    assert_eq!(world.preview_over(&cast, 36_001).unwrap_err().reason(), Reason::Invalid);
    assert_eq!(
        world.preview(&Command::import_entities(&[])).unwrap_err().reason(),
        Reason::Invalid
    );
}

#[test]
fn a_horizon_takes_in_waits_and_periods_but_not_what_happens_anyway() {
    let (mut world, mage, orc, cast) = armed();
    world.run(Command::apply("Regrowth", orc)).unwrap();
    world.run(Command::apply("Slow", mage)).unwrap();
    let paid = "#0 Mana -20, #0 +Cooldown.Fireball 1";
    assert_eq!([0, 4].map(|ticks| foretold(&mut world, &cast, ticks)), [paid, paid]);
    let all = "#0 Mana -20, #1 Health -45, #0 +Cooldown.Fireball 1, #1 +Burn 1";
    assert_eq!(foretold(&mut world, &cast, 100), all);

    world.run(Command::apply("Burn", orc)).unwrap();
    assert_eq!(
        foretold(&mut world, &Command::remove("Burn", orc), 100),
        "#1 Health 15, #1 -Burn 1"
    );
    world.run(Command::apply("Fidget", orc)).unwrap();
    let preview = world.preview_over(&Command::apply("Stun", orc), 5).unwrap();
    assert_eq!(told(&world, &preview), "#1 +Stun 0.25");
}

#[test]
fn rolls_give_a_spread_and_a_chance() {
    let (mut world, _, orc, _) = armed();
    let preview = world.preview(&Command::apply("Dice", orc)).unwrap();
    let health = preview.attributes[0].2;
    assert!(preview.is_estimate && health.least == -60 && health.greatest == -10);
    assert!((health.mean + 35).abs() < num("0.1"), "{health:?}");

    let preview = world.preview(&Command::apply("Stun", orc)).unwrap();
    assert_eq!(told(&world, &preview), "#1 +Stun 0.25");
    assert_eq!(
        (preview.refusal.unwrap().reason(), preview.refusal_chance),
        (Reason::Chance, num("0.75"))
    );

    let preview = world.preview(&Command::apply("Ritual", orc)).unwrap();
    let ([(imp, count)], [(gone, chance)]) = (&preview.spawned[..], &preview.despawned[..]) else {
        panic!("{preview:?}");
    };
    assert_eq!((*imp, *gone, preview.gained.len()), (world.rules().id("Imp"), orc, 0));
    assert!(count.least == 1 && count.greatest == 3 && (count.mean - 2).abs() < num("0.02"));
    assert!((*chance - num("0.25")).abs() < num("0.06"), "{chance}");
}

#[test]
fn it_is_the_same_whatever_the_next_roll_will_be() {
    let rules = Rules::parse(RULES).unwrap();
    let preview = |seed, prepare: &dyn Fn(&mut World, Entity)| {
        let mut world = World::builder(&rules).seed(seed).build();
        let orc = world.spawn_with(Command::spawn_plain()).unwrap();
        prepare(&mut world, orc);
        ["Dice", "Ritual"].map(|it| format!("{:?}", world.preview(&Command::apply(it, orc))))
    };
    let first = preview(1, &|_, _| ());
    assert_eq!(preview(2, &|_, _| ()), first);
    assert_eq!(preview(1, &|world, _| _ = world.run(Command::key_rolls([9; 32]))), first);
    let roll = |world: &mut World, orc| {
        world.run(Command::apply("Dice", orc)).unwrap();
        world.run(Command::set("Health", orc, 100)).unwrap();
    };
    assert_eq!(preview(1, &roll), first);
}

#[test]
fn a_world_that_is_previewed_plays_as_its_twin() {
    let play = |previews: bool, checkpoints: bool| {
        let (mut world, mage, orc, cast) = armed();
        let effects = ["Fidget", "Dice", "Stun", "Slow", "Burn"];
        let mut commands = Vec::from(effects.map(|it| Command::apply(it, orc)));
        commands.extend([cast, Command::apply("Ritual", mage), Command::despawn(orc)]);
        let (mut seen, mut saved) = (Vec::new(), Vec::new());
        for command in &commands {
            _ = world.run(command.clone());
            let before = checkpoints.then(|| world.checkpoint());
            for other in commands.iter().filter(|_| previews) {
                world.preview_over(other, 6).unwrap();
            }
            assert_eq!(checkpoints.then(|| world.checkpoint()), before);
            saved.extend(before);
            world.validate().unwrap();
            seen.push((world.open_frame().clone(), world.snapshot()));
            seen.push((world.step().clone(), world.snapshot()));
        }
        for checkpoint in saved.iter().rev() {
            world.rewind(checkpoint).unwrap();
            seen.push((world.open_frame().clone(), world.snapshot()));
        }
        seen
    };
    assert!(play(true, true) == play(false, true) && play(true, false) == play(false, false));
}
