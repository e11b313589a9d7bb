//! What the game's functions answered, by their arguments.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tickwright::{Function, Num};

/// The most [size](Table::size) that a player holds at once. So many numbers fit in one chunk.
pub(crate) const MOST: usize = 1 << 22;

/// One version of one of the game's functions.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Callee {
    /// Lowercased.
    name: String,
    version: u32,
}

impl Callee {
    pub fn of(function: &Function) -> Self {
        Self { name: function.name.to_ascii_lowercase(), version: function.version }
    }
}

/// The arguments of a call, and how many reloads of the replay came before it: a game may reload with
/// another body and leave the version as it was.
pub(crate) type Call = (Vec<Num>, u32);

/// The payload of a chunk. It is stored by position.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Answers {
    /// Whether those of earlier chunks are no longer needed.
    pub replace_earlier: bool,
    pub table: Table,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Table {
    answers: BTreeMap<Callee, BTreeMap<Call, Num>>,
    #[serde(skip)]
    size: usize,
}

impl Table {
    /// How many numbers have been put in it.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn insert(&mut self, callee: &Callee, call: Call, answer: Num) {
        self.size += call.0.len() + 2;
        match self.answers.get_mut(callee) {
            Some(calls) => _ = calls.insert(call, answer),
            None => {
                self.size += callee.name.len();
                self.answers.insert(callee.clone(), [(call, answer)].into());
            }
        }
    }

    pub fn get(&self, callee: &Callee, call: &Call) -> Option<Num> {
        self.answers.get(callee)?.get(call).copied()
    }

    /// The answer to this call, or else to the same arguments on another side of a reload.
    pub fn nearest(&self, callee: &Callee, call: &Call) -> Option<Num> {
        let calls = self.answers.get(callee)?;
        let is_alike = |(other, _): &(&Call, &Num)| other.0 == call.0;
        let earlier = calls.range(..=call).next_back().filter(is_alike);
        earlier.or_else(|| calls.range(call..).next().filter(is_alike)).map(|(_, &answer)| answer)
    }

    /// Takes in a chunk; none if that makes it larger than any recorder would have.
    pub fn learn(&mut self, chunk: Answers) -> Option<()> {
        if chunk.replace_earlier {
            *self = Self::default();
        }
        for (callee, calls) in chunk.table.answers {
            calls.into_iter().for_each(|(call, answer)| self.insert(&callee, call, answer));
        }
        (self.size <= 2 * MOST).then_some(())
    }
}
