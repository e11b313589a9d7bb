//! A text that could not be true does not load.

use tickwright::Rules;

const RULES: &str = r#"
attribute = { Health = {}, Power = {} }
message.Ping.fields = ["Size"]
effect.Hit = { let = ["dealt = data.Amount"], execute = [{ attribute = "Health", add = "-dealt" }] }
effect.Twice = {}
effect.Echo.extends = "Hit"
effect.Other = {}
effect.Loop.on_apply = [{ apply = "Loop", when = "false" }]
effect.Aura = { duration = "infinite", modifiers = [{ attribute = "Power", add = 1 }, { attribute = "Power", multiply = 2 }] }
[ability.Stab]
let = ["dice = roll(2, 6)", "damage = dice + 1", "sure = 3"]
script = [
  { apply = "Hit", data = { Amount = "damage" } },
  { apply = "Twice" }, { apply = "Twice" }, { apply = "Aura" }, { apply = "Loop" },
  { wait_for = "Ping" },
  { apply = "Echo", data = { Amount = "message.Size" } },
]
"#;

fn load(text: &str) -> Result<Rules, String> {
    Rules::parse(&format!("{RULES}ui.text = '{text}'")).map_err(|error| error.to_string())
}

#[test]
fn each_fault_is_named() {
    load("{sure} {Hit.level} {Aura.modifiers.Power.multiply}").unwrap();
    for (text, cause) in [
        ("{random()}", "this rolls"),
        ("{roll(1, 6)}", "this rolls"),
        ("{snapshot(random())}", "this rolls"),
        ("{damage}", "this rolls"),
        ("{if(false, dice, 1)}", "this rolls"),
        ("{Hit.dealt}", "this rolls"),
        ("{Echo.dealt}", "reads a message"),
        ("{Aura.duration}", "infinite"),
        ("{damag}", "`damage`"),
        ("{source.Powr}", "`Power`"),
        ("{data.Amout}", "did you mean `Amount`"),
        ("{has(source, Unheard)}", "unknown tag `Unheard`"),
        ("{cooldown}", "there is no `cooldown`"),
        ("{cost.Power}", "is no cost"),
        ("{Other.level}", "no action that applies `Other`"),
        ("{Twice.level}", "more than once"),
        ("{Hit.nonsense}", "`Hit` has no number `nonsense`"),
        ("{Aura.modifiers.Power}", "as in `modifiers.Power.add`"),
        ("{Aura.modifiers.Health}", "has nothing for `Health`"),
        ("{Loop.Loop.Loop.Loop.Loop.level}", "limit of 4"),
        ("{1 +}", "write it twice"),
        ("{sure", "not closed"),
        ("sure}", "closes nothing"),
        ("{ }", "empty"),
        ("{sure:5}", "decimals from 0 to 4"),
    ] {
        let error = load(text).err().unwrap_or_else(|| panic!("{text} loads"));
        assert!(error.contains(cause) && error.contains("rules.toml:18:"), "{text}: {error}");
    }
    assert!(load("é {1 + nope}").unwrap_err().contains("rules.toml:18:19"));
}

#[test]
fn a_table_declares_no_tag_and_must_fit_each_heir() {
    let error = |rules| Rules::parse(rules).unwrap_err().to_string();
    assert!(error("tag.Stuned.ui.name = 'x'\ntags = ['Stunned']").contains("unknown tag `Stuned`"));
    assert!(error("effect.A.ui.'a.b' = 1").contains("hold a dot"));
    let heir =
        "ability.A = { let = ['x = 1'], ui.text = '{x}' }\nability.B = { extends = 'A', let = [] }";
    assert!(error(heir).contains("`B` inherits a `ui.text` that does not fit it"));
}
