//! `tickwright schema`

use tickwright::Rules;

use crate::{output::Output, problem::Problem, status::Status};

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    /// It is JSON already, so `--json` changes nothing.
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        output.verbatim(Rules::schema().trim_end());
        Ok(Status::Ok)
    }
}
