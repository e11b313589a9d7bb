//! `tickwright completions`

use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use super::Cli;
use crate::{output::Output, problem::Problem, status::Status};

#[derive(clap::Args)]
pub struct Args {
    /// The shell to complete in
    shell: Shell,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        // `generate` panics if its writer fails, as a pipe can.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "tickwright", &mut script);
        let script = String::from_utf8_lossy(&script);
        if !output.is_json() {
            output.verbatim(script.trim_end());
        }
        Ok(output.conclude(Status::Ok, json!({ "script": script })))
    }
}
