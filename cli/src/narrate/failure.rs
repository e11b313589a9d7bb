//! A scenario's failure.

use serde_json::{Value, json};
use tickwright::{Failure, Mode, Reading};

use super::number;
use crate::{output::Output, problem::diagnostic_json};

/// The line of the script, then the moment and what was read, each value with its explanation.
pub fn show_failure(output: &mut Output, failure: &Failure) {
    output.annotated(failure.diagnostic());
    failure.to_string().lines().skip(1).for_each(|line| output.line(line));
}

pub fn failure_json(failure: &Failure) -> Value {
    let reading =
        |reading: &Reading| json!({ "text": reading.text, "value": number(reading.value) });
    let mut object = diagnostic_json(failure.diagnostic());
    // Only a load error can suggest a spelling, and only a warning has a name.
    if let Some(keys) = object.as_object_mut() {
        keys.retain(|key, _| key != "suggestion" && key != "name");
    }
    object["tick"] = json!(failure.tick());
    object["step"] = json!(failure.step());
    object["mode"] = json!(match failure.mode() {
        Mode::Straight => "straight",
        Mode::Rewinding => "rewinding",
        Mode::Restoring => "restoring",
        _ => "other",
    });
    object["condition"] = json!(failure.condition());
    object["invariant"] = json!(failure.invariant());
    object["readings"] = failure.readings().iter().map(reading).collect();
    object["text"] = json!(failure.to_string());
    object
}
