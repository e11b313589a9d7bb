//! Gathers errors and warnings while a rule set is compiled.

use alloc::{collections::BTreeSet, format, string::String, sync::Arc, vec::Vec};
use core::cell::{Cell, RefCell};

use super::{
    diagnostic::{Diagnostic, LoadError, Position, printable},
    document::Keyed,
    source::Source,
    warning::Warning,
};
use crate::expr::parse::Place;

/// The most definitions of one kind.
pub(crate) const MAX_DEFINITIONS: usize = 65_000;

#[derive(Default)]
pub(crate) struct Report {
    errors: RefCell<Vec<Finding>>,
    warnings: RefCell<Vec<Finding>>,
    /// Pairs of letters compared in search of suggestions.
    effort: Cell<usize>,
    /// The instructions that calls of formulas have come to so far.
    pub expanded: Cell<usize>,
    /// The behaviour number of old rules. `None` for the files that a person gives.
    pub behaviour: Option<u32>,
}

struct Finding {
    at: Place,
    message: String,
    suggestion: Option<String>,
    /// Where the same thing was first defined.
    first: Option<Place>,
    warning: Option<Warning>,
}

impl Finding {
    fn new(at: Place, message: impl Into<String>) -> Self {
        Self { at, message: message.into(), suggestion: None, first: None, warning: None }
    }
}

impl Report {
    pub fn for_rules_of(behaviour: Option<u32>) -> Self {
        Self { behaviour, ..Self::default() }
    }

    /// Whether what would run, but cannot be meant, is an error.
    pub fn seeks_mistakes(&self) -> bool {
        self.behaviour.is_none()
    }

    pub fn error(&self, at: Place, message: impl Into<String>) {
        self.errors.borrow_mut().push(Finding::new(at, message));
    }

    /// Warns, unless one of the definitions that it is about allows it.
    pub fn warn(
        &self,
        warning: Warning,
        about: &[&dyn Keyed],
        at: Place,
        message: impl Into<String>,
    ) {
        self.warn_of_spelling(warning, about, at, message, None);
    }

    pub fn warn_of_spelling(
        &self,
        warning: Warning,
        about: &[&dyn Keyed],
        at: Place,
        message: impl Into<String>,
        suggestion: Option<String>,
    ) {
        if !about.iter().any(|&definition| warning.is_allowed_by(definition)) {
            let finding =
                Finding { suggestion, warning: Some(warning), ..Finding::new(at, message) };
            self.warnings.borrow_mut().push(finding);
        }
    }

    /// An error, with what to write instead.
    pub fn suggest(&self, at: Place, message: impl Into<String>, suggestion: Option<String>) {
        self.errors.borrow_mut().push(Finding { suggestion, ..Finding::new(at, message) });
    }

    /// An error about `word`, with the nearest of the `valid` spellings.
    pub fn misspelt<'a>(
        &self,
        at: Place,
        message: impl Into<String>,
        word: &str,
        valid: impl IntoIterator<Item = &'a str>,
    ) {
        self.suggest(at, message, self.nearest(word, valid));
    }

    pub fn unknown<'a>(
        &self,
        at: Place,
        noun: &str,
        word: &str,
        valid: impl IntoIterator<Item = &'a str>,
    ) {
        self.misspelt(at, format!("unknown {noun} `{word}`"), word, valid);
    }

    pub fn twice(&self, first: Place, again: Place, what: &str) {
        let finding = Finding::new(again, format!("{what} is defined twice"));
        self.errors.borrow_mut().push(Finding { first: Some(first), ..finding });
    }

    pub fn too_many(&self, at: Place, things: &str) {
        self.error(at, format!("there are more {things} than the limit of 65,000"));
    }

    /// The valid spelling that the fewest edits reach, if they are few for its length.
    pub fn nearest<'a>(
        &self,
        word: &str,
        valid: impl IntoIterator<Item = &'a str>,
    ) -> Option<String> {
        let reach = match word.chars().count() {
            0..2 => 0,
            2..5 => 1,
            5..10 => 2,
            _ => 3,
        };
        self.within(reach, word, valid)
    }

    /// As `nearest`, for a word that may well be meant: only a slip of the finger is suggested.
    pub fn slip<'a>(&self, word: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<String> {
        self.within(if word.len() < 8 { 1 } else { 2 }, word, valid)
    }

    /// Each search may take a little effort, and all of them share a fixed reserve, so that many
    /// errors among many names do not take quadratic time.
    fn within<'a>(
        &self,
        mut reach: usize,
        word: &str,
        valid: impl IntoIterator<Item = &'a str>,
    ) -> Option<String> {
        const EACH: usize = 1_000;
        const RESERVE: usize = 20_000_000;
        self.effort.set(self.effort.get().saturating_sub(EACH));
        let mut best = None;
        for candidate in valid {
            let effort =
                self.effort.get().saturating_add(word.len().saturating_mul(candidate.len()) + 1);
            if effort > RESERVE {
                return None;
            }
            self.effort.set(effort);
            let edits = edits(word, candidate)?;
            if (1..=reach).contains(&edits) {
                (best, reach) = (Some(candidate), edits - 1);
            }
            if reach == 0 {
                break;
            }
        }
        best.map(Into::into)
    }

    pub fn error_count(&self) -> usize {
        self.errors.borrow().len()
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.borrow().is_empty()
    }

    pub fn places_in_error(&self) -> BTreeSet<Place> {
        self.errors.borrow().iter().map(|finding| finding.at).collect()
    }

    pub fn first_error(&self) -> Option<String> {
        self.errors.borrow().first().map(|finding| printable(&finding.message))
    }

    pub fn verdict(&self, sources: &[Source]) -> Result<(), LoadError> {
        if self.has_errors() { Err(self.failure(sources)) } else { Ok(()) }
    }

    /// Call this only if there is an error.
    pub fn failure(&self, sources: &[Source]) -> LoadError {
        LoadError(locate(self.errors.take(), sources))
    }

    pub fn warnings(&self, sources: &[Source]) -> Vec<Diagnostic> {
        locate(self.warnings.take(), sources)
    }
}

#[cfg(feature = "std")]
fn edits(a: &str, b: &str) -> Option<usize> {
    Some(strsim::osa_distance(&a.to_ascii_lowercase(), &b.to_ascii_lowercase()))
}

#[cfg(not(feature = "std"))]
fn edits(_: &str, _: &str) -> Option<usize> {
    None
}

/// Where each line of each file starts.
pub(crate) struct Lines(Vec<Vec<u32>>);

impl Lines {
    pub fn new(sources: &[Source]) -> Self {
        let starts = |source: &Source| {
            let ends = source.text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
            core::iter::once(0).chain(ends).collect()
        };
        Self(sources.iter().map(starts).collect())
    }

    /// The line, from 1.
    pub fn line(&self, at: Place) -> u32 {
        self.0[at.file as usize].partition_point(|&start| start <= at.start) as u32
    }

    fn start(&self, file: u32, line: u32) -> usize {
        self.0[file as usize][line as usize - 1] as usize
    }
}

/// One diagnostic by itself.
pub(crate) fn diagnose(sources: &[Source], at: Place, message: String) -> Diagnostic {
    locate([Finding::new(at, message)].into(), sources).remove(0)
}

/// Where a place was written, which for one in a transcript is a cell, and what to call that.
fn origin(at: Place, sources: &[Source]) -> (Place, Option<String>) {
    let mut transcripts = sources[at.file as usize].transcripts.iter().rev();
    transcripts.find_map(|it| it.origin(at.start as usize)).unwrap_or((at, None))
}

/// Sorts the findings, keeps the first of the repeats that inheritance makes, and finds lines and columns.
fn locate(mut findings: Vec<Finding>, sources: &[Source]) -> Vec<Diagnostic> {
    for Finding { at, message, first, .. } in &mut findings {
        let (written, cell) = origin(*at, sources);
        cell.into_iter().for_each(|cell| *message = format!("{cell}: {message}"));
        (*at, *first) = (written, first.map(|first| origin(first, sources).0));
    }
    findings.sort_by(|a, b| (a.at, &a.message).cmp(&(b.at, &b.message)));
    findings.dedup_by(|a, b| (a.at, &a.message) == (b.at, &b.message));
    let lines = Lines::new(sources);
    // Counting on from the last finding keeps a file of one long line linear.
    let (mut counted_line, mut counted_to, mut column) = (None, 0, 1);
    // Each sheet of a workbook counts its own lines.
    let line_on_page = |at: Place| {
        let (page, _) = sources[at.file as usize].page(at.start as usize);
        lines.line(at) - lines.line(Place::new(at.file as usize, page)) + 1
    };
    let mut shown = None::<(Place, Arc<str>)>;
    let diagnose = |Finding { at, mut message, suggestion, first, warning }| {
        let source = &sources[at.file as usize];
        let span = at.span();
        let span =
            source.text.floor_char_boundary(span.start)..source.text.ceil_char_boundary(span.end);
        let line = lines.line(at);
        if counted_line.replace((at.file, line)) != Some((at.file, line)) {
            (counted_to, column) = (lines.start(at.file, line), 1);
        }
        column += source.text[counted_to..span.start].chars().count() as u32;
        counted_to = span.start;
        if let Some(first) = first {
            let file = &sources[first.file as usize].label;
            message += &format!("; first at {file}:{}", line_on_page(first));
        }
        let (page, sheet) = source.page(span.start);
        if let Some(sheet) = sheet {
            message = format!("sheet `{sheet}`, {message}");
        }
        let span = span.start - page.start..span.end.min(page.end) - page.start;
        let page = Place::new(at.file as usize, page);
        shown.take_if(|shown| shown.0 != page);
        let (_, text) = shown.get_or_insert_with(|| (page, source.text[page.span()].into()));
        Diagnostic {
            file: source.label.clone(),
            text: text.clone(),
            position: Some(Position { line: line_on_page(at), column, span }),
            message: printable(&message),
            suggestion: suggestion.as_deref().map(printable),
            name: warning.map(Warning::as_str),
        }
    };
    let mut diagnostics: Vec<_> = findings.into_iter().map(diagnose).collect();
    diagnostics.sort_by(|a, b| a.file.cmp(&b.file));
    diagnostics
}
