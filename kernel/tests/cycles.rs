//! Only real dependencies make a cycle, and nothing outside one sees it half settled.

use tickwright::{BEHAVIOUR, Command, Num, Rules, Suite, World};

const RULES: &str = r#"
attribute = { Cap = {}, Health = { max = "Cap" }, Seen = {} }
archetype.Ghost.attributes = { Cap = 20 }
archetype.Mortal.attributes = { Cap = 20, Health = 10, Seen = 0 }

[effect.Runaway]
duration = 1
modifiers = [{ attribute = "Cap", override = "target.Cap + 0.5", channel = 1 }]

[effect.Drain]
tags = ["Kind"]
duration = 1
modifiers = [
  { attribute = "Health", add = 50, source_tags = "Kind" },
  { attribute = "Cap", override = "30 - source.Health" },
]

[effect.Watch]
tags = ["Kind"]
duration = 1
modifiers = [
  { attribute = "Health", add = 50, source_tags = "Kind" },
  { attribute = "Seen", add = "target.Health" },
]

[[scenario]]
name = "the bound of an attribute that is not there draws nothing into a cycle"
allow_faults = true
script = [
  { spawn = "ghost", archetype = "Ghost" },
  { apply = "Runaway", on = "ghost" },
  { apply = "Drain", on = "ghost" },
  { expect = "ghost.Cap == 35" },
]

[[scenario]]
name = "a qualified read follows a bound that moves neither the base nor the current value"
script = [
  { spawn = "hero", archetype = "Mortal" },
  { apply = "Watch", on = "hero" },
  { expect = "hero.Seen == 20" },
  { set = "Cap", on = "hero", value = 40 },
  { expect = ["hero.Health == 10", "hero.Seen == 40"] },
]
"#;

#[test]
fn qualified_reads_depend_on_bounds_only_where_they_apply() {
    for scenario in Suite::parse(RULES).unwrap().scenarios() {
        scenario.test().unwrap_or_else(|failure| panic!("{failure}"));
    }
}

/// What `Seen` reads of a base that a cut cycle drags along, and that base.
fn seen_and_base(behaviour: u32) -> [Option<Num>; 2] {
    let text = r#"
        attribute = { Air = { base = 1, min = "Floor" }, Floor = { base = 10 }, Seen = {} }
        effect.Unused = { duration = 1, modifiers = [{ attribute = "Floor", add = "target.Seen" }] }

        [effect.Runaway]
        duration = 1
        modifiers = [
          { attribute = "Floor", add = "base(target.Air)" },
          { attribute = "Seen", add = "base(target.Air)" },
        ]"#;
    let rules = Rules::builder().file("rules.toml", text).behaviour(behaviour).build().unwrap();
    let mut world = World::new(&rules);
    let hero = world.spawn_with(Command::spawn_plain()).unwrap();
    world.run(Command::apply("Runaway", hero)).unwrap();
    [world.get(hero, "Seen"), world.base(hero, "Air")]
}

#[test]
fn a_reader_outside_a_cut_cycle_sees_its_last_base() {
    assert_eq!(seen_and_base(BEHAVIOUR), [110, 110].map(|it| Some(Num::from(it))));
    assert_eq!(seen_and_base(1), [100, 110].map(|it| Some(Num::from(it))));
}
