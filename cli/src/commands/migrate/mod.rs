//! `tickwright migrate`

mod destination;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tickwright::{Migration, MigrationError, Rules, SnapshotError, World, WorldBuilder};

use self::destination::Destination;
use crate::{
    corpus::{Entry, FileKind, Outcome, gather, work_through},
    functions::unless_called,
    input::read_snapshot,
    output::Output,
    problem::{About, Kind, Problem, entry_json},
    product::Force,
    rules::{load_old_rules, load_rules},
    shard::Shard,
    sources::sources_of,
    status::Status,
    text::{count, hex},
};

/// That of release 0.1, which alone wrote snapshots of format 1.
const BEHAVIOUR_OF_FORMAT_1: u32 = 1;

const RESULTS: [&str; 4] = ["migrated", "refused", "unreadable", "unwritable"];

#[derive(clap::Args)]
pub struct Args {
    /// Snapshots, or folders to search for .tws files
    #[arg(required = true, value_name = "SAVE|DIR")]
    paths: Vec<PathBuf>,
    /// The rules to carry them over to
    #[arg(long, value_name = "NEW")]
    rules: PathBuf,
    /// The rules that they were taken under, which only format 1 needs
    #[arg(long, value_name = "OLD")]
    from: Option<PathBuf>,
    /// Write the migrated save to this file, or several into this folder; without it, only report
    #[arg(short, long)]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        let rules = load_rules(&self.rules)?;
        let (mut old, mut sources) = (None, sources_of(&rules));
        if let Some(path) = &self.from {
            let old_rules = load_old_rules(path, BEHAVIOUR_OF_FORMAT_1)?;
            sources.extend(sources_of(&old_rules));
            old = Some(old_rules);
        }
        let entries = gather(&self.paths, FileKind::SAVE, Shard::ALL);
        let destination = self.out.as_deref().map(|out| Destination::new(out, &self.paths));
        destination.iter().try_for_each(|it| it.check(&entries, &sources))?;
        let work = |entry: &Entry| {
            carry_over(entry, &rules, old.as_ref(), destination.as_ref(), self.force)
        };
        Ok(work_through(output, FileKind::SAVE, &entries, work).conclude(output, &RESULTS))
    }
}

fn carry_over(
    entry: &Entry,
    rules: &Rules,
    old: Option<&Rules>,
    destination: Option<&Destination>,
    force: Force,
) -> Outcome {
    let migrated = entry.within.clone().and_then(|it| Ok((it, migrate(&entry.path, rules, old)?)));
    let (within, (world, report)) = match migrated {
        Ok(migrated) => migrated,
        Err(problem) if problem.kind == Kind::Refused => return stopped("refused", &problem),
        Err(problem) => return stopped("unreadable", &problem),
    };
    match destination.map(|it| it.write(&within, &world, force)).transpose() {
        Ok(saved) => done(&world, &report, saved.as_deref()),
        Err(problem) => stopped("unwritable", &problem.clone().saying(problem)),
    }
}

fn migrate(path: &Path, rules: &Rules, old: Option<&Rules>) -> Result<(World, Migration), Problem> {
    let explain = |error| match error {
        MigrationError::NeedsOldRules => Problem::needs_rules("--from"),
        MigrationError::Snapshot(SnapshotError::OtherRules { .. }) => {
            let message = format!("--from does not give its rules: {error}");
            Problem::from(error).saying(message)
        }
        _ => error.into(),
    };
    let snapshot = read_snapshot(path)?;
    let migrate = |rules: &Rules| {
        let builder = old.into_iter().fold(World::builder(rules), WorldBuilder::old_rules);
        builder.migrate(&snapshot).map_err(explain)
    };
    unless_called(rules, migrate).about(path)
}

fn done(world: &World, report: &Migration, saved: Option<&Path>) -> Outcome {
    let (tick, checksum, entries) = (world.tick(), hex(world.checksum()), report.entries());
    let gist = format!("{}, at tick {tick}", count(entries.len(), "change"));
    let mut lines: Vec<_> =
        [gist].into_iter().chain(entries.iter().map(ToString::to_string)).collect();
    lines.extend(saved.map(|path| format!("saved {}", path.display())));
    let object = json!({
        "tick": tick,
        "checksum": checksum,
        "report": entries.iter().map(entry_json).collect::<Value>(),
        "saved": saved.map(Path::to_string_lossy),
        "error": null,
    });
    Outcome { status: Status::Ok, result: "migrated", lines, object }
}

fn stopped(result: &'static str, problem: &Problem) -> Outcome {
    let error = problem.to_json();
    let object =
        json!({ "tick": null, "checksum": null, "report": null, "saved": null, "error": error });
    Outcome { status: problem.status, result, lines: problem.with_causes(), object }
}
