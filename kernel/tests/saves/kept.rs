//! What was done is kept, and what is derived follows the new rules.

use tickwright::{Command, FeatureState, World};

use crate::{hero_in, migrated, patch, refusal, run, ticks_left, value, wait};

const RULES: &str = r#"
tick_rate = 10
[attribute]
Health = { base = 20, min = 0, max = "MaxHealth", on_change = [{ set = "Hooks", add = 1 }] }
MaxHealth = { base = 20 }
Power = { base = 10 }
Luck = {}
Hooks = {}

[effect.Vigor]
duration = 9
grants = ["Strong"]
modifiers = [{ attribute = "MaxHealth", add = 10 }]
execute = [{ attribute = "Hooks", add = 100 }]
on_apply = [{ set = "Hooks", add = 1000 }]
stacking = { limit = 5, expiry = "drop_one" }

[effect.Charm]
duration = "infinite"
modifiers = [
  { attribute = "Luck", add = "snapshot(random())" },
  { attribute = "Power", add = "snapshot(random())" },
]

[effect.Burn]
duration = 5
period = 1
execute = [{ attribute = "Health", add = "-snapshot(source.Power) / 10" }]

[ability.Flex]
trigger = { tag_added = "Strong" }
script = [{ set = "Hooks", add = 10000 }]

[ability.Channel]
cooldown = 4
grants = ["Busy"]
script = [{ cue = "Begin" }, { wait = 2 }, { set = "Luck", add = "snapshot(source.Power)" }]
on_cancel = [{ set = "Luck", value = -1 }]
"#;

/// Health is 28 of a buffed 30, and everything has run for 0.3 seconds.
fn busy() -> (World, tickwright::Entity) {
    let (mut world, hero) = hero_in(RULES);
    let grants = ["Flex", "Channel"].map(|ability| Command::grant(ability, hero));
    let effects = ["Vigor", "Burn", "Charm"].map(|effect| Command::apply(effect, hero));
    run(&mut world, grants.into_iter().chain([Command::activate("Channel", hero)]).chain(effects));
    run(&mut world, [Command::set("Health", hero, 28), Command::set("Power", hero, 50)]);
    wait(&mut world, 3);
    (world, hero)
}

#[test]
fn a_patch_to_nothing_that_is_used_changes_no_bit_and_runs_nothing() {
    let (mut world, hero) = busy();
    for text in [RULES.into(), format!("{RULES}\n[effect.Zzz]")] {
        let (opened, report) = migrated(&world, &text);
        assert_eq!((opened.checksum(), report), (world.checksum(), vec![]));
        assert_eq!(
            (opened.last_frame(), opened.open_frame()),
            (world.last_frame(), world.open_frame())
        );
        assert_eq!(value(&opened, hero, "Health"), 28);
    }
    let mut opened = migrated(&world, &format!("{RULES}\n[effect.Zzz]")).0;
    (0..100).for_each(|_| assert_eq!(opened.step(), world.step()));
}

#[test]
fn times_and_phases_are_kept_in_seconds() {
    let (world, hero) = busy();
    let (mut world, report) = migrated(&world, &patch(RULES, &[("rate = 10", "rate = 30")]));
    assert_eq!(ticks_left(&world, hero), [Some(111), Some(261), Some(141), None]);
    assert_eq!((world.running(hero).next().unwrap().ticks_left, report), (Some(51), vec![]));
    wait(&mut world, 20);
    assert_eq!(value(&world, hero, "Health"), 28);
    wait(&mut world, 1);
    assert_eq!(value(&world, hero, "Health"), 27);

    let (mut world, hero) = hero_in(RULES);
    run(&mut world, [Command::apply("Vigor", hero).stacks(2)]);
    let mut world = migrated(&world, &patch(RULES, &[("rate = 10", "rate = 1")])).0;
    wait(&mut world, 9);
    assert_eq!((world.stacks(hero, "Vigor"), ticks_left(&world, hero)), (1, vec![Some(9)]));
}

#[test]
fn someone_who_lives_only_through_a_buff_survives() {
    let text = r#"
        attribute.Health = { base = 0 }
        effect.Alive = { duration = "infinite", until = "target.Health <= 0", on_end = [{ despawn = "target" }] }
        effect.Spirit = { duration = 9, modifiers = [{ attribute = "Health", add = 5 }] }"#;
    let (mut world, hero) = hero_in(text);
    run(&mut world, [Command::set("Health", hero, 1), Command::apply("Alive", hero)]);
    run(&mut world, [Command::apply("Spirit", hero), Command::set("Health", hero, 0)]);
    assert_eq!(
        value(&migrated(&world, &patch(text, &[("add = 5", "add = 4")])).0, hero, "Health"),
        4
    );

    let (world, report) = migrated(&world, &patch(text, &[("add = 5", "add = 0")]));
    assert_eq!((world.exists(hero), report), (false, vec!["dropped effect Alive".into()]));
}

#[test]
fn snapshots_keep_their_values_wherever_they_move_and_a_new_one_is_taken_now() {
    let (world, hero) = busy();
    let luck = r#"{ attribute = "Luck", add = "snapshot(random())" },"#;
    let first = r#"{ attribute = "Hooks", multiply = "1 + 0 * snapshot(random())" },"#;
    let changes = [
        (luck, first),
        ("\" },\n]", &format!("\" }},\n{luck}\n]")),
        ("period = 1", "period = 1\nlet = ['now = snapshot(source.Power * 1)']"),
        ("/ 10\" }]", "/ 10\" }, { attribute = 'MaxHealth', override = 'now' }]"),
    ];
    let (mut opened, report) = migrated(&world, &patch(RULES, &changes));
    assert_eq!(report, ["added effect Burn", "added effect Charm"]);
    for attribute in ["Luck", "Power"] {
        assert_eq!(value(&opened, hero, attribute), value(&world, hero, attribute));
    }
    wait(&mut opened, 7);
    assert_eq!(value(&opened, hero, "Health"), 27);
    // That is its power without the charm, which was not yet in place when it was taken.
    assert_eq!(opened.base(hero, "MaxHealth"), Some(50.into()));
}

#[test]
fn a_running_ability_is_cancelled_only_if_its_script_changed_before_its_step() {
    let (world, hero) = busy();
    for change in [
        ("wait = 2", "wait = 9"),
        ("Power)\" }]\non_cancel", "Power)\" }, { wait = 1 }]\non_cancel"),
    ] {
        let (mut world, report) = migrated(&world, &patch(RULES, &[change]));
        wait(&mut world, 17);
        assert_eq!((world.base(hero, "Luck"), report), (Some(10.into()), vec![]));
    }
    for change in [("\"Begin\"", "\"Start\""), ("{ wait = 2 }", "{ wait = 1 }, { wait = 2 }")] {
        let (world, report) = migrated(&world, &patch(RULES, &[change]));
        assert_eq!(report, ["cancelled ability Channel"]);
        assert_eq!(
            (world.base(hero, "Luck"), world.has_tag(hero, "Busy")),
            (Some((-1).into()), false)
        );
    }
}

#[test]
fn stacks_and_bases_are_cut_to_new_limits() {
    let (mut world, hero) = busy();
    run(&mut world, [Command::apply("Vigor", hero).stacks(3), Command::set("Health", hero, 55)]);
    run(&mut world, [Command::apply("Burn", hero), Command::apply("Burn", hero)]);
    let changes = [("limit = 5", "limit = 2"), ("period = 1", "period = 1\nstacking = {}")];
    let (world, report) = migrated(&world, &patch(RULES, &changes));
    assert_eq!(report, ["cut attribute Health", "cut effect Burn", "cut effect Vigor"]);
    assert_eq!((world.stacks(hero, "Vigor"), value(&world, hero, "Health")), (2, 40.into()));
    assert_eq!((world.stacks(hero, "Burn"), ticks_left(&world, hero).len()), (3, 4));
}

#[test]
fn a_duration_or_a_period_that_is_new_starts_now() {
    let (world, hero) = busy();
    let changes = [
        ("\"infinite\"", "2\nperiod = 0.5\ncues = ['Beat']"),
        ("duration = 5", "duration = 'infinite'"),
    ];
    let world = migrated(&world, &patch(RULES, &changes)).0;
    assert_eq!(ticks_left(&world, hero)[2..], [None, Some(20)]);
    assert_eq!(world.effects(hero).last().unwrap().ticks_to_period, Some(5));
}

#[test]
fn new_data_needs_a_default_and_an_instance_cannot_become_instant() {
    let (world, _) = busy();
    let reads = patch(RULES, &[("add = 10 }", "add = 'data.Bonus' }")]);
    assert!(refusal(&world, &reads).contains("Vigor now reads it"));
    let has_default = patch(&reads, &[("duration = 9", "duration = 9\ndata = { Bonus = 10 }")]);
    assert_eq!(migrated(&world, &has_default).1, ["added data name Bonus"]);

    let instant = patch(RULES, &[("duration = 5\nperiod = 1", "")]);
    assert!(refusal(&world, &instant).contains("it is now instant"));
    assert_eq!(
        migrated(&world, &format!("removed = ['Burn']\n{instant}")).1,
        ["dropped effect Burn"]
    );
}

#[test]
fn what_was_kept_of_a_despawned_source_is_found_again() {
    let text = r#"
        attribute = { Armor = {}, Power = { base = 7 }, Rage = { base = 3 } }
        effect.Hex = { duration = 9, modifiers = [{ attribute = "Armor", add = "source.Rage + 10 * snapshot(source.Power)" }] }"#;
    let (mut world, hero) = hero_in(text);
    let witch = world.spawn_with(Command::spawn_plain()).unwrap();
    run(&mut world, [Command::apply("Hex", hero).by(witch), Command::despawn(witch)]);
    let swapped = "100 * snapshot(source.Rage) + source.Power + source.Armor";
    let (world, report) =
        migrated(&world, &patch(text, &[("source.Rage + 10 * snapshot(source.Power)", swapped)]));
    assert_eq!(
        (value(&world, hero, "Armor"), report),
        (307.into(), vec!["added effect Hex".into()])
    );
}

#[test]
fn features_catch_up_with_the_new_rules() {
    let text = "feature = { Mode = {}, Maps = {}, Slow = { waits = ['loading'] } }";
    let (mut world, _) = hero_in(text);
    run(&mut world, ["Mode", "Slow"].map(|it| Command::feature(it, FeatureState::Active)));
    let text = "feature = { Mode.requires = ['Maps'], Maps = {}, Slow = {}, New.start = 'active' }";
    let (world, report) = migrated(&world, text);
    assert_eq!(report, ["added feature New"]);
    assert_eq!(
        ["Maps", "Slow", "New"].map(|it| world.feature(it)),
        [Some(FeatureState::Active); 3]
    );
}

#[test]
fn an_effect_that_comes_to_read_its_source_reads_one_that_has_gone_as_0() {
    let text = r#"
        attribute = { Armor = {}, Power = { base = 7 } }
        effect.Hex = { duration = 9, modifiers = [{ attribute = "Armor", add = 1 }] }"#;
    let reading = patch(text, &[("add = 1", "add = '1 + source.Power'")]);
    let (mut world, hero) = hero_in(text);
    let witch = world.spawn_with(Command::spawn_plain()).unwrap();
    run(&mut world, [Command::apply("Hex", hero).by(witch)]);
    let (opened, report) = migrated(&world, &reading);
    assert_eq!((value(&opened, hero, "Armor"), report), (8.into(), vec![]));
    run(&mut world, [Command::despawn(witch)]);
    let (opened, report) = migrated(&world, &reading);
    assert_eq!(
        (value(&opened, hero, "Armor"), report),
        (1.into(), vec!["added effect Hex".into()])
    );
    assert_eq!(migrated(&world, &patch(text, &[("add = 1", "add = 2")])).1, [""; 0]);
}

#[test]
fn an_effect_is_on_without_its_while_and_a_run_ends_without_its_tag() {
    let text = r#"
        effect.Sleep = { duration = 9, while = "has(target, Tired)" }
        effect.Fever = { duration = 9, grants = ["Hot"] }
        ability.Sweat = { trigger = { tag_present = "Hot" }, script = [{ wait = 9 }] }"#;
    let (mut world, hero) = hero_in(text);
    run(&mut world, [Command::grant("Sweat", hero)]);
    run(&mut world, ["Sleep", "Fever"].map(|it| Command::apply(it, hero)));
    let opened = migrated(&world, &patch(text, &[(r#", while = "has(target, Tired)""#, "")])).0;
    assert!(opened.effects(hero).all(|it| !it.inhibited));
    assert_eq!(opened.running(hero).count(), 1);
    let opened = migrated(&world, &patch(text, &[(r#"["Hot"]"#, "['Cold']")])).0;
    assert_eq!(opened.running(hero).count(), 0);
}
