//! After every step, the kernel shows the same state and has reported the same events as the model.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use tickwright::{Event, EventKind, FeatureState, Reason, World};
use tickwright_testkit::model::{Model, Rules};
use tickwright_testkit::{Case, Generator, Input};

use crate::cases::{Verdict, check, same, seeds};
use crate::in_words::{self, Report};

/// Enough cases to reach every path.
const USUAL: u64 = 150;

/// The one difference that the rules leave open. It is counted, and must stay rare.
const EXCUSED: &str = "parted after a cycle moved a base";

/// Feeds a world one input, and returns the refusal and the events.
fn feed(world: &mut World, input: &Input) -> (Option<&'static str>, Vec<Event>) {
    let seen = world.open_frame().events().len();
    match input {
        Input::Command(command) => {
            let refusal = world.run(command.clone()).err().map(|refusal| refusal.reason().as_str());
            (refusal, world.open_frame().events()[seen..].to_vec())
        }
        Input::Step => (None, world.step().events()[seen..].to_vec()),
    }
}

struct Pair<'r> {
    world: World,
    model: Model<'r>,
    /// How many of the model's events have been compared.
    compared: usize,
    /// Whether a cut cycle stood in the model before the last input.
    had_cut_cycle: bool,
    /// The kinds of event, the refusals and the rare states that the kernel has shown.
    reached: BTreeSet<&'static str>,
}

impl Pair<'_> {
    fn compare(&mut self, events: &[Event]) -> Verdict {
        self.world.validate().map_err(|error| error.to_string())?;
        let kernel: Vec<_> =
            events.iter().map(|event| Report::of_kernel(self.world.rules(), event)).collect();
        let model: Vec<_> =
            self.model.events()[self.compared..].iter().map(Report::of_model).collect();
        self.compared += model.len();
        self.reached.extend(kernel.iter().flat_map(|report| [report.kind, report.detail]));
        self.reached.extend(rare_states(&self.world));
        same(
            "the state, kernel then model",
            &in_words::state(&self.world),
            &self.model.describe(),
        )?;

        same("the events, kernel then model", &fixed(&kernel), &fixed(&model))?;
        self.compare_diagnostics(&kernel, &model)?;
        self.had_cut_cycle = self.model.has_cut_cycle();
        Ok(())
    }

    fn compare_diagnostics(&self, kernel: &[Report], model: &[Report]) -> Verdict {
        let has = |reports: &[Report], kind: &str| reports.iter().any(|report| report.kind == kind);
        for kind in ["saturated", "divide_by_zero", "cycle_cut"] {
            let (required, allowed) = match kind {
                // The kernel may settle a cycle again for a change that turns out not to reach it.
                "cycle_cut" => (has(model, kind), has(model, kind) || self.had_cut_cycle),
                // The model repeats a fault at every settling, and the kernel need not. How much of
                // an action is evaluated before it is refused is open.
                _ => (
                    has(model, kind) && !self.reached.contains(kind) && !has(model, "refused"),
                    self.model.events().iter().any(|event| event.kind == kind),
                ),
            };
            if if has(kernel, kind) { !allowed } else { required } {
                return Err(format!("only one reports {kind}; the kernel: {}", has(kernel, kind)));
            }
        }
        Ok(())
    }
}

/// The events that must be the same, in their order within each kind.
fn fixed(reports: &[Report]) -> Vec<&Report> {
    let loose = ["saturated", "divide_by_zero", "cycle_cut", "feature_request_ended"];
    let mut fixed: Vec<_> = reports.iter().filter(|report| !loose.contains(&report.kind)).collect();
    fixed.sort_by_key(|report| report.kind);
    fixed
}

/// The rare states that a world is in, which no event tells of.
fn rare_states(world: &World) -> impl Iterator<Item = &'static str> {
    let orphan =
        world.entities().flat_map(|id| world.effects(id)).any(|it| !world.exists(it.source));
    let waiting =
        world.entities().flat_map(|id| world.running(id)).map(|run| match run.ticks_left {
            Some(_) => "a timed wait",
            None => "a wait for a message",
        });
    waiting.chain(orphan.then_some("a despawned source"))
}

/// The ticks left of every timed effect that is not about to expire.
fn timers(world: &World) -> Vec<u64> {
    let effects = world.entities().flat_map(|id| world.effects(id));
    effects.filter_map(|effect| effect.ticks_left).filter(|left| *left > 1).collect()
}

/// Returns the paths that the case reached.
pub fn agree(case: &Case) -> Result<BTreeSet<&'static str>, String> {
    let playable = case.playable().ok_or("the case is not playable")?;
    let rules = Rules::parse(&case.text()).map_err(|error| error.to_string())?;
    let (world, model) = (playable.world(), Model::new(&rules, case.seed()));
    let start = world.open_frame().events().to_vec();
    let mut pair =
        Pair { world, model, compared: 0, had_cut_cycle: false, reached: BTreeSet::new() };
    pair.compare(&start)?;
    for (index, (step, inputs)) in
        rules.scenarios()[0].script.iter().zip(&playable.steps).enumerate()
    {
        if inputs.is_empty() {
            // Making a spec only reads the world, and reports nothing.
            pair.model.run(step)?;
            pair.compared = pair.model.events().len();
        }
        for input in inputs {
            let before = timers(&pair.world);
            let (refusal, events) = feed(&mut pair.world, input);
            if *input == Input::Step
                && events.is_empty()
                && !before.is_empty()
                && before == timers(&pair.world)
            {
                pair.reached.insert("a paused timer");
            }
            let expected = match input {
                Input::Command(_) => pair.model.run(step).err(),
                Input::Step => {
                    pair.model.step();
                    None
                }
            };
            let verdict = same("the refusal, kernel then model", &[refusal], &[expected]);
            match verdict.and_then(|()| pair.compare(&events)) {
                Ok(()) => {}
                Err(_) if pair.model.has_cycle_moved_a_base() => return Ok([EXCUSED].into()),
                Err(problem) => return Err(format!("at step {}, {problem}", index + 1)),
            }
        }
    }
    Ok(pair.reached)
}

#[test]
fn the_kernel_agrees_with_the_model_on_common_and_rare_paths() {
    let counts = RefCell::new(BTreeMap::new());
    for seed in seeds(USUAL) {
        check(&Generator::new().whole_language(seed % 8 == 7).case(seed), |case| {
            for path in agree(case)? {
                *counts.borrow_mut().entry(path).or_insert(0) += 1;
            }
            Ok(())
        });
    }
    let mut counts = counts.into_inner();
    counts.remove("");
    println!("cases that reached each path: {counts:#?}");

    let excused = counts.get(EXCUSED).unwrap_or(&0);
    assert!(*excused <= seeds(USUAL).count().div_ceil(500), "{excused} cases {EXCUSED}");

    // Scripts never name an unknown thing or run under a policy.
    let out_of_reach = ["unknown_name", "invalid", "no_effect", "forbidden"];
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
