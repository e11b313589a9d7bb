//! The level and data with which an archetype or a component gives something follow a patch.

use tickwright::{Command, Entity, Rules, World};

use crate::{hero_in, migrated, patch, run, value};

const RULES: &str = r#"
attribute = { Might = {}, Hooks = {} }
ability = { Hit = { script = [{ wait = 9 }] }, Kick = {} }
effect.Gift.execute = [{ attribute = "Hooks", add = "100 * level" }]
archetype.Unit.abilities = [{ ability = "Hit", level = 9 }]
component.Boots = { abilities = [{ ability = "Kick", level = 4 }], effects = [{ effect = "Strong", data = { By = 1000 } }] }

[effect.Strong]
duration = "infinite"
data = { By = 1 }
modifiers = [{ attribute = "Might", add = "data.By * level" }]
on_apply = [{ set = "Hooks", add = 1 }]

[archetype.Hero]
extends = "Unit"
attributes = { Might = 0, Hooks = 0 }
abilities = [{ ability = "Hit", level = 2 }]
effects = [{ effect = "Strong", level = 2, data = { By = 10 } }, "Strong", { effect = "Gift", level = 3 }]
components = ["Boots"]
"#;

fn levels(world: &World, hero: Entity) -> Vec<i32> {
    world.abilities(hero).map(|it| it.level.to_int()).collect()
}

fn values(world: &World, hero: Entity) -> [i32; 2] {
    ["Might", "Hooks"].map(|it| value(world, hero, it).to_int())
}

#[test]
fn they_are_given_and_outlive_a_save() {
    let (world, hero) = hero_in(RULES);
    assert_eq!((levels(&world, hero), values(&world, hero)), (vec![2, 4], [1021, 303]));
    let (after, report) = migrated(&world, &format!("tags = ['New']{RULES}"));
    assert_eq!(
        (levels(&after, hero), values(&after, hero), report),
        (vec![2, 4], [1021, 303], vec![])
    );
}

#[test]
fn new_numbers_reach_what_was_given_and_nothing_is_applied_again() {
    let (mut world, hero) = hero_in(RULES);
    run(&mut world, [Command::activate("Hit", hero)]);
    let changes = [
        ("\"Hit\", level = 2", "'Hit', level = 5"),
        ("level = 4", "level = 6"),
        ("level = 2, data = { By = 10 }", "level = 3, data = { By = 20 }"),
        ("By = 1000", "By = 2000"),
        ("\"Gift\", level = 3", "'Gift', level = 4"),
    ];
    let (world, report) = migrated(&world, &patch(RULES, &changes));
    assert_eq!(report, ["added ability Hit", "added ability Kick", "added effect Strong"]);
    assert_eq!((levels(&world, hero), values(&world, hero)), (vec![5, 6], [2061, 303]));
    let (world, _) = migrated(&world, RULES);
    assert_eq!((levels(&world, hero), values(&world, hero)), (vec![2, 4], [1021, 303]));
}

#[test]
fn the_one_that_is_lost_is_told_from_the_others_by_its_numbers() {
    let (world, hero) = hero_in(RULES);
    let first = "{ effect = \"Strong\", level = 2, data = { By = 10 } }, ";
    for (lost, might) in [(first, 1001), ("\"Strong\", {", 1020)] {
        let rest = if lost == first { "" } else { "{" };
        assert_eq!(values(&migrated(&world, &patch(RULES, &[(lost, rest)])).0, hero), [might, 303]);
    }
    let (mut world, hero) = hero_in(RULES);
    run(&mut world, [Command::grant("Hit", hero)]);
    let none = [("{ ability = \"Hit\", level = 2 }", ""), ("{ ability = \"Hit\", level = 9 }", "")];
    assert_eq!(levels(&migrated(&world, &patch(RULES, &none)).0, hero), [1, 4]);
}

#[test]
fn data_that_only_the_gift_has_needs_no_default_and_no_removed() {
    let rules = |name: &str, number| {
        format!(
            "attribute.Might = {{}}
            effect.Strong = {{ duration = 9, modifiers = [{{ attribute = 'Might', add = 'data.{name}' }}] }}
            archetype.Hero = {{ attributes.Might = 0, effects = [{{ effect = 'Strong', data.{name} = {number} }}] }}"
        )
    };
    let (world, hero) = hero_in(&rules("Old", 3));
    assert_eq!(value(&migrated(&world, &rules("New", 7)).0, hero, "Might"), 7);
}

#[test]
fn data_that_play_has_changed_stays() {
    let (mut world, hero) = hero_in(RULES);
    let handle = world.effects(hero).next().unwrap().handle;
    run(&mut world, [Command::set_data(handle, "By", 4)]);
    let changes = [("level = 2, data = { By = 10 }", "level = 3, data = { By = 20 }")];
    assert_eq!(values(&migrated(&world, &patch(RULES, &changes)).0, hero), [1013, 303]);
}

#[test]
fn data_that_is_unread_or_lacking_does_not_load() {
    let error = |changes| Rules::parse(&patch(RULES, changes)).unwrap_err().to_string();
    assert!(error(&[("By = 10 }", "Bye = 10 }")]).contains("`Bye` is given, but"));
    let lacking =
        error(&[("data = { By = 1 }", ""), ("\"Strong\", {", "{ effect = 'Strong' }, {")]);
    assert!(lacking.contains("needs the data `By`, but this entry gives none"), "{lacking}");
}

#[test]
fn a_gift_that_is_lost_takes_the_instance_that_is_as_it_was_given() {
    let gifts = [
        "{ effect = 'Strong', level = 2 }",
        "{ effect = 'Strong', data = { By = 30 } }",
        "{ effect = 'Strong', data = { By = 400 } }",
        "{ effect = 'Strong', data = { By = 400 } }",
    ];
    let text = |gifts: &[&str]| {
        let effect =
            &RULES[RULES.find("[effect.Strong]").unwrap()..RULES.find("on_apply").unwrap()];
        let hero = format!("attributes = {{ Might = 0 }}\neffects = [{}]", gifts.join(", "));
        format!("attribute.Might = {{}}\n{effect}\n[archetype.Hero]\n{hero}")
    };
    let (world, hero) = hero_in(&text(&gifts));
    for (kept, might) in [(0..3, 432), (1..4, 830), (2..4, 800), (0..2, 32), (1..2, 30)] {
        assert_eq!(value(&migrated(&world, &text(&gifts[kept])).0, hero, "Might"), might);
    }
}
