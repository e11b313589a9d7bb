//! An entity with many effects keeps its modifiers added up. That must never show.

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use tickwright::{Command, EventKind, Rules, World};

const EFFECTS: [&str; 7] = ["Add", "Factor", "Stack", "Flat", "Switch", "Live", "Huge"];

/// With `compound` anywhere in the rules, `Power` is always added up anew.
fn rules(unused: &str) -> Rules {
    let text = format!(
        r#"tick_rate = 1
        tags = ["On"]
        attribute = {{ Power = {{ base = 3 }}, Luck = {{ base = 1 }} }}
        effect.Unused = {{ duration = 1, modifiers = [{{ attribute = "Power", {unused} = 1 }}] }}
        effect.Add = {{ duration = 9, period = 2, modifiers = [{{ attribute = "Power", add = 0.7 }}, {{ attribute = "Luck", add = 1 }}] }}
        effect.Factor = {{ duration = 7, modifiers = [{{ attribute = "Power", multiply = 1.03 }}] }}
        effect.Stack = {{ duration = 2, stacking = {{ limit = 5 }}, modifiers = [{{ attribute = "Power", multiply = 0.9 }}] }}
        effect.Flat = {{ duration = 2, stacking = {{ scale = false }}, modifiers = [{{ attribute = "Power", add = -2 }}] }}
        effect.Switch = {{ duration = 8, while = "has(target, On)", modifiers = [{{ attribute = "Power", add = 5 }}] }}
        effect.Live = {{ duration = 1, modifiers = [{{ attribute = "Power", add = "target.Luck" }}] }}
        effect.Huge = {{ duration = 1, stacking = {{ limit = 3 }}, modifiers = [{{ attribute = "Power", add = 2000000000 }}] }}"#
    );
    Rules::parse(&text).unwrap()
}

#[test]
fn running_totals_give_the_values_of_adding_up_anew() {
    let mut worlds = ["add", "compound"].map(|unused| World::new(&rules(unused)));
    let [hero, _] = worlds.each_mut().map(|it| it.spawn_with(Command::spawn_plain()).unwrap());
    let mut saved = worlds.each_mut().map(World::checkpoint);
    let (mut dice, mut crossings, mut was_many) = (ChaCha8Rng::seed_from_u64(1), 0, false);
    for turn in 0..3_000 {
        let (roll, effect) = (dice.next_u32() % 32, dice.next_u32() as usize % 20);
        let effect = EFFECTS.get(effect).unwrap_or(&EFFECTS[effect % 5]);
        for (world, saved) in worlds.iter_mut().zip(&mut saved) {
            match roll {
                0 => world.rewind(saved).unwrap(),
                1 => _ = world.run(Command::add_tag("On", hero)).unwrap(),
                2 | 3 => _ = world.run(Command::remove_tag("On", hero)).unwrap(),
                4 => _ = world.run(Command::remove(*effect, hero).oldest(2).stacks(1)).unwrap(),
                5..8 => {
                    world.step();
                    *saved = world.checkpoint();
                }
                _ => _ = world.run(Command::apply(*effect, hero).stacks(1 + roll % 2)).unwrap(),
            }
        }
        let [kept, anew] = worlds.each_ref().map(|world| {
            let events = world.open_frame().events().iter();
            let saturated = events.filter(|event| event.kind() == EventKind::Saturated).count();
            (world.get(hero, "Power"), world.checksum(), saturated)
        });
        assert_eq!(kept, anew, "turn {turn}");
        worlds[0].validate().unwrap();
        let many = worlds[0].effects(hero).count() >= 32;
        crossings += u32::from(std::mem::replace(&mut was_many, many) != many);
    }
    assert!(crossings > 20, "the entity passed 32 effects only {crossings} times");
}
