//! `tickwright new`

use std::{fs, path::PathBuf};

use serde_json::json;
use tickwright::Rules;

use crate::{
    files,
    output::Output,
    problem::{About, Problem},
    status::Status,
};

#[derive(clap::Args)]
pub struct Args {
    /// A folder that is empty, or not there yet
    dir: PathBuf,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        let dir = &self.dir;
        let entries = fs::create_dir_all(dir).and_then(|()| fs::read_dir(dir));
        let mut entries = entries.map_err(Problem::unwritable).about(dir)?.flatten();
        // Hidden files, such as `.git`, are no part of a rule set.
        if entries.any(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
            return Err(Problem::usage("this folder is not empty: name a new one").at(dir));
        }
        let mut written: Vec<PathBuf> = Vec::new();
        for (name, text) in [
            ("rules.toml", include_str!("../../template/rules.toml")),
            ("scenarios.toml", include_str!("../../template/scenarios.toml")),
            ("schema.json", &Rules::schema()),
        ] {
            let path = dir.join(name);
            // Half a rule set would only keep the next attempt out of the folder.
            let undo = |_: &Problem| written.iter().for_each(|path| _ = fs::remove_file(path));
            files::write(&path, text.as_bytes()).inspect_err(undo)?;
            written.push(path);
        }
        let written: Vec<_> = written.iter().map(|path| path.display().to_string()).collect();
        written.iter().for_each(|path| output.verdict(Status::Ok, "wrote", path));
        output.line(format_args!("Next: tickwright test \"{}\"", dir.display()));
        Ok(output.conclude(Status::Ok, json!({ "files": written })))
    }
}
