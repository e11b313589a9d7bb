//! Tells what a file holds from its first bytes, whatever it is named.

use std::{fs::File, io::Read, path::Path};

use quick_xml::{Reader, events::Event};
use tickwright::World;
use tickwright_replay::ReplayError;
use tickwright_simulate::{Report, Tally};

use crate::problem::{About, Problem};

/// Enough for the heading and the label of either format, and for a report's title.
const FIRST_BYTES: u64 = 1024;

/// Every report has it, in every release.
pub const REPORT_TITLE: &str = "<title>Tickwright report</title>";

/// Every export as CSV begins with them, in every release.
pub const EXPORT_COLUMNS: &str = "kind,name,caster";

/// Every file of constants begins with a comment of these words, in every release.
pub const CONSTANTS_NOTICE: &str = "Written by `tickwright generate`. Do not edit.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// No regular file is there, or an empty one.
    Nothing,
    /// A replay or a save. One that is damaged or too new may not say its behaviour number.
    Stored {
        noun: &'static str,
        behaviour: Option<u32>,
        label: Option<u64>,
    },
    Junit,
    /// A page of `tickwright report`.
    Report,
    /// What `tickwright export` writes, in either form.
    Export,
    /// What `tickwright simulate` writes for `--csv`, `--html` and `--shard`.
    SimulationTable,
    SimulationPage,
    SimulationPart,
    /// What `tickwright generate` writes, in any language.
    Constants,
    Other,
}

impl Content {
    pub fn of(path: &Path) -> Result<Self, Problem> {
        let mut bytes = Vec::new();
        // What is read from a pipe is gone.
        if path.is_file() {
            let read = |file: File| file.take(FIRST_BYTES).read_to_end(&mut bytes);
            File::open(path).and_then(read).map_err(Problem::unreadable).about(path)?;
        }
        let stored =
            |noun, (behaviour, label)| Self::Stored { noun, behaviour: Some(behaviour), label };
        Ok(match (World::peek(&bytes), tickwright_replay::peek(&bytes[..])) {
            (Some(heading), _) => stored("save", heading),
            (_, Ok(heading)) => stored("recording", heading),
            (_, Err(ReplayError::NotAReplay)) => Self::of_text(&bytes),
            (_, Err(_)) => Self::Stored { noun: "recording", behaviour: None, label: None },
        })
    }

    fn of_text(bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(bytes);
        if text.starts_with("<!doctype html>") && text.contains(REPORT_TITLE) {
            return Self::Report;
        }
        if text.lines().next().is_some_and(|line| line.ends_with(CONSTANTS_NOTICE)) {
            return Self::Constants;
        }
        let start: String = text.split_whitespace().take(5).collect();
        let is_json_export =
            [r#"{"definitions":[{"caster":"#, r#"{"definitions":[]}"#].contains(&&*start);
        let columns = text.strip_prefix(EXPORT_COLUMNS);
        if columns.is_some_and(|rest| rest.starts_with(",ui.") || rest.starts_with(['\r', '\n']))
            || is_json_export
        {
            return Self::Export;
        }
        if text.starts_with("<!doctype html>") && text.contains(Report::HTML_TITLE) {
            return Self::SimulationPage;
        }
        if text.starts_with(Report::CSV_COLUMNS) {
            return Self::SimulationTable;
        }
        if bytes.starts_with(Tally::MAGIC) {
            return Self::SimulationPart;
        }
        let mut xml = Reader::from_str(&text);
        loop {
            match xml.read_event() {
                Ok(Event::Start(root) | Event::Empty(root))
                    if ["testsuites", "testsuite"].iter().any(|it| root.name().as_ref() == *it) =>
                {
                    return Self::Junit;
                }
                Ok(Event::Decl(_) | Event::Comment(_)) => {}
                Ok(Event::Text(space)) if space.trim().is_empty() => {}
                _ => return if bytes.is_empty() { Self::Nothing } else { Self::Other },
            }
        }
    }
}
