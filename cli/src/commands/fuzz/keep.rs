//! Saves a finding, and loses nothing of the file that was there.

use std::{fs, io::ErrorKind, path::Path};

use tickwright::Suite;
use toml::de::DeTable;

use crate::{
    files,
    problem::{About, Problem},
    product::{Force, needs_force},
    sources::{of_each_scenario, sources_of},
};

pub struct Destination<'a> {
    pub path: &'a Path,
    suite: &'a Suite,
    /// Told by its path and not its bytes, since it may be edited while the fuzzer plays.
    is_of_the_rules: bool,
    force: Force,
}

impl<'a> Destination<'a> {
    /// Refuses a file that could not take a finding now.
    pub fn new(path: &'a Path, suite: &'a Suite, force: Force) -> Result<Self, Problem> {
        files::check_output(path, "toml", &[])?;
        let is_of_the_rules = files::is_among(path, &sources_of(suite.rules()));
        let destination = Self { path, suite, is_of_the_rules, force };
        destination.with("[[scenario]]\n")?;
        Ok(destination)
    }

    pub fn save(&self, scenario: &str) -> Result<(), Problem> {
        files::write(self.path, self.with(scenario)?.as_bytes())
    }

    /// What the file is to hold.
    fn with(&self, scenario: &str) -> Result<String, Problem> {
        let old = self.kept()?;
        let mut taken = names_in(&old);
        taken.extend(self.suite.scenarios().iter().map(|it| it.name().to_owned()));
        let closed = "it cannot take a `[[scenario]]` at its end: name a new file";
        appended(&old, scenario, &taken).ok_or_else(|| Problem::usage(closed).at(self.path))
    }

    /// What the finding comes after.
    fn kept(&self) -> Result<String, Problem> {
        if self.force.is_given() && !self.is_of_the_rules {
            return Ok(String::new());
        }
        let foreign = "not a file of these rules, and holds something other than findings";
        match fs::read_to_string(self.path) {
            Ok(old) if self.is_of_the_rules || old.is_empty() || holds_only_findings(&old) => {
                Ok(old)
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
            Err(error) if self.is_of_the_rules || error.kind() != ErrorKind::InvalidData => {
                Err(Problem::unreadable(error)).about(self.path)
            }
            Ok(_) | Err(_) => Err(needs_force(self.path, foreign)),
        }
    }
}

/// The fuzzer puts its seed in the name of each scenario that it writes.
fn holds_only_findings(text: &str) -> bool {
    let names = names_in(text);
    DeTable::parse(text).is_ok_and(|document| document.get_ref().len() == 1)
        && !names.is_empty()
        && names.iter().all(|name| name.contains("(fuzz seed "))
}

fn names_in(text: &str) -> Vec<String> {
    of_each_scenario(text, "name")
}

/// With the file's own line ends, and only once. `None` if the whole would not be TOML.
///
/// After a change to the rules, one seed and run may give another script. Two scenarios cannot have
/// one name, so the later gets a number.
fn appended(old: &str, scenario: &str, taken: &[String]) -> Option<String> {
    let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let scenario = scenario.replace('\n', newline);
    let is_taken = |name: &String| taken.iter().any(|it| it.eq_ignore_ascii_case(name));
    let numbered = (2..taken.len() + 2).map(|number| {
        scenario.replacen(&format!("\"{newline}"), &format!(" {number}\"{newline}"), 1)
    });
    let mut forms = [scenario.clone()].into_iter().chain(numbered);
    let scenario = forms.find(|it| old.contains(it) || !names_in(it).iter().any(is_taken))?;
    if old.contains(&scenario) {
        return Some(old.into());
    }
    let gap = usize::from(!old.is_empty()) * if old.ends_with('\n') { 1 } else { 2 };
    let new = format!("{old}{}{scenario}", newline.repeat(gap));
    DeTable::parse(&new).ok()?;
    Some(new)
}
