//! A natural mistake with links, lists, summons or formulas is named at its place, with what to write. The
//! older checks see into groups and formulas, and let the sound uses of these pass.

use tickwright::{Diagnostic, Suite};

const PRELUDE: &str = r#"attribute.Health.base = 100
attribute.Gold = {}
attribute.Damage.meta = true
global.Seen = 0
link.Owner = {}
archetype.Imp.attributes = { Health = 10, Gold = 0, Damage = 0 }
effect.Hit = { tags = ["Spell"], execute = [{ attribute = "Health", add = "-data.Amount" }], data.Amount = 1 }
effect.Slow = { duration = 3, tags = ["Debuff"] }
"#;

/// Its errors, or else its warnings.
fn complaints(line: &str) -> Vec<Diagnostic> {
    match Suite::parse(&format!("{PRELUDE}{line}")) {
        Ok(suite) => {
            suite.rules().warnings().into_iter().chain(suite.warnings().to_vec()).collect()
        }
        Err(error) => error.diagnostics().to_vec(),
    }
}

/// Each has one complaint, on its own last line, with these words.
#[track_caller]
fn are_told(cases: &[(String, &str)]) {
    let is_told = |(rules, words): &&(String, &str)| {
        let line = (PRELUDE.lines().count() + rules.lines().count()) as u32;
        matches!(&complaints(rules)[..], [it] if it.line() == Some(line) && it.to_string().contains(words))
    };
    let told = |rules| complaints(rules).iter().map(|it| format!("\n  {it}")).collect::<String>();
    let others: Vec<_> =
        cases.iter().filter(|it| !is_told(it)).map(|it| it.0.clone() + &told(&it.0)).collect();
    assert!(others.is_empty(), "{}", others.join("\n"));
}

fn script(steps: &str) -> String {
    format!("ability.A.script = [{steps}]")
}

fn value(text: &str) -> String {
    script(&format!("{{ set = 'Gold', value = '{text}' }}"))
}

fn modifier(text: &str) -> String {
    format!(
        "effect.M = {{ duration = 1, stacking.limit = 3, modifiers = [{{ attribute = 'Gold', add = '{text}' }}] }}"
    )
}

fn formula(body: &str, rules: &str) -> String {
    format!("formula.F = {{ args = ['n'], value = '{body}' }}\n{rules}")
}

fn scenario(steps: &str) -> String {
    format!(
        "scenario = [{{ name = 's', script = [{{ spawn = 'a' }}, {steps}, {{ expect = 'a.Gold' }}] }}]"
    )
}

#[test]
fn one_kind_of_thing_in_the_place_of_another() {
    are_told(&[
        (value("source.Ownr.Health"), "did you mean `Owner`"),
        (value("source.Owner"), "`source.Owner` is an entity, not a number"),
        (value("Owner.Health"), "say whose `Owner` this is"),
        (value("source.Gold.Health"), "`Gold` is an attribute, and a link"),
        (value("targets.Health"), "`first(targets)`"),
        (value("linked(source, Owner)"), "use it in `size`"),
        (value("linked(source, Owner).Health"), "this is a list, and one entity is needed"),
        (value("size(source.Owner)"), "expected a list"),
        (value("len(targets)"), "a list has `size`"),
        (value("2d6"), "`roll(2, 6)`"),
        (value("exactly(Debuff)"), "only in a query"),
        (value("source.Owner == nobody"), "`exists(…)`"),
        (formula("n", &value("F")), "call it, as `F(n)`"),
        ("formula.F = { args = ['who'], value = 'who.Health' }".into(), "`who` is a number"),
        (script("{ apply = 'Hit', on = 'Owner' }"), "say whose `Owner` this is"),
        (script("{ link = 'Owner', to = 'linked(source, Owner)' }"), "`first(linked(…))`"),
        (script("{ set = 'Owner', value = 1 }"), "`Owner` is a link"),
        (script("{ set = 'Owner.Gold', add = 1 }"), "on = \"target.Owner\""),
    ]);
}

#[test]
fn steps_and_keys_that_belong_elsewhere() {
    are_told(&[
        (script("{ repeat = 3, do = [{ wait = 1 }] }"), "cannot wait"),
        (script("{ do = [{ commit = true }] }"), "outside any group"),
        (scenario("{ on = 'a', do = [{ expect = '1' }] }"), "a scenario's own `script`"),
        (script("{ summon = 'Imp', link = { Owner = 'source' } }"), "takes `links`"),
        (script("{ spawn = 'Imp' }"), "`summon = "),
        (script("{ apply = 'Hit', repeat = 3 }"), "put the action in a group"),
        (script("{ apply = 'Hit', on = 'targets', limit = 2 }"), "with `take`"),
        (script("{ apply = 'Hit', where = 'target.Gold' }"), "use `when`"),
        ("archetype.Pet.links = { Owner = 'source' }".into(), "where it is spawned"),
        (script("{ apply = 'Slow', duration = 0 }"), "would be one tick"),
        (script("{ copy = 'Debuff', to = 'source', max_duration = -1 }"), "would be one tick"),
    ]);
}

#[test]
fn what_never_ends() {
    let rat =
        |keys: &str| format!("archetype.Rat.effects = ['Breed']\neffect.Breed = {{ {keys} }}");
    are_told(&[
        ("formula.F = { args = ['x'], value = 'F(x - 1)' }".into(), "`F` calls itself"),
        (rat("on_apply = [{ summon = 'Rat' }]"), "[summons_itself]"),
        (rat("on_execute = [{ repeat = 2, do = [{ summon = 'Rat' }] }]"), "[summons_itself]"),
    ]);
    for keys in [
        "on_apply = [{ summon = 'Imp' }]",
        "on_apply = [{ summon = 'Rat', when = 'not exists(target.Owner)', links.Owner = 'target' }]",
        "duration = 'infinite', period = 1, on_execute = [{ summon = 'Rat' }]",
    ] {
        assert_eq!(complaints(&rat(keys)), [], "{keys}");
    }
}

#[test]
fn the_older_checks_see_through_links_groups_and_formulas() {
    let shield = "effect.S = { duration = 1, intercept = [{ incoming = { Amount = 'F(1)' } }] }";
    are_told(&[
        (value("source.Owner.Damage"), "[reads_meta]"),
        (value("first(targets).Damage"), "[reads_meta]"),
        (script("{ do = [{ remove = 'Hit' }] }"), "[does_nothing]"),
        (script("{ do = [{ revoke = 'A' }] }, { wait = 1 }"), "[revokes_itself]"),
        (scenario("{ on = 'a', do = [{ apply = 'Slow', data.Amount = 1 }] }"), "[unread_data]"),
        (formula("2 * stacks", &modifier("F(1)")), "[stacks_twice]"),
        (formula("25", &script("{ apply = 'Hit', when = 'random() < F(1)' }")), "[roll_above_one]"),
        (
            format!("{}\n{}", modifier("snapshot(F(1))"), formula("time_left", "").trim()),
            "before the effect has any time",
        ),
        (format!("{shield}\n{}", formula("incoming.Amont", "").trim()), "did you mean `Amount`"),
        (
            format!(
                "ability.B = {{}}\n{}",
                script("{ activate = 'B', targets = 'linked(source, Owner)' }")
            ),
            "[too_many_targets]",
        ),
    ]);
}

#[test]
fn sound_uses_raise_no_alarm() {
    let timed = |keys: &str| {
        format!("effect.P = {{ {keys} }}\n{}", script("{ apply = 'P', duration = 10 }"))
    };
    let capped = "attribute.Cap.base = 5\nattribute.Pace = { base = 5, max = 'Cap' }\n\
                  effect.M = { duration = 1, modifiers = [{ attribute = 'Cap', at_most = 9 }] }";
    let pierce = "effect.S = { duration = 1, intercept = [{ incoming = { Amount = 'F(1)' } }] }\n\
                  ability.A.script = [{ apply = 'Hit', data.Pierce = 1 }]";
    for rules in [
        script("{ cue = 'Cue.Hit', data = { Shown = 5 } }"),
        script("{ revoke = 'A', on = 'linked(source, Owner)' }, { wait = 1 }"),
        script("{ broadcast = 'Alarm', on = 'linked(source, Owner)', by = 'target.Owner' }"),
        script("{ set_global = 'Seen', on = 'targets', take = 1, value = 1 }"),
        formula(
            "target.Health",
            &script("{ set_global = 'Seen', on = 'targets', value = 'F(1)' }"),
        ),
        formula("if(n > 2, 5, 0)", &modifier("F(stacks)")),
        formula("incoming.Amount * incoming.Pierce", pierce),
        timed("duration = 1, period = 2, execute = [{ attribute = 'Gold', add = 1 }]"),
        timed("duration = 'infinite', on_expire = [{ apply = 'Hit' }]"),
        modifier("target.Owner.Gold"),
        capped.into(),
    ] {
        assert_eq!(complaints(&rules), [], "{rules}");
    }
    assert_eq!(complaints(&capped.replace('9', "2"))[0].name(), Some("cap_not_restored"));
}
