//! `tickwright test`

mod watch;

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tickwright::{Failure, Scenario};

use self::watch::watch;
use crate::{
    junit::{Case, Junit},
    narrate::{failure_json, show_failure},
    output::Output,
    parallel::in_order,
    problem::Problem,
    product::Force,
    progress::Measure,
    rules::load_suite,
    scenarios::{choose, none_found},
    status::Status,
    text::hex,
    warnings::{DenyWarnings, Warnings},
};

#[derive(clap::Args)]
pub struct Args {
    /// Each is one rule set: a .toml file, or a folder of them
    #[arg(required = true)]
    rules: Vec<PathBuf>,
    /// Play only the scenarios of this name
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// Play with this seed; without it, each scenario has its own
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Write JUnit XML, with a case for each scenario
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Run again whenever a file of the rules, or a save that they start from, changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    deny: DenyWarnings,
}

#[derive(Default)]
struct Results {
    cases: Vec<Case>,
    scenarios: Vec<Value>,
    errors: Vec<Value>,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        let junit = Junit::new(self.junit.as_deref(), "test", (&self.rules, &[]), self.force)?;
        let once = |output: &mut Output| junit.failing_until(|| self.once(output, &junit));
        if self.watch {
            junit.failing_until(|| watch(&self.rules, output, once))
        } else {
            once(output)
        }
    }

    fn once(&self, output: &mut Output, junit: &Junit) -> Result<Status, Problem> {
        let (mut results, name) = (Results::default(), self.scenario.as_deref());
        let mut suites = Vec::new();
        for path in &self.rules {
            match load_suite(path) {
                Ok(suite) if suite.scenarios().is_empty() => {
                    results.refuse(output, path, &none_found(None, &[]).at(path));
                }
                Ok(suite) => suites.push(suite),
                Err(problem) => results.refuse(output, path, &problem),
            }
        }
        let chosen: Vec<_> = suites.iter().flat_map(|suite| choose(suite, name)).collect();
        if chosen.is_empty() && results.errors.is_empty() {
            return Err(none_found(name, &suites));
        }
        let warnings = Warnings::show(output, &suites, self.deny);
        let bar = output.progress(Measure::Count(chosen.len(), "scenario"));
        let play = |scenario: &&Scenario| {
            let reseeded = self.seed.map(|seed| scenario.with_seed(seed));
            let scenario = reseeded.as_ref().unwrap_or(scenario);
            let (started, end) = (Instant::now(), scenario.test().map(|world| world.checksum()));
            bar.inc(1);
            (end, started.elapsed())
        };
        in_order(&chosen, play, |scenario, (end, time)| results.add(output, scenario, end, time));
        drop(bar);

        let Results { mut cases, scenarios, errors } = results;
        let with = |status| cases.iter().filter(|case| case.status == status).count();
        let (passed, failed) = (with(Status::Ok), with(Status::Failed));
        cases.extend(warnings.denied().iter().map(Case::of_denied));
        junit.write(&cases)?;
        let unusable = match errors.len() {
            0 => String::new(),
            sets => format!("; {sets} of {} rule sets could not be tested", self.rules.len()),
        };
        output.line(format_args!(
            "{passed} passed, {failed} failed{unusable}{}",
            warnings.reminder()
        ));
        let status = cases.iter().map(|case| case.status).max().unwrap_or(Status::Ok);
        let object = json!({
            "passed": passed,
            "failed": failed,
            "scenarios": scenarios,
            "errors": errors,
            "warnings": warnings.to_json(),
        });
        Ok(output.conclude(status, object))
    }
}

impl Results {
    fn refuse(&mut self, output: &mut Output, path: &Path, problem: &Problem) {
        output.complain(problem);
        self.errors.push(problem.to_json());
        self.cases.push(Case::of_problem(path.display().to_string(), problem));
    }

    fn add(
        &mut self,
        output: &mut Output,
        scenario: &Scenario,
        end: Result<u64, Failure>,
        time: Duration,
    ) {
        let (name, file, line) = (scenario.name(), scenario.file(), scenario.line());
        let status = Status::failed_if(end.is_err());
        let word = if end.is_ok() { "ok    " } else { "FAILED" };
        output.verdict(status, word, format_args!("{name} ({file}:{line})"));
        let failure = end.as_ref().err();
        if let Some(failure) = failure {
            show_failure(output, failure);
            output.line("");
        }
        output.flush();
        self.scenarios.push(json!({
            "name": name,
            "file": file,
            "line": line,
            "ok": end.is_ok(),
            "checksum": end.as_ref().ok().copied().map(hex),
            "failure": failure.map(failure_json),
        }));
        let text = failure.map(ToString::to_string).unwrap_or_default();
        let lines = text.lines().map(String::from).collect();
        let (name, class, file, line) = (name.into(), file.into(), Some(file.into()), Some(line));
        self.cases.push(Case { name, class, file, line, time, status, lines });
    }
}
