//! Rules that load but may surprise get a warning at the place, and their sound neighbours do not.

use tickwright::{Rules, Suite};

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

fn names(rules: impl AsRef<str>) -> Vec<String> {
    let warnings = Rules::parse(rules.as_ref()).unwrap().warnings();
    warnings.iter().map(|it| it.name().unwrap().to_owned()).collect()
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
    is_quiet(&speed("A", "add = \"source.Speed\"", ""));
    warns(&speed("A", "add = \"source.Speed + target.Speed\"", ""), 1, "[possible_cycle]");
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
    warns(&with("ability.A.require = \"has(source, State.Stund)\""), 2, "mean `State.Stunned`?");
    warns(&with("ability.A.require = \"has(source, Control)\""), 2, "tested but never given");
    warns(&with("effect.A.removes = \"Control or Curse\""), 2, "`Curse` is tested, but no effect");
    warns(&with("ability.A.blocks = \"Control\""), 2, "no ability has it");
    warns(&with("effect.A = { extends = \"Stun\", tags = [\"-Curse\"] }"), 2, "drops nothing");
    warns(&with("ability.A.script = [{ remove_tag = 'State.Stunned' }]"), 2, "takes only what");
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
    let family = |keys| {
        let children = "effect.B.extends = 'A'\neffect.C = { extends = 'A', data.Left = 0.4 }";
        speed(
            "A",
            "multiply = 'data.Left'",
            &format!("data.Left = 0.6, stacking.limit = 1, {keys}"),
        ) + children
    };
    warns(&family("tags = ['Slow']"), 1, "together, `B`, `C`");
    is_quiet(&family("tags = ['Slow'], removes = 'Slow'"));
    warns(&speed("A", "multiply = -0.2", ""), 1, "[negative_factor]");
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
fn keys_that_can_do_nothing() {
    let cue = "[{ cue = 'Flash' }]";
    for (idle, cure) in [
        ("duration = 1, execute_on_apply = true".into(), "period = 1, cues = ['Beat']"),
        ("duration = 1, resume = 'reset'".into(), "period = 1, cues = ['Beat']"),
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
fn a_period_that_never_comes() {
    let poison =
        |keys| format!("effect.A = {{ duration = 1, period = 2, cues = ['Drip'], {keys} }}");
    for keys in ["tags = []", "stacking.duration = 'keep'", "stacking.period = 'reset'"] {
        warns(&poison(keys), 1, "[period_past_duration]");
    }
    for keys in ["execute_on_apply = true", "stacking = {}"] {
        is_quiet(&poison(keys));
    }
}

#[test]
fn data_that_nothing_reads() {
    let hit = "effect.Hit = { data.Amount = 1, require = 'data.Amount' }\n";
    warns(
        &format!("{hit}effect.A.on_apply = [{{ set_data = 'Amont', value = 1 }}]"),
        2,
        "`Amount`?",
    );
    warns(&format!("{hit}effect.A.data.Amont = 1"), 2, "mean `Amount`?");
    is_quiet(&format!("{hit}effect.A.data.Icon = 1"));
    let step = |effect| {
        let script =
            format!("[{{ spawn = 'a' }}, {{ apply = '{effect}', on = 'a', data.Amount = 2 }}]");
        format!("{hit}effect.A = {{}}\nscenario = [{{ name = 's', script = {script} }}]")
    };
    warns(&step("A"), 3, "[unread_data]");
    is_quiet(&step("Hit"));
}

#[test]
fn caps() {
    let capped = |keys, modifier| {
        let attributes =
            format!("attribute = {{ Speed.base = 9, Pace = {{ max = 'Speed', {keys} }} }}\n");
        attributes + &speed("A", modifier, "")
    };
    assert_eq!(names(capped("base = 5", "add = -6")), ["cap_not_restored"]);
    assert_eq!(names(capped("base = 12", "add = 6")), ["cap_not_restored"]);
    assert_eq!(names(capped("base = 5", "add = 6")), [""; 0]);
    assert_eq!(names(capped("base = 5, follow_max = 'ratio'", "add = 6")), [""; 0]);
    let rest = "effect.Rest.execute = [{ attribute = 'Pace', add = 1 }]";
    assert_eq!(names(capped("base = 5", "add = -6") + rest), [""; 0]);
    let lacking = capped("base = 5", "add = 6") + "archetype.Crab.attributes.Pace = 1\n";
    assert_eq!(names(lacking.clone()), ["missing_bound"]);
    assert_eq!(
        names(lacking + "archetype.King = { extends = 'Crab', attributes.Speed = 9 }"),
        [""; 0]
    );
}

#[test]
fn a_bound_is_warned_of_just_if_the_stat_ends_elsewhere() {
    let (cap, floor) = (Some("cap_not_restored"), Some("floor_not_restored"));
    for (bound, keys, modifier, end, warning) in [
        (200, "max = 'Speed'", "override = 50", 50, cap),
        (200, "max = 'Speed'", "add = -100", 100, None),
        (200, "max = 'Speed', follow_max = 'gain'", "add = -50", 150, cap),
        (200, "max = 'Speed', follow_max = 'gain'", "add = 50", 150, cap),
        (100, "max = 'Speed', follow_max = 'gain'", "override = 0", 100, None),
        (200, "max = 'Speed', follow_max = 'ratio'", "override = 0", 0, cap),
        (100, "max = 'Speed', follow_max = 'ratio'", "multiply = 0", 0, cap),
        (200, "max = 'Speed', follow_max = 'ratio'", "add = -200", 0, cap),
        (200, "max = 'Speed', follow_max = 'ratio', min = 40", "add = -150", 160, cap),
        (200, "max = 'Speed', follow_max = 'ratio'", "add = -150", 100, None),
        (50, "min = 'Speed'", "add = 100", 150, floor),
        (50, "min = 'Speed'", "multiply = 3", 150, floor),
        (50, "min = 'Speed'", "add = 'level * 70'", 120, floor),
        (50, "min = 'Speed'", "override = 80", 100, None),
        (50, "min = 'Speed'", "add = -10", 100, None),
    ] {
        let rules = format!(
            "attribute = {{ Speed.base = {bound}, Pace = {{ base = 100, {keys} }} }}\n{}\
             [[scenario]]\nname = 's'\nscript = [{{ spawn = 'a' }}, {{ apply = 'A', on = 'a' }}, \
             {{ wait = 2 }}, {{ expect = 'a.Pace == {end}' }}]",
            speed("A", modifier, "stacking.limit = 1")
        );
        let suite = Suite::parse(&rules).unwrap();
        suite.scenarios()[0].test().unwrap();
        assert_eq!(names(&rules), warning.as_slice(), "{rules}");
        assert!(suite.rules().warnings().iter().all(|it| it.message().contains("; drop the `m")));
    }
    let pool =
        "attribute = { Speed.base = 9, Fuel = { base = 5, max = 'Speed', follow_max = 'gain' } }";
    let burns = "scenario = [{ script = [{ set = 'Fuel', add = -1 }] }]";
    assert_eq!(names(format!("{pool}\n{}{burns}", speed("A", "add = 1", ""))), [""; 0]);
}

#[test]
fn divisors_that_can_reach_zero() {
    warns(&speed("A", "divide = 0.6", "stacking.limit = 3"), 1, "flips the sign");
    warns(&speed("A", "divide = 0.9", "stacking = {}"), 1, "[divide_to_zero]");
    warns(&speed("A", "divide = 0", "stacking.limit = 1"), 1, "divides by 0");
    warns(&speed("A", "divide = -2", ""), 1, "[negative_factor]");
    is_quiet(&speed("A", "divide = 0.6", "stacking.limit = 2"));
    is_quiet(&speed("A", "divide = 2", ""));
    let once = |name, modifier| speed(name, modifier, "stacking.limit = 1");
    warns(&(once("A", "divide = 0.5") + &once("B", "divide = 0.5")), 2, "together, `A`, `B`");
    is_quiet(&(once("A", "divide = 0.5") + &once("B", "multiply = 0.5")));
    let executes = |entry, keys| speed("A", entry, keys).replace("modifiers", "execute");
    warns(&executes("divide = 0", ""), 1, "divides by 0");
    warns(&executes("divide = 0.6", "stacking.limit = 3"), 1, "[divide_to_zero]");
    warns(&executes("multiply = 0.6", "stacking.limit = 3"), 1, "[multiply_to_zero]");
    is_quiet(&executes("divide = 0.6", ""));
}

#[test]
fn stacks_that_count_twice() {
    let stacked = |value, keys| speed("A", &format!("add = '{value}'"), keys);
    for value in ["5 * stacks", "-min(Stacks, 3) / 2", "stacks(target, a)", "snapshot(stacks)"] {
        warns(&stacked(value, "stacking = {}"), 1, "`scale = false`");
        is_quiet(&stacked(value, "stacking.scale = false"));
        is_quiet(&stacked(value, "stacking.limit = 1"));
    }
    for value in ["if(stacks > 2, 2, 1)", "10 / stacks", "stacks >= 3", "stacks(source, A)"] {
        is_quiet(&stacked(value, "stacking = {}"));
    }
    is_quiet(&speed("A", "override = 'stacks'", "stacking = {}"));
    let hit =
        "effect.A = { let = ['n = stacks'], execute = [{ attribute = 'Mana', add = '-n' }] }\n";
    is_quiet(hit);
    warns(
        &format!("{hit}effect.B.on_apply = [{{ apply = 'A', stacks = 3 }}]"),
        1,
        "[stacks_twice]",
    );
}

#[test]
fn periods_that_mislead() {
    let regen = |keys| speed("A", "add = 1", &format!("period = 0.5, cues = ['Glow'], {keys}"));
    warns(&regen(""), 1, "[period_without_execute]");
    is_quiet(&regen("execute = []"));
    is_quiet(&regen("on_execute = [{ cue = 'Tick' }]"));
    let every = |rate, period| {
        format!(
            "tick_rate = {rate}\neffect.A = {{ duration = 9, period = {period}, cues = ['Drip'] }}"
        )
    };
    warns(&every(60, "0.01"), 2, "[period_below_tick]");
    warns(&every(1, "0.5"), 2, "[period_below_tick]");
    for (rate, period) in [(10, "0.1"), (60, "'1 / 60'"), (60, "0.02"), (999_983, "'ticks(1)'")] {
        is_quiet(&every(rate, period));
    }
}

#[test]
fn chances_as_percentages() {
    let with = |keys: &str| {
        format!(
            "effect.A = {{ {keys} }}\nglobal.Luck = 5\n\
             curve = {{ Percent.points = [[1, 0], [9, 40]], Share.points = [[1, 0], [9, 1]] }}\n"
        )
    };
    for (value, is_percentage) in [
        ("data.P", true),
        ("curve(Percent, level)", true),
        ("snapshot(curve(Percent, source.Speed))", true),
        ("global.Luck", true),
        ("data.P / 100", false),
        ("curve(Percent, level) / 100", false),
        ("curve(Share, level)", false),
    ] {
        for (key, name) in
            [("chance = '", "[chance_above_one]"), ("require = 'random() < ", "[roll_above_one]")]
        {
            let rules = with(&format!("data.P = 25, {key}{value}'"));
            if is_percentage { warns(&rules, 1, name) } else { is_quiet(&rules) }
        }
    }
    warns(&with("data.P = 25, chance = 'data.P * level'"), 1, "comes to 25");
    let given = |number| {
        with("chance = 'data.P'")
            + &format!("ability.B.script = [{{ apply = 'A', data.P = {number} }}]")
    };
    warns(&given("25"), 4, "[chance_above_one]");
    is_quiet(&given("0.25"));
    is_quiet(&with("chance = '2 * level'"));
    assert_eq!(
        names("attribute.Crit.base = 5\neffect.A.chance = 'source.Crit'"),
        ["chance_above_one"]
    );
}

#[test]
fn targets_that_would_be_refused() {
    let cast = |targets, keys| {
        format!(
            "ability.A.script = [{{ activate = 'B', targets = {targets} }}]\nability.B = {{ {keys} }}"
        )
    };
    warns(&cast("['target']", ""), 1, "never uses `targets`");
    warns(&cast("['targets']", ""), 1, "[too_many_targets]");
    warns(&cast("['target', 'source']", "max_targets = 1"), 1, "`max_targets = 1`");
    is_quiet(&cast("[]", ""));
    is_quiet(&cast("['target', 'targets']", "max_targets = 1"));
    is_quiet(&cast("['target']", "script = [{ cue = 'Zap', on = 'targets' }]"));
}

#[test]
fn attributes_that_archetypes_lack() {
    let meta = "attribute = { Health = {}, Harm.meta = true }\n";
    let hero = format!("{meta}archetype.Hero.attributes.Health = 9\n");
    assert_eq!(names(&hero), ["missing_meta"]);
    assert_eq!(names(meta), [""; 0]);
    assert_eq!(names(format!("{hero}component.Frail.attributes.Harm = 0")), [""; 0]);

    let hit = |keys: &str, more: &str| {
        names(format!(
            "attribute = {{ Health = {{}}, Taken = {{ base = 1, {keys} }} }}\n\
             effect.Hit.execute = [{{ attribute = 'Health', add = '-10 * target.Taken' }}]\n{more}"
        ))
    };
    let curse = "effect.Curse.execute = [{ attribute = 'Taken', add = 0.1 }]\n";
    let (barrel, none) = ("archetype.Barrel.attributes.Health = 9\n", [""; 0]);
    let both = format!("{curse}{barrel}");
    assert_eq!(hit("", &both), ["absent_factor"]);
    assert_eq!(hit("absent = 1", &both), none);
    assert_eq!(hit("absent = 0", &both), none);
    assert_eq!(hit("", barrel), none);
    assert_eq!(hit("", &format!("{curse}archetype.Arrow = {{}}")), none);
    assert_eq!(hit("", &format!("{both}ability.Cast.cost.Taken = 1")), none);
    let part = "archetype.Barrel.components = ['C']\ncomponent.C.attributes.Taken = 1";
    assert_eq!(hit("", &format!("{both}{part}")), none);
}

#[test]
fn habits_that_give_a_wrong_number() {
    warns("ability.A.cost.Mana = -30", 1, "[negative_cost]");
    warns("ability.A.script = [{ revoke = 'a' }, { wait = 1 }]", 1, "[revokes_itself]");
    is_quiet("ability.A.script = [{ wait = 1 }, { revoke = 'A' }]");
    warns("effect.A.require = 'random() < 25'", 1, "[roll_above_one]");
    is_quiet("effect.A.require = 'random() * 100 < 25'");
    warns("effect = { A = {}, B.require = 'stacks(target, A)' }", 1, "`A` is instant");
    let holy = speed("A", "add = 1, target_tags = 'Undead'", "tags = []") + "tags = ['Undead']\n";
    warns(
        &format!("{holy}effect.B.require = 'snapshot(source.Speed)'"),
        3,
        "[snapshot_without_tags]",
    );
    let meta =
        Rules::parse("attribute.Harm.meta = true\neffect.A.require = 'target.Harm'").unwrap();
    assert_eq!(meta.warnings()[0].name(), Some("reads_meta"));
}

#[test]
fn allow_is_inherited_covers_one_definition_and_leaves_the_fingerprint() {
    let allow = "allow = ['Multiply_To_Zero']";
    let family = |child| {
        speed("A", "multiply = 0.8", allow) + &format!("effect.B = {{ extends = 'A', {child} }}")
    };
    is_quiet(&family("tags = []"));
    warns(&family("allow = []"), 1, "[multiply_to_zero]");
    warns(&format!("{allow}\n{}", speed("A", "multiply = 0.8", "")), 2, "[multiply_to_zero]");
    is_quiet("allow = ['never_given']\npause = 'Frozen'");
    let fingerprint = |allow: &str| {
        let rules =
            format!("{allow}\n[attribute.A]\n{allow}\n[effect.A]\n{allow}\n[feature.A]\n{allow}");
        Rules::parse(&rules).unwrap().fingerprint()
    };
    assert_eq!(fingerprint(allow), fingerprint(""));
}

#[test]
fn a_scenario_that_asserts_nothing() {
    let count = |keys: &str, more: &str| {
        let suite = Suite::parse(&format!(
            "effect.A = {{}}\nscenario = [{{ name = 's', {keys} }}]\n{more}"
        ))
        .unwrap();
        suite.warnings().iter().filter(|it| it.name() == Some("no_assertion")).count()
    };
    let idle = "script = [{ spawn = 'a' }, { expect = true }]";
    assert_eq!(count(idle, ""), 1);
    assert_eq!(count(&format!("{idle}, allow = ['no_assertion']"), ""), 0);
    assert_eq!(count(idle, "invariant = [{ name = 'i', holds = 'exists(target)' }]"), 0);
    assert_eq!(
        count("script = [{ spawn = 'a' }, { apply = 'A', on = 'a', refused = 'limit' }]", ""),
        0
    );
}
