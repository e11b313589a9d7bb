//! Work on many files, as `verify` and `migrate` do it: find them, take each in turn, and sum up.

mod find;

use std::time::Instant;

pub use find::{Entry, FileKind, gather};
use serde_json::{Value, json};

use crate::{
    junit::Case, output::Output, parallel::in_order, progress::Measure, status::Status, text::count,
};

/// What became of one file.
pub struct Outcome {
    pub status: Status,
    /// A word that scripts can rely on.
    pub result: &'static str,
    /// The gist first.
    pub lines: Vec<String>,
    pub object: Value,
}

/// What became of the files, in their order.
pub struct Tally {
    pub cases: Vec<Case>,
    objects: Vec<Value>,
    kind: FileKind,
}

/// Works on all cores, and prints each outcome as soon as those before it are printed.
pub fn work_through(
    output: &mut Output,
    kind: FileKind,
    entries: &[Entry],
    work: impl Fn(&Entry) -> Outcome + Sync,
) -> Tally {
    let (mut cases, mut objects) = (Vec::new(), Vec::new());
    let bar = output.progress(Measure::Count(entries.len(), kind.noun));
    let timed = |entry: &Entry| {
        let (started, outcome) = (Instant::now(), work(entry));
        bar.inc(1);
        (outcome, started.elapsed())
    };
    in_order(entries, timed, |entry, (outcome, time)| {
        let Outcome { status, result, lines, mut object } = outcome;
        let name = entry.path.display().to_string();
        let progress = match entries.len() {
            1 => String::new(),
            all => format!("[{}/{all}] ", cases.len() + 1),
        };
        let word = if status == Status::Ok { "ok".into() } else { result.to_uppercase() };
        output.verdict(status, &word, format_args!("{progress}{name}: {}", lines[0]));
        lines[1..].iter().for_each(|line| output.line(format_args!("  {line}")));
        output.flush();
        (object["path"], object["result"]) = (json!(name), json!(result));
        object["ok"] = json!(status == Status::Ok);
        objects.push(object);
        let (class, file) = (format!("{}s", kind.noun), Some(name.clone()));
        cases.push(Case { name, class, file, line: None, time, status, lines });
    });
    Tally { cases, objects, kind }
}

impl Tally {
    /// Prints how many files had each of `results`, and gives the highest status.
    pub fn conclude(self, output: &mut Output, results: &[&str]) -> Status {
        let Self { cases, objects, kind } = self;
        let (mut object, mut counts) = (json!({}), Vec::new());
        for &result in results {
            let number = objects.iter().filter(|file| file["result"] == result).count();
            object[result] = json!(number);
            counts.extend((number > 0 || counts.is_empty()).then(|| format!("{number} {result}")));
        }
        output.line(format_args!("{}: {}", count(cases.len(), kind.noun), counts.join(", ")));
        object[format!("{}s", kind.noun)] = objects.into();
        output.conclude(cases.iter().map(|case| case.status).max().unwrap_or(Status::Ok), object)
    }
}
