//! Rules that load but may surprise get a warning at the place, and their sound neighbours do not.

use tickwright::Rules;

fn warnings(rules: &str) -> Vec<String> {
    let rules = format!("attribute = {{ Speed = {{}}, Mana = {{}} }}\n{rules}");
    Rules::parse(&rules).unwrap().warnings().iter().map(ToString::to_string).collect()
}

/// Checks that there is one warning, on this line of `rules`, with these words in it.
#[track_caller]
fn warns(rules: &str, line: u32, words: &str) {
    let found = warnings(rules);
    let is_it =
        |it: &String| it.starts_with(&format!("rules.toml:{}:", line + 1)) && it.contains(words);
    assert!(found.len() == 1 && is_it(&found[0]), "{rules}\n{found:#?}");
}

#[track_caller]
fn is_quiet(rules: &str) {
    assert_eq!(warnings(rules), [""; 0], "{rules}");
}

/// One line: a lasting effect with a modifier of Speed.
fn speed(name: &str, modifier: &str, keys: &str) -> String {
    let modifiers = format!("modifiers = [{{ attribute = \"Speed\", {modifier} }}]");
    format!("effect.{name} = {{ duration = 1, {modifiers}, {keys} }}\n")
}

#[test]
fn cycles() {
    warns(
        &speed("A", "add = \"target.Speed / 10\"", ""),
        1,
        "a cycle is possible through `A`, `Speed`",
    );
    is_quiet(&speed("A", "add = \"base(target.Speed) + snapshot(target.Speed)\"", ""));
    is_quiet(&speed("A", "add = \"upto(target.Speed, 0)\", channel = 1", ""));
    let flicker = "[effect.A]\nduration = 1\ngrants = [\"On\"]\nwhile = \"not has(target, On)\"";
    warns(flicker, 4, "through `A`, `On`");
    let bounds = Rules::parse("[attribute]\nA.max = \"B\"\nB.min = \"A\"").unwrap().warnings();
    assert!(bounds.len() == 1 && bounds[0].message().contains("through `A`, `B`"), "{bounds:?}");
}

#[test]
fn tags_that_are_never_given() {
    let stun =
        "effect.Stun = { duration = 1, tags = [\"Control\"], grants = [\"State.Stunned\"] }\n";
    let with = |line| format!("{stun}{line}");
    warns(&with("ability.A.require = \"has(source, State.Stuned)\""), 2, "mean `State.Stunned`?");
    warns(&with("ability.A.require = \"has(source, Control)\""), 2, "tested but never given");
    warns(&with("effect.A.removes = \"Control or Curse\""), 2, "`Curse` is tested, but no effect");
    warns(&with("ability.A.blocks = \"Control\""), 2, "no ability has it");
    warns(&with("effect.A = { extends = \"Stun\", tags = [\"-Contrl\"] }"), 2, "drops nothing");
    is_quiet(&with("ability.A.require = \"has(source, State) or remaining(source, Control)\""));
    is_quiet("tags = [\"Night.Deep\"]\npause = \"Night\"");
    is_quiet("ability.A = { cooldown = 1, script = [{ adjust = \"Cooldown\", seconds = -1 }] }");
}

#[test]
fn messages_that_nobody_sends() {
    let hears = "ability.A.trigger = { message = \"Hit\" }\n";
    warns(&format!("{hears}message.Hit = {{}}"), 1, "nobody sends `Hit`");
    let child = format!("{hears}ability.B.script = [{{ send = \"Hit.Hard\" }}]");
    warns(&child, 1, "partial");
    is_quiet(&child.replace("\"Hit\"", "\"Hit\", match = \"partial\""));
    is_quiet(&format!("{hears}tags = [\"Hit\"]"));
    is_quiet(&format!("{hears}scenario = [{{ script = [{{ broadcast = \"Hit\" }}] }}]"));
}

#[test]
fn factors_that_can_reach_zero() {
    warns(&speed("A", "multiply = 0.8", ""), 1, "takes `Speed` to 0");
    warns(&speed("A", "multiply = 0.8", "stacking.limit = 5"), 1, "takes `Speed` to 0");
    warns(&speed("A", "multiply = 0.8", "stacking = { by = \"source\", limit = 1 }"), 1, "to 0");
    is_quiet(&speed("A", "multiply = 0.8", "stacking.limit = 4"));
    is_quiet(&speed("A", "multiply = 0", ""));
    is_quiet(&speed("A", "compound = 0.5", ""));
    is_quiet(&(speed("A", "multiply = 0.5", "") + "component.Heavy.effects = [\"A\"]"));
    let two = |modifier| ["A", "B"].map(|it| speed(it, modifier, "stacking.limit = 1")).concat();
    warns(&two("multiply = 0.5"), 2, "together, `A`, `B`");
    is_quiet(&two("multiply = 0.5, group = \"Slow\""));
    is_quiet(&two("multiply = 0.6"));
}

#[test]
fn modifiers_on_what_is_spent() {
    let bonus = speed("A", "add = 1", "");
    warns(&format!("{bonus}ability.Dash.cost.Speed = 1"), 1, "the cost of `Dash`");
    let drain = "effect.Drain.execute = [{ attribute = \"Speed\", add = -1 }]";
    warns(&format!("{bonus}{drain}"), 1, "an execution of `Drain`");
    is_quiet(&format!("{bonus}ability.Dash.cost.Mana = 1"));
}

#[test]
fn a_pause_that_holds_without_tags() {
    let turn = "effect.Turn = { duration = 1, grants = [\"Mine\"] }";
    warns(&format!("pause = \"not Mine\"\n{turn}"), 1, "holds without any tag");
    is_quiet(&format!("pause = \"Mine\"\n{turn}"));
}

#[test]
fn keys_that_can_do_nothing() {
    let cue = "[{ cue = 'Flash' }]";
    for (idle, cure) in [
        ("duration = 1, execute_on_apply = true".into(), "period = 1"),
        ("duration = 1, resume = 'reset'".into(), "period = 1"),
        (format!("duration = 1, on_overflow = {cue}"), "stacking.limit = 2"),
        ("duration = 1, stacking.overflow = 'deny'".into(), "stacking.limit = 2"),
    ] {
        warns(&format!("effect.A = {{ {idle} }}"), 1, "does nothing without");
        is_quiet(&format!("effect.A = {{ {idle}, {cure} }}"));
    }
    let endless = format!("effect.A = {{ duration = 'infinite', on_expire = {cue} }}\n");
    warns(&endless, 1, "`on_expire` does nothing");
    is_quiet(&format!("{endless}effect.B = {{ extends = 'A', duration = 1 }}"));
}

#[test]
fn data_that_nothing_reads_and_a_fraction_that_pow_drops() {
    let hit = "effect.Hit = { data.Amount = 1, require = 'data.Amount' }\n";
    let giving = |name| format!("{hit}ability.A.script = [{{ apply = 'Hit', data.{name} = 5 }}]");
    warns(&giving("Amont"), 2, "mean `Amount`?");
    is_quiet(&giving("Amount"));
    warns("effect.A.chance = 'pow(level, 1.5)'", 1, "only the whole part");
    is_quiet("effect.A.chance = 'pow(1.5, -2)'");
}
