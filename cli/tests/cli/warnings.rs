//! Every command that loads scenarios shows the warnings, and can deny them.

use crate::{Desk, assert_has};

/// Its scenario passes, but two stacks of its slow stop the target.
pub const DOUBTFUL: &str = r#"attribute.Speed = { base = 600, min = 0 }
[effect.Slow]
duration = 5
stacking = { by = "target", limit = 3 }
modifiers = [{ attribute = "Speed", multiply = 0.5 }]
[[scenario]]
name = "slows"
script = [{ spawn = "hero" }, { apply = "Slow", on = "hero" }, { expect = "hero.Speed == 300" }]
"#;

#[test]
fn warnings_are_shown_and_fail_only_if_they_are_denied() {
    let desk = Desk::new();
    desk.write("slow.toml", DOUBTFUL);
    let listed = desk.json(0, "check slow.toml")["warnings"].clone();
    assert_eq!(listed[0]["line"], 5);
    for command in ["check", "test", "run", "fuzz --runs 1"] {
        let shown = desk.run(0, &format!("{command} slow.toml"));
        assert_has(&shown, &["\nwarning", "multiply = 0.5", "1 warning"]);
        let denying = format!("{command} slow.toml --deny-warnings");
        assert_has(&desk.run(1, &denying), &["multiply = 0.5", "1 denied warning"]);
        assert_eq!(desk.json(1, &denying)["warnings"], listed);
        desk.run(0, &format!("{command} game --deny-warnings"));
    }
}
