//! What designers write: rules, expressions and curve tables.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use tickwright::{Command, Mode, Rules, RulesBuilder, Scenario, Suite, World};

use super::stage::{begun, exercise};

/// A scenario may rightly wait for millions of ticks; this many of them are played.
const MOST_TICKS: u64 = 40;

/// A file of rules and scenarios.
pub fn rules(input: &[u8]) -> bool {
    load(Rules::builder().file("rules.toml", input))
}

/// The first byte chooses a place in the rules, and the rest is written there.
pub fn expression(input: &[u8]) -> bool {
    const PLACES: [&str; 10] = [
        "effect.X = { duration = 1, period = 1, let = ['x = 2'], execute = [{ attribute = 'A', add = @ }] }",
        "effect.X = { duration = 9, modifiers = [{ attribute = 'A', add = @ }] }",
        "effect.X = { duration = 9, grants = ['T.U'], while = @ }",
        "effect.X = { duration = @, period = @, chance = @, on_apply = [{ apply = 'E', stacks = @, level = @ }] }",
        "effect.X = { duration = 9, listen = [{ message = 'M', do = [{ set = 'A', value = @ }] }] }",
        "ability.X = { cooldown = @, cost.A = @, script = [{ wait = @ }, { adjust = 'T', seconds = @ }] }",
        "effect.X = { duration = 9, removes = @, immune_to = @ }",
        "scenario = [{ name = 's', script = [{ spawn = 'target' }, { expect = @ }] }]",
        "ability.X.script = [{ on = @, where = 'index < 2', do = [{ link = 'L', to = 'outer' }] }]",
        "formula.X = { args = ['x'], value = @ }\nability.X.script = [{ repeat = 2, do = [{ set = 'A', add = 'X(1)' }] }]",
    ];
    const SETTING: &str = "tick_rate = 1
        global.G = 2
        link.L = {}
        attribute = { A.base = 3, B = { base = 5, max = 'A' } }
        curve.C.points = [[-1, 10], [5, 30]]
        message.M.fields = ['F']
        effect.E = { duration = 2, grants = ['T'], modifiers = [{ attribute = 'B', multiply = 2 }] }\n";
    let Some((&place, text)) = input.split_first() else { return false };
    let text = String::from_utf8_lossy(text);
    // Commands take queries as text too.
    let mut world = begun(1);
    let entity = world.entities().next().unwrap();
    _ = world.run(Command::remove_matching(&*text, entity)).map_err(|it| it.to_string());
    let escaped = |c: char| match c {
        _ if c.is_control() || c == '"' || c == '\\' => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    };
    let quoted = format!("\"{}\"", text.chars().map(escaped).collect::<String>());
    let line = PLACES[usize::from(place) % PLACES.len()].replace('@', &quoted);
    load(Rules::builder().file("rules.toml", format!("{SETTING}{line}")))
}

/// A table whose row `Damage` a curve reads, at points within it and beyond.
pub fn curve_table(input: &[u8]) -> bool {
    const RULES: &str = "attribute.A = {}
        curve.Damage.file = 'table.csv'
        [effect.E]
        execute = [{ attribute = 'A', override = 'curve(Damage, target.A) + curve(Damage, 2.5)' }]
        require = 'curve(Damage, -2e9) + curve(Damage, 2e9) + curve(Damage, 0) or true'";
    load(Rules::builder().file("rules.toml", RULES).file("table.csv", input))
}

fn load(files: RulesBuilder) -> bool {
    let Ok(suite) = Suite::build(files).inspect_err(|error| _ = error.to_string()) else {
        return false;
    };
    suite.rules().warnings().iter().chain(suite.warnings()).for_each(|it| _ = it.to_string());
    exercise(&mut World::new(suite.rules()));
    for scenario in suite.scenarios().iter().take(2).filter(|it| is_short(it)) {
        if let Err(failure) = scenario.test() {
            assert_eq!(failure.mode(), Mode::Straight, "{failure}");
            _ = failure.to_string();
        }
    }
    true
}

/// Unlike a panic, `resume_unwind` is not reported to libFuzzer.
fn is_short(scenario: &Scenario) -> bool {
    struct TooLong;
    let watch = |world: &World, _: Option<&_>| {
        if world.tick() > MOST_TICKS {
            resume_unwind(Box::new(TooLong));
        }
    };
    match catch_unwind(AssertUnwindSafe(|| drop(scenario.play(watch)))) {
        Ok(()) => true,
        Err(cause) if cause.is::<TooLong>() => false,
        Err(cause) => resume_unwind(cause),
    }
}
