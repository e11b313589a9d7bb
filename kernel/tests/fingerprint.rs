//! The fingerprint follows what the rules say, and not how they are written.

use std::collections::BTreeSet;

use tickwright::{EffectId, Rules, TagId};

const RULES: &str = r#"
tick_rate = 30
tags = ["State.Wet", "State.Dry"]

[attribute]
Health = { base = 100, max = "MaxHealth" }
MaxHealth = { base = 100 }

[curve.Ranks]
points = [[1, 10], [2, 12.5]]

[effect.Burn]
duration = 5
period = 0.5
grants = ["State.Hot", "State.Lit"]
while = "not has(target, State.Wet)"
execute = [{ attribute = "Health", add = "-curve(Ranks, level) * 2" }, { attribute = "Health", add = -1 }]
stacking = { by = "source" }
"#;

fn fingerprint(text: &str) -> u64 {
    Rules::parse(text).unwrap().fingerprint()
}

fn edited(from: &str, to: &str) -> u64 {
    assert!(RULES.contains(from), "{from}");
    fingerprint(&RULES.replace(from, to))
}

/// Stored replays and snapshots hold this number. It may change only with `BEHAVIOUR`.
#[test]
fn ui_makes_no_difference() {
    let plain = r#"
        global.Wind = 3
        tags = ["Wet"]
        attribute.Health = {}
        effect.Rest = {}
    "#;
    let shown = r#"
        global.Wind = { value = 3, ui.name = "Wind" }
        tags = ["Wet"]
        tag.Wet.ui.icon = "drop.png"
        attribute.Health.ui = { name = "Life", order = 2, hidden = false }
        effect.Rest.ui = { name = { en = "Rest", pt-BR = "Descanso" }, words = ["calm", "slow"] }
    "#;
    let [plain, shown] = [plain, shown].map(|text| Rules::parse(text).unwrap().fingerprint());
    assert_eq!(plain, shown);
}

#[test]
fn it_is_the_same_in_every_release() {
    assert_eq!((tickwright::BEHAVIOUR, fingerprint(RULES)), (2, 15_923_287_079_702_614_238));
}

#[test]
fn spelling_makes_no_difference() {
    let plain = fingerprint(RULES);
    assert_eq!(fingerprint(&RULES.to_uppercase()), plain);
    for (from, to) in [
        ("\n", " # a remark\r\n"),
        ("level) * 2", " level )*(2.0)"),
        ("duration = 5\nperiod = 0.5", "period = 5e-1\nduration = \"5\""),
        ("base = 100", "base = 0x64"),
        ("add = -1", "add = \"- 1\""),
        ("30", "30.0"),
        ("\"State.Hot\", \"State.Lit\"", "'State.Lit', 'State.Hot', 'State.Lit'"),
        ("stacking = { by = \"source\" }", "[effect.Burn.stacking]\nby = \"source\"\n[global]"),
        ("[curve.Ranks]", "[[scenario]]\nname = \"x\"\n[[invariant]]\n[curve.Ranks]"),
    ] {
        assert_eq!(edited(from, to), plain, "{to}");
    }
}

#[test]
fn every_change_of_meaning_does() {
    let changes = [
        ("", ""),
        ("30", "31"),
        ("State.Dry", "State.Damp"),
        ("12.5", "12.5000001"),
        ("Burn", "Scald"),
        ("max =", "min ="),
        ("period = 0.5\n", ""),
        ("duration = 5\nperiod = 0.5", "duration = 0.5\nperiod = 5"),
        ("not has", "has"),
        ("* 2", "/ 2"),
        ("* 2", "* 2 + 1"),
        ("* 2", "* (2 + 1)"),
        ("add = -1", "add = 1"),
        ("\"source\"", "\"target\""),
    ];
    let all: BTreeSet<_> = changes.iter().map(|(from, to)| edited(from, to)).collect();
    assert_eq!(all.len(), changes.len());
}

#[test]
fn files_make_no_difference_and_their_sources_make_the_same_rules() {
    let (first, second) = RULES.split_at(RULES.find("[curve").unwrap());
    let second = second.replace("points = [[1, 10], [2, 12.5]]", r"file = '..\tables\ranks.csv'");
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("my rules");
    for (name, text) in [
        ("z.TOML", first),
        ("spells/fire.toml", &second),
        ("tables/ranks.csv", "x,1,2\nRanks,10,12.5"),
        ("tests.toml", "[[scenario]]\nname = \"nothing\"\nscript = []"),
        ("notes.txt", "not rules"),
        (".taplo.toml", "not = \"rules\""),
    ] {
        std::fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        std::fs::write(root.join(name), text).unwrap();
    }
    let rules = Rules::load(&root).unwrap();
    assert_eq!(rules.fingerprint(), fingerprint(RULES));

    let needed = || rules.sources().iter().filter(|source| source.holds_rules());
    assert!(needed().map(|it| it.name()).eq(["spells/fire.toml", "z.TOML", "tables/ranks.csv"]));
    let again = needed().rev().fold(Rules::builder(), |all, it| all.file(it.name(), it.bytes()));
    assert_eq!(again.build().unwrap().fingerprint(), rules.fingerprint());
}

#[test]
fn ids_follow_names_and_cooldowns_are_effects() {
    let rules = Rules::parse(
        r#"
        effect = { zap = {}, Rest = { removes = "b.x or B.Y" }, _a = {} }
        ability.Bolt.cooldown = 1
        ability.Nap = { cooldown = 1, cooldown_tag = "rest" }
        "#,
    )
    .unwrap();
    let effects: Vec<_> = rules.ids::<EffectId>().map(|id| rules.name(id)).collect();
    assert_eq!(effects, ["_a", "Cooldown.Bolt", "Rest", "rest (cooldown)", "zap"]);
    let tags: Vec<_> = rules.ids::<TagId>().map(|id| rules.name(id)).collect();
    assert_eq!(tags, ["B", "b.x", "B.Y", "Cooldown", "Cooldown.Bolt", "rest"]);
}
