//! An entity that is there when components arrive, and one that is spawned later, get the same bases.

use tickwright::{Command, FeatureState, Rules, World};

const RULES: &str = r#"
attribute = { Warmth = {}, Cap = {}, Shield = { max = "Cap" } }
archetype = { Hero = { attributes = { Cap = 0 } }, Yeti = { components = ["Zed"] } }
effect.Plate = { duration = "infinite", modifiers = [{ attribute = "Cap", add = 50 }] }
[component]
Ace.attributes = { Warmth = 1, Shield = 50 }
Zed = { attributes = { Warmth = 26 }, effects = ["Plate"] }
[feature]
Both.add = [{ component = "Zed", to = "Hero" }, { component = "Ace", to = "Hero" }]
Sorted.add = [{ component = "Ace", to = "Hero" }, { component = "Zed", to = "Hero" }]
First.add = [{ component = "Zed", to = "Hero" }]
Second.add = [{ component = "Ace", to = "Hero" }, { component = "Ace", to = "Yeti" }]
"#;

/// The base on the one that was there, and on the one that came later.
fn bases(top: &str, archetype: &str, features: &[&str], attribute: &str) -> [i32; 2] {
    let mut world = World::new(&Rules::parse(&format!("{top}{RULES}")).unwrap());
    let early = world.spawn(archetype).unwrap();
    for &feature in features {
        world.run(Command::feature(feature, FeatureState::Active)).unwrap();
    }
    let patch = Rules::parse(&format!("removed = ['Nothing']\n{top}{RULES}")).unwrap();
    let mut migrated = World::migrate(&patch, &world.snapshot()).unwrap().0;
    assert_eq!(migrated.checksum(), world.checksum());
    let late = migrated.spawn(archetype).unwrap();
    [early, late].map(|entity| migrated.base(entity, attribute).unwrap().to_int())
}

#[test]
fn they_agree_whatever_the_order() {
    assert_eq!(bases("", "Hero", &["Both"], "Warmth"), [1, 1]);
    assert_eq!(bases("", "Hero", &["Sorted"], "Shield"), [50, 50]);
    assert_eq!(bases("", "Hero", &["First", "Second"], "Warmth"), [26, 26]);
    assert_eq!(bases("", "Hero", &["Second", "First"], "Warmth"), [1, 1]);
    assert_eq!(bases("", "Yeti", &["Second"], "Warmth"), [26, 26]);
}

#[test]
fn in_turn_gives_the_old_results() {
    let top = "requests = 'in_turn'";
    assert_eq!(bases(top, "Hero", &["Both"], "Warmth"), [26, 1]);
    assert_eq!(bases(top, "Hero", &["Sorted"], "Shield"), [0, 50]);
    assert_eq!(bases(top, "Yeti", &["Second"], "Warmth"), [26, 1]);
}
