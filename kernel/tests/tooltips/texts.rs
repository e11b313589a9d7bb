//! A text shows the numbers that play gives.

use tickwright::{Casting, Command, Reason, Rules, Tooltip, World};

use crate::{duel, num};

fn text(world: &World, kind: &str, name: &str, casting: &Casting) -> String {
    text_of(world.tooltip(kind, name, casting).ok())
}

fn text_of(tooltip: Option<Tooltip>) -> String {
    tooltip.unwrap().text("text").unwrap().into()
}

const FIRE: &str = r#"
    tick_rate = 10
    attribute = { Health.base = 1000, Mana.base = 100, Power.base = 10, Armor.base = 25 }
    curve.Growth.points = [[1, 10], [5, 50]]
    formula.mitigated = { args = ["amount"], value = "amount * 100 / (100 + target.Armor)" }

    [effect.Kindling]
    duration = "infinite"
    modifiers = [{ attribute = "Power", add = 30, source_tags = "Fire" }]

    [effect.Hit]
    let = ["dealt = mitigated(data.Amount)"]
    execute = [{ attribute = "Health", add = "-dealt" }]

    [effect.Burn]
    tags = ["Fire"]
    duration = "2.04 + level"
    period = 1
    data = { Heat = 1 }
    stacking = { limit = 3 }
    modifiers = [{ attribute = "Mana", multiply = 0.9 }]
    execute = [{ attribute = "Health", add = "-snapshot(source.Power) * data.Heat" }]
    ui.text = "{-execute.Health} every {period} s for {duration} s; {1 - modifiers.Mana:%} of Mana"

    [ability.Fireball]
    tags = ["Fire"]
    let = ["damage = curve(Growth, level) + qualified(source.Power)"]
    cost = { Mana = "10 * level" }
    cooldown = 1.26
    script = [
      { apply = "Hit", data = { Amount = "damage" } },
      { apply = "Burn", level = "level + 1", stacks = 2, data = { Heat = 0.5 } },
    ]
    ui.text = "{damage} ({Hit.dealt}), {-Burn.execute.Health} for {Burn.duration}; {cost.Mana}, {cooldown}"
"#;

#[test]
fn an_ability_says_what_casting_it_then_does() {
    let (mut world, mage, orc) = duel(FIRE);
    world.run(Command::apply("Kindling", mage)).unwrap();
    world.run(Command::grant("Fireball", mage).level(2)).unwrap();
    let said = text(&world, "ability", "Fireball", &Casting::by(mage).on(orc));
    assert_eq!(said, "60 (48), 40 for 5; 20, 1.3");

    world.run(Command::activate("Fireball", mage).on(orc)).unwrap();
    assert_eq!(
        [world.get(orc, "Health"), world.get(mage, "Mana")],
        [952, 80].map(|it| Some(it.into()))
    );
    assert_eq!(world.cooldown(mage, "Fireball").on_grid(), num("1.3"));
    assert_eq!(world.effects(orc).next().unwrap().duration, Some(5.into()));
    (0..10).for_each(|_| _ = world.step());
    assert_eq!(world.get(orc, "Health"), Some(912.into()));
}

#[test]
fn what_is_not_given_is_not_made_up() {
    let (mut world, mage, orc) = duel(FIRE);
    let said = |world: &World, casting| text(world, "ability", "Fireball", &casting);
    assert_eq!(said(&world, Casting::by(mage).level(5)), "60 (?), 10 for 8; 50, 1.3");
    assert_eq!(said(&world, Casting::default()), "? (?), ? for 4; 10, 1.3");
    world.run(Command::despawn(orc)).unwrap();
    assert_eq!(said(&world, Casting::by(mage).on(orc)), "20 (?), 10 for 4; 10, 1.3");

    let (world, a, b) = duel(
        r#"attribute.Armor.base = 4
        effect.Hit.execute = [{ attribute = "Armor", add = "data.Amount" }]
        effect.Hit.ui.text = "{data.Amount} {if(exists(target), target.Armor, 0)}""#,
    );
    assert_eq!(text(&world, "effect", "Hit", &Casting::by(a)), "? 0");
    assert_eq!(text(&world, "effect", "Hit", &Casting::by(a).on(b).data("Amount", 3)), "3 4");
}

#[test]
fn an_instance_shows_its_own_level_stacks_data_and_snapshots() {
    let (mut world, mage, orc) = duel(FIRE);
    let burn = Command::apply("Burn", orc).by(mage).level(3).stacks(2).data("Heat", 2);
    let casting = Casting::by(mage).on(orc).level(3).stacks(2).data("Heat", 2);
    let before = text(&world, "effect", "Burn", &casting);
    assert_eq!(before, "40 every 1 s for 5 s; 20% of Mana");
    let handle = world.run(burn).unwrap().handle().unwrap();
    world.run(Command::set("Power", mage, 99)).unwrap();
    assert_eq!(text_of(world.tooltip_of(handle)), before);
    assert!(text(&world, "effect", "Burn", &casting.stacks(9)).starts_with("594 "));
    (0..50).for_each(|_| _ = world.step());
    assert_eq!((world.get(orc, "Health"), world.tooltip_of(handle)), (Some(800.into()), None));
}

#[test]
fn an_instance_shows_what_it_rolled_and_what_it_kept_of_its_source() {
    let (mut world, smith, hero) = duel(
        r#"attribute = { Attack = {}, Skill.base = 7, Luck.base = 3 }
        [effect.Sword]
        duration = 9
        modifiers = [
          { attribute = "Attack", add = "snapshot(roll(1, 1000))" },
          { attribute = "Luck", add = "source.Skill" },
        ]
        ui.text = "{modifiers.Attack} {snapshot(roll(1, 1000))} {modifiers.Luck} {source.Luck} {snapshot(source.Luck)} {time_left}""#,
    );
    assert_eq!(text(&world, "effect", "Sword", &Casting::by(smith).on(hero)), "? ? 7 3 3 ?");
    let handle = world.run(Command::apply("Sword", hero).by(smith)).unwrap().handle().unwrap();
    let attack = world.get(hero, "Attack").unwrap();
    assert_eq!(text_of(world.tooltip_of(handle)), format!("{attack} {attack} 7 3 ? 9"));
    world.run(Command::despawn(smith)).unwrap();
    assert_eq!(text_of(world.tooltip_of(handle)), format!("{attack} {attack} 7 ? ? 9"));
}

#[test]
fn an_applied_effect_has_the_parties_of_its_action() {
    let (mut world, a, b) = duel(
        r#"attribute = { Health.base = 100, Power.base = 1 }
        link.Owner = {}
        effect.Heal = { let = ["healed = target.Health + source.Power"], execute = [{ attribute = "Health", add = "healed" }] }
        effect.Hurt.extends = "Heal"
        effect.Pet.extends = "Heal"
        effect.Timed = { duration = 9, stacking.max_duration = 4 }
        [ability.Drain]
        script = [
          { apply = "Heal", on = "source", by = "target" },
          { on = "targets", do = [{ apply = "Hurt" }] },
          { apply = "Pet", on = "linked(source, Owner)" },
          { apply = "Timed", duration = 6 },
        ]
        ui.text = "{Heal.healed} {Hurt.healed} {Pet.healed} {Timed.duration} {sum(linked(source, Owner), target.Health * level)}""#,
    );
    world.run(Command::set("Health", b, 50)).unwrap();
    world.run(Command::set("Power", b, 2)).unwrap();
    world.run(Command::link("Owner", b, a)).unwrap();
    assert_eq!(text(&world, "ability", "Drain", &Casting::by(a).on(b).level(3)), "102 51 ? 4 150");
}

#[test]
fn a_text_chooses_its_decimals() {
    for (written, shown) in [
        ("{10 / 3} {100} {0} {-0.5}", "3.3333 100 0 -0.5"),
        ("{2.5:0} {-2.5:0} {100:0} {-0.4:0} {0.995:2} {3:1}", "3 -3 100 0 1.00 3.0"),
        ("{0.125:%} {0.125:0%} { 1 / 3 : 1% } {1:%}", "12.5% 13% 33.3% 100%"),
        ("{-2147483647:%}", "-214748364700%"),
        ("{{{1}}} {{é}} a: b", "{1} {é} a: b"),
    ] {
        let (world, ..) = duel(&format!("attribute.A.ui.text = '{written}'"));
        assert_eq!(text(&world, "attribute", "A", &Casting::default()), shown);
    }
}

#[test]
fn the_values_fill_a_translation() {
    let (world, mage, _) = duel(FIRE);
    let tooltip = world.tooltip("ability", "fireball", &Casting::by(mage)).unwrap();
    assert_eq!([tooltip.value("damage"), tooltip.value("Hit.dealt")], [Some(20.into()), None]);
    assert_eq!(tooltip.values.len(), 6);
    assert_eq!(tooltip.fill("{cooldown:2} s, {damage} Schaden").unwrap(), "1.30 s, 20 Schaden");
    assert_eq!([tooltip.fill("{level}"), tooltip.fill("{damage")], [None, None]);
}

#[test]
fn an_heir_takes_the_keys_that_it_lacks_and_shows_its_own_numbers() {
    let (world, ..) = duel(
        r#"
        effect.Potion = { duration = 5, ui = { icon = "flask", text = "{duration} s", name = { en = "Potion", de = "Trank" } } }
        effect.Tonic.extends = "Potion"
        effect.Elixir = { extends = "Tonic", duration = 8, ui.name.en = "Elixir" }
        ability.Bolt = { cooldown = 1, ui = { icon = "bolt", text = "{cooldown}" } }
        ability.Storm = { extends = "Bolt", cooldown = 2, ui.icon = "storm" }
        archetype.Unit.ui = { size = 2, flies = false, moods = ["calm", "angry"] }
        archetype.Bat = { extends = "Unit", ui = { flies = true, moods = ["shy"] } }"#,
    );
    let all = |kind, name| {
        let texts = world.tooltip(kind, name, &Casting::default()).unwrap().texts;
        texts.iter().map(|(key, text)| format!("{key}={text}")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(all("effect", "Elixir"), "icon=flask name.en=Elixir text=8 s");
    assert_eq!(all("ability", "Storm"), "icon=storm text=2");
    assert_eq!(all("archetype", "Bat"), "flies=true moods.0=shy size=2");
    assert_eq!(
        world.rules().definition("effect", "Tonic").unwrap().text("text"),
        Some("{duration} s")
    );
}

#[test]
fn every_kind_of_definition_has_texts() {
    let rules = include_str!("../../../tests/golden/format-2/rules/texts/rules.toml");
    let world = World::new(&Rules::parse(rules).unwrap());
    let all = world.rules().definitions();
    assert_eq!(all.len(), 13);
    for (kind, name) in all.iter().map(|it| (it.kind(), it.name())) {
        let tooltip = world.tooltip(kind, name, &Casting::default()).unwrap();
        assert_eq!(tooltip.text("name"), Some(kind));
    }
    let ask = |kind, name, casting| world.tooltip(kind, name, &casting).map_err(|it| it.reason());
    assert_eq!(ask("effect", "Cooldown.Splash", Casting::default()), Ok(Tooltip::default()));
    assert_eq!(ask("effect", "Splash", Casting::default()), Err(Reason::UnknownName));
    assert_eq!(ask("ability", "Splash", Casting::default().data("X", 1)), Err(Reason::UnknownName));
}
