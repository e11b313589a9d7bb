//! Specs, commands and ids that a game stores are never read under the wrong rules.

use tickwright::{Command, EffectId, Event, Reason, Spec, TagId, World};

use crate::{hero_in, migrated, patch, rules, run, value};

const RULES: &str = r#"
attribute = { Health = { base = 100 }, Power = { base = 7 }, Skill = { base = 2 } }
effect.FireHit.execute = [{ attribute = "Health", add = "-snapshot(source.Power) * data.Times" }]
effect.Curse = { duration = 9, tags = ["Debuff"] }
ability.Cast.script = [{ cue = "Launch" }]
"#;

fn stored<T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug>(
    value: T,
) -> T {
    let again = postcard::from_bytes(&postcard::to_allocvec(&value).unwrap()).unwrap();
    assert_eq!(value, again);
    again
}

/// What a spec that was made at Power 7 does to Health after a patch, when Power is 50.
fn damage_after(changes: &[(&str, &str)]) -> Result<i32, Reason> {
    let (mut world, hero) = hero_in(RULES);
    let spec: Spec =
        stored(world.make_spec(Command::spec("FireHit", hero).data("Times", 3)).unwrap());
    run(&mut world, [Command::set("Power", hero, 50)]);
    let mut world = migrated(&world, &patch(RULES, changes)).0;
    world.run(Command::apply_spec(spec, hero)).map_err(|refusal| refusal.reason())?;
    Ok(100 - value(&world, hero, "Health").to_int())
}

#[test]
fn a_spec_is_translated_by_name_or_refused() {
    let before_it = "effect.Blast.execute = [{ attribute = 'Health', add = 'snapshot(source.Skill) + data.Aa' }]";
    assert_eq!(damage_after(&[("effect.Curse", &format!("{before_it}\neffect.Curse"))]), Ok(21));
    assert_eq!(damage_after(&[("FireHit", "Scorch")]), Err(Reason::UnknownName));
    assert_eq!(
        damage_after(&[("effect.FireHit", "effect.Scorch.was = 'FireHit'\neffect.Scorch")]),
        Ok(21)
    );
    assert_eq!(
        damage_after(&[
            ("Power = {", "Might = { was = 'Power',"),
            ("source.Power", "source.Might")
        ]),
        Ok(21)
    );
    assert_eq!(damage_after(&[("\"-snap", "\"-snapshot(source.Skill) - snap")]), Ok(23));
    assert_eq!(damage_after(&[(" * data.Times", "")]), Err(Reason::UnknownName));
    assert_eq!(
        damage_after(&[
            (" * data.Times", ""),
            ("attribute = {", "removed = ['Times']\nattribute = {")
        ]),
        Ok(7)
    );
}

#[test]
fn commands_and_ids_are_too() {
    let (world, hero) = hero_in(RULES);
    let curse: EffectId = stored(world.rules().require("Curse").unwrap());
    let commands = [
        Command::apply(curse, hero),
        Command::apply("Curse", hero),
        Command::remove_matching("not not Debuff", hero),
    ];
    let [by_id, by_name, by_query] =
        commands.map(|it| Command::from_bytes(&it.to_bytes()).unwrap());
    let changes = [
        (
            "effect.Curse = {",
            "was.tag.Bane = 'Debuff'\neffect.Aa = {}\neffect.Hex = { was = 'Curse',",
        ),
        ("[\"Debuff", "[\"Bane"),
    ];
    let mut world = migrated(&world, &patch(RULES, &changes)).0;
    run(&mut world, [by_id, by_name]);
    assert_eq!((world.stacks(hero, "Hex"), world.stacks(hero, curse)), (2, 2));
    run(&mut world, [by_query]);
    assert_eq!(world.stacks(hero, "Hex"), 0);
}

#[test]
fn a_save_just_after_a_cast_still_says_what_to_launch() {
    let (mut world, hero) = hero_in(RULES);
    run(&mut world, [Command::grant("Cast", hero), Command::activate("Cast", hero)]);
    world.step();
    let renamed =
        rules(&format!("was.tag.Throw = 'Launch'\n{}", patch(RULES, &[("Launch", "Throw")])));
    let throw: TagId = renamed.require("Throw").unwrap();
    let world = World::migrate(&renamed, &world.snapshot()).unwrap().0;
    let is_launch =
        |event: &Event| matches!(*event, Event::CueExecuted { cue, .. } if cue == throw);
    assert!(world.last_frame().unwrap().events().iter().any(is_launch));
}
