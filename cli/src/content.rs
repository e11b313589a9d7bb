//! Tells what a file holds from its first bytes, whatever it is named.

use std::{fs::File, io::Read, path::Path};

use tickwright::World;
use tickwright_replay::ReplayError;

use crate::problem::{About, Problem};

/// Enough for the heading and the label of either format.
const FIRST_BYTES: u64 = 64;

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
    /// XML or HTML.
    Markup,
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
            (_, Err(ReplayError::NotAReplay)) => match bytes.first() {
                None => Self::Nothing,
                Some(b'<') => Self::Markup,
                Some(_) => Self::Other,
            },
            (_, Err(_)) => Self::Stored { noun: "recording", behaviour: None, label: None },
        })
    }
}
