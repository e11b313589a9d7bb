//! The example rule set passes its scenarios, and its bots keep a sound and lively fight going.

use std::collections::BTreeSet;

use tickwright::{AbilityId, AnyId, Command, EffectId, Event, EventKind, Suite, World};
use tickwright_simulate::Simulation;
use tickwright_workloads::arena::{self, Bots};

fn suite() -> Suite {
    Suite::load(arena::FOLDER).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn every_scenario_passes() {
    let suite = suite();
    assert_eq!(suite.scenarios()[0].name(), "a knight catches a wounded mage");
    let failures = suite.scenarios().iter().filter_map(|scenario| scenario.test().err());
    let failures: Vec<_> = failures.map(|failure| failure.to_string()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn nothing_is_warned_of() {
    let suite = suite();
    assert_eq!(suite.rules().warnings(), []);
    assert_eq!(suite.warnings(), []);
}

#[test]
#[ignore = "slow without --release"]
fn the_duel_is_fair() {
    let suite = suite();
    let duel = suite.scenarios().iter().find(|it| it.name() == "duel").unwrap();
    let report = Simulation::builder(duel).build().unwrap().run().unwrap();
    assert!(report.is_balanced(), "{}", report.to_lines().join("\n"));
}

#[test]
fn a_seed_fixes_the_match() {
    let rules = arena::rules();
    let checksum = |seed| {
        let (mut world, mut bots) = (World::new(&rules), Bots::new(&rules, seed));
        for _ in 0..600 {
            bots.play(&mut world);
            world.step();
        }
        world.checksum()
    };
    assert_eq!(checksum(1), checksum(1));
    assert_ne!(checksum(1), checksum(2));
}

#[test]
fn rich_heroes_use_everything_and_break_nothing() {
    use_everything(4, 7000);
}

#[test]
#[ignore = "slow without --release"]
fn a_whole_match_uses_everything_and_breaks_nothing() {
    use_everything(30, 0);
}

fn use_everything(minutes: u32, gold: i32) {
    use EventKind::*;
    let suite = suite();
    let rules = suite.rules();
    let (mut world, mut bots) = (World::builder(rules).seed(1).build(), Bots::new(rules, 1));
    bots.play(&mut world);
    for &hero in bots.heroes() {
        world.run(Command::set("Gold", hero, gold)).unwrap();
    }
    let dead = rules.id::<EffectId>("Dead").map(AnyId::from);
    let mut used = BTreeSet::new();
    for minute in 0..minutes {
        let mut deaths = 0;
        for tick in 0..3600 {
            for event in world.step().events() {
                let kind = event.kind();
                let is_fault = matches!(kind, Saturated | DivideByZero | CycleCut | ChainCut);
                assert!(!is_fault, "{event:?} in minute {minute}");
                if let Event::EffectApplied { .. } | Event::AbilityActivated { .. } = event {
                    used.extend(event.subject());
                    deaths += u32::from(event.subject() == dead);
                }
            }
            bots.play(&mut world);
            if tick % 20 == 0 {
                suite.check(&world).unwrap_or_else(|failure| panic!("{failure}"));
            }
        }
        assert!((3..40).contains(&deaths), "{deaths} deaths in minute {minute}");
        world.validate().unwrap();
    }
    let effects = rules.ids::<EffectId>().map(AnyId::from);
    let all = effects.chain(rules.ids::<AbilityId>().map(AnyId::from));
    let unused: Vec<_> = all.filter(|id| !used.contains(id)).map(|id| rules.name(id)).collect();
    assert_eq!(unused, ["Item", "Ultimate"], "only these are there just to be extended");
}
