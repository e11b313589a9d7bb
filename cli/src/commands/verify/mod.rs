//! `tickwright verify`

mod outcome;

use std::path::PathBuf;

use tickwright::Rules;
use tickwright_replay::rebalance;

use self::outcome::RESULTS;
use crate::{
    corpus::{Entry, FileKind, Outcome, gather, work_through},
    input::open_replay,
    junit::Junit,
    output::Output,
    problem::{About, Problem},
    product::Force,
    rules::load_rules,
    shard::Shard,
    status::Status,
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
    #[command(flatten)]
    force: Force,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        let junit = Junit::new(
            self.junit.as_deref(),
            "verify",
            (self.rules.as_slice(), &self.paths),
            self.force,
        )?;
        junit.failing_until(|| self.verify(output, &junit))
    }

    fn verify(&self, output: &mut Output, junit: &Junit) -> Result<Status, Problem> {
        let rules = self.rules.as_deref().map(load_rules).transpose()?;
        let entries = gather(&self.paths, FileKind::REPLAY, self.shard);
        let work = |entry: &Entry| examine(entry, rules.as_ref()).unwrap_or_else(outcome::stopped);
        let tally = work_through(output, FileKind::REPLAY, &entries, work);
        junit.write(&tally.cases)?;
        Ok(tally.conclude(output, &RESULTS))
    }
}

fn examine(entry: &Entry, rules: Option<&Rules>) -> Result<Outcome, Problem> {
    entry.within.clone()?;
    let mut player = open_replay(&entry.path)?;
    match rules {
        Some(rules) => rebalance(player, rules).map(outcome::rebalanced),
        None => player.verify().map(outcome::verified),
    }
    .about(&entry.path)
}
