//! Rules that are read from long tables.

use std::hint::black_box;

use tickwright::{Rules, RulesBuilder, World};

use super::{Workload, growth::lines};

const RULES: &str = r#"
attribute = { Life = {}, Might = {} }
archetype.Unit.attributes = { Life = 1, Might = 3 }
effect.Potion = { duration = 1, data = { Rank = 1 }, modifiers = [{ attribute = "Might", add = "data.Bonus * data.Rank" }] }
import = [
  { file = "units.csv", into = "archetype", extends = "Unit", ignore = ["Notes"] },
  { file = "items.json", into = "effect", extends = "Potion" },
]
"#;

/// Loads three tables of so many rows: of archetypes, of effects, and a long one with a curve in every ten.
pub fn import(size: usize) -> impl Workload {
    let units = lines(size, |n| format!("U{n},{n},1.5,Kind.K{},\"slow, and rare\"\n", n % 20));
    let items = lines(size, |n| format!(r#",{{"Name":"I{n}","Bonus":{n},"duration":30}}"#));
    let levels = lines(size, |n| format!("{},LV{},{n}\n", n / 10, n % 10));
    let curve = |n| {
        format!(
            "curve.C{n} = {{ file = 'levels.csv', column = 'xp', x = 'level', where.pace = {n} }}\n"
        )
    };
    let files = Rules::builder()
        .file("rules.toml", RULES.to_owned() + &lines(size / 10, curve))
        .file("units.csv", format!("Unit,Life,Might,tags,Notes\n{units}"))
        .file("items.json", format!("[{}]", &items[1..]))
        .file("levels.csv", format!("pace,level,xp\n{levels}"));
    Import { files, last: size - 1 }
}

struct Import {
    files: RulesBuilder,
    last: usize,
}

impl Workload for Import {
    fn run(&mut self, iterations: u64) {
        for _ in 0..iterations {
            black_box(self.files.clone().build().unwrap());
        }
    }

    fn check(&mut self) {
        let mut world = World::builder(&self.files.clone().build().unwrap()).build();
        let unit = world.spawn(&*format!("U{}", self.last)).unwrap();
        assert_eq!(world.get(unit, "Life").unwrap(), self.last as i32);
    }
}
