//! Neither the order of definitions and files nor the order of modifiers changes a bit.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use tickwright::{BEHAVIOUR, Command, Num, Rules, World};

use crate::cases::{check, config, frames, generator, same, seeds, straight};

#[test]
fn definitions_may_stand_in_any_order_and_any_file() {
    for seed in seeds(20) {
        check(&generator().case(seed), |case| {
            let original = case.playable().ok_or("the case is not playable")?;
            // Three files, each a third of the tables backwards. The top-level keys have one of their own.
            let tables: Vec<_> = case.rules().split("\n\n").collect();
            let mut builder = Rules::builder().behaviour(BEHAVIOUR).file("z.toml", tables[0]);
            for (third, name) in ["c.toml", "a.toml", "b.toml"].into_iter().enumerate() {
                let text: Vec<_> = tables[1..]
                    .iter()
                    .rev()
                    .skip((third + seed as usize) % 3)
                    .step_by(3)
                    .copied()
                    .collect();
                builder = builder.file(name, text.join("\n\n"));
            }
            let mut reordered = original.clone();
            reordered.rules = builder.build().map_err(|error| error.to_string())?;
            same(
                "the fingerprints",
                &[original.rules.fingerprint()],
                &[reordered.rules.fingerprint()],
            )?;
            same("the frames", &straight(&original), &frames(&reordered, |_, _| Ok(()))?)
        });
    }
}

/// Any modifier but an `override` or a `compound`, which the rules put in order of application. So
/// they do equally strong members of a group, and here those are all on one side of neutral.
fn modifier() -> impl Strategy<Value = String> {
    let magnitude = prop_oneof![8 => -3.0..3.0, 2 => -1e4..1e4, 1 => -2e9..2e9];
    let operation = select(&["add", "multiply", "divide", "add_final"][..]);
    (operation, magnitude, 0..3, any::<bool>()).prop_map(
        |(operation, magnitude, channel, grouped): (_, f64, _, _)| {
            let group = if grouped && magnitude > 1.0 { ", group = 'G'" } else { "" };
            format!(
                "{{ attribute = 'X', {operation} = {magnitude:.6}, channel = {channel}{group} }}"
            )
        },
    )
}

/// The value under these modifiers, three to an effect.
fn value_under(modifiers: &[String]) -> Option<Num> {
    let effects = modifiers.chunks(3).enumerate();
    let table = |(index, chunk): (usize, &[String])| {
        format!("effect.E{index} = {{ duration = 1, modifiers = [{}] }}\n", chunk.join(", "))
    };
    let text: String = effects.clone().map(table).collect();
    let mut world = World::new(&Rules::parse(&format!("attribute.X.base = 33.3\n{text}")).unwrap());
    let hero = world.spawn_with(Command::spawn_plain()).unwrap();
    for (index, _) in effects {
        world.run(Command::apply(format!("E{index}"), hero)).unwrap();
    }
    world.get(hero, "X")
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn modifiers_may_come_in_any_order(
        (listed, shuffled) in vec(modifier(), 2..12).prop_flat_map(|all| (Just(all.clone()), Just(all).prop_shuffle()))
    ) {
        prop_assert_eq!(value_under(&listed), value_under(&shuffled));
    }
}
