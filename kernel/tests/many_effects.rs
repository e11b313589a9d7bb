//! An entity with many effects keeps its modifiers added up. That must never show.

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use tickwright::{Command, Rules, World};

/// The keys of each effect beside its modifier of `Power`, and the keys of that.
const EFFECTS: [(&str, &str); 18] = [
    ("duration = 9, period = 2, cues = ['Beat']", "add = 0.7"),
    ("duration = 7", "multiply = 1.03"),
    ("duration = 2, stacking = { limit = 5 }", "multiply = 0.9"),
    ("duration = 2, stacking = { scale = false }", "add = -2"),
    ("duration = 8, while = 'has(target, On)'", "add = 5"),
    ("duration = 9", "add = 'target.Luck'"),
    ("duration = 6, while = 'not has(target, On)'", "multiply = '1 + target.Luck / 50'"),
    ("duration = 7", "add_final = 'level', when = 'target.Luck > 2'"),
    ("duration = 8", "divide = 1.01, channel = 1"),
    ("duration = 9", "compound = '1 + level / 70'"),
    ("duration = 9", "compound = '1 - level / 9', group = 'Slow'"),
    ("duration = 8", "add = 'level - target.Luck', group = 'Aura'"),
    ("duration = 8", "add = 3, group = 'Other', channel = 1"),
    ("duration = 6", "add = 11, target_tags = 'On'"),
    ("duration = 6", "add = 13, source_tags = 'not On'"),
    // These hide the others, so they are brief and rare.
    ("duration = 1", "override = 'level'"),
    ("duration = 1", "override = 'level + 9', group = 'Slow'"),
    ("duration = 1, stacking = { limit = 3 }", "add = 2000000000"),
];

fn rules() -> Rules {
    let effects = EFFECTS.iter().enumerate().map(|(number, (keys, modifier))| {
        format!(
            "effect.E{number} = {{ {keys}, modifiers = [{{ attribute = 'Power', {modifier} }}] }}\n"
        )
    });
    let head = "tick_rate = 1\nattribute = { Power.base = 3, Luck.base = 1 }\n";
    Rules::parse(&(head.to_owned() + &effects.collect::<String>())).unwrap()
}

/// An explanation goes through every instance, and takes nothing from the totals.
#[test]
fn running_totals_give_the_values_of_adding_up_anew() {
    let mut world = World::new(&rules());
    let hero = world.spawn_with(Command::spawn_plain()).unwrap();
    let mut saved = world.checkpoint();
    let (mut dice, mut crossings, mut was_many) = (ChaCha8Rng::seed_from_u64(1), 0, false);
    for turn in 0..4_000 {
        let [roll, effect, level] = [40, 48, 6].map(|sides| dice.next_u32() % sides);
        let effect = format!("E{}", if effect < 45 { effect % 15 } else { effect - 30 });
        let command = match roll {
            0 => {
                world.rewind(&saved).unwrap();
                Command::add("Power", hero, 1)
            }
            1..5 => {
                world.step();
                saved = world.checkpoint();
                Command::add("Power", hero, -1)
            }
            5 => Command::add_tag("On", hero),
            6 | 7 => Command::remove_tag("On", hero),
            8 => Command::set("Luck", hero, level as i32),
            9 => Command::remove(effect, hero).oldest(2).stacks(1),
            _ => Command::apply(effect, hero).level(level as i32).stacks(1 + roll % 2),
        };
        world.run(command).unwrap();
        let anew = world.explain(hero, "Power").unwrap().unbounded;
        assert_eq!(world.get(hero, "Power"), Some(anew), "turn {turn}");
        world.validate().unwrap();
        let count = world.effects(hero).count();
        let many = count >= 40 || (was_many && count >= 32);
        crossings += u32::from(std::mem::replace(&mut was_many, many) != many);
    }
    assert!(crossings > 10, "the totals were started or dropped only {crossings} times");
}
