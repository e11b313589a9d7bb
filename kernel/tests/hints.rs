//! A hint offers only what is near, and valid in that place.

use tickwright::{Rules, Suite};

const PRELUDE: &str = "attribute = { Health = {}, Harm.meta = true }\nglobal.Wind = 0\n\
                       ability.Blink.cooldown = 1\n";

/// The only error, with its hint.
#[track_caller]
fn error(rules: &str) -> String {
    let files = Rules::builder().file("prelude.toml", PRELUDE).file("spells/rules.toml", rules);
    let table = "Level,1,2\nMax Mana,1,2\nArmor,3,4\nNotes,none";
    let error = Suite::build(files.file("tables/levels.csv", table)).expect_err(rules);
    let [only] = error.diagnostics() else { panic!("{rules}\nhas not one error:\n{error}") };
    only.to_string()
}

#[test]
fn what_is_far_or_would_be_refused_is_not_offered() {
    let curve = |name| format!("curve.{name}.file = '../tables/levels.csv'\n");
    for rules in [
        "ability.A.description = 'x'",
        "effect.A = { chance = 1, chanse = 1 }",
        "effect.A.execute = [{ attribute = 'Health', add = 1, divid = 2 }]",
        "effect.A.chance = 'infinit'",
        "effect.A.duration = 'if(level, infinit, 1)'",
        "effect.A.chance = 'sendr.Health'",
        "effect.A.chance = 'levl.Health'",
        "effect.A.chance = 'dat'",
        "effect.A.chance = 'mesage.Amount'",
        "ability.A.require = 'time_lft'",
        "ability.A.while = 'randm()'",
        "effect.Slow.extends = 'Slo'",
        "archetype.Hero.extends = 'Her'",
        "attribute.Mana.max = 'Man'",
        "attribute.Mana.max = 'Harn'",
        "effect.A = { duration = 1, modifiers = [{ attribute = 'Harn', add = 1 }] }",
        "effect.A.on_apply = [{ apply = 'Cooldown.Blnk' }]",
        "invariant = [{ name = 'a', holds = 'event(refused)' }]",
        &curve("Levels"),
        &curve("Note"),
        &(curve("Armor") + &curve("Armour")),
    ] {
        assert!(!error(rules).contains("did you mean"), "{rules}\n{}", error(rules));
    }
}

#[test]
fn the_advice_fits_what_was_written() {
    for (rules, words) in [
        ("effect.A.chance = 'level % 3'", "for a remainder"),
        ("effect.A.chance = '7 % level'", "for a remainder"),
        ("effect.A.chance = '50% * level'", "write 50% as 0.5"),
        ("effect.A.chance = 'level * 0,8'", "with a point"),
        ("effect.A.chance = 'level => 2'", "write `>=`"),
        ("effect.A.chance = 'level ** 2'", "write `pow(x, n)`"),
        ("effect.A.chance = 'Wind'", "write `global.Wind`"),
        ("ability.A.cooldown = 'infinite'", "only stand alone"),
        ("effect.A.duration = 'forever'", "did you mean `infinite`?"),
        ("effect.A.execute = [{ attribute = 'Health', multiply = 0,8 }]", "as `0.8`"),
        ("effect.A.chance = -1,500", "or as `-1500`"),
        ("effect.A.duration = 1,000,000", "as `1000000`"),
        ("effect.A.duration = 'min(level, 1,000)'", "write `1000` or `1.000`, or"),
        ("effect.A.duration = 'min(level,1,000)'", "write `1000` or"),
        ("effect.A.duration = 'min(level, 2,500,000)'", "write `2500000`, or"),
        ("effect.A.duration = 'min(level, 0,125)'", "write `0.125`, or"),
        ("effect.A.chance = 50%", "write 50% as 0.5"),
        ("effect.A.chance = .5", "as `0.5`"),
        ("effect.A.duration = 5s", "without a unit"),
        ("effect.A.duration = infinite", "needs quotes"),
        ("effect.A.duration =\u{a0} \"5\"", "no-break space"),
        ("effect.A.duration = “5”", "typographic"),
        ("effect.A.allow = ['does_nothin']", "did you mean `does_nothing`?"),
        ("curve.Armor.file = '../tables/level.csv'", "did you mean `../tables/levels.csv`?"),
        ("curve.MaxMana.file = '../tables/levels.csv'", "`row = \"Max Mana\"`"),
        (
            "scenario = [{ name = 'a', script = [{ spawn = 'elf' }, { expect = 'Health' }] }]",
            "`elf.Health`",
        ),
    ] {
        assert!(error(rules).contains(words), "{rules}\n{}", error(rules));
    }
}
