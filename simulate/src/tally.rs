//! What some runs have added up to.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Error,
    ledger::Ledger,
    statistics::{Moments, Sample},
};

/// What some runs of one [`Simulation`](crate::Simulation) have added up to.
///
/// It depends only on which runs it holds, not on their order or on how they were split, and its size does
/// not grow with their number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    simulation: u64,
    /// In order, with a gap between any two.
    played: Vec<Range<u64>>,
    /// The first run that failed. The variants are then empty, and only earlier runs count as played.
    pub(crate) stumble: Option<Stumble>,
    pub(crate) variants: Vec<VariantTally>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Stumble {
    pub run: u64,
    pub variant: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct VariantTally {
    pub timeouts: u64,
    pub measures: Vec<MeasureTally>,
    pub ledger: Ledger,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct MeasureTally {
    pub values: Sample,
    /// From the first variant, in the runs in which both have the measure.
    pub differences: Moments,
}

impl VariantTally {
    pub fn new(measures: usize) -> Self {
        let measures = vec![MeasureTally::default(); measures];
        Self { timeouts: 0, measures, ledger: Ledger::default() }
    }

    fn merge(&mut self, other: &Self) {
        self.timeouts += other.timeouts;
        self.ledger.merge(&other.ledger);
        for (own, other) in self.measures.iter_mut().zip(&other.measures) {
            own.values.merge(&other.values);
            own.differences.merge(&other.differences);
        }
    }
}

impl Tally {
    /// How its bytes begin.
    #[doc(hidden)]
    pub const MAGIC: &[u8] = b"Tickwright tally\n";

    pub(crate) fn new(simulation: u64, variants: Vec<VariantTally>) -> Self {
        Self { simulation, played: Vec::new(), stumble: None, variants }
    }

    /// How many runs it holds.
    pub fn runs(&self) -> u64 {
        self.played.iter().map(|runs| runs.end - runs.start).sum()
    }

    /// Adds the runs of another.
    ///
    /// # Errors
    ///
    /// The other is of another simulation, or has a run that this one has. This one is then unchanged.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        if !self.is_of(other.simulation, other.variants.iter().map(|it| it.measures.len())) {
            return Err(Error::OtherSimulation);
        }
        other.played.iter().try_for_each(|runs| self.check_lacks(runs))?;
        self.variants.iter_mut().zip(&other.variants).for_each(|(own, other)| own.merge(other));
        other.played.iter().for_each(|runs| self.note_played(runs.clone()));
        other.stumble.into_iter().for_each(|stumble| self.note_stumble(stumble));
        Ok(())
    }

    /// The same bytes on every machine. They are for merging by the same release, not for keeping.
    pub fn to_bytes(&self) -> Vec<u8> {
        // Writing plain data to a vector cannot fail.
        let body = postcard::to_allocvec(self).unwrap_or_default();
        [Self::MAGIC, &xxh3_64(&body).to_le_bytes(), &body].concat()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    ///
    /// # Errors
    ///
    /// The bytes are something else, or are damaged.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let parts = bytes.strip_prefix(Self::MAGIC).and_then(<[u8]>::split_first_chunk);
        let intact = parts.filter(|(check, body)| xxh3_64(body).to_le_bytes() == **check);
        postcard::from_bytes(intact.ok_or(Error::Damaged)?.1).map_err(|_| Error::OtherSimulation)
    }

    /// `measures` gives how many each variant has.
    pub(crate) fn is_of(&self, simulation: u64, measures: impl Iterator<Item = usize>) -> bool {
        self.simulation == simulation
            && self.variants.iter().map(|it| it.measures.len()).eq(measures)
    }

    pub(crate) fn check_lacks(&self, runs: &Range<u64>) -> Result<(), Error> {
        let shared = |own: &Range<u64>| (own.start.max(runs.start)..own.end.min(runs.end)).next();
        self.played.iter().find_map(shared).map_or(Ok(()), |run| Err(Error::Repeated(run)))
    }

    /// Whether a run can still change the outcome.
    pub(crate) fn wants(&self, run: u64) -> bool {
        self.stumble.is_none_or(|stumble| run < stumble.run)
    }

    pub(crate) fn first_gap(&self) -> Range<u64> {
        let start = self.played.first().filter(|it| it.start == 0).map_or(0, |it| it.end);
        start..self.played.iter().map(|it| it.start).find(|&it| it > start).unwrap_or(u64::MAX)
    }

    pub(crate) fn note_played(&mut self, runs: Range<u64>) {
        self.played.insert(self.played.partition_point(|it| it.start < runs.start), runs);
        self.played.dedup_by(|later, earlier| {
            let touches = earlier.end == later.start;
            earlier.end = if touches { later.end } else { earlier.end };
            touches
        });
        self.stumble.into_iter().for_each(|stumble| self.note_stumble(stumble));
    }

    /// Forgets all that depends on how far other threads or shards had come.
    pub(crate) fn note_stumble(&mut self, stumble: Stumble) {
        let first = *self.stumble.insert(self.stumble.map_or(stumble, |it| it.min(stumble)));
        self.played.retain(|runs| runs.start < first.run);
        self.played.iter_mut().for_each(|runs| runs.end = runs.end.min(first.run));
        self.variants.iter_mut().for_each(|it| *it = VariantTally::new(it.measures.len()));
    }
}
