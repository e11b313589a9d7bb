//! What a command writes, and which older file it may replace.
//!
//! A replay or a snapshot carries a label: a hash of the option that wrote it and the name of its scenario
//! or input. So a command knows its own earlier work, and a player who gets the file learns no name or
//! path from it.

use std::path::Path;

use tickwright::Scenario;
use xxhash_rust::xxh3::xxh3_64;

use crate::{content::Content, files, output::Output, problem::Problem};

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Force {
    /// Replace an output file even if something else wrote it
    #[arg(long)]
    force: bool,
}

impl Force {
    pub fn is_given(self) -> bool {
        self.force
    }

    /// Refuses to replace a file that holds anything but `kind`, which is called `noun`.
    pub fn check_kind(self, path: &Path, kind: Content, noun: &str) -> Result<(), Problem> {
        if self.force || [Content::Nothing, kind].contains(&Content::of(path)?) {
            return Ok(());
        }
        Err(needs_force(path, &format!("not an earlier {noun}")))
    }
}

/// The refusal that `--force` overrules.
pub fn needs_force(path: &Path, what: &str) -> Problem {
    Problem::usage(format!("this is {what}: name another file, or replace it with --force"))
        .at(path)
}

/// What a product is made by and from.
pub struct Origin {
    /// Such as `run --record`. It is hashed, so it must not be reworded.
    option: &'static str,
    name: String,
}

impl Origin {
    /// Like `--scenario`, it takes no notice of ASCII letter case.
    pub fn of_scenario(option: &'static str, scenario: &Scenario) -> Self {
        Self { option, name: scenario.name().to_ascii_lowercase() }
    }

    /// Its folder is left out, since that differs between machines.
    pub fn of_input(option: &'static str, input: &Path) -> Self {
        Self { option, name: input.file_name().unwrap_or_default().to_string_lossy().into() }
    }

    pub fn label(&self) -> u64 {
        xxh3_64(format!("{} {}", self.option, self.name).as_bytes())
    }

    /// Refuses to replace a file that has any other origin.
    pub fn check(&self, path: &Path, force: Force) -> Result<(), Problem> {
        if force.is_given() {
            return Ok(());
        }
        let noun = match Content::of(path)? {
            Content::Nothing => return Ok(()),
            Content::Stored { label, .. } if label == Some(self.label()) => return Ok(()),
            Content::Stored { noun, .. } => noun,
            _ => "file",
        };
        let Self { option, name } = self;
        Err(needs_force(
            path,
            &format!("a {noun} that is not known to come from `{option}` of `{name}`"),
        ))
    }
}

/// Writes it and says so with `verb`, and gives the path if it did. What comes of a failure is worth
/// inspecting, but not worth losing an older file for.
pub fn write_product<'a>(
    output: &mut Output,
    (verb, path): (&str, &'a Path),
    failure: Option<&str>,
    bytes: &[u8],
) -> Result<Option<&'a Path>, Problem> {
    if let Some(failure) = failure.filter(|_| path.exists()) {
        output.line(format_args!("{} is left as it was, as {failure}", path.display()));
        return Ok(None);
    }
    files::write(path, bytes)?;
    output.line(format_args!("{verb} {}", path.display()));
    Ok(Some(path))
}
