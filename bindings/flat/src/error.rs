//! One error for everything that can fail.

use std::fmt;

use serde_json::json;
use tickwright as kernel;
use tickwright_replay::{RecordError, ReplayError};

use crate::{Json, Reason, Status, json};

/// What a call gives.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed.
#[derive(Clone, Debug)]
pub struct Error(Box<(Status, String, Json)>);

impl Error {
    /// An error without details.
    #[cold]
    pub fn new(status: Status, message: impl fmt::Display) -> Self {
        Self(Box::new((status, message.to_string(), json!({}))))
    }

    pub(crate) fn with(mut self, details: Json) -> Self {
        self.0.2 = details;
        self
    }

    /// Its kind.
    pub fn status(&self) -> Status {
        self.0.0
    }

    /// An object, with what the [`Status`] says that it has.
    pub fn details(&self) -> &Json {
        &self.0.2
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

impl std::error::Error for Error {}

/// The item at a place that the caller chose.
pub(crate) fn at<'a, T>(items: &'a [T], index: u32, noun: &str) -> Result<&'a T> {
    items.get(index as usize).ok_or_else(|| {
        let count = items.len();
        Error::new(Status::BadArgument, format!("there is no {noun} {index}: there are {count}"))
    })
}

macro_rules! plain {
    ($($error:ty => $status:ident,)*) => {$(
        impl From<$error> for Error {
            fn from(error: $error) -> Self {
                Self::new(Status::$status, error)
            }
        }
    )*};
}

plain! {
    kernel::DecodeCommandError => BadCommand,
    kernel::InvalidWorld => InvalidWorld,
    kernel::MessageError => BadMessage,
    kernel::RewindError => BadCheckpoint,
    kernel::SnapshotError => BadSnapshot,
    kernel::UnknownName => UnknownName,
    RecordError => NotRecorded,
}

impl From<kernel::LoadError> for Error {
    fn from(error: kernel::LoadError) -> Self {
        let details = json!({ "diagnostics": json::diagnostics(error.diagnostics()) });
        Self::new(Status::BadRules, error).with(details)
    }
}

impl From<kernel::Refusal> for Error {
    fn from(refusal: kernel::Refusal) -> Self {
        let details = json!({ "reason": Reason::from(refusal.reason()).as_str() });
        Self::new(Status::Refused, refusal).with(details)
    }
}

impl From<kernel::MigrationError> for Error {
    fn from(error: kernel::MigrationError) -> Self {
        match &error {
            kernel::MigrationError::Snapshot(_) => Self::new(Status::BadSnapshot, error),
            kernel::MigrationError::Refused { missing, .. } => {
                Self::new(Status::NotMigrated, &error)
                    .with(json!({ "missing": json::migration(missing) }))
            }
            _ => Self::new(Status::NotMigrated, error),
        }
    }
}

impl From<ReplayError> for Error {
    fn from(error: ReplayError) -> Self {
        match &error {
            ReplayError::Mismatch(mismatch) => {
                Self::new(Status::Mismatch, &error).with(json!({ "tick": mismatch.tick }))
            }
            _ => Self::new(Status::BadReplay, error),
        }
    }
}
