//! `tickwright verify`

mod corpus;
mod outcome;

use std::{path::PathBuf, time::Instant};

use serde_json::json;
use tickwright::Rules;
use tickwright_replay::rebalance;

use self::{
    corpus::{Entry, gather},
    outcome::{Outcome, RESULTS},
};
use crate::{
    files::{self, open_replay},
    junit::{self, Case},
    output::Output,
    parallel::in_order,
    problem::{About, Problem},
    shard::Shard,
    status::Status,
    text::count,
};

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

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        self.junit.iter().try_for_each(|path| files::check_output(path, "xml", &self.paths))?;
        let rules = self.rules.as_deref().map(files::load_rules).transpose()?;
        let entries = gather(&self.paths, self.shard);
        let (mut cases, mut replays) = (Vec::new(), Vec::new());
        let timed = |entry: &Entry| {
            let started = Instant::now();
            (examine(entry, rules.as_ref()).unwrap_or_else(Outcome::from), started.elapsed())
        };
        in_order(&entries, timed, |entry, (outcome, time)| {
            let Outcome { status, result, lines, mut object } = outcome;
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
            object["ok"] = json!(status == Status::Ok);
            replays.push(object);
            cases.push(Case { name, class: "replays".into(), time, status, lines });
        });
        self.junit.iter().try_for_each(|path| junit::write(path, "tickwright verify", &cases))?;

        let (mut object, mut tally) = (json!({}), Vec::new());
        for result in RESULTS {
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

fn examine(entry: &Entry, rules: Option<&Rules>) -> Result<Outcome, Problem> {
    entry.problem.clone().map_or(Ok(()), Err)?;
    let mut player = open_replay(&entry.path)?;
    match rules {
        Some(rules) => rebalance(player, rules).map(Outcome::from),
        None => player.verify().map(Outcome::from),
    }
    .about(&entry.path)
}
