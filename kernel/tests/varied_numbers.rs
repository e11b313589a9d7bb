//! `Scenario::with_numbers` gives the rules that editing the files would.

use tickwright::{LoadError, Rules, Scenario, Suite};

const RULES: &str = r#"
global = { Wind = 3, Rain = { value = 4, visible = "server" } }
attribute = { Health = { base = 100, max = "Most" }, Most = { base = 200 }, Power = {} }
curve.Growth.points = [[1, 10], [2, 20]]
function.luck = { stand_in = 6 }
link.Owner = {}
effect.Hit = { data = { Amount = 7 }, execute = [{ attribute = "Health", add = "-data.Amount" }] }
effect.Blow = { extends = "Hit" }
effect.Crush = { extends = "Blow" }
effect.Burn = { duration = 3, period = 1, let = ["heat = 11 - source.Power * 12"], execute = [{ attribute = "Health", add = "-heat * luck()" }] }
ability.Bolt = { cost = { "Owner.Power" = 8 }, script = [{ apply = "Hit", data = { Amount = 9 } }] }
ability.Spark = { extends = "Bolt" }
archetype.Hero = { attributes = { Health = 90, Power = 1 } }
component.Wand.abilities = ["Spark"]
archetype.Mage = { extends = "Hero" }
invariant = [{ name = "alive", holds = "target.Health > 0" }]
scenario = [{ name = "it", script = [{ spawn = "a" }, { apply = "Hit", on = "a" }] }]
"#;

fn scenario(text: &str) -> Scenario {
    Suite::build(Rules::builder().file("rules.toml", text).stand_ins()).unwrap().scenarios()[0]
        .clone()
}

fn varied(numbers: &[(&str, &str)]) -> Result<Scenario, LoadError> {
    let numbers: Vec<_> = numbers.iter().map(|(path, it)| (*path, it.parse().unwrap())).collect();
    scenario(RULES).with_numbers(&numbers)
}

#[test]
fn each_kind_of_path_gives_the_fingerprint_of_the_edited_file() {
    for (path, value, old, new) in [
        ("global.Wind", "-0.1", "Wind = 3", "Wind = -0.1"),
        ("GLOBAL.rain", "5", "value = 4", "value = 5"),
        ("curve.Growth.points.1.1", "25", "[2, 20]", "[2, 25]"),
        ("effect.Burn.duration", "2.5", "duration = 3", "duration = 2.5"),
        ("ability.Bolt.script[0].data.Amount", "1", "Amount = 9", "Amount = 1"),
        ("ability.Bolt.cost.\"Owner.Power\"", "1", "= 8", "= 1"),
        ("effect.Burn.let.0.1", "-2", "* 12", "* -2"),
        ("function.luck.stand_in", "1", "stand_in = 6", "stand_in = 1"),
        // Inherited: the base keeps its own.
        ("effect.Crush.data.Amount", "1", "\"Blow\" }", "'Blow', data = { Amount = 1 } }"),
        (
            "ability.Spark.script.0.data.Amount",
            "1",
            "\"Bolt\" }",
            "'Bolt', script = [{ apply = 'Hit', data = { Amount = 1 } }] }",
        ),
        (
            "archetype.Mage.attributes.power",
            "5",
            "\"Hero\" }",
            "'Hero', attributes = { Power = 5 } }",
        ),
        // Left to their defaults.
        ("attribute.Power.base", "5", "Power = {}", "Power = { base = 5 }"),
        ("ability.Spark.cooldown", "5", "\"Bolt\" }", "'Bolt', cooldown = 5 }"),
        (
            "component.Wand.abilities.0.level",
            "2",
            "[\"Spark\"]",
            "[{ ability = 'Spark', level = 2 }]",
        ),
        ("tick_rate", "30", "global =", "tick_rate = 30\nglobal ="),
        ("limits.chain_depth", "9", "global =", "limits.chain_depth = 9\nglobal ="),
    ] {
        assert_eq!(RULES.matches(old).count(), 1, "{old}");
        let (found, wanted) =
            (varied(&[(path, value)]).unwrap(), scenario(&RULES.replace(old, new)));
        assert_eq!(found.rules().fingerprint(), wanted.rules().fingerprint(), "{path}");
        assert_eq!(found.test().unwrap().checksum(), wanted.test().unwrap().checksum(), "{path}");
    }
}

#[test]
fn two_numbers_of_one_expression_can_both_change() {
    let found = varied(&[("effect.Burn.let.0.1", "3"), ("effect.Burn.let.0.0", "1000")]).unwrap();
    let wanted = scenario(&RULES.replace("11 - source.Power * 12", "1000 - source.Power * 3"));
    assert_eq!(found.rules().fingerprint(), wanted.rules().fingerprint());
}

#[test]
fn a_cell_of_an_imported_row_can_change() {
    let load = |power: &str| {
        let rules = format!("{RULES}import = [{{ file = 'units.csv', into = 'archetype' }}]");
        let files = Rules::builder().file("rules.toml", rules).stand_ins();
        let files = files.file("units.csv", format!("Unit,Power\nRat,{power}\nOgre,9\n"));
        Suite::build(files).unwrap().scenarios()[0].clone()
    };
    let found = load("1").with_numbers(&[("archetype.Rat.attributes.Power", 4.into())]).unwrap();
    assert_eq!(found.rules().fingerprint(), load("4").rules().fingerprint());
}

#[test]
fn the_invariants_go_with_it() {
    let failure = varied(&[("effect.Hit.data.Amount", "100")]).unwrap().test().unwrap_err();
    assert_eq!(failure.invariant(), Some("alive"));
}

#[test]
fn a_wrong_path_or_value_says_what_is_there() {
    for (path, wanted) in [
        ("", "expected keys"),
        ("efect.Hit", "the top level has no key `efect`; did you mean `effect`?"),
        (
            "effect.Fireball.duration",
            "`effect` has no `Fireball`; there are Blow, Burn, Crush, Hit",
        ),
        ("effect.Crush.data.Amont", "`effect.Crush.data` has no `Amont`; did you mean `Amount`?"),
        ("effect.Hit.execute.1.add", "is a list of 1, which count from 0"),
        ("effect.Hit.execute", "it is a list"),
        ("effect.Hit.data", "add a name: there are Amount"),
        ("effect.Hit.modifiers.0.add", "`effect.Hit` has no `modifiers`"),
        ("effect.Hit.execute.0.add", "it holds no number"),
        ("effect.Burn.let.0", "add `.0` for 11, or `.1` for 12"),
        ("attribute.Health.max", "no number"),
        ("global.Wind.gust", "nothing within it"),
        ("tick_rate", "expected a whole number"),
        ("effect.Hit.execute.0.multiply", "exactly one of"),
    ] {
        let error = varied(&[(path, "0.5")]).unwrap_err().to_string();
        assert!(error.contains(wanted), "{path}: {error}");
    }
}
