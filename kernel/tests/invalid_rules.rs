//! Broken rules give all their errors at once, each with its place and the nearest valid spelling.

use std::fmt::Write;

use tickwright::{Diagnostic, LoadError, Num, Rules};

const PRELUDE: &str = "attribute = { Health = { base = 100 }, Harm = { meta = true } }\n\
                       message.\"Event.Hit\".fields = [\"Amount\"]\n\
                       effect.Hit = {}\n";

fn errors(rules: &str) -> LoadError {
    let builder = Rules::builder().file("prelude.toml", PRELUDE).file("rules.toml", rules);
    builder.function("twice", 1, |x| x[0] + x[0]).build().expect_err(rules)
}

/// Checks that there is one error, with these words in it, about this very text.
#[track_caller]
fn refuses(rules: &str, marked: &str, words: &str) {
    let error = errors(rules);
    let [only] = error.diagnostics() else { panic!("{rules}\nhas not one error:\n{error}") };
    assert!(only.to_string().contains(words), "{rules}\n{only}");
    assert_eq!(marks(only), marked, "{rules}\n{only}");
}

fn marks(diagnostic: &Diagnostic) -> &str {
    &diagnostic.source_text()[diagnostic.span().unwrap()]
}

#[test]
fn all_errors_come_together_in_order_with_lines_and_suggestions() {
    let error = Rules::builder()
        .file("b.toml", "[attribute.health]\n[effect.Ice]\nextends = \"Brun\"\nchance = 1 2\n")
        .file(
            "a.toml",
            "[attribute]\nHealth = { bse = 1 }\n\n[effect.Burn] # é\n\
             execute = [{ attribute = \"Helth\", add = \"2 * sqr(level)\" }]\n",
        )
        .build()
        .unwrap_err();
    let lines: Vec<_> = error.diagnostics().iter().map(ToString::to_string).collect();
    assert_eq!(
        lines[..5],
        [
            "a.toml:2:12: unknown key `bse` in this attribute; did you mean `base`?",
            "a.toml:5:26: unknown attribute `Helth`; did you mean `Health`?",
            "a.toml:5:46: unknown function `sqr`; did you mean `sqrt`?",
            "b.toml:1:12: attribute `health` is defined twice; first at a.toml:2",
            "b.toml:3:11: unknown effect `Brun`; did you mean `Burn`?",
        ]
    );
    assert!(lines[5].starts_with("b.toml:4:10: not valid TOML"), "{error}");
    assert_eq!(error.to_string(), lines.join("\n"));
    assert_eq!(lines.len(), 6);
}

#[test]
fn keys_and_shapes() {
    refuses("efect.A = {}", "efect", "did you mean `effect`?");
    refuses("tick_rate = 0", "0", "a whole number from 1 to");
    refuses("tick_rate = 29.97", "29.97", "a whole number");
    refuses("tick_rate = 30\nTICK_RATE = 30", "TICK_RATE", "defined twice");
    refuses("[effect.A]\n[effect.A]", "A", "`A` is defined twice");
    refuses("effect.A = { chance = 1, Chance = 1 }", "Chance", "defined twice");
    refuses("global.\"a b\" = 1", "\"a b\"", "is no name");
    refuses("global.Ж = 1", "Ж", "needs quotes");
    refuses("global.G =\u{a0}1", "\u{a0}1", "no-break space");
    refuses("global.G = 3e9", "3e9", "between -2147483648 and 2147483648");
    refuses("global.G = nan", "nan", "a decimal number");
    refuses("global.G = \"1 + 1\"", "\"1 + 1\"", "expected a plain number");
    refuses("attribute.Mana = 5", "5", "a table with keys such as `base`");
    refuses("attribute.Mana.round = \"dwn\"", "\"dwn\"", "did you mean `down`?");
    refuses("attribute.Mana = { max = 5, follow_max = \"gain\" }", "follow_max", "names an");
    refuses("tags = \"A\"", "\"A\"", "expected a list");
    refuses("tags = [\"A..B\"]", "\"A..B\"", "is no tag");
    refuses("[message.Event.Heal]", "Heal", "needs quotes");
    refuses("curve.C = {}", "{}", "exactly one of `points`, `file`");
    refuses("curve.C.points = []", "[]", "at least one point");
    refuses("curve.C.points = [[1, 1], [1, 2]]", "[1, 2]", "a greater x");
    refuses("curve.C.file = \"x.csv\"", "\"x.csv\"", "unknown table");
    refuses("curve.C.file = \"/x.csv\"", "\"/x.csv\"", "must be relative");
}

#[test]
fn effects() {
    let modifier = |keys| format!("[effect.A]\nduration = 1\nmodifiers = [{keys}]");
    for keys in ["{ attribute = \"Health\" }", "{ attribute = \"Health\", add = 1, divide = 2 }"] {
        refuses(&modifier(keys), keys, "exactly one of `add`");
    }
    refuses(&modifier("{ add = 1 }"), "{ add = 1 }", "needs `attribute`");
    refuses(&modifier("{ attribute = \"Health\", ad = 1 }"), "ad", "did you mean `add`?");
    refuses(&modifier("{ attribute = \"Harm\", add = 1 }"), "\"Harm\"", "meta attribute");
    refuses(&modifier("{ attribute = \"Health\", add = 1, channel = 10 }"), "10", "from 0 to 9");
    refuses("effect.A = { duration = 1, stacking.limit = 0 }", "0", "a whole number from 1");
    refuses("effect.A.duration = \"infinit\"", "\"infinit\"", "did you mean `infinite`?");
    for line in ["period = 1", "grants = [\"T\"]", "until = true", "stacking = {}", "on_end = []"] {
        let key = line.split(' ').next().unwrap();
        refuses(&format!("[effect.A]\n{line}"), key, "an instant effect cannot use");
    }
    // An inherited error is reported once, and a broken `extends` brings no others.
    refuses("effect = { A.chance = \"x\", B.extends = \"A\" }", "x", "unknown name `x`");
    refuses("effect.B = { extends = \"Hti\", period = 1 }", "\"Hti\"", "did you mean `Hit`?");
}

#[test]
fn cycles() {
    refuses("effect = { A.extends = \"B\", B.extends = \"a\" }", "\"a\"", "`extends`: A → B → A");
    refuses("archetype.A.extends = \"A\"", "\"A\"", "a cycle of `extends`");
    let features = "feature = { A.requires = [\"B\"], B.requires = [\"C\", \"A\"], C = {} }";
    refuses(features, "\"A\"", "a cycle of `requires`: A → B → A");
}

#[test]
fn expressions() {
    for (value, marked, words) in [
        ("1 +", "1 +", "at the end"),
        ("", "", "at the end"),
        ("(1", "(1", "expected `)`"),
        ("level = 1", "=", "compare with `==`"),
        ("1 < 2 < 3", "1 < 2 <", "do not chain"),
        ("9999999999", "9999999999", "a decimal number between"),
        ("target.", "target.", "a name on each side"),
        ("traget.Health", "traget.Health", "did you mean `target`?"),
        ("target.Helth", "target.Helth", "did you mean `Health`?"),
        ("Health", "Health", "as in `target.Health`"),
        ("target + 1", "target", "is an entity"),
        ("target == 1", "1", "unknown entity"),
        ("global.G", "global.G", "unknown global"),
        ("clamp(1, 2)", "clamp(1, 2)", "takes 3 arguments, not 2"),
        ("twice(1, 2)", "twice(1, 2)", "takes 1 argument, not 2"),
        ("twic(1)", "twic(1)", "did you mean `twice`?"),
        ("curve(C, 1)", "C", "unknown curve"),
        ("upto(target.Health, 10)", "10", "from 0 to 9"),
        ("base(1)", "1", "an entity's attribute"),
        ("has(target, A + B)", "A + B", "a query is tags"),
        ("stacks(target, Hitt)", "Hitt", "did you mean `Hit`?"),
        ("sender.Health", "sender.Health", "only in `listen`"),
        ("message.Amount", "message.Amount", "only in `listen`"),
        ("incoming.Amount", "incoming.Amount", "only in `intercept`"),
        ("channel(Event)", "channel(Event)", "only in `listen`"),
        ("new", "new", "only in `on_change`"),
        ("events(refused)", "events(refused)", "unknown function"),
    ] {
        refuses(&format!("effect.A.require = \"{value}\""), marked, words);
    }
}

#[test]
fn what_each_place_may_read() {
    for value in ["random()", "time_left", "remaining(target, T)"] {
        let modifier = format!("modifiers = [{{ attribute = \"Health\", add = \"{value}\" }}]");
        for line in [format!("while = \"{value}\""), format!("until = \"{value}\""), modifier] {
            let rules = format!("attribute.Health = {{}}\n[effect.A]\nduration = 1\n{line}");
            let taken_once = Rules::parse(&rules.replace(value, &format!("snapshot({value})")));
            assert_eq!(taken_once.is_ok(), value != "time_left", "{rules}");
            refuses(rules.split_once('\n').unwrap().1, value, "cannot follow");
        }
    }
    refuses("ability.A.while = \"random()\"", "random()", "cannot follow");
    refuses("effect.A = { let = [\"x = 1\"], chance = \"x\" }", "x", "unknown name `x`");
    refuses("effect.A.let = [\"x = y\", \"y = 1\"]", "y", "unknown name `y`");
    refuses("effect.A.let = [\"x = 1\", \"y = snapshot(x)\"]", "x", "outside `snapshot`");
    refuses("effect.A.let = [\"x = 1\", \"X = 1\"]", "\"X = 1\"", "defined twice");
    refuses("effect.A.let = [\"level = 1\"]", "\"level = 1\"", "has a meaning already");

    let listen = |value| {
        let action = format!("{{ set = \"Health\", add = \"{value}\" }}");
        format!(
            "effect.A = {{ duration = 1, listen = [{{ message = \"Event.Hit.Hard\", do = [{action}] }}] }}"
        )
    };
    refuses(&listen("message.Amont"), "message.Amont", "no field `Amont`; did you mean `Amount`?");
    refuses(&listen("snapshot(message.Amount)"), "message.Amount", "outside `snapshot`");
    let script = "ability.A = { trigger.message = \"Event.Hit\", script = [\
                  { wait = \"message.Amount\" }, { wait_for = \"Event\" }, { wait = \"message.amount\" }] }";
    refuses(script, "message.amount", "the channel `Event` has no field");
    let change = "attribute.A.on_change = [{ set = \"A\", add = \"data.X\" }]";
    refuses(change, "data.X", "only in an effect or an ability");
    let hook = "global.G = 0\nfeature.F.on_load = [{ set_global = \"G\", value = \"random()\" }]";
    refuses(hook, "random()", "a feature has none");
}

#[test]
fn actions() {
    let hook = |action| format!("effect.A.on_apply = [{action}]");
    for (action, words) in [
        ("{ apply = \"Hit\", cue = \"C\" }", "cannot be both `apply` and `cue`"),
        ("{ on = \"source\" }", "needs one of `activate`, `add_tag`, `adjust`"),
        ("{ set = \"Health\" }", "exactly one of `value`, `add`"),
        ("{ adjust = \"T\" }", "needs `seconds`"),
        ("{ remove = \"Hit\", oldest = 1, newest = 1 }", "not both"),
    ] {
        refuses(&hook(action), action, words);
    }
    refuses(&hook("{ aply = \"Hit\" }"), "aply", "did you mean `apply`?");
    refuses(&hook("{ wait = 1 }"), "wait", "unknown action");
    refuses(&hook("{ cue = \"C\", stacks = 1 }"), "stacks", "unknown key");
    refuses(&hook("{ apply = \"Hit\", on = \"sorce\" }"), "\"sorce\"", "did you mean `source`?");
    refuses(&hook("{ apply = \"Hit\", on = \"targets\" }"), "\"targets\"", "in an ability");
    refuses("ability.A.script = [{ remove = \"self\" }]", "{ remove = \"self\" }", "in an effect");
    refuses("feature.F.on_load = [{ apply = \"Hit\" }]", "{ apply = \"Hit\" }", "has none");
    let cooldown = "ability.A = { cooldown = 1, script = [{ apply = \"Cooldown.A\" }] }";
    refuses(cooldown, "\"Cooldown.A\"", "is a cooldown");
}

#[test]
fn limits_are_named_and_what_is_within_them_loads() {
    let chance = |value: &str| format!("effect.A.require = \"{value}\"");
    let nested = |depth| chance(&format!("{}level{}", "(".repeat(depth), ")".repeat(depth)));
    let long = |terms| chance(&format!("-1{}", "+1".repeat(terms)));
    let globals = |count| {
        (0..count).fold(String::from("[global]\n"), |mut text, index| {
            writeln!(text, "g{index}=0").unwrap();
            text
        })
    };
    for (within, past, limit) in [
        (nested(64), nested(65), "limit of 64"),
        (long(2047), long(2048), "limit of 4 KiB"),
        (globals(65_000), globals(65_001), "limit of 65,000"),
    ] {
        Rules::parse(&within).unwrap();
        assert!(errors(&past).to_string().contains(limit));
    }
    assert!(errors(&chance(&"-".repeat(4000))).to_string().contains("limit of 64"));
    assert!(errors(&format!("tags = {}", "[".repeat(100_000))).to_string().contains("not valid"));
    assert!(errors(&" ".repeat(32 << 20)).to_string().contains("limit of 32 MiB"));
}

#[test]
fn long_chains_need_no_deep_stack_and_inheritance_counts_toward_the_size() {
    let mut rules = String::from("effect.e0 = {}\narchetype.e0 = {}\nfeature.e0 = {}\n");
    for next in 1..5_000 {
        let name = format!("\"e{}\"", next - 1);
        writeln!(rules, "effect.e{next}.extends = {name}\narchetype.e{next}.extends = {name}")
            .unwrap();
        writeln!(rules, "feature.e{next}.requires = [{name}]").unwrap();
    }
    let small = std::thread::Builder::new().stack_size(256 << 10);
    let text = rules.clone();
    small.spawn(move || Rules::parse(&text).unwrap()).unwrap().join().unwrap();
    let heavy = format!("e0.cues = [{}]", "\"Some.Long.Cue\",".repeat(1000));
    assert!(errors(&rules.replacen("e0 = {}", &heavy, 1)).to_string().contains("limit of 32 MiB"));
}

#[test]
fn paths_files_and_functions() {
    let folder = tempfile::tempdir().unwrap();
    let message = |result: Result<Rules, LoadError>| result.unwrap_err().to_string();
    assert!(message(Rules::load(folder.path().join("gone"))).contains("gone: cannot read it"));
    assert!(message(Rules::load(folder.path())).contains("expected a `.toml` file"));
    std::fs::write(folder.path().join("a.toml"), "curve.C.file = \"gone.csv\"").unwrap();
    let missing = message(Rules::load(folder.path()));
    assert!(
        missing.contains("a.toml:1:16: `gone.csv`: cannot read") && missing.lines().count() == 1
    );

    let file = |name, bytes: &[u8]| message(Rules::builder().file(name, bytes).build());
    assert!(file("a.toml", b"\n# caf\xe9").starts_with("a.toml:2:6: this is not UTF-8"));
    assert!(file("rules", b"").contains("ends in `.toml`"));
    assert!(!file("a.toml", b"\"\\u001b[2J\" = 1").contains('\u{1b}'));
    for (name, words) in [("MIN", "the language has"), ("a b", "letters"), ("F", "twice")] {
        let builder = Rules::builder().function("f", 0, |_| Num::ONE);
        assert!(message(builder.function(name, 0, |_| Num::ONE).build()).contains(words));
    }
}

#[test]
fn no_cut_or_changed_byte_panics() {
    let rules = "tags = [\"É.b\"]\n[attribute.'Ж']\nmax = \"Ж\"\n[effect.A]\nduration = \"1e-1 * (target.Ж)\"\n\
                 let = ['x = has(source, not É) + data.d']\n[[effect.A.listen]]\nmessage = \"É\"\n\
                 do = [{ apply = \"A\", data = { d = 1.5 } }]\n";
    Rules::parse(rules).unwrap();
    for at in 0..rules.len() {
        let change =
            |byte| [&rules.as_bytes()[..at], &[byte], &rules.as_bytes()[at + 1..]].concat();
        for bytes in b"\"\n.[{(=\\".map(change).into_iter().chain([rules.as_bytes()[..at].into()]) {
            if let Err(error) = Rules::builder().file("a.toml", bytes).build() {
                assert!(
                    error.diagnostics().iter().all(|each| marks(each).len() <= rules.len() + 4)
                );
            }
        }
    }
}

#[test]
fn a_name_is_never_taken_from_a_number_that_is_spelt_otherwise() {
    let advice = "this reads as a number";
    refuses("effect.A = { duration = 1, grants = ['01'], immune_to = '01' }", "01", advice);
    refuses("effect.A.require = 'has(target, True)'", "True", advice);
    refuses("effect.7 = {}\neffect.007.require = 'stacks(target, 007)'", "007", advice);
    refuses("effect.A.require = 'curve(1 + 1, 2)'", "1 + 1", "the name of some curve");
    refuses("effect.A.let = ['2 = 50']", "'2 = 50'", "has a meaning already");
    Rules::parse("effect.7.require = 'stacks(target, 7) or has(target, 1.5)'").unwrap();
}

#[test]
fn a_cost_sees_only_the_messages_that_can_come_before_the_commit() {
    let ability =
        |script| format!("ability.A = {{ cost.Health = 'message.Amount', script = [{script}] }}");
    let early = ability("{ commit = true }, { wait_for = 'Event.Hit' }");
    refuses(&early, "message.Amount", "after a message trigger or `wait_for`");
    let late = ability("{ wait_for = 'Event.Hit' }, { commit = true }");
    Rules::parse(&format!("{PRELUDE}{late}")).unwrap();
}
