//! Things are matched by name and by `was`, and nothing is dropped unless `removed` says so.

use tickwright::{Command, FeatureState, Rules, World};

use crate::{hero_in, migrated, patch, refusal, rules, run, value, wait};

const RULES: &str = r#"
tags = ["Quest.Done"]
global.Wind = 1
curve.Ramp.points = [[0, 0], [10, 100]]
attribute = { Gold = {}, Speed = {} }
component.Purse.attributes = { Gold = 0 }
archetype.Hero = { attributes = { Speed = 1 }, abilities = ["Dash"] }
feature.Trade.add = [{ component = "Purse", to = "Hero" }]

[effect.Haste]
duration = 9
modifiers = [{ attribute = "Speed", add = "data.Amount + snapshot(curve(Ramp, global.Wind) + source.Gold)" }]

[ability.Dash]
cooldown = 5
script = [{ apply = "Haste", data = { Amount = 2 }, when = "count(source, Quest.Done) >= 0" }, { wait = 3 }]
"#;

const RENAMES: [(&str, &str); 10] = [
    ("Gold", "Zeal"),
    ("Haste", "Agile"),
    ("Dash", "Run"),
    ("Hero", "Avatar"),
    ("Purse", "Bag"),
    ("Trade", "Barter"),
    ("Ramp", "Slope"),
    ("Quest", "Task"),
    ("Amount", "Size"),
    ("Wind", "Air"),
];

fn played() -> (World, tickwright::Entity) {
    let (mut world, hero) = hero_in(RULES);
    run(
        &mut world,
        [Command::feature("Trade", FeatureState::Active), Command::set("Gold", hero, 30)],
    );
    run(&mut world, [Command::add_tag("Quest.Done", hero), Command::activate("Dash", hero)]);
    run(&mut world, [Command::set("Gold", hero, 40), Command::set_global("Wind", 2)]);
    wait(&mut world, 1);
    (world, hero)
}

/// Rules that have each pair's second name, with a `was` for its first.
fn with_was(text: &str, renames: [(&str, &str); 10]) -> Rules {
    let mut document: toml::Table = text.parse().unwrap();
    let kinds = "attribute effect ability archetype component feature curve tag data global";
    let mut top = toml::Table::new();
    for (kind, (old, new)) in kinds.split(' ').zip(renames) {
        match kind {
            "tag" | "data" | "global" => {
                _ = top.insert(
                    kind.into(),
                    [(new, vec![old])]
                        .into_iter()
                        .collect::<std::collections::BTreeMap<_, _>>()
                        .into(),
                )
            }
            _ => _ = document[kind][new].as_table_mut().unwrap().insert("was".into(), old.into()),
        }
    }
    document.insert("was".into(), top.into());
    rules(&document.to_string())
}

#[test]
fn a_rename_of_every_kind_there_and_back_changes_nothing() {
    let (world, hero) = played();
    let (there, report) =
        World::migrate(&with_was(&patch(RULES, &RENAMES), RENAMES), &world.snapshot()).unwrap();
    assert!(report.entries().iter().all(|it| it.kind.as_str() == "renamed"), "{report}");
    assert_eq!((value(&there, hero, "Zeal"), value(&there, hero, "Speed")), (40.into(), 43.into()));
    assert_eq!((there.cooldown_ticks(hero, "Run"), there.running(hero).count()), (299, 1));
    assert_eq!((there.has_tag(hero, "Task.Done"), there.global("Air")), (true, Some(2.into())));

    let back = with_was(RULES, RENAMES.map(|(old, new)| (new, old)));
    let back = World::migrate(&back, &there.snapshot()).unwrap().0;
    assert_eq!(back.checksum(), world.checksum());
    assert_eq!(back.last_frame().unwrap().events(), world.last_frame().unwrap().events());
}

#[test]
fn without_was_each_thing_is_named_and_removed_lets_it_go() {
    let (world, hero) = played();
    let text = "attribute.Speed = {}\narchetype.Hero.attributes = { Speed = 1 }";
    let missing = refusal(&world, text);
    let names = ["Dash", "Gold", "Purse", "Haste", "Trade", "Wind", "Quest.Done"];
    for name in names {
        assert!(missing.contains(&format!("write `removed = [\"{name}\"]`")), "{missing}");
    }
    let (world, report) = migrated(&world, &format!("removed = {names:?}\n{text}"));
    assert_eq!(report.iter().filter(|it| it.starts_with("dropped")).count(), 8, "{report:?}");
    assert_eq!((value(&world, hero, "Speed"), world.effects(hero).count()), (1.into(), 0));
}

#[test]
fn what_holds_nothing_needs_no_word() {
    let (world, _) = hero_in("global.Wind = 1\nfeature.Mode = {}\nattribute.Damage.meta = true");
    assert_eq!(
        migrated(&world, "").1,
        ["dropped attribute Damage", "dropped feature Mode", "dropped global Wind"]
    );
}

#[test]
fn a_removed_archetype_takes_its_entities_and_their_effects_on_others_stay() {
    let text = r#"
        attribute.Power = {}
        archetype.Hero.attributes = { Power = 1 }
        effect.Aura = { duration = 9, modifiers = [{ attribute = "Power", add = "source.Power" }] }"#;
    let totem =
        "archetype.Totem = { attributes = { Power = 5 }, abilities = ['Hum'] }\nability.Hum = {}";
    let (mut world, hero) = hero_in(&format!("{text}\n{totem}"));
    let totem = world.spawn("Totem").unwrap();
    run(&mut world, [Command::apply("Aura", hero).by(totem)]);
    let (world, report) = migrated(&world, &format!("removed = ['totem']\n{text}"));
    assert_eq!(report, ["dropped archetype Totem"]);
    assert_eq!((world.exists(totem), value(&world, hero, "Power")), (false, 6.into()));
}

#[test]
fn one_effect_can_rename_data_that_another_keeps() {
    let (world, hero) = played();
    let text = patch(RULES, &[("data.Amount", "data.Boost"), ("{ Amount = 2", "{ Boost = 2")]);
    let (world, report) = migrated(&world, &format!("was.data.Boost = 'Amount'\n{text}"));
    assert_eq!(
        (value(&world, hero, "Speed"), report),
        (43.into(), vec!["renamed data name Boost".into()])
    );
}

#[test]
fn two_things_cannot_become_one_on_one_entity() {
    let (world, _) = hero_in("attribute = { Rage = {}, Mana = {} }");
    assert!(
        refusal(&world, "attribute.Mana.was = ['Rage']").contains("two things that both become it")
    );
}

#[test]
fn a_former_name_that_is_ambiguous_or_misspelt_does_not_load() {
    for (text, words) in [
        ("effect = { A = { was = ['B'] }, B = {} }", "the effect `B` is still in these rules"),
        ("effect = { A.was = ['C'], B.was = ['c'] }", "the effect `A` says that it was `c` too"),
        ("tags = ['Stun']\nwas.tag.Stnu = ['Daze']", "unknown tag `Stnu`; did you mean `Stun`?"),
        ("effect.A.was = 'B, C'", "give one former name in each string"),
        ("removed = ['Hero Gold']", "is no name"),
    ] {
        let error = Rules::parse(text).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    // An effect does not inherit its base's past.
    rules("effect = { A.was = ['Old'], B.extends = 'A' }");
}
