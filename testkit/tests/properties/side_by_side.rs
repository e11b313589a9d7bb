//! Plays one case in the kernel and in the model, and compares them after every command and tick.

use std::collections::BTreeSet;

use tickwright::{Cause, Event, Frame, World};
use tickwright_testkit::model::{Model, Rules};
use tickwright_testkit::{Input, Playable};

use crate::cases::{Verdict, same};
use crate::model_form::{self, Report};

/// Of these, the rules fix only whether they occur.
const FAULTS: [&str; 2] = ["saturated", "divide_by_zero"];

/// The kinds of event, the refusals and the rare states that the kernel has shown.
pub type Paths = BTreeSet<&'static str>;

pub fn play(playable: &Playable, rules: &Rules) -> Result<Paths, String> {
    let (world, model) = (playable.world(), Model::new(rules, playable.seed));
    let mut pair = Pair { world, model, compared: 0, reached: Paths::new() };
    let start = events_from(0, pair.world.open_frame());
    pair.compare(&start, [None; 2]).map_err(|problem| format!("at the start, {problem}"))?;
    let script = rules.scenarios()[0].script.iter().zip(&playable.steps);
    for (number, (step, inputs)) in (1..).zip(script) {
        if inputs.is_empty() {
            // Making a spec only reads the world, and reports nothing.
            pair.model.run(step).expect("making a spec is never refused");
            pair.compared = pair.model.events().len();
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
            pair.compare(&events, [refusal, expected])
                .map_err(|problem| format!("at step {number}, {problem}"))?;
        }
    }
    pair.reached.extend(pair.model.paths());
    Ok(pair.reached)
}

struct Pair<'r> {
    world: World,
    model: Model<'r>,
    /// How many of the model's events have been compared.
    compared: usize,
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
    fn compare(&mut self, events: &[(Event, Cause)], refusals: [Option<&str>; 2]) -> Verdict {
        self.world.validate().map_err(|error| error.to_string())?;
        let kernel: Vec<_> =
            events.iter().map(|it| Report::of_kernel(self.world.rules(), &it.0, it.1)).collect();
        let model: Vec<_> =
            self.model.events()[self.compared..].iter().map(Report::of_model).collect();
        self.reached.extend(kernel.iter().flat_map(|report| [report.kind, report.detail]));
        self.reached.extend(rare_states(&self.world));
        self.compared = self.model.events().len();

        let [ours, theirs] = [&kernel, &model]
            .map(|all| all.iter().filter(|it| !FAULTS.contains(&it.kind)).collect::<Vec<_>>());
        same("the events, kernel then model", &ours, &theirs)?;
        self.compare_faults(&kernel, &model)?;
        same("the refusal, kernel then model", &refusals[..1], &refusals[1..])?;
        same(
            "the state, kernel then model",
            &model_form::state(&self.world),
            &self.model.describe(),
        )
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
