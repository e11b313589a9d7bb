//! The warnings of the rule sets that a command has loaded, and `--deny-warnings`.

use serde_json::Value;
use tickwright::{Diagnostic, Suite};

use crate::{output::Output, problem::diagnostic_json, status::Status, text::count};

#[derive(clap::Args, Clone, Copy)]
pub struct DenyWarnings {
    /// Exit 1 if the rules or their scenarios have a warning
    #[arg(long)]
    deny_warnings: bool,
}

pub struct Warnings {
    all: Vec<Diagnostic>,
    are_denied: bool,
}

impl Warnings {
    /// Prints them on standard error, and says for which functions a stand-in serves.
    pub fn show<'a>(
        output: &mut Output,
        suites: impl IntoIterator<Item = &'a Suite>,
        deny: DenyWarnings,
    ) -> Self {
        let of = |suite: &Suite| [&suite.rules().warnings(), suite.warnings()].concat();
        let suites: Vec<_> = suites.into_iter().collect();
        let all: Vec<_> = suites.iter().copied().flat_map(of).collect();
        all.iter().for_each(|warning| output.warning(warning));
        for name in suites.iter().flat_map(|suite| suite.rules().stand_ins()) {
            output.aside(format_args!("note: the game's `{name}` is played by its stand-in"));
        }
        Self { all, are_denied: deny.deny_warnings }
    }

    /// Those that fail the command.
    pub fn denied(&self) -> &[Diagnostic] {
        if self.are_denied { &self.all } else { &[] }
    }

    pub fn status(&self) -> Status {
        Status::failed_if(!self.denied().is_empty())
    }

    /// `2 warnings`, or `2 denied warnings`.
    pub fn tally(&self) -> String {
        count(self.all.len(), if self.denied().is_empty() { "warning" } else { "denied warning" })
    }

    /// For the end of a command's last line, since a long output scrolls them away.
    pub fn reminder(&self) -> String {
        if self.all.is_empty() { String::new() } else { format!("; {}", self.tally()) }
    }

    pub fn to_json(&self) -> Value {
        self.all.iter().map(diagnostic_json).collect()
    }
}
