//! The game's own functions get their arguments in order, however deep in an expression they stand.

use tickwright::{Command, Num, Rules, World};

#[test]
fn a_call_has_its_arguments_at_every_depth() {
    for depth in 0..12 {
        let nested = |call| format!("{}{call}{}", "(level + ".repeat(depth), ")".repeat(depth));
        for (call, result) in [("seven()", 7), ("digits(level, seven(), level * 2)", 172)] {
            let text = format!(
                "attribute.X.base = 0\neffect.Hit.execute = [{{ attribute = 'X', add = '{}' }}]",
                nested(call)
            );
            let digits = |x: &[Num]| x.iter().fold(Num::ZERO, |sum, &it| sum * Num::from(10) + it);
            let builder = Rules::builder().function("seven", 0, |_| 7.into());
            let rules = builder.function("digits", 3, digits).file("rules.toml", &text).build();
            let mut world = World::new(&rules.unwrap());
            let hero = world.spawn_with(Command::spawn_plain()).unwrap();
            world.run(Command::apply("Hit", hero)).unwrap();
            assert_eq!(world.get(hero, "X"), Some((result + depth as i32).into()), "{text}");
        }
    }
}
