//! `tickwright verify`

use std::{path::PathBuf, time::Instant};

use serde_json::{Value, json};
use tickwright::Rules;
use tickwright_replay::{Rebalanced, Verified, rebalance};

use super::corpus::{Entry, Shard, gather};
use crate::{
    files::open_replay,
    junit::{self, Case},
    narrate::{difference_json, difference_lines},
    output::{Output, Status, count, hex},
    parallel::in_order,
    problem::{About, Problem},
};

/// How many differences are shown for a match's first change, and for its end.
const SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// Replays, or folders to search for .twr files
    #[arg(required = true, value_name = "REPLAY|DIR")]
    paths: Vec<PathBuf>,
    /// Play each match under these rules too, and say what changes
    #[arg(long)]
    rules: Option<PathBuf>,
    /// Take only the Kth of N shares of the files
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,
    /// Write JUnit XML, with a case for each file
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

/// What became of one file.
struct Finding {
    status: Status,
    /// `verified`, `changed`, `failed` or `unreadable`.
    result: &'static str,
    /// The gist first.
    lines: Vec<String>,
    object: Value,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        let rules = self.rules.as_deref().map(|path| Rules::load(path).about(path)).transpose()?;
        let entries = gather(&self.paths, self.shard);
        let (mut cases, mut replays) = (Vec::new(), Vec::new());
        let timed = |entry: &Entry| {
            let started = Instant::now();
            (examine(entry, rules.as_ref()).unwrap_or_else(Finding::from), started.elapsed())
        };
        in_order(&entries, timed, |entry, (finding, time)| {
            let Finding { status, result, lines, mut object } = finding;
            let name = entry.path.display().to_string();
            let progress = match entries.len() {
                1 => String::new(),
                all => format!("[{}/{all}] ", cases.len() + 1),
            };
            let word = if status == Status::Ok { "ok".into() } else { result.to_uppercase() };
            output.verdict(status, &word, format_args!("{progress}{name}: {}", lines[0]));
            lines[1..].iter().for_each(|line| output.line(format_args!("  {line}")));
            output.flush();
            (object["path"], object["result"]) = (json!(name), json!(result));
            replays.push(object);
            cases.push(Case { name, class: "replays".into(), time, status, lines });
        });
        self.junit.iter().try_for_each(|path| junit::write(path, "tickwright verify", &cases))?;

        let (mut object, mut tally) = (json!({}), Vec::new());
        for result in ["verified", "changed", "failed", "unreadable"] {
            let number = replays.iter().filter(|replay| replay["result"] == result).count();
            object[result] = json!(number);
            tally.extend((number > 0 || tally.is_empty()).then(|| format!("{number} {result}")));
        }
        output.line(format_args!("{}: {}", count(cases.len(), "replay"), tally.join(", ")));
        object["replays"] = replays.into();
        let status = cases.iter().map(|case| case.status).max().unwrap_or(Status::Ok);
        Ok(output.conclude(status, object))
    }
}

fn examine(entry: &Entry, rules: Option<&Rules>) -> Result<Finding, Problem> {
    entry.problem.clone().map_or(Ok(()), Err)?;
    let mut player = open_replay(&entry.path)?;
    match rules {
        Some(rules) => rebalance(player, rules).map(Finding::from),
        None => player.verify().map(Finding::from),
    }
    .about(&entry.path)
}

impl From<Verified> for Finding {
    fn from(Verified { first_tick, last_tick, commands, checksum, .. }: Verified) -> Self {
        let (ticks, checksum) = (last_tick - first_tick, hex(checksum));
        let gist = format!(
            "{}, {}, checksum {checksum}",
            count(ticks, "tick"),
            count(commands, "command")
        );
        let object = json!({
            "first_tick": first_tick,
            "ticks": ticks,
            "commands": commands,
            "checksum": checksum,
        });
        Self { status: Status::Ok, result: "verified", lines: vec![gist], object }
    }
}

impl From<Rebalanced> for Finding {
    fn from(it: Rebalanced) -> Self {
        let mut finding = Self::from(it.original);
        match &it.change {
            None => finding.lines[0].insert_str(0, "unchanged; "),
            Some(change) => {
                (finding.status, finding.result) = (Status::Failed, "changed");
                let (lines, end) = (&mut finding.lines, it.original.last_tick);
                lines[0] = format!("first differs at tick {} (old -> new)", change.tick);
                lines.extend(difference_lines(&change.differences, "->", SHOWN));
                let ends = if it.ending.is_empty() { "the same" } else { "differently" };
                lines.push(format!("ends {ends}, at tick {end}"));
                lines.extend(difference_lines(&it.ending, "->", SHOWN));
                finding.object["change"] = json!({
                    "tick": change.tick,
                    "differences": difference_json(&change.differences),
                    "ending": difference_json(&it.ending),
                });
            }
        }
        let dropped = count(it.dropped_commands, "command");
        let why = it.first_dropped.map(|why| format!("{dropped} could not run; the first: {why}"));
        finding.lines.extend(why);
        finding.object["dropped_commands"] = json!(it.dropped_commands);
        finding
    }
}

impl From<Problem> for Finding {
    fn from(problem: Problem) -> Self {
        let Problem { status, message, diagnostics, .. } = &problem;
        let result = if *status == Status::Failed { "failed" } else { "unreadable" };
        let lines =
            [message.clone()].into_iter().chain(diagnostics.iter().map(|it| it.to_string()));
        let object = json!({ "error": problem.to_json() });
        Self { status: *status, result, lines: lines.collect(), object }
    }
}
