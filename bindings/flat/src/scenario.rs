//! Recording a scenario, and telling of its failure: the same for JavaScript's tools and for Python.

use std::fmt::Display;

use serde_json::json;
use tickwright::{self as kernel, Failure, Scenario};
use tickwright_replay::Recorder;
use tickwright_simulate as simulate;

use crate::{Error, Json, Result, Status, json};

pub(crate) fn failure(it: &Failure) -> Json {
    let reading = |it: &kernel::Reading| json!({ "text": it.text, "value": it.value.to_string() });
    json!({
        "diagnostic": json::diagnostic(it.diagnostic()),
        "tick": it.tick(),
        "step": it.step(),
        "condition": it.condition(),
        "invariant": it.invariant(),
        "readings": it.readings().iter().map(reading).collect::<Json>(),
        "text": it.to_string(),
    })
}

impl Error {
    /// The error for a scenario that failed under this seed.
    pub fn of_scenario(message: impl Display, cause: &Failure, seed: u64) -> Self {
        Self::new(Status::ScenarioFailed, message)
            .with(json!({ "seed": seed.to_string(), "failure": failure(cause) }))
    }
}

impl From<simulate::Error> for Error {
    fn from(error: simulate::Error) -> Self {
        match &error {
            simulate::Error::Variant { error: cause, .. } => Self::new(Status::BadRules, &error)
                .with(json!({ "diagnostics": json::diagnostics(cause.diagnostics()) })),
            simulate::Error::Failed(run) => {
                let (seed, variant, cause) = (run.seed, &run.variant, &run.failure);
                let message = format!("the run of `{variant}` with seed {seed} failed: {cause}");
                Self::of_scenario(message, cause, seed)
            }
            _ => Self::new(Status::BadArgument, error),
        }
    }
}

/// Plays a scenario, and gives its replay, with its failure if that is where the replay ends.
pub fn record_scenario(scenario: &Scenario) -> Result<(Vec<u8>, Option<Error>)> {
    let (mut recorder, mut recorded) = (None, Ok(()));
    let played = scenario.play(|world, frame| match (&mut recorder, frame) {
        (_, None) => recorder = Some(Recorder::new(Vec::new(), world)),
        (Some(Ok(it)), Some(frame)) if recorded.is_ok() => recorded = it.record(frame),
        _ => {}
    });
    recorded?;
    match (recorder, played.map_err(|it| Error::of_scenario(&it, &it, scenario.seed()))) {
        (Some(recorder), Ok(world)) => Ok((recorder?.finish_with(&world)?, None)),
        (Some(recorder), Err(failed)) => Ok((recorder?.finish()?, Some(failed))),
        (None, Err(failed)) => Err(failed),
        (None, Ok(_)) => unreachable!("a play shows its start"),
    }
}
