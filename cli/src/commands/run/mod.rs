//! `tickwright run`

mod log;

use std::{
    path::{Path, PathBuf},
    slice,
};

use serde_json::{Value, json};
use tickwright::{Frame, Rules, Scenario, World};
use tickwright_replay::{RecordError, Recorder};
use tickwright_simulate::Sweep;

use self::log::CombatLog;
use crate::{
    files,
    narrate::{failure_json, number, show_failure},
    output::{JsonList, Output},
    problem::{About, Kind, Problem},
    product::{Force, Origin, write_product},
    rules::load_suite,
    scenarios::{choose, none_found},
    sources::inputs_of,
    status::Status,
    text::{count, hex},
    warnings::{DenyWarnings, Warnings},
};

#[derive(clap::Args)]
pub struct Args {
    /// A .toml file, or a folder of them
    rules: PathBuf,
    /// The scenario to play; without it, the first by file and position
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// Play with this seed; without it, the scenario's
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Play with another value for a number of the rules, as in a variant of `simulate`
    #[arg(long, value_name = "PATH=VALUE")]
    vary: Vec<Sweep>,
    /// Write the match as a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write the final state as a snapshot
    #[arg(long, value_name = "FILE.tws")]
    save: Option<PathBuf>,
    #[command(flatten)]
    detail: log::Detail,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    deny: DenyWarnings,
}

/// How far a play went.
#[derive(Clone, Copy)]
struct Extent {
    first_tick: u64,
    last_tick: u64,
    checksum: u64,
}

impl Extent {
    fn ticks(self) -> u64 {
        self.last_tick - self.first_tick
    }
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        let suite = load_suite(&self.rules)?;
        let name = self.scenario.as_deref();
        let scenario = choose(&suite, name).into_iter().next();
        let scenario =
            scenario.ok_or_else(|| none_found(name, slice::from_ref(&suite))).about(&self.rules)?;
        let scenario = &self.variant_of(scenario)?;
        let origins = ["run --record", "run --save"].map(|it| Origin::of_scenario(it, scenario));
        self.check_outputs(suite.rules(), &origins)?;
        let [replay_label, save_label] = origins.each_ref().map(Origin::label);
        let warnings = Warnings::show(output, [&suite], self.deny);

        output.line(format_args!("{} ({}:{})", scenario.name(), scenario.file(), scenario.line()));
        output.line(log::HEADING);
        // There is no extent if the save that it starts from does not migrate.
        let (mut log, mut recording, mut extent) = (None, Ok(None), None::<Extent>);
        let played = scenario.play_and_measure(|world, frame| {
            let first_tick = extent.map_or(world.tick(), |it| it.first_tick);
            extent =
                Some(Extent { first_tick, last_tick: world.tick(), checksum: world.checksum() });
            let log = log.get_or_insert_with(|| CombatLog::new(world));
            if let Some(frame) = frame.filter(|_| !output.is_json() && !output.is_closed()) {
                log.lines(frame, world, self.detail).for_each(|line| output.line(line));
            }
            if self.record.is_some() {
                record(&mut recording, world, frame, replay_label);
            }
        });
        let measured = played.as_ref().ok().map(|it| it.1.clone());
        let played = played.map(|(world, _)| world);
        let finish = |recorder: Recorder<_>| match &played {
            Ok(world) => recorder.finish_with(world),
            Err(_) => recorder.finish(),
        };
        let replay = recording.and_then(|it| it.map(finish).transpose());

        if let Err(failure) = &played {
            show_failure(output, failure);
        }
        let values = measured.iter().flat_map(|it| scenario.measures().iter().zip(&it.values));
        let values: Vec<_> = values.filter_map(|(name, it)| Some((name, (*it)?))).collect();
        values
            .iter()
            .for_each(|(name, value)| output.line(format_args!("measured {name} = {value}")));
        let timed_out = measured.as_ref().is_some_and(|it| it.timed_out);
        if timed_out {
            output.line("a `wait_until` timed out");
        }
        let failure = played.is_err().then_some("the scenario failed");
        let (mut recorded, mut saved) = (None, None);
        if let Some(path) = &self.record
            && let Some(replay) = replay.map_err(|it| Problem::new(Kind::Io, it)).about(path)?
        {
            recorded = write_product(output, ("recorded", path), failure, &replay)?;
        }
        if let Some((path, extent)) = self.save.as_deref().zip(extent) {
            let again = |_| snapshot_at(scenario, extent.last_tick, save_label);
            let snapshot =
                played.as_ref().map_or_else(again, |it| it.labelled_snapshot(save_label));
            saved = write_product(output, ("saved", path), failure, &snapshot)?;
        }
        let status = Status::failed_if(played.is_err()).max(warnings.status());
        let gist = extent.map_or("before its first step".into(), |it| {
            format!("{}, checksum {}", count(it.ticks(), "tick"), hex(it.checksum))
        });
        output.verdict(status, status.word(), gist + &warnings.reminder());
        let object = json!({
            "scenario": scenario.name(),
            "first_tick": extent.map(|it| it.first_tick),
            "last_tick": extent.map(|it| it.last_tick),
            "ticks": extent.map_or(0, Extent::ticks),
            "checksum": extent.map(|it| hex(it.checksum)),
            "measures": values.iter().map(|&(name, it)| (name, number(it))).collect::<Value>(),
            "timed_out": timed_out,
            "recorded": recorded.map(Path::to_string_lossy),
            "saved": saved.map(Path::to_string_lossy),
            "failure": played.as_ref().err().map(failure_json),
            "warnings": warnings.to_json(),
        });
        Ok(output.conclude_with_list(status, object, "events", |list| list_events(list, scenario)))
    }

    /// The scenario under `--vary` and `--seed`.
    fn variant_of(&self, scenario: &Scenario) -> Result<Scenario, Problem> {
        let numbers = self.vary.iter().map(|sweep| match *sweep.values() {
            [value] => Ok((sweep.path(), value)),
            _ => Err(Problem::usage("a run takes one value for each --vary; `simulate` sweeps")),
        });
        let varied = scenario.with_numbers(&numbers.collect::<Result<Vec<_>, _>>()?);
        let varied = varied.map_err(|error| Problem::of_variant("--vary", error))?;
        Ok(self.seed.map(|seed| varied.with_seed(seed)).unwrap_or(varied))
    }

    fn check_outputs(&self, rules: &Rules, origins: &[Origin; 2]) -> Result<(), Problem> {
        if let Some((record, save)) = self.record.as_deref().zip(self.save.as_deref())
            && files::whole(record) == files::whole(save)
        {
            return Err(Problem::usage("--record and --save need a file each").at(save));
        }
        let outputs = [(&self.record, "twr"), (&self.save, "tws")];
        for ((path, extension), origin) in outputs.into_iter().zip(origins) {
            let Some(path) = path else { continue };
            files::check_output(path, extension, &inputs_of(rules))?;
            origin.check(path, self.force)?;
        }
        Ok(())
    }
}

/// A play that fails gives no world back. Playing again costs less than a snapshot at every tick would.
fn snapshot_at(scenario: &Scenario, tick: u64, label: u64) -> Vec<u8> {
    let mut snapshot = Vec::new();
    _ = scenario.play(|world, _| {
        if world.tick() == tick {
            snapshot = world.labelled_snapshot(label);
        }
    });
    snapshot
}

/// Plays the scenario a second time, for its events. They may be too many to keep from the first play,
/// and could not be printed during it: the checksum comes before them, and a replay that cannot be
/// written replaces the whole object with an error. Playing costs little beside the printing.
fn list_events(list: &mut JsonList, scenario: &Scenario) {
    let mut log = None;
    // It ends as the first play did.
    _ = scenario.play(|world, frame| {
        let log = log.get_or_insert_with(|| CombatLog::new(world));
        if let Some(frame) = frame.filter(|_| !list.is_closed()) {
            log.objects(frame, world).for_each(|event| list.push(&event));
        }
    });
}

/// Starts the recorder on the new world, feeds it each frame, and stops at its first error.
fn record(
    recording: &mut Result<Option<Recorder<Vec<u8>>>, RecordError>,
    world: &World,
    frame: Option<&Frame>,
    label: u64,
) {
    match (&mut *recording, frame) {
        (Ok(Some(recorder)), Some(frame)) => {
            if let Err(error) = recorder.record(frame) {
                *recording = Err(error);
            }
        }
        (_, None) => *recording = Recorder::labelled(Vec::new(), world, label).map(Some),
        _ => {}
    }
}
