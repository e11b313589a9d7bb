//! What stops a command, or its work on one file.

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

use serde::Serialize;
use serde_json::{Value, json};
use tickwright::{BEHAVIOUR, Diagnostic, LoadError, MigrationEntry, MigrationError, SnapshotError};
use tickwright_replay::ReplayError;

use crate::{status::Status, text::count};

/// A word that scripts can rely on, unlike the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Usage,
    Io,
    Rules,
    NoScenario,
    NoReplay,
    NoSave,
    NotOurs,
    Damaged,
    TooNew,
    CutShort,
    Mismatch,
    OtherBehaviour,
    OtherRules,
    NeedsFunctions,
    MissingAnswer,
    NeedsRules,
    StartsFromSnapshot,
    Refused,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub status: Status,
    pub kind: Kind,
    pub message: String,
    pub path: Option<PathBuf>,
    pub tick: Option<u64>,
    pub diagnostics: Vec<Diagnostic>,
    /// What a migration was refused for.
    pub missing: Vec<MigrationEntry>,
}

impl Problem {
    pub fn new(kind: Kind, message: impl ToString) -> Self {
        let (status, message) = (Status::Unusable, message.to_string());
        let (diagnostics, missing) = Default::default();
        Self { status, kind, message, path: None, tick: None, diagnostics, missing }
    }

    pub fn usage(message: impl ToString) -> Self {
        Self::new(Kind::Usage, message)
    }

    pub fn unreadable(error: impl fmt::Display) -> Self {
        Self::new(Kind::Io, format_args!("cannot read it: {error}"))
    }

    pub fn unwritable(error: io::Error) -> Self {
        Self::new(Kind::Io, format_args!("cannot write it: {error}"))
    }

    /// For a snapshot of format 1, whose rules `option` would give.
    pub fn needs_rules(option: &str) -> Self {
        Self::new(Kind::NeedsRules, format_args!("{} with {option}", MigrationError::NeedsOldRules))
    }

    /// For rules that do not load with some other numbers, or a path that leads to no number.
    pub fn of_variant(name: &str, error: LoadError) -> Self {
        match error.diagnostics() {
            [path] if path.line().is_none() => Self::usage(format_args!("--vary {path}")),
            _ => Self::from(error).saying(format_args!("the variant `{name}` does not load")),
        }
    }

    #[must_use]
    pub fn saying(self, message: impl ToString) -> Self {
        Self { message: message.to_string(), ..self }
    }

    #[must_use]
    pub fn at(self, path: &Path) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// The message and each diagnostic, a line for each.
    pub fn lines(&self) -> Vec<String> {
        self.diagnostics.iter().map(ToString::to_string).chain([self.to_string()]).collect()
    }

    /// The message without its path, and then a line for each thing that is missing.
    pub fn with_causes(&self) -> Vec<String> {
        let causes = self.missing.iter().map(ToString::to_string);
        [self.message.clone()].into_iter().chain(causes).collect()
    }

    pub fn to_json(&self) -> Value {
        json!({
            "kind": self.kind,
            "message": self.message,
            "path": self.path.as_deref().map(Path::to_string_lossy),
            "tick": self.tick,
            "diagnostics": self.diagnostics.iter().map(diagnostic_json).collect::<Value>(),
            "missing": self.missing.iter().map(entry_json).collect::<Value>(),
        })
    }
}

/// Names the file that an error is about.
pub trait About<T> {
    fn about(self, path: &Path) -> Result<T, Problem>;
}

impl<T, E: Into<Problem>> About<T> for Result<T, E> {
    fn about(self, path: &Path) -> Result<T, Problem> {
        self.map_err(|error| error.into().at(path))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.iter().try_for_each(|path| write!(f, "{}: ", path.display()))?;
        f.write_str(&self.message)
    }
}

impl From<LoadError> for Problem {
    fn from(error: LoadError) -> Self {
        let diagnostics = error.diagnostics().to_vec();
        let message = format!("the rules do not load: {}", count(diagnostics.len(), "error"));
        Self { diagnostics, ..Self::new(Kind::Rules, message) }
    }
}

impl From<ReplayError> for Problem {
    fn from(error: ReplayError) -> Self {
        let failed = |kind, tick| Self { status: Status::Failed, tick, ..Self::new(kind, &error) };
        let kind = match error {
            ReplayError::Mismatch(mismatch) => return failed(Kind::Mismatch, Some(mismatch.tick)),
            ReplayError::CutShort { intact_to, .. } => return failed(Kind::CutShort, intact_to),
            ReplayError::NotAReplay => Kind::NotOurs,
            ReplayError::TooNew { .. } => Kind::TooNew,
            ReplayError::OtherBehaviour { .. } => Kind::OtherBehaviour,
            ReplayError::Damaged { .. } => Kind::Damaged,
            ReplayError::NeedsFunctions { .. } => Kind::NeedsFunctions,
            ReplayError::MissingAnswer { tick, .. } => {
                return Self { tick: Some(tick), ..Self::new(Kind::MissingAnswer, error) };
            }
            ReplayError::OtherRules { .. } => Kind::OtherRules,
            ReplayError::StartsFromSnapshot { tick, cause, .. } => {
                let cause = Self::from(cause);
                let message = format!("it starts from a snapshot at tick {tick}; {cause}");
                return Self { kind: Kind::StartsFromSnapshot, tick: Some(tick), message, ..cause };
            }
            ReplayError::NoSuchTick { .. } | ReplayError::AlreadyPast { .. } => Kind::Usage,
            _ => Kind::Io,
        };
        Self::new(kind, error)
    }
}

impl From<tickwright_simulate::Error> for Problem {
    fn from(error: tickwright_simulate::Error) -> Self {
        use tickwright_simulate::Error;
        match error {
            Error::Variant { variant, error, .. } => Self::of_variant(&variant, error),
            Error::Damaged => Self::new(Kind::Damaged, error),
            Error::OtherSimulation => Self::new(Kind::OtherRules, error),
            _ => Self::usage(error),
        }
    }
}

impl From<SnapshotError> for Problem {
    fn from(error: SnapshotError) -> Self {
        let kind = match error {
            SnapshotError::NotASnapshot => Kind::NotOurs,
            SnapshotError::TooNew { .. } => Kind::TooNew,
            SnapshotError::OtherRules { behaviour: BEHAVIOUR, .. } => Kind::OtherRules,
            SnapshotError::OtherRules { .. } => Kind::OtherBehaviour,
            _ => Kind::Damaged,
        };
        Self::new(kind, error)
    }
}

impl From<MigrationError> for Problem {
    fn from(error: MigrationError) -> Self {
        let kind = match error {
            MigrationError::Refused { missing, .. } => {
                let refused = Self::new(Kind::Refused, "the rules cannot take all that it holds");
                return Self {
                    status: Status::Failed,
                    missing: missing.entries().into(),
                    ..refused
                };
            }
            MigrationError::Snapshot(error) => return error.into(),
            MigrationError::NeedsOldRules => Kind::NeedsRules,
            MigrationError::LaterBehaviour { .. } => Kind::OtherBehaviour,
            _ => Kind::Damaged,
        };
        Self::new(kind, error)
    }
}

pub fn entry_json(entry: &MigrationEntry) -> Value {
    json!({
        "kind": entry.kind.as_str(),
        "what": entry.what,
        "name": entry.name,
        "ids": entry.entities.iter().map(|entity| entity.to_bits()).collect::<Value>(),
        "text": entry.to_string(),
    })
}

pub fn diagnostic_json(diagnostic: &Diagnostic) -> Value {
    json!({
        "file": diagnostic.file(),
        "line": diagnostic.line(),
        "column": diagnostic.column(),
        "name": diagnostic.name(),
        "message": diagnostic.message(),
        "suggestion": diagnostic.suggestion(),
    })
}
