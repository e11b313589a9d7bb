//! What is wrong with a rule set, and where.

use alloc::{string::String, sync::Arc, vec::Vec};
use core::{fmt, ops::Range};

/// One error or warning about a rule set.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic {
    pub(super) file: String,
    pub(super) text: Arc<str>,
    pub(super) position: Option<Position>,
    pub(super) message: String,
    pub(super) suggestion: Option<String>,
    pub(super) name: Option<&'static str>,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Position {
    pub line: u32,
    pub column: u32,
    pub span: Range<usize>,
}

impl Diagnostic {
    /// A problem with a file or a folder as a whole.
    pub(crate) fn about(file: &str, message: &str) -> Self {
        Self {
            file: file.into(),
            text: "".into(),
            position: None,
            message: printable(message),
            suggestion: None,
            name: None,
        }
    }

    /// The path that the file was read from, or else the name that it was given.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, from 1; `None` if the problem is with the file as a whole.
    pub fn line(&self) -> Option<u32> {
        self.position.as_ref().map(|position| position.line)
    }

    /// The column, in characters from 1.
    pub fn column(&self) -> Option<u32> {
        self.position.as_ref().map(|position| position.column)
    }

    /// The bytes of [`source_text`](Self::source_text) that are at fault.
    pub fn span(&self) -> Option<Range<usize>> {
        self.position.as_ref().map(|position| position.span.clone())
    }

    /// The whole file, decoded to UTF-8; empty if there is no span. For a workbook it is one sheet, with
    /// a line for each row.
    pub fn source_text(&self) -> &str {
        &self.text
    }

    /// What is wrong, on one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// A warning's name, which `allow` takes. An error has none.
    pub fn name(&self) -> Option<&str> {
        self.name
    }

    /// The nearest valid spelling, if one is near. It needs the `std` feature.
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.as_deref()
    }
}

/// Writes one line: `file:line:column: message`, any suggestion, and a warning's `[name]`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.file))?;
        if let Some(Position { line, column, .. }) = &self.position {
            write!(f, ":{line}:{column}")?;
        }
        write!(f, ": {}", self.message)?;
        if let Some(suggestion) = &self.suggestion {
            write!(f, "; did you mean `{suggestion}`?")?;
        }
        self.name.map_or(Ok(()), |name| write!(f, " [{name}]"))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Everything that keeps a rule set from loading.
#[derive(Clone, PartialEq, Eq)]
pub struct LoadError(pub(super) Vec<Diagnostic>);

impl LoadError {
    /// The errors, by file and position. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

/// Writes each error on a line of its own.
impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.0.iter().enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

/// As `Display`, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for LoadError {}

/// Escapes control characters, so that a terminal shows a user's text and does not obey it.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() {
            true => shown.extend(character.escape_debug()),
            false => shown.push(character),
        }
    }
    shown
}
