//! Old matches under changed rules are compared by name.

use tickwright::{Command, Rules, World};
use tickwright_replay::{Difference, Rebalanced, Recorder, ReplayError, rebalance};

use crate::{RULES, hero, new_world, open, record, record_with};

fn under(bytes: &[u8], rules: &str) -> Rebalanced {
    assert_ne!(rules, RULES);
    rebalance(open(bytes), &Rules::parse(rules).unwrap()).unwrap()
}

fn words(difference: &Difference) -> String {
    let [old, new] = difference.values.each_ref().map(|it| it.as_deref().unwrap_or("none"));
    format!("{} {}: {old} -> {new}", difference.name.as_deref().unwrap_or("-"), difference.field)
}

fn first(rebalanced: &Rebalanced) -> (u64, String) {
    let change = rebalanced.change.as_ref().expect("nothing changed");
    (change.tick, words(&change.differences[0]))
}

#[test]
fn comments_letter_case_and_unused_names_change_nothing() {
    let bytes = record(100).0;
    // These sort first, so every id shifts.
    let more = "\n[attribute.Aa]\n[effect.Aa]\ntags = [\"Aa\"]\n[archetype.Aa]\n[feature.Aa]\n";
    for rules in [
        format!("# a comment\n{RULES}"),
        format!("{RULES}{more}"),
        format!("{}{more}", RULES.replace("Speed", "SPEED").replace("Chill", "chill")),
        RULES.replace("global.Wind = 0", "").replace("add = 100", "add = 1"),
    ] {
        let rebalanced = under(&bytes, &rules);
        assert_eq!((rebalanced.change, rebalanced.ending), (None, vec![]));
    }
}

#[test]
fn a_changed_number_gives_the_first_tick_and_the_ending() {
    let slower = RULES.replace("multiply = 0.5", "multiply = 0.25");
    let passing = under(&record(100).0, &slower);
    assert_eq!(first(&passing), (5, "hero Speed: 300 -> 150".into()));
    assert_eq!(passing.ending, []);
    assert_eq!(words(&under(&record(9).0, &slower).ending[0]), "hero Speed: 300 -> 150");

    let longer = under(&record(9).0, &RULES.replace("duration = 2", "duration = 3"));
    assert_eq!(first(&longer), (5, "hero effect Chill.ticks left: 19 -> 29".into()));
    let tougher = under(&record(9).0, &RULES.replace("Health = 100,", "Health = 120,"));
    assert_eq!(first(&tougher), (0, "witch Health: 100 -> 120".into()));
}

#[test]
fn a_change_in_events_alone_is_a_change() {
    let loud =
        under(&record(20).0, &RULES.replace("[effect.Hit]", "[effect.Hit]\ncues = [\"Ow\"]"));
    let (tick, words) = first(&loud);
    assert!(tick == 10 && words.contains("cue_executed Ow"), "{tick} {words}");
}

#[test]
fn commands_for_a_removed_name_are_left_out_and_later_entities_keep_their_numbers() {
    let rules = RULES.replace("[archetype.Witch]\nextends = \"Hero\"", "");
    let rebalanced = under(&record(100).0, &rules);
    assert_eq!(rebalanced.dropped_commands, 1);
    assert!(rebalanced.first_dropped.as_ref().unwrap().contains("\"Witch\""));
    let ending: Vec<_> = rebalanced.ending.iter().map(words).collect();
    assert_eq!(ending, ["witch exists: true -> false"]);
}

#[test]
fn a_handle_follows_its_instance_when_the_new_rules_apply_more_effects() {
    let mut boots = None;
    let also = |world: &mut World, _: &mut _| match world.tick() {
        6 => boots = world.run(Command::apply("Boots", hero())).unwrap().handle(),
        8 => drop(world.run(Command::remove_instance(boots.unwrap())).unwrap()),
        _ => {}
    };
    let bytes = record_with(new_world(), 40, also).0;
    let rules = RULES.replace("duration = 2", "duration = 2\non_apply = [{ apply = \"Mark\" }]");
    let rebalanced = under(&bytes, &format!("{rules}\n[effect.Mark]\nduration = 1"));
    assert_eq!(first(&rebalanced), (5, "hero effect Mark.stacks: none -> 1".into()));
    assert_eq!(rebalanced.ending, []);
}

#[test]
fn a_start_in_mid_match_is_migrated_or_refused_with_its_reason() {
    let bytes = record_with(record(20).1, 40, |_, _| ()).0;
    assert_eq!(under(&bytes, &format!("{RULES}\n[effect.Aa]")).change, None);
    let slower = under(&bytes, &RULES.replace("0.5", "0.4"));
    assert_eq!(first(&slower), (20, "hero Speed: 300 -> 240".into()));
    let refused = rebalance(open(&bytes), &Rules::parse(&RULES.replace("Chill", "Cold")).unwrap());
    assert!(matches!(refused, Err(ReplayError::StartsFromSnapshot { tick: 20, .. })));
}

const SHOTS: &str = r#"
attribute = { Health = { base = 100 }, Power = { base = 7 }, Skill = { base = 2 } }
[effect.Arrow]
execute = [{ attribute = "Health", add = "-snapshot(source.Power)" }, { attribute = "Skill", add = 1 }]
"#;

#[test]
fn a_spec_finds_its_snapshots_and_a_rename_is_no_change() {
    let mut world = World::new(&Rules::parse(SHOTS).unwrap());
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
    let [archer, knight] = [0; 2].map(|_| world.spawn_with(Command::spawn_plain()).unwrap());
    let shot = world.make_spec(Command::spec("Arrow", archer)).unwrap();
    world.run(Command::despawn(archer)).unwrap();
    world.run(Command::apply_spec(shot, knight)).unwrap();
    recorder.record(world.step()).unwrap();
    let bytes = recorder.finish().unwrap();

    let renamed =
        SHOTS.replace("Health", "Vigor").replace("Vigor = {", "Vigor = { was = 'Health',");
    for rules in [
        format!("{SHOTS}let = ['x = snapshot(source.Skill)']"),
        format!("{}was = ['Arrow']", renamed.replace("Arrow", "Bolt")),
    ] {
        let rebalanced = under(&bytes, &rules);
        assert_eq!(
            (rebalanced.change, rebalanced.ending, rebalanced.dropped_commands),
            (None, vec![], 0)
        );
    }
    let harder = format!(
        "{}was = ['Arrow']",
        renamed.replace("Arrow", "Bolt").replace("\"-snap", "\"-2 * snap")
    );
    assert_eq!(first(&under(&bytes, &harder)), (1, "- Vigor: 93 -> 86".into()));
}
