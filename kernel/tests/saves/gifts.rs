//! What an archetype or a component has gained is given, and what it has lost is taken.

use tickwright::Command;

use crate::{hero_in, migrated, patch, refusal, run, value};

const RULES: &str = r#"
tags = ["Human", "Elf"]
attribute = { Health = { max = "MaxHealth" }, MaxHealth = {}, Gold = {}, Mana = {}, Hooks = {} }
ability.Hit = {}
ability.Glow = { trigger = { tag_added = "Elf" }, script = [{ set = "Hooks", add = 10 }] }
effect.Tough = { duration = "infinite", modifiers = [{ attribute = "MaxHealth", add = 10 }] }
effect.Hardy = { extends = "Tough", on_apply = [{ set = "Hooks", add = 1 }] }
component.Purse = { attributes = { Gold = 5 }, effects = ["Tough"] }

[archetype.Hero]
attributes = { Health = 20, MaxHealth = 20, Hooks = 0 }
tags = ["Human"]
abilities = ["Hit"]
effects = ["Tough"]
components = ["Purse"]
"#;

#[test]
fn gains_and_losses_are_in_place_before_any_bound_applies() {
    let (mut world, hero) = hero_in(RULES);
    run(&mut world, [Command::set("Health", hero, 38), Command::grant("Hit", hero).level(3)]);
    let changes = [
        ("[\"Tough\"]", "['Hardy']"),
        ("tags = [\"Human\"]", "tags = ['Elf']"),
        ("[\"Hit\"]", "['Glow']"),
        ("Health = 20, Max", "Mana = 7, Health = 99, Max"),
    ];
    let (world, report) = migrated(&world, &patch(RULES, &changes));
    let lost = ["ability Hit", "effect Tough", "tag Human"].map(|it| format!("dropped {it}"));
    let gained = ["ability Glow", "attribute Mana", "effect Hardy", "tag Elf"]
        .map(|it| format!("added {it}"));
    assert_eq!(report, [&lost[..], &gained].concat());
    let values = ["Health", "MaxHealth", "Mana", "Hooks"].map(|it| value(&world, hero, it));
    assert_eq!(values, [38, 40, 7, 12]);
    assert_eq!(["Tough", "Hardy"].map(|it| world.stacks(hero, it)), [0, 2]);
    assert_eq!(["Human", "Elf"].map(|it| world.has_tag(hero, it)), [false, true]);
    let levels: Vec<_> = world.abilities(hero).map(|it| (it.level.to_int(), it.grants)).collect();
    assert_eq!(levels, [(1, 1), (3, 1)]);
}

#[test]
fn an_attribute_is_lost_only_if_removed_names_it() {
    let (mut world, hero) = hero_in(RULES);
    run(&mut world, [Command::set("Gold", hero, 900)]);
    for (change, giver) in
        [((", Hooks = 0 }", " }"), "Hero.Hooks"), (("[\"Purse\"]", "[]"), "Purse.Gold")]
    {
        let text = patch(RULES, &[change]);
        assert!(refusal(&world, &text).contains(&format!("`removed = [\"{giver}\"]`")));
        let (opened, _) = migrated(&world, &format!("removed = ['{giver}']\n{text}"));
        assert_eq!(opened.attributes(hero).count(), 3);
    }
    let moved = patch(RULES, &[("[\"Purse\"]", "[]"), ("Hooks = 0", "Hooks = 0, Gold = 0")]);
    let (opened, report) = migrated(&world, &moved);
    assert_eq!(report, ["dropped component Purse", "dropped effect Tough"]);
    assert_eq!(
        (value(&opened, hero, "Gold"), value(&opened, hero, "MaxHealth")),
        (900.into(), 30.into())
    );
}

#[test]
fn what_was_done_since_the_spawn_is_not_undone() {
    let (mut world, hero) = hero_in(RULES);
    run(
        &mut world,
        [
            Command::remove("Tough", hero),
            Command::remove_tag("Human", hero),
            Command::revoke("Hit", hero),
        ],
    );
    let (opened, report) =
        migrated(&world, &patch(RULES, &[("add = 10 }] }\neffect.H", "add = 11 }] }\neffect.H")]));
    assert_eq!((opened.checksum(), report), (world.checksum(), vec![]));
}
