//! Scenarios fail when they should, say why, and show a watcher every frame.

use std::sync::atomic::{AtomicI32, Ordering};

use tickwright::{Command, Failure, Mode, Rules, Suite, World};

const RULES: &str = r#"tick_rate = 10
attribute = { Health = { base = 100, min = 0 }, Speed = { base = 600 } }
archetype = { Unit.attributes.Health = 100, Hero.extends = "Unit", Wall = {} }
effect.Hit = { require = "target.Health > 0", execute = [{ attribute = "Health", add = "-data.Amount" }] }
effect.Slow = { duration = 1, tags = ["Debuff"], modifiers = [{ attribute = "Speed", multiply = 0.8 }] }
effect.Rot = { duration = 1, period = 0.1, execute = [{ attribute = "Health", add = -30 }] }
"#;

/// The steps start on line 11.
fn text(steps: &str) -> String {
    format!("{RULES}[[scenario]]\nname = \"test\"\nscript = [\n{{ spawn = \"hero\" }},\n{steps}]\n")
}

fn failure(text: &str) -> Failure {
    Suite::parse(text).unwrap().scenarios()[0].test().unwrap_err()
}

#[test]
fn a_false_expectation_shows_what_it_read_and_how_that_came_about() {
    let failure = failure(&text(
        r#"{ apply = "Slow", on = "hero", stacks = 2 }, { wait = 0.3 },
{ expect = [true, "hero.Speed == 384 or events(effect_applied, Slow) == 2 or hero.Speed < 0"] }"#,
    ));
    let expected = "\
rules.toml:12:19: expected `hero.Speed == 384 or events(effect_applied, Slow) == 2 or hero.Speed < 0`
  at tick 3, in step 4 on line 12
  hero.Speed = 360
    base 600
    channel 0: 600 -> 360
      multiply 0.6 from Slow x2 by hero
  events(effect_applied, Slow) = 1";
    assert_eq!(failure.to_string(), expected);
    assert_eq!((failure.step(), failure.mode()), (Some(4), Mode::Straight));
    assert_eq!(
        failure.readings()[0].explanation.as_ref().unwrap().current,
        tickwright::Num::from(360)
    );
}

#[test]
fn a_refusal_must_be_the_one_expected() {
    let hit = |keys| text(&format!("{{ apply = \"Hit\", on = \"hero\", {keys} }}"));
    for (keys, words) in [
        ("level = 1", "Hit for hero was refused (missing_data)"),
        ("refused = \"require\"", "expected a refusal (require), but Hit"),
        ("refused = \"require\", data.Amount = 1", "but it succeeded"),
    ] {
        let failure = failure(&hit(keys));
        assert!(failure.diagnostic().message().contains(words), "{failure}");
        assert_eq!(failure.diagnostic().line(), Some(11));
    }
    assert!(failure(&text("{ wait = 2000000 }")).to_string().contains("limit of 10,000,000 ticks"));
}

#[test]
fn every_kind_of_step_becomes_its_command() {
    let suite = Suite::parse(&text(
        r#"{ spawn = "a<b" }, { spawn = "Foe", archetype = "Hero", attributes.Speed = 5 },
        { apply = "Slow", on = "hero", by = "foe" }, { apply = "Slow", by = "hero" },
        { apply = "Slow", on = "hero", when = "hero == foe" },
        { expect = ["instances(hero, Slow) == 2", "stacks(hero, Slow, foe) == 1", "foe.Speed == 5"] },
        { adjust = "not (Debuff and not Debuff)", on = "hero", seconds = 1, newest = 1 },
        { expect = ["remaining(hero, Debuff, hero) == 2", "remaining(hero, Debuff, foe) == 1"] },
        { remove_matching = "Debuff", on = "hero", from = "hero" },
        { expect = ["stacks(hero, Slow) == 1", "events(spawned, Hero) == 1"] },
        { despawn = "foe" }, { set = "Health", on = "foe", add = 1, refused = "no_entity" },
        { apply = "Hit", on = "a<b", refused = "missing_data" }, { wait = 0 },
        { expect = ["not exists(foe)", "events(refused, no_entity) == 1", "events(refused, Hit) == 1"] }"#,
    ));
    assert_eq!(suite.unwrap().scenarios()[0].test().unwrap().tick(), 1);
}

#[test]
fn invariants_are_checked_at_every_tick_for_their_archetype() {
    let invariant =
        "[[invariant]]\nname = \"alive\"\nholds = \"target.Health > 0\"\narchetype = \"Unit\"";
    let steps = r#"{ spawn = "wall", archetype = "Wall" }, { spawn = "ann", archetype = "Hero" },
                   { apply = "Rot", on = "ann" }, { wait = 1 }"#;
    let broken = failure(&(text(steps) + invariant));
    assert_eq!((broken.invariant(), broken.tick(), broken.step()), (Some("alive"), 4, Some(5)));
    assert!(broken.diagnostic().message().starts_with("ann breaks"), "{broken}");

    // The step that only closes the last frame is no part of the script.
    let suite =
        Suite::parse(&(text(&steps.replace("1 }", "0.3 }, { spawn = \"x\" }")) + invariant))
            .unwrap();
    let world = suite.scenarios()[0].test().unwrap();
    assert_eq!(suite.check(&world).unwrap_err().condition(), Some("target.Health > 0"));
    suite.check(&World::new(suite.rules())).unwrap();
    assert!(suite.check(&World::new(&Rules::parse("").unwrap())).is_err());

    let more = suite.with_text("more", &text(steps)[RULES.len()..]).unwrap();
    assert_eq!((more.scenarios().len(), more.scenarios()[0].file()), (1, "more"));
    assert_eq!(more.scenarios()[0].test().unwrap_err().invariant(), Some("alive"));
    assert!(suite.with_text("more", "tick_rate = 1").is_err());
}

#[test]
fn modes_that_disagree_fail() {
    static CALLS: AtomicI32 = AtomicI32::new(0);
    let builder = Rules::builder()
        .file("a.toml", text(r#"{ apply = "Luck", on = "hero" }"#))
        .file("b.toml", r#"effect.Luck.execute = [{ attribute = "Speed", add = "impure()" }]"#)
        .function("impure", 0, |_| CALLS.fetch_add(1, Ordering::Relaxed).into());
    let suite = Suite::build(builder).unwrap();
    assert_eq!(suite.scenarios()[0].test().unwrap_err().mode(), Mode::Rewinding);
}

#[test]
fn a_watcher_can_record_it_even_if_it_fails() {
    let steps = r#"{ wait = 0.2 }, { apply = "Rot", on = "hero" }, { expect = false }"#;
    let suite = Suite::parse(&text(steps)).unwrap();
    let (mut copy, mut commands) = (None, Vec::<Command>::new());
    let played = suite.scenarios()[0].play(|world, frame| {
        let copy: &mut World = copy.get_or_insert_with(|| world.clone());
        if let Some(frame) = frame {
            commands.extend_from_slice(frame.commands());
            frame.commands().iter().for_each(|command| drop(copy.run(command.clone())));
            assert_eq!(copy.step(), frame);
        }
    });
    assert_eq!(played.unwrap_err().tick(), 2);
    let copy = copy.unwrap();
    assert_eq!((copy.tick(), commands.len()), (3, 2));
    assert_eq!(copy.name(copy.entities().next().unwrap()), Some("hero"));
}

#[test]
fn their_errors_come_with_those_of_the_rules_but_do_not_stop_those_loading() {
    let broken = text(
        r#"{ apply = "Slwo", on = "hero" },
{ add_tag = "New", on = "hero" },
{ apply = "Slow", on = "herp" },
{ apply = "Slow" },
{ expect = "events(spawnd)" },
{ spawn = "HERO" },
{ apply_spec = "shot", on = "hero" },
{ wait = "random()" }"#,
    );
    let rules = Rules::parse(&broken).unwrap();
    let expected = [
        "11:11: unknown effect `Slwo`; did you mean `Slow`?",
        "12:13: unknown tag `New`",
        "13:24: unknown entity `herp`; did you mean `hero`?",
        "14:1: this `apply` needs `on` or `by`",
        "15:20: unknown kind of event `spawnd`; did you mean `spawned`?",
        "16:11: this script has an entity `HERO` already",
        "17:16: unknown spec `shot`",
        "18:11: unknown function `random`",
    ];
    let expected = expected.map(|line| format!("rules.toml:{line}")).join("\n");
    assert_eq!(Suite::new(&rules).unwrap_err().to_string(), expected);
    let both = Suite::parse(&broken.replace("min = 0", "mn = 0")).unwrap_err();
    assert_eq!(both.diagnostics().len(), 9, "{both}");
}

#[test]
fn they_come_by_file_and_position_and_unknown_data_is_only_a_warning() {
    let scenario = |name| format!("[[scenario]]\nname = \"{name}\"\nseed = 7\nscript = []\n");
    let hit = r#"{ apply = "Hit", on = "hero", data = { Amount = 1, Amout = 2 } }"#;
    let builder = Rules::builder().file("z.toml", text(hit));
    let suite = Suite::build(builder.file("a/b.toml", scenario("y") + &scenario("x"))).unwrap();
    let found =
        suite.scenarios().iter().map(|it| (it.name(), it.line(), it.test().unwrap().seed()));
    assert!(found.eq([("y", 1, 7), ("x", 5, 7), ("test", 7, 0)]));
    let warning = suite.warnings().iter().find(|it| it.name() == Some("unread_data")).unwrap();
    assert_eq!((warning.line(), warning.suggestion()), (Some(11), Some("Amount")));
}

#[test]
fn allowing_refusals_excuses_only_the_steps_that_name_none() {
    let test = |steps: &str, allow: bool| {
        let text =
            text(steps).replace("script = [", &format!("allow_refusals = {allow}\nscript = ["));
        Suite::parse(&text).unwrap().scenarios()[0].test().is_ok()
    };
    let without_data = r#"{ apply = "Hit", on = "hero" }"#;
    assert!(test(without_data, true) && !test(without_data, false));
    assert!(!test(r#"{ apply = "Hit", on = "hero", refused = "require" }"#, true));
    assert!(!test(r#"{ apply = "Slow", on = "hero", refused = "require" }"#, true));
}

#[test]
fn find_names_a_summoned_entity_that_has_no_name_yet() {
    let rules = r#"
        attribute.Age = {}
        archetype = { Wolf.attributes.Age = 0, Bat = {} }
        ability.Howl.script = [{ summon = "Bat" }, { repeat = 3, do = [{ summon = "Wolf", attributes.Age = "index + 1" }] }]
        [[scenario]]
        name = "a pack"
        script = [
          { spawn = "alpha", archetype = "Wolf" },
          { grant = "Howl", on = "alpha" },
          { activate = "Howl", by = "alpha" },
          { find = "cub", archetype = "Wolf", nth = -1 },
          { find = "elder", archetype = "Wolf" },
          { find = "ghost", archetype = "Wolf", nth = 1, refused = "no_entity" },
          { find = "other", archetype = "Wolf" },
          { expect = ["cub.Age == 3", "elder.Age == 1", "other.Age == 2", "not exists(ghost)"] },
        ]"#;
    tickwright::Suite::parse(rules).unwrap().scenarios()[0].test().unwrap();
}
