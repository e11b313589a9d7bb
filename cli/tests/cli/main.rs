//! The binary, as its users run it.

mod comparing;
mod exporting;
mod functions;
mod fuzzing;
mod generating;
#[cfg(unix)]
mod interrupting;
mod json;
mod junit;
mod manual;
mod migrating;
mod outputs;
#[cfg(unix)]
mod progress;
mod reloading;
mod replays;
mod report;
mod rules;
mod saves;
mod simulating;
mod streaming;
mod summoning;
mod tails;
mod terminal;
mod usage;
mod warnings;
mod watching;

use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;
use tickwright::{Rules, World};
use tickwright_replay::Recorder;

/// A folder that holds the rule set of `tickwright new game`, and its replay `a.twr`.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.run(0, "new game");
        desk.run(0, "run game --record a.twr");
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// A replay that holds only its start.
    fn record(&self, name: &str, world: &World) {
        self.write(name, Recorder::new(Vec::new(), world).unwrap().finish().unwrap());
    }

    /// A save of `game` as the library writes it, so without its label.
    fn unlabelled(&self, name: &str) -> Vec<u8> {
        let rules = Rules::load(self.path("game")).unwrap();
        World::restore(&rules, &self.read(name)).unwrap().snapshot()
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.text(name).contains(old));
        self.write(name, self.text(name).replace(old, new));
    }

    /// Spaces part the arguments, and `~` stands for a space within one.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tickwright"));
        command.args(arguments.split(' ').map(|each| each.replace('~', " ")));
        command.current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command
    }

    /// Asserts the exit code, and gives standard output and then standard error.
    #[track_caller]
    fn run(&self, code: i32, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let text = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert_eq!(status.code(), Some(code), "{arguments}:\n{text}");
        text
    }

    /// Asserts too that the JSON object is all that is printed, and that its `ok` fits the exit code.
    #[track_caller]
    fn json(&self, code: i32, arguments: &str) -> Value {
        let text = self.run(code, &format!("{arguments} --json"));
        let object: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(object["ok"], code == 0);
        object
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}
