//! What a game can read for its HUD and tooltips, and what it is told when a command is refused.

use tickwright::{
    AbilityId, AnyId, AttributeId, Command, EffectId, Entity, Event, FeatureId, FeatureState, Num,
    Reason, Rules, Standing, World,
};

fn world() -> (World, Entity) {
    let mut world = World::new(&Rules::parse(include_str!("everything.toml")).unwrap());
    let bird = world.spawn_with(Command::spawn("Bird").named("lark")).unwrap();
    (world, bird)
}

fn num(text: &str) -> Num {
    text.parse().unwrap()
}

#[test]
fn an_effect_shows_its_stacks_time_data_tags_and_cues() {
    let (mut world, bird) = world();
    let outcome = world.run(Command::apply("Curse", bird).stacks(2).data("Slow", 4)).unwrap();
    let handle = outcome.handle().unwrap();
    world.step();

    let curse = world.effect(handle).unwrap();
    assert_eq!(world.rules().name(curse.effect), "Curse");
    assert_eq!((curse.stacks, curse.inhibited, curse.source), (2, false, bird));
    assert_eq!((curse.ticks_left, curse.time_left), (Some(9), Some(num("4.5"))));
    assert_eq!((curse.ticks_to_period, curse.data[0].1), (Some(1), 4.into()));
    let names: Vec<_> = world.tags(bird).map(|(tag, _)| world.rules().name(tag)).collect();
    assert_eq!(names, ["State", "State.Cursed"]);
    assert!(world.cues(bird).eq([(world.rules().id("cue.curse").unwrap(), handle)]));
    assert_eq!(
        (world.base(bird, "Speed"), world.get(bird, "Speed")),
        (Some(100.into()), Some(136.into()))
    );

    world.run(Command::set_data(handle, "Slow", 9)).unwrap();
    assert_eq!(world.get(bird, "Speed"), Some(121.into()));
    assert_eq!((world.name(bird), world.get(bird, "Sped")), (Some("lark"), None));
}

#[test]
fn asking_about_an_ability_changes_nothing_and_names_the_obstacle() {
    let (mut world, bird) = world();
    let sing = || Command::activate("Sing", bird);
    let before = (world.snapshot(), world.open_frame().clone());
    world.can_activate(&sing()).unwrap();
    assert_eq!((world.snapshot(), world.open_frame().clone()), before);

    world.run(sing()).unwrap();
    world.step();
    assert_eq!(world.can_activate(&sing()).unwrap_err().reason(), Reason::Cooldown);
    assert_eq!(world.cooldown(bird, "Sing"), num("3.5"));
    let id: AbilityId = world.rules().id("Sing").unwrap();
    assert!(world.running(bird).map(|run| (run.ability, run.ticks_left)).eq([(id, None)]));

    world.run(Command::remove_matching("Cooldown", bird)).unwrap();
    let refusal = world.can_activate(&sing()).unwrap_err();
    assert_eq!(refusal.culprit(), world.rules().id::<AttributeId>("Mana").map(AnyId::from));
    assert_eq!(refusal.to_string(), "Sing for #0 was refused (cost) because of Mana");

    world.run(Command::grant("Sing", bird).level(3)).unwrap();
    assert!(world.abilities(bird).map(|it| (it.ability, it.level, it.grants)).eq([(
        id,
        3.into(),
        2
    )]));
}

#[test]
fn an_explanation_says_which_modifiers_count_and_why_not() {
    use Standing::{Counts, Inhibited, Outranked, Overridden, Qualified, WhenFalse};
    let (mut world, bird) = world();
    let standings = |world: &World| -> Vec<_> {
        let channels = world.explain(bird, "Speed").unwrap().channels;
        channels.iter().flat_map(|step| &step.modifiers).map(|each| each.standing).collect()
    };
    assert_eq!(standings(&world), [Inhibited, Counts, Outranked, WhenFalse, Qualified, Counts]);
    let speed = world.explain(bird, "Speed").unwrap();
    let steps: Vec<_> =
        speed.channels.iter().map(|step| (step.channel, step.input, step.output)).collect();
    assert_eq!(steps, [(0, 100.into(), 150.into()), (1, 150.into(), num("151.5"))]);
    assert_eq!(
        (speed.unbounded, speed.max, speed.current),
        (151.into(), Some(500.into()), 151.into())
    );

    world.run(Command::add_tag("Mark", bird)).unwrap();
    assert_eq!(standings(&world), [Counts, Overridden, Outranked, Overridden, Qualified, Counts]);
    assert_eq!(world.explain(bird, "Speed").unwrap().current, Num::from(1));
}

#[test]
fn a_failed_feature_names_the_step_and_the_dependency() {
    let (mut world, _) = world();
    world.run(Command::feature("Winter", FeatureState::Active)).unwrap();
    assert!(world.awaits_answer("Storm") && !world.awaits_answer("Winter"));
    world.run(Command::feature_failed("Storm")).unwrap();
    let error = world.feature_error("Winter").unwrap();
    assert_eq!(
        (error.step, error.dependency),
        (FeatureState::WaitingForDependencies, world.rules().id("Storm"))
    );
    assert_eq!(world.feature("Winter"), Some(FeatureState::Installed));
}

#[test]
fn a_forbidden_feature_neither_starts_nor_moves() {
    let rules = world().0.rules().clone();
    let flight: FeatureId = rules.id("Flight").unwrap();
    let built = World::builder(&rules).forbid(flight).build();
    let mut world = World::restore(&rules, &built.snapshot()).unwrap();
    let refusal = world.run(Command::feature(flight, FeatureState::Active)).unwrap_err();
    assert_eq!((refusal.reason(), world.is_forbidden(flight)), (Reason::Forbidden, true));
    assert_eq!(world.feature(flight), Some(FeatureState::UnknownStatus));
}

#[test]
fn a_command_that_makes_no_sense_is_explained_and_leaves_no_trace() {
    let (mut world, bird) = world();
    let foreign: EffectId = {
        let many: String = (0..20).map(|n| format!("[effect.E{n}]\n")).collect();
        Rules::parse(&many).unwrap().ids().last().unwrap()
    };
    let before = world.open_frame().clone();
    for (command, reason, words) in [
        (Command::apply("Kurse", bird), Reason::UnknownName, "no effect \"Kurse\""),
        (Command::apply(foreign, bird), Reason::UnknownName, "effect has an id from other rules"),
        (Command::despawn(bird).level(2), Reason::Invalid, "\"level\""),
        (Command::remove_matching("Debuff and", bird), Reason::Invalid, "invalid"),
        (Command::feature("Storm", FeatureState::Loading), Reason::Invalid, "resting states"),
    ] {
        let refusal = world.run(command).unwrap_err();
        assert_eq!(refusal.reason(), reason);
        assert!(refusal.to_string().contains(words), "{refusal}");
    }
    assert_eq!(*world.open_frame(), before);
}

#[test]
fn a_refusal_at_a_limit_names_the_limit() {
    let rules = "limits = { entities = 1, effects_per_entity = 1 }\neffect.Mark.duration = 1";
    let mut world = World::new(&Rules::parse(rules).unwrap());
    let only = world.spawn_with(Command::spawn_plain()).unwrap();
    world.run(Command::apply("Mark", only)).unwrap();
    let mut refusal = |command| world.run(command).unwrap_err().to_string();
    assert!(refusal(Command::spawn_plain()).ends_with("`entities` under [limits] is 1"));
    assert!(
        refusal(Command::apply("Mark", only)).ends_with("`effects_per_entity` under [limits] is 1")
    );
}

#[test]
fn a_world_can_be_shared_between_threads() {
    let (world, bird) = world();
    let speed = std::thread::scope(|scope| scope.spawn(|| world.get(bird, "Speed")).join());
    assert_eq!(
        speed.unwrap(),
        std::thread::spawn(move || world.get(bird, "Speed")).join().unwrap()
    );
}

#[test]
fn a_spawn_reports_only_the_cycles_that_are_still_cut_when_it_ends() {
    let rules = r#"
        effect.Contrary = { duration = 2, grants = ["Hot"], while = "not has(target, Hot)" }
        effect.Heat = { duration = 1, grants = ["Hot.Very"] }
        archetype.Calmed.effects = ["Contrary", "Heat"]
        archetype.Restless.effects = ["Contrary"]
    "#;
    let mut world = World::new(&Rules::parse(rules).unwrap());
    for (archetype, cuts) in [("Calmed", 0), ("Restless", 1)] {
        world.spawn(archetype).unwrap();
        let events = world.open_frame().events().iter();
        assert_eq!(
            events.filter(|event| event.kind() == tickwright::EventKind::CycleCut).count(),
            cuts
        );
    }
}

#[test]
fn a_cost_is_what_an_activation_then_takes() {
    let rules = Rules::parse(r#"
        tick_rate = 10
        attribute.Mana.base = 7
        ability.Zap = { tags = ["Spell.Storm"], cost = { Mana = "2 * level" }, cooldown = "level / 2" }
    "#).unwrap();
    let mut world = World::new(&rules);
    let mage = world.spawn_with(Command::spawn_plain().named("mage")).unwrap();
    let zap = Command::activate("Zap", mage);
    assert_eq!(world.cost(&zap).unwrap_err().reason(), Reason::NotGranted);

    world.run(Command::grant("Zap", mage).level(3)).unwrap();
    let cost = world.cost(&zap).unwrap();
    assert_eq!(cost.attributes, [(rules.require("Mana").unwrap(), Num::from(6))]);
    assert_eq!((cost.cooldown_ticks, world.cooldown_ticks(mage, "Zap")), (15, 0));
    world.run(zap.clone()).unwrap();
    assert_eq!((world.get(mage, "Mana"), world.cooldown_ticks(mage, "Zap")), (Some(Num::ONE), 15));
    assert_eq!(world.cost(&zap).unwrap(), cost, "though it can no longer be paid");

    let tags = rules.tags(rules.require::<AbilityId>("Zap").unwrap());
    assert!(tags.iter().map(|&tag| rules.name(tag)).eq(["Spell", "Spell.Storm"]));
    assert_eq!((world.find("mage"), world.find("Mage")), (Some(mage), None));
}

#[test]
fn the_last_frame_is_kept_by_a_clone_a_snapshot_and_a_rewind() {
    let (mut world, bird) = world();
    assert!(world.last_frame().is_none());
    let start = world.checkpoint();
    world.attach(b"input");
    let first = world.step().clone();
    let saved = world.checkpoint();
    world.run(Command::set("Mana", bird, 1)).unwrap();
    let second = world.step().clone();
    let told = world.describe(&world.last_frame().unwrap().events()[0]);
    assert!(told.starts_with("lark Mana ") && told.ends_with(" -> 1"), "{told}");
    assert_eq!(world.clone().last_frame(), Some(&second));
    let restored = World::restore(world.rules(), &world.snapshot()).unwrap();
    assert_eq!(restored.last_frame(), Some(&second));
    for _ in 0..2 {
        (0..5).for_each(|_| _ = world.step());
        world.rewind(&saved).unwrap();
        assert_eq!(world.last_frame(), Some(&first));
    }
    world.rewind(&start).unwrap();
    assert_eq!((world.last_frame(), world.open_frame().events()), (None, first.events()));
}

#[test]
fn a_misspelt_name_is_told_with_the_nearest_one() {
    let (mut world, bird) = world();
    let words = r#"these rules have no attribute "Sped"; did you mean "Speed"?"#;
    assert_eq!(world.rules().require::<AttributeId>("Sped").unwrap_err().to_string(), words);
    let refusal = world.run(Command::set("Sped", bird, 1)).unwrap_err();
    assert!(format!("{refusal:?}").ends_with(words), "{refusal:?}");
}

#[test]
fn a_cue_in_a_spawn_tells_the_change_that_its_execution_really_makes() {
    let rules = r#"
        attribute = { Health = { max = "Cap" }, Cap = {} }
        archetype.Giant = { attributes = { Health = 50, Cap = 20 }, effects = ["Hit", "Hit"] }
        effect.Hit = { execute = [{ attribute = "Health", add = -18 }], cues = ["Ouch"] }"#;
    let mut world = World::new(&Rules::parse(rules).unwrap());
    let giant = world.spawn_with(Command::spawn("Giant")).unwrap();
    let changes = world.open_frame().events().iter().filter_map(|event| match event {
        Event::CueExecuted { detail, .. } => Some(detail.change()),
        _ => None,
    });
    assert_eq!(Vec::from_iter(changes), [0, -6].map(Num::from));
    let health = world.rules().require::<AttributeId>("Health").unwrap();
    assert_eq!(world.base(giant, health), Some(14.into()));
}
