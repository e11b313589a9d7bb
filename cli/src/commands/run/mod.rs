//! `tickwright run`

mod log;

use std::{
    path::{Path, PathBuf},
    slice,
};

use serde_json::json;
use tickwright::{Frame, Rules, Scenario, World};
use tickwright_replay::{RecordError, Recorder};

use self::log::CombatLog;
use crate::{
    files::{self, sources_of},
    narrate::{failure_json, show_failure},
    output::{JsonList, Output},
    problem::{About, Kind, Problem},
    scenarios::{choose, none_found},
    status::Status,
    text::{count, hex},
};

#[derive(clap::Args)]
pub struct Args {
    /// A .toml file, or a folder of them
    rules: PathBuf,
    /// The scenario to play; without it, the first by file and position
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// Write the match as a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Show every event, even those that only repeat another
    #[arg(long)]
    all: bool,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        let suite = files::load_suite(&self.rules)?;
        let name = self.scenario.as_deref();
        let scenario = choose(&suite, name).into_iter().next();
        let scenario =
            scenario.ok_or_else(|| none_found(name, slice::from_ref(&suite))).about(&self.rules)?;
        if let Some(path) = &self.record {
            files::check_output(path, "twr", &sources_of(&self.rules, suite.rules()))?;
        }

        output.line(format_args!("{} ({}:{})", scenario.name(), scenario.file(), scenario.line()));
        output.line(log::HEADING);
        let (mut log, mut recording) = (CombatLog::new(suite.rules()), Ok(None));
        let (mut ticks, mut checksum) = (0, 0);
        let played = scenario.play(|world, frame| {
            (ticks, checksum) = (world.tick(), world.checksum());
            if let Some(frame) = frame.filter(|_| !output.is_json() && !output.is_closed()) {
                log.lines(frame, self.all).for_each(|line| output.line(line));
            }
            if self.record.is_some() {
                record(&mut recording, world, frame);
            }
        });
        let recorded = recording.and_then(|it| it.map(Recorder::finish).transpose());

        if let Err(failure) = &played {
            show_failure(output, failure);
        }
        let mut kept = None;
        if let Some(path) = &self.record {
            let replay = recorded.map_err(|error| Problem::new(Kind::Io, error)).about(path)?;
            kept = save_replay(output, &replay.unwrap_or_default(), path, played.is_ok())?;
        }
        let (status, checksum) = (Status::failed_if(played.is_err()), hex(checksum));
        let word = if played.is_ok() { "ok" } else { "FAILED" };
        output.verdict(status, word, format!("{}, checksum {checksum}", count(ticks, "tick")));
        let object = json!({
            "scenario": scenario.name(),
            "ticks": ticks,
            "checksum": checksum,
            "recorded": kept.map(Path::to_string_lossy),
            "failure": played.as_ref().err().map(failure_json),
        });
        let events = |list: &mut JsonList| list_events(list, scenario, suite.rules());
        Ok(output.conclude_with_list(status, object, "events", events))
    }
}

/// Plays the scenario a second time, for its events. They may be too many to keep from the first play,
/// and could not be printed during it: the checksum comes before them, and a replay that cannot be
/// written replaces the whole object with an error. Playing costs little beside the printing.
fn list_events(list: &mut JsonList, scenario: &Scenario, rules: &Rules) {
    let mut log = CombatLog::new(rules);
    // It ends as the first play did.
    _ = scenario.play(|_, frame| {
        if let Some(frame) = frame.filter(|_| !list.is_closed()) {
            log.objects(frame).for_each(|event| list.push(&event));
        }
    });
}

/// Starts the recorder on the new world, feeds it each frame, and stops at its first error.
fn record(
    recording: &mut Result<Option<Recorder<Vec<u8>>>, RecordError>,
    world: &World,
    frame: Option<&Frame>,
) {
    match (&mut *recording, frame) {
        (Ok(Some(recorder)), Some(frame)) => {
            if let Err(error) = recorder.record(frame) {
                *recording = Err(error);
            }
        }
        (_, None) => *recording = Recorder::new(Vec::new(), world).map(Some),
        _ => {}
    }
}

/// The replay of a failure is worth inspecting, but not worth losing an older one for.
fn save_replay<'a>(
    output: &mut Output,
    replay: &[u8],
    path: &'a Path,
    passed: bool,
) -> Result<Option<&'a Path>, Problem> {
    if !passed && path.exists() {
        output.line(format_args!("{} is left as it was, as the scenario failed", path.display()));
        return Ok(None);
    }
    files::write(path, replay)?;
    output.line(format_args!("recorded {}", path.display()));
    Ok(Some(path))
}
