//! The `tickwright` command: arguments and printing. The work is done by the libraries.

mod commands;
mod content;
mod corpus;
mod files;
mod functions;
mod input;
mod interrupt;
mod junit;
mod narrate;
mod output;
mod parallel;
mod problem;
mod product;
mod progress;
mod rules;
mod scenarios;
mod shard;
mod snippet;
mod sources;
mod status;
mod text;
mod warnings;

use std::{env, process::ExitCode};

use clap::Parser;

use crate::{commands::Cli, output::Output, problem::Problem};

fn main() -> ExitCode {
    interrupt::listen();
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => return refuse(&error),
        Err(error) => error.exit(),
    };
    let mut output = Output::new(cli.json);
    let result = cli.command.run(&mut output);
    output.finish(result)
}

/// Even arguments that do not parse are heard as to the form that the error should take.
fn refuse(error: &clap::Error) -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let problem = Problem::usage(error.render().to_string().trim().trim_start_matches("error: "));
    junit::report_bad_usage(&arguments, &problem);
    if !arguments.iter().any(|each| each == "--json") {
        error.exit();
    }
    Output::new(true).finish(Err(problem))
}
