//! The tally of the runs.

use std::collections::BTreeSet;

use tickwright::{AbilityId, AnyId, EffectId, Rules};

use crate::{finding::Finding, repertoire::Repertoire, run::Run};

/// What a [`Fuzzer`](crate::Fuzzer) has played and found. It ends with the run that has the finding.
#[derive(Debug, Clone)]
pub struct Campaign {
    rules: Rules,
    runs: u64,
    steps: u64,
    ticks: u64,
    unreached: BTreeSet<AnyId>,
    pub(crate) finding: Option<Finding>,
}

impl Campaign {
    pub(crate) fn new(rules: &Rules, repertoire: &Repertoire) -> Self {
        let effects = repertoire.effects.iter().copied().map(AnyId::Effect);
        let unreached = effects.chain(rules.ids().map(AnyId::Ability)).collect();
        Self { rules: rules.clone(), runs: 0, steps: 0, ticks: 0, unreached, finding: None }
    }

    pub(crate) fn count(&mut self, run: &Run) {
        self.runs += 1;
        self.steps += run.script.steps.len() as u64;
        self.ticks += run.ticks;
        for reached in &run.reached {
            self.unreached.remove(reached);
        }
    }

    /// How many runs were played.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// The steps of all the runs.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The ticks of all the runs.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The names of the effects that never landed, cooldowns apart.
    pub fn unreached_effects(&self) -> impl Iterator<Item = &str> {
        self.unreached_of(self.rules.ids::<EffectId>().map(AnyId::from))
    }

    /// The names of the abilities that never started.
    pub fn unreached_abilities(&self) -> impl Iterator<Item = &str> {
        self.unreached_of(self.rules.ids::<AbilityId>().map(AnyId::from))
    }

    fn unreached_of(&self, ids: impl Iterator<Item = AnyId>) -> impl Iterator<Item = &str> {
        ids.filter(|id| self.unreached.contains(id)).map(|id| self.rules.name(id))
    }

    /// The fault that ended it, if one did.
    pub fn finding(&self) -> Option<&Finding> {
        self.finding.as_ref()
    }
}
