//! Saves a finding, and loses nothing of a file that belongs to the rules.

use std::{fs, io::ErrorKind, path::Path};

use tickwright::Rules;

use crate::{
    files,
    problem::{About, Problem},
    sources::sources_of,
};

pub struct Destination<'a> {
    pub path: &'a Path,
    /// Told by its path and not its bytes, since it may be edited while the fuzzer plays.
    is_of_the_rules: bool,
}

impl<'a> Destination<'a> {
    /// Refuses a file that could not take a finding now.
    pub fn new(path: &'a Path, root: &Path, rules: &Rules) -> Result<Self, Problem> {
        files::check_output(path, "toml", &[])?;
        let destination =
            Self { path, is_of_the_rules: files::is_among(path, &sources_of(root, rules)) };
        destination.with("[[scenario]]\n")?;
        Ok(destination)
    }

    pub fn save(&self, scenario: &str) -> Result<(), Problem> {
        files::write(self.path, self.with(scenario)?.as_bytes())
    }

    /// What the file is to hold.
    fn with(&self, scenario: &str) -> Result<String, Problem> {
        let old = match self.is_of_the_rules.then(|| fs::read_to_string(self.path)) {
            None => String::new(),
            Some(Err(error)) if error.kind() == ErrorKind::NotFound => String::new(),
            Some(read) => read.map_err(Problem::unreadable).about(self.path)?,
        };
        let closed = "it is one of the rules' files, and cannot take a `[[scenario]]` at its end: \
                      name a new file";
        appended(&old, scenario).ok_or_else(|| Problem::usage(closed).at(self.path))
    }
}

/// With the file's own line ends, and only once. `None` if the whole would not be TOML.
fn appended(old: &str, scenario: &str) -> Option<String> {
    let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let scenario = scenario.replace('\n', newline);
    if old.contains(&scenario) {
        return Some(old.into());
    }
    let gap = usize::from(!old.is_empty()) * if old.ends_with('\n') { 1 } else { 2 };
    let new = format!("{old}{}{scenario}", newline.repeat(gap));
    toml::de::DeTable::parse(&new).ok()?;
    Some(new)
}
