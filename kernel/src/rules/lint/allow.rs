//! Keeps back the warnings that a definition lists under `allow`.

use alloc::string::String;

use crate::{
    place::Place,
    rules::{
        document::{Keyed, Node},
        report::Report,
        warning::Warning,
    },
};

impl Warning {
    /// Whether a definition says that this is meant.
    pub(super) fn is_allowed_by(self, definition: &dyn Keyed) -> bool {
        let mut names = definition.list("allow").iter().filter_map(Node::text);
        names.any(|name| Self::from_name(name) == Some(self))
    }
}

impl Report {
    /// Warns, unless one of the definitions that it is about allows it.
    pub(super) fn warn(
        &self,
        warning: Warning,
        about: &[&dyn Keyed],
        at: Place,
        message: impl Into<String>,
    ) {
        self.warn_of_spelling(warning, about, at, message, None);
    }

    pub(super) fn warn_of_spelling(
        &self,
        warning: Warning,
        about: &[&dyn Keyed],
        at: Place,
        message: impl Into<String>,
        suggestion: Option<String>,
    ) {
        if !about.iter().any(|&definition| warning.is_allowed_by(definition)) {
            self.add_warning(warning, at, message.into(), suggestion);
        }
    }
}
