//! What can be wrong with a rule set that loads.

use std::fmt;

use tickwright::{EventKind, Reason};

/// What a [`Fuzzer`](crate::Fuzzer) looks for.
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
    /// An action of the rules, a trigger or an archetype's effect is refused for lack of data.
    MissingData,
}

impl Fault {
    /// `invariant`, `disagreement`, `missing_data`, or the kind of the event.
    pub fn as_str(&self) -> &'static str {
        match self {
            Self::Invariant { .. } => "invariant",
            Self::CycleCut => EventKind::CycleCut.as_str(),
            Self::ChainCut => EventKind::ChainCut.as_str(),
            Self::Saturated => EventKind::Saturated.as_str(),
            Self::DivideByZero => EventKind::DivideByZero.as_str(),
            Self::Disagreement => "disagreement",
            Self::MissingData => Reason::MissingData.as_str(),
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
            Self::MissingData => f.write_str("something in the rules is refused for missing data"),
            Self::Disagreement => f.write_str("a rewind or a snapshot changes what happens"),
        }
    }
}
