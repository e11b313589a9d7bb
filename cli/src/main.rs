//! The `tickwright` command: arguments and printing. The work is done by the libraries.

mod commands;
mod corpus;
mod files;
mod input;
mod junit;
mod narrate;
mod output;
mod parallel;
mod problem;
mod product;
mod scenarios;
mod shard;
mod snippet;
mod sources;
mod status;
mod text;

use std::{env, process::ExitCode};

use clap::Parser;

use crate::{commands::Cli, output::Output, problem::Problem};

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() && env::args_os().any(|each| each == "--json") => {
            let message = error.render().to_string();
            let message = message.trim().trim_start_matches("error: ");
            return Output::new(true).finish(Err(Problem::usage(message)));
        }
        Err(error) => error.exit(),
    };
    let mut output = Output::new(cli.json);
    let result = cli.command.run(&mut output);
    output.finish(result)
}
