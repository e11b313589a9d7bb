//! Natural rules give the right results, and old rules keep theirs.

mod faults;
mod old_rules;
mod order;
mod requests;
mod stored_rules;

use tickwright::{Command, Entity, Num, Rules, Suite, World};

/// Plays each scenario in all three modes.
#[track_caller]
fn passes(text: &str) {
    let suite = Suite::parse(text).unwrap();
    assert!(!suite.scenarios().is_empty());
    suite.scenarios().iter().for_each(|scenario| drop(scenario.test().unwrap()));
}

#[test]
fn a_checked_reading_refuses_a_misspelt_name() {
    let mut world = World::new(&Rules::parse("tags = ['State.Stunned']\nglobal.Wind = 3").unwrap());
    let hero = world.spawn_with(Command::spawn_plain()).unwrap();
    assert!(!world.try_has_tag(hero, "state.stunned").unwrap());
    assert_eq!(world.try_global("Wind").unwrap(), Some(3.into()));
    assert_eq!(
        world.try_has_tag(hero, "State.Stuned").unwrap_err().to_string(),
        r#"these rules have no tag "State.Stuned"; did you mean "State.Stunned"?"#
    );
    let foreign: tickwright::AttributeId =
        Rules::parse("attribute.A = {}").unwrap().id("A").unwrap();
    let error = world.try_get(hero, foreign).unwrap_err();
    assert_eq!(error.to_string(), "these rules have no such attribute");
}

#[test]
fn an_effect_from_a_missing_sender_comes_from_nobody() {
    let rules = r#"
        tick_rate = 1
        attribute.Health = {}
        effect.Rot = { duration = 9, period = 1, execute = [{ attribute = "Health", add = -1 }] }
        effect.Ear = { duration = 9, listen = [{ message = "Plague", do = [{ apply = "Rot", by = "sender" }] }] }"#;
    let mut world = World::new(&Rules::parse(rules).unwrap());
    let hero = world.spawn_with(Command::spawn_plain()).unwrap();
    world.run(Command::apply("Ear", hero)).unwrap();
    world.run(Command::broadcast("Plague")).unwrap();
    let sources: Vec<_> = world.effects(hero).map(|it| it.source).collect();
    assert_eq!(sources, [hero, Entity::NOBODY]);
    assert!(sources[1].is_nobody() && !hero.is_nobody() && sources[1].to_string() == "nobody");
    // A change without a source is the entity's own.
    let last = world.step().events().last().cloned();
    assert!(
        matches!(last, Some(tickwright::Event::AttributeChanged { source, .. }) if source == hero)
    );
}

#[test]
fn a_power_that_is_whole_or_out_of_range_comes_out_so() {
    let num = |text: &str| text.parse::<Num>().unwrap();
    let pow = |base, exponent| num(base).pow(num(exponent));
    assert_eq!([pow("9", "0.5"), pow("0.25", "-1.5"), pow("1", "12345.6")], [3, 8, 1]);
    assert_eq!([pow("2", "31.5"), pow("0.5", "2000000000.5")], [Num::MAX, Num::ZERO]);
}

#[test]
fn a_ratio_there_and_back_loses_nothing_and_revives_nobody() {
    passes(
        r#"
        attribute = { MaxHealth = { base = 300 }, Health = { base = 100, min = 0, max = "MaxHealth", follow_max = "ratio" } }
        effect.Frail = { duration = 9, modifiers = [{ attribute = "MaxHealth", add = -299 }] }
        effect.Huge = { duration = 9, modifiers = [{ attribute = "MaxHealth", multiply = 100 }] }
        [[scenario]]
        name = "ratio"
        script = [
          { spawn = "hero" }, { apply = "Frail", on = "hero" }, { remove = "Frail", on = "hero" },
          { expect = "hero.Health == 100" },
          { set = "Health", on = "hero", value = 0.00004 }, { apply = "Huge", on = "hero" },
          { expect = "hero.Health == 0" },
        ]"#,
    );
}

#[test]
fn a_live_read_follows_a_tag_that_qualifies_it() {
    passes(
        r#"
        attribute = { Attack = { base = 10 }, Threat = {} }
        effect.Holy = { duration = 9, modifiers = [{ attribute = "Attack", add = 5, target_tags = "Undead" }] }
        effect.Menace = { duration = 9, modifiers = [{ attribute = "Threat", add = "target.Attack" }] }
        effect.Curse = { duration = 9, grants = ["Undead"] }
        [[scenario]]
        name = "the tag comes with an effect that modifies nothing"
        script = [
          { spawn = "hero" }, { apply = "Holy", on = "hero" }, { apply = "Menace", on = "hero" },
          { apply = "Curse", on = "hero" }, { expect = "hero.Threat == 15" },
        ]"#,
    );
}
