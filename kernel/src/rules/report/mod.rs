//! Gathers errors and warnings while a rule set is compiled.

mod position;
mod spelling;

use alloc::{collections::BTreeSet, format, string::String, vec::Vec};
use core::cell::{Cell, RefCell};

use position::locate;
pub(crate) use position::{Lines, diagnose};

use super::{
    diagnostic::{Diagnostic, LoadError, printable},
    source::Source,
    warning::Warning,
};
use crate::place::Place;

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

    /// Whether the rules allow it is for the caller to ask.
    pub fn add_warning(
        &self,
        warning: Warning,
        at: Place,
        message: String,
        suggestion: Option<String>,
    ) {
        let finding = Finding { suggestion, warning: Some(warning), ..Finding::new(at, message) };
        self.warnings.borrow_mut().push(finding);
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
