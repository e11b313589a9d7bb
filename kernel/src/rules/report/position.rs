//! Turns the places of findings into files, lines and columns.

use alloc::{format, string::String, sync::Arc, vec::Vec};

use super::Finding;
use crate::{
    place::Place,
    rules::{
        diagnostic::{Diagnostic, Position, printable},
        source::Source,
        warning::Warning,
    },
};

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
pub(super) fn locate(mut findings: Vec<Finding>, sources: &[Source]) -> Vec<Diagnostic> {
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
