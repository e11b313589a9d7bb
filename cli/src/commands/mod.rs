//! The subcommands. Each has a module with its `Args`, and `Args::run`.

mod check;
mod completions;
mod diff;
mod export;
mod fuzz;
mod generate;
mod inspect;
mod migrate;
mod new;
mod report;
mod run;
mod schema;
mod simulate;
mod test;
mod verify;

use clap::{Parser, Subcommand};

use crate::{output::Output, problem::Problem, status::Status};

/// Checks and tests gameplay rules, verifies, compares and inspects replays, and migrates saves.
#[derive(Parser)]
#[command(name = "tickwright", version)]
#[command(
    after_help = "Exit 0: all is well. 1: a check failed. 2: bad usage, or unreadable input. 130: Ctrl-C."
)]
pub struct Cli {
    /// Print one JSON object, even for an error
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a small working rule set to start from
    New(new::Args),
    /// Load a rule set, and show its errors and warnings
    Check(check::Args),
    /// Play each rule set's scenarios: straight, with rewinds, and through snapshots
    Test(test::Args),
    /// Print one scenario as a combat log, then the final checksum
    Run(run::Args),
    /// Play at random, and shrink what breaks an invariant or the rules to a scenario
    Fuzz(fuzz::Args),
    /// Play one scenario under many seeds, and report who wins, how fast and with what
    Simulate(simulate::Args),
    /// Simulate replays again, and name the first tick that differs
    Verify(verify::Args),
    /// Say where two replays or snapshots part
    Diff(diff::Args),
    /// Show the state in a replay or a snapshot, or how a value comes about
    Inspect(inspect::Args),
    /// Carry saves over to changed rules, and report what that does to them
    Migrate(migrate::Args),
    /// Write a replay as one page, with charts, a timeline and a log
    Report(report::Args),
    /// Write the definitions with their texts filled in, as JSON or CSV
    Export(export::Args),
    /// Write a rule set's names as constants, so that a typo does not compile
    Generate(generate::Args),
    /// Print the JSON Schema of the rules, for editors
    Schema(schema::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        match self {
            Self::New(args) => args.run(output),
            Self::Check(args) => args.run(output),
            Self::Test(args) => args.run(output),
            Self::Run(args) => args.run(output),
            Self::Fuzz(args) => args.run(output),
            Self::Simulate(args) => args.run(output),
            Self::Verify(args) => args.run(output),
            Self::Diff(args) => args.run(output),
            Self::Inspect(args) => args.run(output),
            Self::Migrate(args) => args.run(output),
            Self::Report(args) => args.run(output),
            Self::Export(args) => args.run(output),
            Self::Generate(args) => args.run(output),
            Self::Schema(args) => args.run(output),
            Self::Completions(args) => args.run(output),
        }
    }
}
