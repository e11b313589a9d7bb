//! `tickwright simulate`

mod outputs;

use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
    slice,
    sync::atomic::{AtomicBool, Ordering},
};

use serde_json::json;
use tickwright::{Scenario, Suite};
use tickwright_simulate::{Error, FailedRun, Report, Simulation, Stat, Sweep, Tally, Tolerance};

use self::outputs::Outputs;
use crate::{
    content::Content,
    interrupt,
    narrate::{failure_json, show_failure},
    output::Output,
    problem::{About, Problem},
    progress::Measure,
    rules::load_suite,
    scenarios::{choose, none_found},
    shard::Shard,
    sources::inputs_of,
    status::Status,
    text::count,
    warnings::{DenyWarnings, Warnings},
};

#[derive(clap::Args)]
pub struct Args {
    /// A .toml file, or a folder of them
    rules: PathBuf,
    /// The scenario to play; without it, the first that measures
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// Play so many runs, of all shards together (1000); with --until-error, at most so many (1000000)
    #[arg(long, value_name = "N")]
    runs: Option<u64>,
    /// The seed of the first run, from which the others follow; without it, the scenario's
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Sweep a number of the rules: ability.Bolt.cooldown=2,3,4 or =2..4:0.5. Repeat it for a grid
    #[arg(long, value_name = "PATH=VALUES")]
    vary: Vec<Sweep>,
    /// Compare with these older rules, which become the first variant
    #[arg(long, value_name = "OLD_RULES")]
    against: Option<PathBuf>,
    /// Say what a point of each is worth: hero.Power,hero.Haste=0.05
    #[arg(long, value_name = "STATS", value_delimiter = ',', conflicts_with_all = ["vary", "against"])]
    weights: Vec<Stat>,
    /// Stop once every mean is known this well: 0.5% of it, or an amount such as 0.01
    #[arg(long, value_name = "ERROR", conflicts_with_all = ["shard", "merge"])]
    until_error: Option<Tolerance>,
    /// Play only the Kth of N shares of the runs, and write them to --out
    #[arg(long, value_name = "K/N", requires = "out", conflicts_with_all = ["csv", "html"])]
    shard: Option<Shard>,
    /// Play nothing, but report on the files that all shards wrote. Give their other options too
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "shard")]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    deny: DenyWarnings,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        let suite = load_suite(&self.rules)?;
        let old = self.against.as_deref().map(load_suite).transpose()?;
        let scenario = self.scenario(&suite)?;
        let inputs = old.iter().chain([&suite]).flat_map(|it| inputs_of(it.rules()));
        self.outputs.check(output, &inputs.chain(self.merge.clone()).collect::<Vec<_>>())?;
        let simulation = self.simulation(scenario, old.as_ref())?;
        let stop = interrupt::catch();
        let warnings = Warnings::show(output, [&suite], self.deny);

        let mut tally = simulation.tally();
        if self.merge.is_empty() {
            self.play(output, &simulation, &mut tally, &stop)?;
        } else {
            self.merge(&simulation, &mut tally)?;
        }
        let is_interrupted = stop.load(Ordering::Relaxed);
        if !is_interrupted {
            self.outputs.write_part(output, &tally)?;
        }
        let (mut object, mut failed) = (json!({ "scenario": scenario.name() }), None);
        let (status, gist) = match simulation.report(&tally) {
            Err(Error::Failed(run)) => {
                failed = Some(failed_json(&run));
                (Status::Failed, self.show_failed(output, &run))
            }
            Err(error) => return Err(error.into()),
            Ok(_) if self.shard.is_some() => {
                object["runs"] = json!(tally.runs());
                (Status::Ok, format!("{} played", count(tally.runs(), "run")))
            }
            Ok(report) => {
                self.outputs.show(output, &report, !is_interrupted)?;
                object = json!(report);
                self.judge(output, &report)
            }
        };
        let status =
            if is_interrupted { Status::Interrupted } else { status.max(warnings.status()) };
        if !self.outputs.takes_standard_output() {
            output.verdict(status, status.word(), gist + &warnings.reminder());
        }
        (object["failed"], object["warnings"]) = (json!(failed), warnings.to_json());
        object["interrupted"] = json!(is_interrupted);
        Ok(output.conclude(status, object))
    }

    fn scenario<'a>(&self, suite: &'a Suite) -> Result<&'a Scenario, Problem> {
        let name = self.scenario.as_deref();
        let chosen = choose(suite, name).into_iter().min_by_key(|it| it.measures().is_empty());
        chosen.ok_or_else(|| none_found(name, slice::from_ref(suite))).about(&self.rules)
    }

    fn simulation(&self, scenario: &Scenario, old: Option<&Suite>) -> Result<Simulation, Error> {
        let builder = Simulation::builder(scenario);
        let builder = self.runs.into_iter().fold(builder, |it, runs| it.runs(runs));
        let builder = self.seed.into_iter().fold(builder, |it, seed| it.seed(seed));
        let builder = self.until_error.into_iter().fold(builder, |it, error| it.until_error(error));
        let builder = self.vary.iter().fold(builder, |it, sweep| it.vary(sweep.clone()));
        let builder = self.weights.iter().fold(builder, |it, stat| it.weigh(stat.clone()));
        old.into_iter().fold(builder, |it, old| it.against(old)).build()
    }

    fn play(
        &self,
        output: &mut Output,
        simulation: &Simulation,
        tally: &mut Tally,
        stop: &AtomicBool,
    ) -> Result<(), Error> {
        let Shard { index, count: shards } = self.shard.unwrap_or(Shard::ALL);
        if self.until_error.is_none() {
            let runs = simulation.shard(index, shards.get())?;
            let bar = output.progress(Measure::Count((runs.end - runs.start) as usize, "run"));
            return simulation.play_in_parallel(tally, runs, stop, || bar.inc(1));
        }
        let bar = output.progress(Measure::Open);
        while let Some(runs) = simulation.pending(tally).filter(|_| !stop.load(Ordering::Relaxed)) {
            bar.set_message(format!("{}, and not yet enough", count(runs.start, "run")));
            simulation.play_in_parallel(tally, runs, stop, || ())?;
        }
        Ok(())
    }

    fn merge(&self, simulation: &Simulation, tally: &mut Tally) -> Result<(), Problem> {
        for path in &self.merge {
            tally.merge(&read_part(path)?).about(path)?;
        }
        simulation.pending(tally).map_or(Ok(()), |Range { start, end }| {
            let last = end - 1;
            Err(Problem::usage(format!("a shard is missing: no file has runs {start} to {last}")))
        })
    }

    /// Gives the gist.
    fn show_failed(&self, output: &mut Output, run: &FailedRun) -> String {
        let FailedRun { seed, variant, failure, .. } = run;
        let is_alone = self.vary.is_empty() && self.weights.is_empty() && self.against.is_none();
        let whose = if is_alone { String::new() } else { format!(" of {variant}") };
        let gist = format!("a run{whose} failed, so there are no figures; it has --seed {seed}");
        if self.outputs.takes_standard_output() {
            failure.to_string().lines().chain([&*gist]).for_each(|it| self.outputs.say(output, it));
        } else {
            show_failure(output, failure);
        }
        gist
    }

    /// Shows each `balance` condition that does not hold.
    fn judge(&self, output: &mut Output, report: &Report) -> (Status, String) {
        let all =
            report.variants.iter().flat_map(|it| it.balance.iter().map(move |each| (it, each)));
        let failures =
            all.clone().filter_map(|(it, each)| Some((it, each, each.failure.as_ref()?)));
        for (variant, balance, failure) in failures.clone() {
            match self.outputs.takes_standard_output() {
                true => self.outputs.say(output, failure),
                false => output.annotated(failure),
            }
            if report.variants.len() > 1 {
                self.outputs.say(output, format_args!("  for {}", variant.name));
            }
            for (text, value) in &balance.readings {
                let value = value.map_or("nothing".into(), |it| it.to_string());
                self.outputs.say(output, format_args!("  {text} = {value}"));
            }
        }
        let verdict = match (all.count(), failures.count()) {
            (0, _) => String::new(),
            (_, 0) => ", in balance".into(),
            (all, failed) => format!("; out of balance in {failed} of {}", count(all, "condition")),
        };
        (Status::failed_if(!report.is_balanced()), count(report.runs, "run") + &verdict)
    }
}

fn read_part(path: &Path) -> Result<Tally, Problem> {
    // Anything else may be very large.
    if path.is_file() && Content::of(path)? != Content::SimulationPart {
        return Err(Error::Damaged).about(path);
    }
    Tally::from_bytes(&fs::read(path).map_err(Problem::unreadable).about(path)?).about(path)
}

fn failed_json(FailedRun { run, seed, variant, failure, .. }: &FailedRun) -> serde_json::Value {
    json!({ "run": run, "seed": seed, "variant": variant, "failure": failure_json(failure) })
}
