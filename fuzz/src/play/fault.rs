//! What can be wrong with a rule set that loads.

use std::fmt;

use tickwright::EventKind;

/// What a [`Fuzzer`](super::Fuzzer) looks for.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// An invariant does not hold.
    #[non_exhaustive]
    Invariant {
        /// Its `name`.
        name: String,
    },
    /// A cycle does not come to rest.
    CycleCut,
    /// A chain of jobs passes its limit.
    ChainCut,
    /// A result is too large for a number.
    Saturated,
    /// Something is divided by zero.
    DivideByZero,
    /// A rewind or a snapshot changes what happens: a function of the game's is not pure, or
    /// Tickwright is at fault.
    Disagreement,
}

impl Fault {
    /// `invariant`, `disagreement`, or the kind of the event.
    pub fn as_str(&self) -> &'static str {
        match (self, self.event()) {
            (_, Some(kind)) => kind.as_str(),
            (Self::Invariant { .. }, _) => "invariant",
            _ => "disagreement",
        }
    }

    pub(super) fn event(&self) -> Option<EventKind> {
        match self {
            Self::CycleCut => Some(EventKind::CycleCut),
            Self::ChainCut => Some(EventKind::ChainCut),
            Self::Saturated => Some(EventKind::Saturated),
            Self::DivideByZero => Some(EventKind::DivideByZero),
            Self::Invariant { .. } | Self::Disagreement => None,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invariant { name } => write!(f, "the invariant {name:?} is broken"),
            Self::CycleCut => f.write_str("a cycle does not come to rest"),
            Self::ChainCut => f.write_str("a chain of jobs passes its limit"),
            Self::Saturated => f.write_str("a result is too large for a number"),
            Self::DivideByZero => f.write_str("something is divided by zero"),
            Self::Disagreement => f.write_str("a rewind or a snapshot changes what happens"),
        }
    }
}
