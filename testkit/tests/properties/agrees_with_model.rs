//! After every step, the kernel shows the same state and has reported the same events as the model.

use std::cell::RefCell;
use std::collections::BTreeMap;

use tickwright::{EventKind, FeatureState, Reason};
use tickwright_testkit::model::Rules;
use tickwright_testkit::{Case, Generator};

use crate::cases::{check, seeds};
use crate::side_by_side::{CUT_UNREPORTED, Paths, play};

/// Enough cases to reach every path.
const USUAL: u64 = 150;

/// The path of a case that agrees only if the model makes an optional settling.
const SETTLED_AGAIN: &str = "a cycle settled again without a change";

/// How often a case may be played in search of the optional settlings that the kernel made.
const MOST_PLAYS: usize = 200;

fn case(seed: u64) -> Case {
    Generator::new().whole_language(seed % 8 == 7).case(seed)
}

/// Plays a case with no optional settling. After a mismatch it plays again with one more of those
/// that came before it, the latest first, until the whole case agrees.
pub fn agree(case: &Case) -> Result<Paths, String> {
    let playable = case.playable().ok_or("the case is not playable")?;
    let rules = Rules::parse(&case.text()).map_err(|error| error.to_string())?;
    let (mut untried, mut mismatches) = (vec![Vec::new()], Vec::new());
    while let Some(to_make) = untried.pop().filter(|_| mismatches.len() < MOST_PLAYS) {
        match play(&playable, &rules, &to_make) {
            Ok(mut paths) => {
                paths.extend((!to_make.is_empty()).then_some(SETTLED_AGAIN));
                return Ok(paths);
            }
            Err(mismatch) => {
                let later = to_make.last().map_or(0, |last| last + 1)..mismatch.optional_settlings;
                untried.extend(later.map(|next| [&to_make[..], &[next]].concat()));
                mismatches.push(mismatch);
            }
        }
    }
    let furthest = mismatches.iter().rev().max_by_key(|it| it.step).expect("it was played");
    Err(format!("at step {}, {}", furthest.step, furthest.problem))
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

    for excuse in [SETTLED_AGAIN, CUT_UNREPORTED] {
        let cases = counts.get(excuse).unwrap_or(&0);
        assert!(*cases <= seeds(USUAL).count().div_ceil(500), "{cases} cases have {excuse}");
    }

    // Scripts never name an unknown thing, run under a policy or reload.
    let out_of_reach = ["unknown_name", "invalid", "no_effect", "forbidden", "reloaded"];
    let paths = EventKind::ALL.iter().map(|kind| kind.as_str());
    let paths = paths.chain(Reason::ALL.iter().map(|reason| reason.as_str()));
    let paths = paths.chain(FeatureState::ALL.iter().map(|state| state.as_str()));
    let paths = paths.chain([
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
fn they_agree_on_cycles_that_the_usual_cases_lack() {
    let seeds = [
        68_716,  // closed by the `target_tags` of an effect that is not applied
        117_164, // likewise
        105_263, // runs through `follow_max`, and is settled again without a change
        12_964,  // is cut, and holds a base but not its current value
    ];
    for seed in seeds {
        check(&case(seed), |case| agree(case).map(drop));
    }
}

/// Once the kernel settles a cycle only for a change, this fails, and optional settlings can go.
#[test]
fn the_kernel_settles_a_cycle_again_for_a_level_that_nothing_reads() {
    let rules = r#"
        attribute.Cap = { base = 100 }
        attribute.Pool = { base = 100, max = "Cap" }

        [effect.Drain]
        duration = "infinite"
        stacking = { limit = 1 }
        modifiers = [{ attribute = "Cap", add = "target.Pool - 101" }]"#;
    let again_at = |level| {
        let again = format!("{{ apply = 'Drain', on = 'hero', level = {level} }}");
        paths_after_drain(rules, &[&again]).contains(SETTLED_AGAIN)
    };
    assert!(again_at(2) && !again_at(1));
}

/// Once the kernel counts a moved base as a change, this fails, and the excuse can go.
#[test]
fn the_kernel_reports_a_cut_in_a_base_only_if_the_rules_read_that_base() {
    // Pool's value reaches 5 in the ninth pass, and its base in the tenth.
    let rules = r#"
        attribute.Pool = { base = 14, min = 5, max = "Reserve" }
        attribute.Reserve = { base = 14, max = "Pool" }
        effect.Drain = { duration = "infinite", modifiers = [{ attribute = "Pool", add = -1 }] }"#;
    let reader = "effect.Unused = { duration = 1, until = 'base(target.Pool) < 0' }";
    assert!(paths_after_drain(rules, &[]).contains(CUT_UNREPORTED));
    assert!(paths_after_drain(&format!("{rules}\n{reader}"), &[]).contains("cycle_cut"));
}

/// Spawns `hero`, applies `Drain` to it and plays the further steps.
fn paths_after_drain(rules: &str, further: &[&str]) -> Paths {
    let first = ["{ spawn = 'hero' }", "{ apply = 'Drain', on = 'hero' }"];
    let steps = first.iter().chain(further).map(|&step| step.to_owned()).collect();
    agree(&Case::new(0, rules.into(), steps)).unwrap()
}
