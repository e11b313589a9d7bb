//! Texts with numbers in them, and previews.

mod errors;
mod previews;
mod texts;
mod traces;

use tickwright::{Command, Entity, Num, Rules, World};

/// A world, and two entities that have every attribute.
fn duel(rules: &str) -> (World, Entity, Entity) {
    let mut world = World::new(&Rules::parse(rules).unwrap_or_else(|error| panic!("{error}")));
    let [caster, target] = [(); 2].map(|()| world.spawn_with(Command::spawn_plain()).unwrap());
    (world, caster, target)
}

fn num(text: &str) -> Num {
    text.parse().unwrap()
}
