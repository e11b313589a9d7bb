//! After every step, the kernel shows the same state and has reported the same events as the model.

use std::cell::RefCell;
use std::collections::BTreeMap;

use tickwright::{EventKind, FeatureState, Reason};
use tickwright_testkit::model::{PATHS, Rules};
use tickwright_testkit::{Case, Playable};

use crate::cases::{check, generator, seeds};
use crate::side_by_side::{Paths, play};

/// Enough cases to reach every path.
const USUAL: u64 = 150;

fn case(seed: u64) -> Case {
    generator().whole_language(seed % 8 == 7).case(seed)
}

pub fn agree(case: &Case) -> Result<Paths, String> {
    agree_with(&case.playable().ok_or("the case is not playable")?, case)
}

pub fn agree_with(playable: &Playable, in_model: &Case) -> Result<Paths, String> {
    play(playable, &Rules::parse(&in_model.text()).map_err(|error| error.to_string())?)
}

#[test]
fn the_kernel_agrees_with_the_model_on_common_and_rare_paths() {
    let counts = RefCell::new(BTreeMap::new());
    for seed in seeds(USUAL) {
        check(&case(seed), |case| {
            for path in agree(case)? {
                *counts.borrow_mut().entry(path).or_insert(0) += 1;
            }
            Ok(())
        });
    }
    let mut counts = counts.into_inner();
    counts.remove("");
    println!("cases that reached each path: {counts:#?}");

    // Scripts never name an unknown thing, run under a policy or reload.
    let out_of_reach = ["unknown_name", "invalid", "no_effect", "forbidden", "reloaded"];
    let paths = EventKind::ALL.iter().map(|kind| kind.as_str());
    let paths = paths.chain(Reason::ALL.iter().map(|reason| reason.as_str()));
    let paths = paths.chain(FeatureState::ALL.iter().map(|state| state.as_str()));
    let paths = paths.chain(PATHS).chain([
        "a timed wait",
        "a wait for a message",
        "a despawned source",
        "a paused timer",
    ]);
    let missed: Vec<_> =
        paths.filter(|path| !counts.contains_key(path) && !out_of_reach.contains(path)).collect();
    assert!(
        missed.is_empty() || seeds(USUAL).count() < USUAL as usize,
        "never reached: {missed:?}"
    );
}

#[test]
fn they_agree_on_a_cycle_that_is_closed_by_the_tags_of_an_effect_that_is_not_applied() {
    let rules = r#"
        attribute = { Floor = {}, Pool = { min = "Floor" } }
        archetype.Hero = { attributes = { Pool = 0.5 }, effects = ["Marked"] }
        component.Ground = { attributes = { Floor = 10 }, effects = ["Sink"] }

        [effect]
        Marked = { duration = 9, grants = ["Mark"], while = "target.Pool >= 10" }
        Sink = { duration = 9, modifiers = [{ attribute = "Floor", override = "source.Floor - 20" }] }
        Unused = { duration = 9, modifiers = [{ attribute = "Floor", add = 2, target_tags = "Mark" }] }"#;
    let steps = ["{ spawn = 'hero', archetype = 'Hero' }", "{ request = 'Ground', to = 'Hero' }"];
    assert!(paths_of(rules, &steps).contains("cycle_cut"));
}

#[test]
fn they_agree_on_a_cut_cycle_that_holds_a_base_but_not_its_current_value() {
    let rules = r#"
        attribute = { Floor = { base = 10 }, Pool = { base = 33.3, min = "Floor" } }

        [effect.Drain]
        duration = 9
        modifiers = [
          { attribute = "Floor", add_final = "2 * target.Floor" },
          { attribute = "Floor", multiply = "clamp(1 + upto(target.Pool, 2) / 50, 0.5, 2)", channel = 2 },
        ]"#;
    assert!(paths_after_drain(rules, &[]).contains("cycle_cut"));
}

#[test]
fn they_agree_on_a_cycle_through_follow_max_that_is_settled_again() {
    let rules = r#"
        attribute = { Cap = {}, Pool = { max = "Cap", follow_max = "gain" }, Other = {} }
        archetype.Hero.attributes = { Cap = 100, Pool = 5 }
        component.Extra.attributes = { Pool = 20, Other = 0 }

        [effect.Drain]
        duration = "infinite"
        execute = [{ attribute = "Pool", divide = 7.25 }]
        modifiers = [
          { attribute = "Cap", divide = "clamp(1 + target.Pool / 50, 0.5, 2)" },
          { attribute = "Pool", divide = 0.5, when = "source.Pool == -1 and upto(target.Cap, 2) <= -20" },
        ]"#;
    let steps = [
        "{ spawn = 'hero', archetype = 'Hero' }",
        "{ apply = 'Drain', on = 'hero' }",
        "{ request = 'Extra', to = 'Hero' }",
    ];
    assert!(paths_of(rules, &steps).contains("component_added"));
}

#[test]
fn they_agree_that_a_level_which_nothing_reads_settles_a_cycle_again() {
    let rules = r#"
        attribute.Cap = { base = 100 }
        attribute.Pool = { base = 100, max = "Cap" }

        [effect.Drain]
        duration = "infinite"
        stacking = { limit = 1 }
        modifiers = [{ attribute = "Cap", add = "target.Pool - 101" }]"#;
    for level in [1, 2] {
        let again = format!("{{ apply = 'Drain', on = 'hero', level = {level} }}");
        assert!(paths_after_drain(rules, &[&again]).contains("attribute_changed"));
    }
}

#[test]
fn they_agree_that_a_base_cuts_a_cycle_only_if_the_rules_read_that_base() {
    // Pool's value reaches 5 in the ninth pass, and its base in the tenth.
    let rules = r#"
        attribute.Pool = { base = 14, min = 5, max = "Reserve" }
        attribute.Reserve = { base = 14, max = "Pool" }
        effect.Drain = { duration = "infinite", modifiers = [{ attribute = "Pool", add = -1 }] }"#;
    let reader = "effect.Unused = { duration = 1, until = 'base(target.Pool) < 0' }";
    assert!(!paths_after_drain(rules, &[]).contains("cycle_cut"));
    assert!(paths_after_drain(&format!("{rules}\n{reader}"), &[]).contains("cycle_cut"));
}

#[test]
fn they_agree_that_the_bound_of_an_absent_attribute_touches_its_qualified_readers() {
    let rules = r#"
        attribute = { Floor = {}, Pool = { min = "Floor" }, Power = {} }
        archetype.Hero.attributes = { Floor = 50, Power = 50 }

        [effect]
        Drain = { duration = 9, modifiers = [{ attribute = "Power", add = "target.Power + target.Pool" }] }
        Unused = { duration = 9, modifiers = [{ attribute = "Pool", add = 1, target_tags = "Mark" }] }"#;
    let steps = [
        "{ spawn = 'hero', archetype = 'Hero' }",
        "{ apply = 'Drain', on = 'hero' }",
        "{ set = 'Floor', on = 'hero', value = 9 }",
    ];
    assert!(paths_of(rules, &steps).contains("cycle_cut"));
}

#[test]
fn they_agree_that_going_off_touches_an_attribute_though_the_modifier_did_not_count() {
    let rules = r#"
        attribute = { Power = { base = 1 }, Other = {} }

        [effect]
        Drain = { duration = 9, modifiers = [{ attribute = "Power", add = "target.Power" }] }
        Idle = { duration = 9, while = "not has(target, Wet)", modifiers = [{ attribute = "Power", add = 1, when = "target.Other" }] }"#;
    let steps = ["{ apply = 'Idle', on = 'hero' }", "{ add_tag = 'Wet', on = 'hero' }"];
    assert!(paths_after_drain(rules, &steps).contains("effect_inhibited"));
}

#[test]
fn they_agree_that_a_kept_read_of_the_source_still_reads_the_tags_that_qualify_it() {
    let rules = r#"
        attribute.Power = { base = 20 }

        [effect.Gift]
        duration = 9
        while = "source.Power != 7"
        source_gone = "keep"
        modifiers = [{ attribute = "Power", add = -7 }]

        [effect.Drain]
        duration = 9
        while = "target.Power != 7"
        grants = ["Hot"]
        modifiers = [{ attribute = "Power", add = "target.Power * -0.5", target_tags = "Hot" }]"#;
    let steps =
        ["{ spawn = 'foe' }", "{ apply = 'Gift', on = 'hero', by = 'foe' }", "{ despawn = 'foe' }"];
    assert!(paths_after_drain(rules, &steps).contains("cycle_cut"));
}

/// Spawns `hero`, applies `Drain` to it and plays the further steps.
fn paths_after_drain(rules: &str, further: &[&str]) -> Paths {
    let first = ["{ spawn = 'hero' }", "{ apply = 'Drain', on = 'hero' }"];
    paths_of(rules, &[&first, further].concat())
}

/// Panics unless they agree.
fn paths_of(rules: &str, steps: &[&str]) -> Paths {
    let steps = steps.iter().map(|&step| step.to_owned()).collect();
    agree(&Case::new(0, rules.into(), steps)).unwrap()
}
