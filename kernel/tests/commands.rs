//! Commands as values: their options, their bytes and their wording.

use tickwright::{Command, Entity, FeatureState, Reason, Rules, World};

const RULES: &str = r#"
attribute.Health = { base = 100 }
archetype.Hero = {}
effect.Chill = { duration = 5, tags = ["Debuff"], data = { Power = 1 } }
ability.Dash = {}
feature.Winter = {}
"#;

fn parties() -> (Entity, Entity) {
    (Entity::from_bits(0), Entity::from_bits(1))
}

#[test]
fn a_command_is_worded_with_every_option() {
    let (rules, (hero, witch)) = (Rules::parse(RULES).unwrap(), parties());
    let name = |entity| if entity == hero { "hero" } else { "witch" }.to_string();
    for (command, words) in [
        (
            Command::spawn("Hero").named("ann").base("Health", 5),
            "spawn an entity (archetype Hero) (name ann) (Health 5)",
        ),
        (
            Command::apply("Chill", hero).by(witch).level(3).stacks(2).data("Power", 40),
            "apply Chill x2 (level 3) (Power 40) on hero by witch",
        ),
        (
            Command::remove_matching("Debuff", hero).stacks(1).from_source(witch).newest(2),
            "remove what matches `Debuff` (stacks 1) (from witch) (newest 2) on hero",
        ),
        (
            Command::activate("Dash", hero).targets([hero, witch]),
            "activate Dash (targets hero, witch) on hero",
        ),
        (Command::feature("Winter", FeatureState::Loaded), "feature Winter to [loaded, loaded]"),
    ] {
        assert_eq!(command.describe(&rules, name), words);
        assert_eq!(command.resolve(&rules).unwrap().describe(&rules, name), words);
    }
}

#[test]
fn a_refusal_names_the_first_option_that_does_not_belong() {
    let mut world = World::new(&Rules::parse(RULES).unwrap());
    let hero = world.spawn("Hero").unwrap();
    let set = || Command::set("Health", hero, 1);
    for (command, option) in [
        (set().level(1).stacks(1), "level"),
        (set().stacks(1), "stacks"),
        (set().data("Power", 1), "data"),
        (set().targets([hero]), "targets"),
        (set().from_source(hero), "from_source"),
        (set().oldest(1), "oldest"),
        (set().base("Health", 1), "base"),
        (set().named("ann"), "named"),
    ] {
        let refusal = world.run(command).unwrap_err();
        assert_eq!(refusal.reason(), Reason::Invalid);
        assert!(refusal.to_string().ends_with(&format!("option {option:?}")), "{refusal}");
    }
}

#[test]
fn the_first_byte_is_the_number_in_the_table() {
    let (hero, _) = parties();
    assert_eq!(Command::spawn_plain().to_bytes()[0], 0);
    assert_eq!(Command::adjust("Debuff", hero, 1).to_bytes()[0], 5);
    assert_eq!(Command::extension_event("Debuff", hero).to_bytes()[0], 25);
}
