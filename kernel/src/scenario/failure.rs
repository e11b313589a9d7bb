//! Why a scenario or an invariant failed.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::fmt;

use crate::{
    event::EventKind,
    num::Num,
    place::Place,
    rules::{Diagnostic, Source, printable, report::diagnose},
    world::Explanation,
};

/// A way to play a scenario. All must give the same checksums and events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// As a game without rollback would.
    Straight,
    /// With every tick rewound and played again, and a misprediction at every command and tick. A large
    /// world has mispredictions only now and then, and at the end.
    Rewinding,
    /// With the world restored from snapshot bytes after every command and tick; a large world only
    /// now and then, and at the end.
    Restoring,
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Straight => "straight",
            Self::Rewinding => "with rewinds",
            Self::Restoring => "through snapshots",
        })
    }
}

/// One value that a false condition read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// As an expression, such as `hero.Health`.
    pub text: String,
    /// What it was.
    pub value: Num,
    /// How it came about, if it is an attribute.
    pub explanation: Option<Explanation>,
    /// The explanation in words, since those need the world as it was.
    pub(super) detail: Vec<String>,
}

/// A false expectation, an unexpected outcome, a fault, a broken invariant, or modes that disagree.
#[derive(Clone)]
pub struct Failure(pub(super) Box<Details>);

#[derive(Clone)]
pub(super) struct Details {
    pub diagnostic: Diagnostic,
    pub tick: u64,
    pub step: Option<(usize, u32)>,
    pub mode: Mode,
    pub condition: Option<String>,
    pub invariant: Option<String>,
    pub fault: Option<EventKind>,
    pub readings: Vec<Reading>,
}

impl Failure {
    pub(super) fn new(sources: &[Source], at: Place, message: String, tick: u64) -> Self {
        Self(Box::new(Details {
            diagnostic: diagnose(sources, at, message),
            tick,
            step: None,
            mode: Mode::Straight,
            condition: None,
            invariant: None,
            fault: None,
            readings: Vec::new(),
        }))
    }

    /// What went wrong, at the condition or the step where it did.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.0.diagnostic
    }

    /// The world's tick at the time.
    pub fn tick(&self) -> u64 {
        self.0.tick
    }

    /// The step of the script that was being played, from 1; `None` outside a script.
    pub fn step(&self) -> Option<usize> {
        self.0.step.map(|(step, _)| step)
    }

    /// How it was being played. Any mode but the first points to a fault of the library, or to a
    /// function of the game's that is not pure.
    pub fn mode(&self) -> Mode {
        self.0.mode
    }

    /// The condition that was false, as it is written.
    pub fn condition(&self) -> Option<&str> {
        self.0.condition.as_deref()
    }

    /// The name of the invariant that was broken.
    pub fn invariant(&self) -> Option<&str> {
        self.0.invariant.as_deref()
    }

    /// The kind of event that told of a fault, such as a division by zero, if that is why it failed.
    pub fn fault(&self) -> Option<EventKind> {
        self.0.fault
    }

    /// What the condition read.
    pub fn readings(&self) -> &[Reading] {
        &self.0.readings
    }
}

/// Writes the diagnostic, then the moment and each reading on indented lines.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n  at tick {}", self.diagnostic(), self.tick())?;
        if let Some((step, line)) = self.0.step {
            write!(f, ", in step {step} on line {line}")?;
        }
        if self.mode() != Mode::Straight {
            write!(f, ", played {}", self.mode())?;
        }
        for Reading { text, value, detail, .. } in self.readings() {
            write!(f, "\n  {} = {value}", printable(text))?;
            detail.iter().try_for_each(|line| write!(f, "\n    {line}"))?;
        }
        Ok(())
    }
}

/// As `Display`, since this is what `unwrap` prints.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Failure {}

/// A condition as it is written, without its quotes and on one line.
pub(super) fn written(sources: &[Source], at: Place) -> String {
    let text = sources[at.file as usize].text.get(at.span()).unwrap_or_default();
    text.trim_matches(['"', '\'']).split_whitespace().collect::<Vec<_>>().join(" ")
}
