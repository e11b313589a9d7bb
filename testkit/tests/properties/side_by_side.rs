//! Plays one case in the kernel and in the model, and compares them after every command and tick.

use std::collections::BTreeSet;

use tickwright::{Cause, Event, Frame, World};
use tickwright_testkit::model::{Model, ONLY_BASES, Rules};
use tickwright_testkit::{Input, Playable};

use crate::cases::{Verdict, same};
use crate::model_form::{self, Report};

/// Of these, the rules fix only whether they occur.
const FAULTS: [&str; 2] = ["saturated", "divide_by_zero"];

/// The path of a case in which the kernel leaves out a `cycle_cut` that the rules ask for.
pub const CUT_UNREPORTED: &str = "a cycle cut in its bases alone, and not reported";

/// The kinds of event, the refusals and the rare states that the kernel has shown.
pub type Paths = BTreeSet<&'static str>;

pub struct Mismatch {
    /// Counted from 1; 0 is the making of the world.
    pub step: usize,
    pub problem: String,
    /// How many optional settlings came before it in the model, and so may be its cause.
    pub optional_settlings: usize,
}

/// Plays a case, in which the model makes the optional settlings that are listed.
pub fn play(playable: &Playable, rules: &Rules, to_make: &[usize]) -> Result<Paths, Mismatch> {
    let (world, mut model) = (playable.world(), Model::new(rules, playable.seed));
    model.optional_settlings.to_make = to_make.to_vec();
    let mut pair = Pair { world, model, agreed: 0, had_cut_cycle: false, reached: Paths::new() };
    let start = events_from(0, pair.world.open_frame());
    pair.compare(&start, [None; 2], 0)?;
    let script = rules.scenarios()[0].script.iter().zip(&playable.steps);
    for (number, (step, inputs)) in (1..).zip(script) {
        if inputs.is_empty() {
            // Making a spec only reads the world, and reports nothing.
            pair.model.run(step).expect("making a spec is never refused");
            pair.agreed = pair.model.events().len();
        }
        for input in inputs {
            let (refusal, events) = pair.feed_kernel(input);
            let expected = match input {
                Input::Command(_) => pair.model.run(step).err(),
                Input::Step => {
                    pair.model.step();
                    None
                }
            };
            pair.compare(&events, [refusal, expected], number)?;
        }
    }
    pair.reached.extend(pair.model.paths());
    Ok(pair.reached)
}

struct Pair<'r> {
    world: World,
    model: Model<'r>,
    /// How many of the model's events are known to be the kernel's.
    agreed: usize,
    /// Whether a cut cycle stood in the model before the last input.
    had_cut_cycle: bool,
    reached: Paths,
}

impl Pair<'_> {
    /// Returns the refusal and the events.
    fn feed_kernel(&mut self, input: &Input) -> (Option<&'static str>, Vec<(Event, Cause)>) {
        let world = &mut self.world;
        let seen = world.open_frame().events().len();
        match input {
            Input::Command(command) => {
                let refusal = world.run(command.clone()).err().map(|it| it.reason().as_str());
                (refusal, events_from(seen, world.open_frame()))
            }
            Input::Step => {
                let before = timers(world);
                let events = events_from(seen, world.step());
                if events.is_empty() && !before.is_empty() && before == timers(world) {
                    self.reached.insert("a paused timer");
                }
                (None, events)
            }
        }
    }

    /// `events` are the kernel's since the last call, and `refusals` the kernel's and the model's.
    fn compare(
        &mut self,
        events: &[(Event, Cause)],
        refusals: [Option<&str>; 2],
        step: usize,
    ) -> Result<(), Mismatch> {
        // This is about the kernel alone, so nothing that the model might do can excuse it.
        self.world.validate().map_err(|error| Mismatch {
            step,
            problem: error.to_string(),
            optional_settlings: 0,
        })?;
        let kernel: Vec<_> =
            events.iter().map(|it| Report::of_kernel(self.world.rules(), &it.0, it.1)).collect();
        let model: Vec<_> =
            self.model.events()[self.agreed..].iter().map(Report::of_model).collect();
        self.reached.extend(kernel.iter().flat_map(|report| [report.kind, report.detail]));
        self.reached.extend(rare_states(&self.world));

        let verdict = self
            .compare_events(&kernel, &model)
            .and_then(|()| self.compare_faults(&kernel, &model))
            .and_then(|()| same("the refusal, kernel then model", &refusals[..1], &refusals[1..]))
            .and_then(|()| {
                let state = model_form::state(&self.world);
                same("the state, kernel then model", &state, &self.model.describe())
            });
        self.had_cut_cycle = self.model.has_cut_cycle();
        let events_before = &self.model.optional_settlings.events_before;
        verdict.map_err(|problem| Mismatch {
            step,
            problem,
            optional_settlings: events_before.partition_point(|&events| events <= self.agreed),
        })
    }

    /// Compares all but the faults, in order, and moves `agreed` past those that match.
    fn compare_events(&mut self, kernel: &[Report], model: &[Report]) -> Verdict {
        // The kernel may report a cut cycle again when it settles it to the same result.
        let may_repeat_cut = self.had_cut_cycle || has(model, "cycle_cut");
        let (mut kernel, mut model) = (kernel, model);
        loop {
            match (kernel, model) {
                ([], []) => return Ok(()),
                ([fault, rest @ ..], _) if FAULTS.contains(&fault.kind) => kernel = rest,
                (_, [fault, rest @ ..]) if FAULTS.contains(&fault.kind) => {
                    (model, self.agreed) = (rest, self.agreed + 1);
                }
                ([one, kernel_rest @ ..], [other, model_rest @ ..])
                    if one == other || one.kind == "cycle_cut" && other.kind == "cycle_cut" =>
                {
                    (kernel, model, self.agreed) = (kernel_rest, model_rest, self.agreed + 1);
                }
                (_, [cut, rest @ ..]) if cut.detail == ONLY_BASES => {
                    self.reached.insert(CUT_UNREPORTED);
                    (model, self.agreed) = (rest, self.agreed + 1);
                }
                ([cut, rest @ ..], _) if cut.kind == "cycle_cut" && may_repeat_cut => kernel = rest,
                _ => return same("the events, kernel then model", kernel, model),
            }
        }
    }

    fn compare_faults(&self, kernel: &[Report], model: &[Report]) -> Verdict {
        for kind in FAULTS {
            // The model repeats a fault at every settling, and the kernel need not. How much of an
            // action is evaluated before it is refused is open.
            let missing =
                has(model, kind) && !self.reached.contains(kind) && !has(model, "refused");
            let unfounded =
                has(kernel, kind) && !self.model.events().iter().any(|event| event.kind == kind);
            if missing || unfounded {
                let who = if missing { "model" } else { "kernel" };
                return Err(format!("only the {who} reports {kind}"));
            }
        }
        Ok(())
    }
}

fn events_from(first: usize, frame: &Frame) -> Vec<(Event, Cause)> {
    frame.events_with_causes().skip(first).map(|(event, cause)| (event.clone(), cause)).collect()
}

fn has(reports: &[Report], kind: &str) -> bool {
    reports.iter().any(|report| report.kind == kind)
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
