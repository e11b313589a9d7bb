//! Draws a diagnostic with the line of source that it is about.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet, Title};
use tickwright::Diagnostic;

use crate::text::printable;

/// A longer line is named but not drawn, so that many errors on one vast line stay quick.
const LONGEST_LINE: usize = 2_000;

pub fn error(diagnostic: &Diagnostic) -> String {
    draw(Level::ERROR, diagnostic)
}

pub fn warning(diagnostic: &Diagnostic) -> String {
    draw(Level::WARNING, diagnostic)
}

fn draw(level: Level<'_>, diagnostic: &Diagnostic) -> String {
    let file = printable(diagnostic.file());
    let title = level.primary_title(printable(diagnostic.message()));
    let mut group = Group::with_title(diagnostic.name().into_iter().fold(title, Title::id));
    let line = diagnostic.line().map(|line| line as usize);
    group = match line.zip(source_line(diagnostic)) {
        Some((line, (text, span))) => {
            let snippet = Snippet::source(text).line_start(line).path(file);
            group.element(snippet.annotation(AnnotationKind::Primary.span(span)))
        }
        None => group.element(line.into_iter().fold(Origin::path(file), Origin::line)),
    };
    if let Some(suggestion) = diagnostic.suggestion() {
        let help = format!("did you mean `{}`?", printable(suggestion));
        group = group.element(Level::HELP.message(help));
    }
    Renderer::styled().render(&[group])
}

/// The line on which the span starts, and the part of the span that is on it.
fn source_line(diagnostic: &Diagnostic) -> Option<(String, std::ops::Range<usize>)> {
    let span = diagnostic.span()?;
    let (before, after) = diagnostic.source_text().split_at_checked(span.start)?;
    let start = before.bytes().rev().take(LONGEST_LINE).take_while(|&byte| byte != b'\n').count();
    let rest = after.bytes().take(LONGEST_LINE).take_while(|byte| !b"\r\n".contains(byte)).count();
    if start + rest >= LONGEST_LINE {
        return None;
    }
    let line = diagnostic.source_text().get(span.start - start..span.start + rest)?;
    // The renderer disarms the ASCII controls but not these. The stand-in has as many bytes.
    let line = line.replace(|each| ('\u{80}'..='\u{9f}').contains(&each), "¿");
    let end = line.floor_char_boundary(start + span.len());
    Some((line, start..end))
}
