//! What became of one replay, as lines and as JSON.

use serde_json::{Value, json};
use tickwright_replay::{Rebalanced, Verified};

use crate::{
    corpus::Outcome,
    narrate::{difference_json, difference_lines},
    problem::{Kind, Problem},
    status::Status,
    text::{count, hex},
};

/// How many differences are shown for a match's first change, and for its end.
const SHOWN: usize = 10;

pub const RESULTS: [&str; 5] = ["verified", "changed", "failed", "unverifiable", "unreadable"];

/// Every replay has the same keys, whatever became of it.
fn blank() -> Value {
    let keys = [
        "first_tick",
        "last_tick",
        "ticks",
        "commands",
        "checksum",
        "change",
        "dropped_commands",
        "error",
    ];
    keys.into_iter().map(|key| (key, Value::Null)).collect()
}

pub fn verified(Verified { first_tick, last_tick, commands, checksum, .. }: Verified) -> Outcome {
    let (ticks, checksum) = (last_tick - first_tick, hex(checksum));
    let gist =
        format!("{}, {}, checksum {checksum}", count(ticks, "tick"), count(commands, "command"));
    let mut object = blank();
    (object["first_tick"], object["last_tick"]) = (json!(first_tick), json!(last_tick));
    (object["ticks"], object["commands"]) = (json!(ticks), json!(commands));
    object["checksum"] = json!(checksum);
    Outcome { status: Status::Ok, result: "verified", lines: vec![gist], object }
}

pub fn rebalanced(it: Rebalanced) -> Outcome {
    let mut outcome = verified(it.original);
    match &it.change {
        None => outcome.lines[0].insert_str(0, "unchanged; "),
        Some(change) => {
            (outcome.status, outcome.result) = (Status::Failed, "changed");
            let (lines, end) = (&mut outcome.lines, it.original.last_tick);
            lines[0] = format!("first differs at tick {} (old -> new)", change.tick);
            lines.extend(difference_lines(&change.differences, "->", SHOWN));
            let ends = if it.ending.is_empty() { "the same" } else { "differently" };
            lines.push(format!("ends {ends}, at tick {end}"));
            lines.extend(difference_lines(&it.ending, "->", SHOWN));
            outcome.object["change"] = json!({
                "tick": change.tick,
                "differences": difference_json(&change.differences),
                "ending": difference_json(&it.ending),
            });
        }
    }
    let dropped = count(it.dropped_commands, "command");
    let why = it.first_dropped.map(|why| format!("{dropped} could not run; the first: {why}"));
    outcome.lines.extend(why);
    outcome.object["dropped_commands"] = json!(it.dropped_commands);
    outcome
}

pub fn stopped(problem: Problem) -> Outcome {
    let result = match (problem.status, problem.kind) {
        (Status::Failed, _) => "failed",
        (_, Kind::MissingAnswer) => "unverifiable",
        _ => "unreadable",
    };
    let mut object = blank();
    object["error"] = problem.to_json();
    Outcome { status: problem.status, result, lines: problem.with_causes(), object }
}
