//! Corners of migration that generated patches have found.

use tickwright::{Migration, Rules, World};

/// Spawns a `Hero` under the first rules, and migrates to the second.
fn migrate(old: &str, new: &str) -> (World, Migration) {
    let mut world = World::new(&Rules::parse(old).unwrap());
    world.spawn("Hero").unwrap();
    World::migrate(&Rules::parse(new).unwrap(), &world.snapshot()).unwrap()
}

#[test]
fn what_is_renamed_and_dropped_is_reported_under_its_new_name() {
    let (_, report) = migrate(
        "attribute.Harm.meta = true\narchetype.Hero.attributes = { Harm = 0 }",
        "attribute.Damage = { meta = true, was = ['Harm'] }\narchetype.Hero = {}",
    );
    let entries: Vec<_> = report.entries().iter().map(|it| (it.kind.as_str(), &*it.name)).collect();
    assert_eq!(entries, [("renamed", "Damage"), ("dropped", "Damage")]);
}
