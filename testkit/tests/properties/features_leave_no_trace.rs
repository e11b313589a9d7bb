//! Whatever the order of requests and spawns, features that have gone leave nothing behind.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use tickwright::{Action, Command, Entity, FeatureState, Rules, World};

use crate::cases::config;
use crate::model_form;

/// The components overlap with each other and with the archetypes in every kind of gift.
const RULES: &str = r#"
global.Heard = 0
message.Horn = {}
attribute = { Speed = {}, Fuel = { min = 0 }, Heat = { max = "Fuel" } }

effect.Haste = { duration = "infinite", stacking.by = "target", modifiers = [{ attribute = "Speed", multiply = 1.1 }] }
effect.Thrust = { duration = "infinite", grants = ["Can.Fly"], abilities = ["Hover"], modifiers = [{ attribute = "Speed", add = "target.Fuel" }] }
effect.Ears = { duration = "infinite", listen = [{ message = "Horn", do = [{ set_global = "Heard", value = 1 }] }] }
effect.Wake = { duration = "infinite", while = "has(target, Airborne)", cues = ["Cue.Wake"], grants = ["Loud"] }
effect.Curse = { duration = "infinite", feature = "Storm" }

ability.Hover = { grants = ["Airborne"], retrigger = "parallel", script = [{ wait_for = "Horn" }, { set_global = "Heard", value = 1 }] }
ability.Echo = { trigger.message = "Horn", script = [{ set_global = "Heard", value = 1 }] }

component.Jetpack = { attributes = { Fuel = 50, Speed = 1 }, effects = ["Thrust", "Haste", "Wake"] }
component.Wings = { attributes = { Fuel = 5, Heat = 9 }, tags = ["Can.Fly"], abilities = ["Hover"], effects = ["Haste"] }
component.Radio = { tags = ["Loud"], abilities = ["Echo"], effects = ["Ears"] }
component.Boots = { effects = ["Haste"] }

archetype.Pawn = { attributes.Speed = 10 }
archetype.Angel = { extends = "Pawn", tags = ["Can.Fly"], effects = ["Haste"], components = ["Boots"] }
archetype.Statue = { extends = "Pawn", receiver = false }

feature.Flight.add = [{ component = "Jetpack", to = "Pawn" }, { component = "Boots", to = "Pawn" }]
feature.Signals = { waits = ["loading"], add = [{ component = "Radio", to = "Pawn" }, { component = "Jetpack", to = "Angel" }] }
feature.Storm = { requires = ["Flight", "Signals"], waits = ["activating"], add = [{ component = "Wings", to = "Angel" }] }
"#;

/// Dependents first.
const FEATURES: &[&str] = &["Storm", "Signals", "Flight"];
const COMPONENTS: &[&str] = &["Jetpack", "Wings", "Radio", "Boots"];
const ARCHETYPES: &[&str] = &["Pawn", "Angel", "Statue"];

fn command() -> impl Strategy<Value = Command> {
    use FeatureState::{Active, Installed, Loaded, Registered};
    let (feature, entity) = (|| select(FEATURES), || (0..4u64).prop_map(Entity::from_bits));
    let request = || (select(COMPONENTS), select(ARCHETYPES));
    prop_oneof![
        4 => select(ARCHETYPES).prop_map(Command::spawn),
        1 => entity().prop_map(Command::despawn),
        6 => feature().prop_map(|feature| Command::feature(feature, Active)),
        3 => (feature(), select(&[Installed, Registered, Loaded][..])).prop_map(|(feature, to)| Command::feature(feature, to)),
        6 => feature().prop_map(Command::feature_ready),
        1 => feature().prop_map(Command::feature_failed),
        1 => feature().prop_map(Command::feature_cancel),
        2 => request().prop_map(|(component, to)| Command::request(component, to)),
        2 => request().prop_map(|(component, to)| Command::release(component, to)),
        3 => entity().prop_map(|entity| Command::activate("Hover", entity)),
        2 => entity().prop_map(|entity| Command::apply("Curse", entity)),
    ]
}

fn entities(world: &World) -> Vec<String> {
    world.entities().flat_map(|id| model_form::entity(world, id)).collect()
}

fn lower_all(world: &mut World, highest: FeatureState) {
    for &feature in FEATURES {
        world.run(Command::feature_cancel(feature)).unwrap();
        world.run(Command::feature_within(feature, FeatureState::Terminal..=highest)).unwrap();
    }
}

#[test]
fn activating_and_deactivating_leaves_nothing_behind() {
    let rules = Rules::parse(RULES).unwrap();
    proptest!(config(200), |(commands in vec(command(), 0..60))| {
        let (mut world, mut untouched) = (World::new(&rules), World::new(&rules));
        for command in &commands {
            _ = world.run(command.clone());
            if matches!(command.action(), Action::Spawn { .. } | Action::Despawn { .. }) {
                _ = untouched.run(command.clone());
            }
        }
        for command in &commands {
            if let Action::Request { component, archetype, .. } = command.action() {
                world.run(Command::release(component.clone(), archetype.clone())).unwrap();
            }
        }

        lower_all(&mut world, FeatureState::Loaded);
        // A feature's own effects stay until it is unloaded.
        let mut deactivated = entities(&world);
        deactivated.retain(|fact| !fact.starts_with("effect curse"));
        prop_assert_eq!(deactivated, entities(&untouched));
        world.run(Command::broadcast("Horn")).unwrap();
        prop_assert_eq!(world.global("Heard"), Some(0.into()));

        lower_all(&mut world, FeatureState::Registered);
        prop_assert_eq!(entities(&world), entities(&untouched));
        prop_assert_eq!(world.validate(), Ok(()));
    });
}
