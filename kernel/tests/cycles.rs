//! Only real dependencies make a cycle.

use tickwright::Suite;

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
