//! `tickwright run`

use std::{
    path::{Path, PathBuf},
    slice,
};

use serde_json::{Value, json};
use tickwright::{Frame, World};
use tickwright_replay::{RecordError, Recorder};

use crate::{
    files::{self, sources_of},
    narrate::{Narrator, failure_json, show_failure},
    output::Output,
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
        output.line("   time   tick");
        let mut log = Log::new(&World::new(suite.rules()), self.all);
        let mut recording = Ok(None);
        let played = scenario.play(|world, frame| {
            log.add(output, world, frame);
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
            kept = keep(output, &replay.unwrap_or_default(), path, played.is_ok())?;
        }
        let (status, checksum) = (Status::failed_if(played.is_err()), hex(log.checksum));
        let word = if played.is_ok() { "ok" } else { "FAILED" };
        output.verdict(status, word, format!("{}, checksum {checksum}", count(log.tick, "tick")));
        let object = json!({
            "scenario": scenario.name(),
            "ticks": log.tick,
            "checksum": checksum,
            "events": log.events,
            "recorded": kept.map(Path::to_string_lossy),
            "failure": played.as_ref().err().map(failure_json),
        });
        Ok(output.conclude(status, object))
    }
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
fn keep<'a>(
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

struct Log {
    narrator: Narrator,
    all: bool,
    /// How many events the world began with.
    opening: usize,
    events: Vec<Value>,
    tick: u64,
    checksum: u64,
}

impl Log {
    fn new(world: &World, all: bool) -> Self {
        let (narrator, opening) = (Narrator::new(world), world.open_frame().events().len());
        Self { narrator, all, opening, events: Vec::new(), tick: 0, checksum: 0 }
    }

    fn add(&mut self, output: &mut Output, world: &World, frame: Option<&Frame>) {
        (self.tick, self.checksum) = (world.tick(), world.checksum());
        let Some(frame) = frame else { return };
        self.narrator.meet(frame);
        // A frame's commands run before its step, and so a tick earlier than its timers.
        let last_command = frame.commands().len().checked_sub(1);
        let opening = std::mem::take(&mut self.opening);
        let early = last_command.map_or(opening, |last| frame.events_of(last).end);
        let echoes = self.narrator.echoes(frame);
        for (place, event) in frame.events().iter().enumerate() {
            let moment = self.tick - u64::from(place < early);
            let time = moment as f64 / f64::from(world.rules().tick_rate());
            if output.is_json() {
                let mut object = self.narrator.event_json(event);
                (object["tick"], object["time"]) = (json!(self.tick), json!(time));
                self.events.push(object);
            } else if self.all || !echoes[place] {
                let text = self.narrator.event(event);
                output.line(format_args!("{time:6.2}s {:6}  {text}", self.tick));
            }
        }
    }
}
