//! What happened to whom in the runs of one variant, added up.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tickwright::{AbilityId, AnyId, ArchetypeId, AttributeId, Cause, EffectId, Reason};

/// An entity as it is known from run to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Who {
    /// By its place in the scenario's cast.
    Named(usize),
    /// All those of an archetype that the script has not named, such as summons.
    Group(Option<ArchetypeId>),
}

/// A [`Cause`] without its entity and subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Root {
    Ability,
    Period,
    Expiry,
    Command,
}

impl Root {
    pub fn of(cause: Cause) -> Self {
        match cause {
            Cause::Ability { .. } => Self::Ability,
            Cause::Period { .. } => Self::Period,
            Cause::Expiry { .. } => Self::Expiry,
            _ => Self::Command,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ability => "ability",
            Self::Period => "period",
            Self::Expiry => "expiry",
            Self::Command => "command",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ChangeKey {
    pub entity: Who,
    pub attribute: AttributeId,
    pub source: Option<Who>,
    pub root: Root,
    pub subject: Option<AnyId>,
}

/// Some counts under each key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sums<K: Ord, V>(pub BTreeMap<K, V>);

impl<K: Ord, V> Default for Sums<K, V> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord + Copy, const N: usize> Sums<K, [u128; N]> {
    pub fn add(&mut self, key: K, amounts: [u128; N]) {
        let sums = self.0.entry(key).or_insert([0; N]);
        sums.iter_mut().zip(amounts).for_each(|(sum, amount)| *sum += amount);
    }

    fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(&key, &amounts)| self.add(key, amounts));
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ledger {
    /// How many there were, and the steps gained and lost.
    pub changes: Sums<ChangeKey, [u128; 3]>,
    /// The ticks for which they existed.
    pub lives: Sums<Who, [u128; 1]>,
    /// The ticks for which an instance was on.
    pub uptimes: Sums<(Who, EffectId), [u128; 1]>,
    /// How many were started, and how many cancelled.
    pub casts: Sums<(Who, AbilityId), [u128; 2]>,
    pub refusals: Sums<(Option<Who>, Option<AnyId>, Reason), [u128; 1]>,
}

impl Ledger {
    pub fn merge(&mut self, other: &Self) {
        let Self { changes, lives, uptimes, casts, refusals } = other;
        self.changes.merge(changes);
        self.lives.merge(lives);
        self.uptimes.merge(uptimes);
        self.casts.merge(casts);
        self.refusals.merge(refusals);
    }
}
