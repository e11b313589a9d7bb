//! Ten seeded bots fight under the rules in `examples/arena`.
//!
//! ```sh
//! cargo run --release --example arena_match -- --minutes 30 --seed 1 --record match.twr
//! ```

use std::{
    error::Error,
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Parser;
use tickwright::{Rules, World};
use tickwright_replay::{RecordError, Recorder};
use tickwright_workloads::arena::{self, Bots};

/// Plays a ten-player match, and prints the score.
#[derive(Parser)]
#[command(name = "arena_match")]
struct Options {
    /// The length of the match.
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..=1440))]
    minutes: u64,
    /// Seeds the bots and the rolls: the same seed gives the same match.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Writes the replay to this file.
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

fn main() -> ExitCode {
    let Err(error) = run(&Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::from(2)
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let rules = Rules::load(arena::FOLDER)?;
    let world = match &options.record {
        Some(path) => record(&rules, options, path)
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?,
        None => play(&rules, options, io::sink())?,
    };
    Ok(print_score(&world, io::stdout().lock())?)
}

/// The replay takes the file's place only once it is whole.
fn record(rules: &Rules, options: &Options, path: &Path) -> Result<World, Box<dyn Error>> {
    let folder = path.parent().unwrap_or(path);
    let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    let world = play(rules, options, &mut file)?;
    file.persist(path)?;
    Ok(world)
}

fn play(rules: &Rules, options: &Options, replay: impl Write) -> Result<World, RecordError> {
    let mut world = World::builder(rules).seed(options.seed).build();
    let mut recorder = Recorder::new(replay, &world)?;
    let mut bots = Bots::new(rules, options.seed);
    for _ in 0..options.minutes * 60 * u64::from(rules.tick_rate()) {
        bots.play(&mut world);
        recorder.record(world.step())?;
    }
    recorder.finish_with(&world)?;
    Ok(world)
}

fn print_score(world: &World, mut out: impl Write) -> io::Result<()> {
    writeln!(out, "{:<12}{:>6}{:>6}", "Hero", "Level", "Kills")?;
    for hero in world.entities() {
        let [level, kills] =
            ["Level", "Kills"].map(|name| world.get(hero, name).map_or(0, |value| value.to_int()));
        writeln!(out, "{:<12}{level:>6}{kills:>6}", world.name(hero).unwrap_or_default())?;
    }
    writeln!(out, "{} ticks, checksum {:016x}", world.tick(), world.checksum())
}
