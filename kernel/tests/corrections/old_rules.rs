//! Rules of behaviour 1 give its results, and its saves open under today's.

use tickwright::{BEHAVIOUR, Command, Rules, RulesBuilder, Suite, World};

fn old(text: &str) -> RulesBuilder {
    Rules::builder().file("rules.toml", text).behaviour(1)
}

/// The expectation holds under the old rules, and the scenario fails under the same text today.
#[track_caller]
fn differs(rules: &str, steps: &str, expect: &str) {
    let script =
        format!("{{ spawn = 'a' }}, {{ spawn = 'b' }}, {steps}, {{ expect = '{expect}' }}");
    let text = format!("scenario = [{{ name = 'old', script = [{script}] }}]\n{rules}");
    Suite::build(old(&text)).unwrap().scenarios()[0].test().unwrap();
    let today = Suite::build(old(&text).behaviour(BEHAVIOUR)).unwrap();
    assert!(today.scenarios()[0].test().is_err(), "it passes today too");
}

#[test]
fn each_corrected_result_is_kept() {
    let apply = "{ apply = 'E', on = 'a', by = 'b' }";
    let cast = "{ grant = 'A', on = 'a' }, { activate = 'A', by = 'a', targets = ['b'] }";
    let lasting = |keys: &str| format!("tick_rate = 30\nattribute.X = {{}}\n[effect.E]\n{keys}");
    let adds = |value: &str| format!("execute = [{{ attribute = 'X', add = '{value}' }}]");
    let (wait, twice) = (format!("{apply}, {{ wait = 10 }}"), format!("{apply}, {apply}"));

    let hooks = "on_apply = [{ apply = 'F' }, { set = 'X', add = 'target.X' }]
        [effect.F]\non_apply = [{ set = 'X', add = 1 }]";
    differs(&lasting(hooks), apply, "a.X == 1");
    differs(&lasting(&format!("duration = 10\nperiod = 0.25\n{}", adds("1"))), &wait, "a.X == 37");
    differs(&lasting(&adds("0.00004")), &twice, "a.X == 0");
    differs(
        "attribute.X.base = 1\narchetype.Crate = {}",
        "{ spawn = 'c', archetype = 'Crate' }",
        "c.X == 0",
    );
    differs(&lasting(&adds("pow(4, 1.5 * level)")), apply, "a.X == 4");
    let aura = lasting("duration = 9\nuntil = 'source.X == 0'");
    differs(
        &aura,
        &format!("{{ set = 'X', on = 'b', value = 1 }}, {apply}, {{ despawn = 'b' }}"),
        "stacks(a, E) == 1",
    );
    let extends = lasting(
        "extends = 'F'\nstacking.duration = 'extend'\n[effect.F]\ntags = ['T']\nduration = 0.001",
    );
    differs(&extends, &twice, "remaining(a, T) == ticks(2)");
    differs("ability.A = {}", cast, "events(ability_ended) == 1");
    let locked = "{ grant = 'A', on = 'a' }, { add_tag = 'Cooldown.A.B', on = 'a' }, { activate = 'A', by = 'a', refused = 'cooldown' }";
    differs("tags = ['Cooldown.A.B']\nability.A = {}", locked, "true");
    let charged = "attribute.X = {}\nmessage.M.fields = ['N']
        ability.A = { cost.X = '1 - message.N', script = [{ wait_for = 'M' }, { commit = true }] }";
    differs(
        charged,
        "{ grant = 'A', on = 'a' }, { activate = 'A', by = 'a', refused = 'cost' }",
        "true",
    );
    let strain = "execute = [{ attribute = 'X', on = 'source', add = 1 }]
        [ability.A]\nscript = [{ apply = 'E', on = 'Targets', by = 'Target' }]";
    differs(&lasting(strain), cast, "a.X == 1");
}

#[test]
fn they_keep_their_fingerprint_and_an_unknown_number_is_refused() {
    let (earlier, today) =
        (old("attribute.X = {}").build().unwrap(), Rules::parse("attribute.X = {}").unwrap());
    assert_eq!(
        (earlier.behaviour(), earlier.fingerprint()),
        (1, today.fingerprint() - u64::from(BEHAVIOUR - 1))
    );
    let error = World::restore(&earlier, &World::new(&today).snapshot()).unwrap_err();
    assert!(error.to_string().contains("and these rules have 1"), "{error}");
    assert!(
        old("").behaviour(BEHAVIOUR + 1).build().is_err() && old("").behaviour(0).build().is_err()
    );
}

#[test]
fn an_old_save_keeps_what_was_done_and_takes_todays_results() {
    let text = r#"
        attribute = { Power = {}, Scale = { base = 2 }, Alive = { base = 1 } }
        archetype.Crate.attributes = { Power = 0 }
        effect.Aura = { duration = 9, until = "source.Alive == 0" }
        effect.Gift = { duration = 9, modifiers = [{ attribute = "Power", add = "snapshot(pow(2, source.Power)) + target.Scale" }] }"#;
    let mut world = World::new(&old(text).build().unwrap());
    let witch = world.spawn_with(Command::spawn_plain().base("Power", 3)).unwrap();
    let target = world.spawn("Crate").unwrap();
    for effect in ["Aura", "Gift"] {
        world.run(Command::apply(effect, target).by(witch)).unwrap();
    }
    world.run(Command::despawn(witch)).unwrap();
    assert_eq!((world.get(target, "Power"), world.stacks(target, "Aura")), (Some(8.into()), 1));

    for today in [text.into(), format!("removed = ['Nothing']\n{text}")] {
        let (opened, report) =
            World::migrate(&Rules::parse(&today).unwrap(), &world.snapshot()).unwrap();
        assert_eq!(
            (opened.get(target, "Power"), opened.stacks(target, "Aura")),
            (Some(10.into()), 0)
        );
        assert!(matches!(report.entries(), [entry] if entry.name == "Aura"), "{report}");
    }
    let restored = World::restore(&Rules::parse(text).unwrap(), &world.snapshot()).unwrap();
    assert_eq!(restored.get(target, "Power"), Some(10.into()));
}
