//! `tickwright fuzz`

mod keep;

use std::{num::NonZeroU64, path::PathBuf, sync::atomic::Ordering, time::Duration};

use serde_json::{Value, json};
use tickwright::Suite;
use tickwright_fuzz::{Campaign, Finding, Fuzzer};

use self::keep::Destination;
use crate::{
    interrupt,
    narrate::{failure_json, show_failure},
    output::Output,
    problem::Problem,
    product::Force,
    progress::Measure,
    rules::load_suite,
    shard::Shard,
    status::Status,
    text::count,
    warnings::{DenyWarnings, Warnings},
};

#[derive(clap::Args)]
pub struct Args {
    /// A .toml file, or a folder of them
    rules: PathBuf,
    /// The same seed and runs give the same finding on any number of cores
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Play for so long
    #[arg(long, value_name = "N", default_value = "10", value_parser = seconds)]
    seconds: Duration,
    /// Play so many runs, of all shards together, however long they take
    #[arg(long, value_name = "N", conflicts_with = "seconds")]
    runs: Option<NonZeroU64>,
    /// Play only the Kth of N shares of the runs
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,
    /// Save the finding as a scenario. A file of the rules, or of earlier findings, gains it at its end
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    deny: DenyWarnings,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds above 0")
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        let suite = load_suite(&self.rules)?;
        let destination = |path| Destination::new(path, &suite, self.force);
        let out = self.out.as_deref().map(destination).transpose()?;
        // Whoever has seen a warning can count on the summary.
        let stop = interrupt::catch();
        let warnings = Warnings::show(output, [&suite], self.deny);
        let (fuzzer, bar) =
            (self.fuzzer(&suite).stop_on(stop.clone()), output.progress(Measure::Open));
        let campaign = fuzzer.play(move |so_far| bar.set_message(totals(so_far)));
        let is_interrupted = stop.load(Ordering::Relaxed);
        if campaign.runs() == 0 && !is_interrupted {
            return Err(self.no_run());
        }
        let finding = campaign.finding();
        finding.iter().for_each(|finding| show(output, finding));
        let saved = out.as_ref().zip(finding);
        if let Some((out, finding)) = saved {
            out.save(finding.scenario())?;
            let advice = "test it in one folder with the rules, or in their file";
            output.line(format_args!("saved to {}: {advice}", out.path.display()));
        }
        let effects: Vec<_> = campaign.unreached_effects().collect();
        let abilities: Vec<_> = campaign.unreached_abilities().collect();
        let how_long = if finding.is_some() { "not reached by then" } else { "never reached" };
        for (kind, names) in [("effects", &effects), ("abilities", &abilities)] {
            if !names.is_empty() {
                output.line(format_args!("{kind} {how_long}: {}", names.join(", ")));
            }
        }
        let nothing =
            format!("nothing found, with {}", count(suite.invariants().len(), "invariant"));
        let (status, what) = match finding {
            Some(finding) => (Status::Failed, finding.fault().to_string()),
            None if is_interrupted => (Status::Interrupted, nothing),
            None => (warnings.status(), nothing),
        };
        let gist = format!("{what} (seed {}: {})", self.seed, totals(&campaign));
        output.verdict(status, status.word(), gist + &warnings.reminder());
        let object = json!({
            "seed": self.seed,
            "runs": campaign.runs(),
            "steps": campaign.steps(),
            "ticks": campaign.ticks(),
            "unreached": { "effects": effects, "abilities": abilities },
            "finding": finding.map(finding_json),
            "saved": saved.map(|(out, _)| out.path.to_string_lossy()),
            "interrupted": is_interrupted,
            "warnings": warnings.to_json(),
        });
        Ok(output.conclude(status, object))
    }

    fn no_run(&self) -> Problem {
        let advice = match self.runs {
            Some(runs) => format!(
                "--runs {runs} is for all {} shards together, and leaves none for this one",
                self.shard.count
            ),
            None => "give it more --seconds".into(),
        };
        Problem::usage(format!("no run was made, so nothing has been shown: {advice}"))
    }

    fn fuzzer(&self, suite: &Suite) -> Fuzzer {
        let Shard { index, count } = self.shard;
        let fuzzer = Fuzzer::new(suite).seed(self.seed).shard(index.into(), count.into());
        match self.runs {
            Some(runs) => fuzzer.runs(runs.get()),
            None => fuzzer.time(self.seconds),
        }
    }
}

fn totals(campaign: &Campaign) -> String {
    let counts = [(campaign.runs(), "run"), (campaign.steps(), "step"), (campaign.ticks(), "tick")];
    counts.map(|(number, noun)| count(number, noun)).join(", ")
}

fn show(output: &mut Output, finding: &Finding) {
    finding.scenario().lines().chain([""]).for_each(|line| output.line(line));
    finding.failure().iter().for_each(|failure| show_failure(output, failure));
    if !finding.culprits().is_empty() {
        output.line(format_args!("  it runs through {}", finding.culprits().join(", ")));
    }
    output.line("");
}

fn finding_json(finding: &Finding) -> Value {
    json!({
        "kind": finding.fault().as_str(),
        "message": finding.fault().to_string(),
        "run": finding.run(),
        "steps": finding.steps(),
        "culprits": finding.culprits(),
        "scenario": finding.scenario(),
        "failure": finding.failure().map(failure_json),
    })
}
