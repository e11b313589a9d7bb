//! Matches with links and summons play back, and compare with those of rules that summon otherwise.

use tickwright::{Command, Rules, World};
use tickwright_replay::{Difference, Rebalanced, Recorder, rebalance};

use crate::open;

const RULES: &str = r#"
tick_rate = 10
link = { Owner = {}, Team = {} }
attribute.Health = {}
archetype = { Witch.abilities = ["Raise"], Zombie.attributes.Health = 60, Knight.attributes.Health = 100, Bat = {} }
ability.Raise.script = [{ wait = 0.2 }, { summon = "Zombie", links = { Owner = "source" } }]
effect.Hit.execute = [{ attribute = "Health", add = -10 }]
effect.Curse = { duration = "infinite" }
"#;

/// A witch raises a zombie. Then a knight comes, and the two of them fight.
fn recording() -> (Vec<u8>, World) {
    let mut world = World::new(&Rules::parse(RULES).unwrap());
    let witch = world.spawn("Witch").unwrap();
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
    world.run(Command::activate("Raise", witch)).unwrap();
    (0..5).for_each(|_| recorder.record(world.step()).unwrap());
    let zombie = world.linked(witch, "Owner").next().unwrap();
    let knight = world.spawn_with(Command::spawn("Knight").linked("Team", witch)).unwrap();
    world.run(Command::link("Team", zombie, witch).first()).unwrap();
    world.run(Command::apply("Hit", knight).by(witch)).unwrap();
    world.run(Command::apply("Hit", zombie).by(knight)).unwrap();
    let curse = world.run(Command::apply("Curse", knight).by(knight)).unwrap().handle().unwrap();
    world.run(Command::remove_instance(curse)).unwrap();
    (0..5).for_each(|_| recorder.record(world.step()).unwrap());
    (recorder.finish().unwrap(), world)
}

fn under(rules: &str) -> (Rebalanced, Vec<String>) {
    assert_ne!(rules, RULES);
    let rebalanced = rebalance(open(&recording().0), &Rules::parse(rules).unwrap()).unwrap();
    let words = |it: &Difference| {
        let [old, new] = it.values.each_ref().map(|it| it.as_deref().unwrap_or("none"));
        format!("{} {}: {old} -> {new}", it.archetype.as_deref().unwrap(), it.field)
    };
    let ending = rebalanced.ending.iter().map(words).collect();
    (rebalanced, ending)
}

#[test]
fn a_player_seeks_to_before_a_summons_and_back() {
    let (bytes, end) = recording();
    let mut player = open(&bytes);
    assert_eq!(player.verify().unwrap().checksum, end.checksum());
    assert_eq!(player.seek(1).unwrap().entity_count(), 1);
    assert_eq!(player.seek(10).unwrap().checksum(), end.checksum());
}

#[test]
fn commands_follow_their_entities_when_the_new_rules_summon_more() {
    let (rebalanced, ending) =
        under(&RULES.replace("{ wait = 0.2 }", "{ summon = 'Bat' }, { wait = 0.2 }"));
    assert_eq!(
        (ending, rebalanced.dropped_commands),
        (vec!["Bat exists: false -> true".into()], 0)
    );
}

#[test]
fn a_later_summons_is_the_same_entity() {
    let (rebalanced, ending) = under(&RULES.replace("0.2", "0.4"));
    assert_eq!((rebalanced.change.unwrap().tick, ending), (2, vec![]));
}

#[test]
fn commands_for_what_is_not_summoned_reach_no_other() {
    let (rebalanced, ending) =
        under(&RULES.replace("summon = \"Zombie\",", "summon = 'Zombie', when = false,"));
    assert_eq!(rebalanced.dropped_commands, 2);
    assert!(ending.contains(&"Zombie exists: true -> false".into()), "{ending:?}");
    assert!(!ending.iter().any(|it| it.starts_with("Knight")), "{ending:?}");
}

#[test]
fn a_link_is_compared_by_name_and_a_spawn_does_without_one_that_is_gone() {
    let (renamed, _) = under(&RULES.replace("Team = {}", "Army.was = ['Team']"));
    assert_eq!((renamed.change, renamed.dropped_commands), (None, 0));
    let (removed, ending) = under(&RULES.replace(", Team = {}", ""));
    assert_eq!(removed.dropped_commands, 1);
    assert_eq!(ending.last().unwrap(), "Knight link Team: #0 -> none");
}
