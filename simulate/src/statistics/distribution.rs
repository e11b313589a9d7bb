//! Quartiles and histograms of any number of values, in bounded memory.
//!
//! Values that agree in their leading bits share a bucket. It keeps as many bits as [`MOST_BUCKETS`] allows,
//! so it is exact until there are more different values than that. Dropping a bit only joins buckets, so
//! the result depends on the values alone, and not on their order or on how they were split.

use std::{collections::BTreeMap, mem};

use serde::{Deserialize, Serialize};

const MOST_BUCKETS: usize = 4_096;

/// More than any value has.
const ALL_BITS: u32 = 48;

/// A value, and the run that had it. The earlier run is the lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Witness {
    pub run: u64,
    pub value: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Distribution {
    /// How many fewer than [`ALL_BITS`] are kept.
    dropped: u32,
    /// How many values each has, and the first of them.
    buckets: BTreeMap<i64, (u64, Witness)>,
    pub least: Option<Witness>,
    pub most: Option<Witness>,
}

impl Distribution {
    pub fn add(&mut self, witness: Witness) {
        self.stretch(witness);
        self.put((1, witness));
        self.coarsen(self.dropped);
    }

    pub fn merge(&mut self, other: &Self) {
        other.least.into_iter().chain(other.most).for_each(|witness| self.stretch(witness));
        self.coarsen(self.dropped.max(other.dropped));
        other.buckets.values().for_each(|&bucket| self.put(bucket));
        self.coarsen(self.dropped);
    }

    /// A value of each bucket, in rising order, with how many it stands for.
    pub fn buckets(&self) -> impl Iterator<Item = (i64, u64)> {
        self.buckets.values().map(|&(count, witness)| (witness.value, count))
    }

    /// The least value that so many quarters of all do not exceed, or another from its bucket.
    pub fn quartile(&self, quarters: u64) -> Option<Witness> {
        let rank = (self.buckets().map(|it| it.1).sum::<u64>() * quarters).div_ceil(4);
        let mut so_far = 0;
        self.buckets.values().find_map(|&(count, witness)| {
            so_far += count;
            (so_far >= rank).then_some(witness)
        })
    }

    fn stretch(&mut self, witness: Witness) {
        let with = |old: Option<Witness>| old.into_iter().chain([witness]);
        self.least = with(self.least).min_by_key(|it| (it.value, it.run));
        self.most = with(self.most).min_by_key(|it| (-it.value, it.run));
    }

    fn put(&mut self, (count, witness): (u64, Witness)) {
        let size = witness.value.abs();
        let cut = (i64::BITS - size.leading_zeros() + self.dropped).saturating_sub(ALL_BITS);
        let key = (size >> cut << cut) * witness.value.signum();
        let bucket = self.buckets.entry(key).or_insert((0, witness));
        *bucket = (bucket.0 + count, bucket.1.min(witness));
    }

    /// Drops at least so many bits, and as many more as it must.
    fn coarsen(&mut self, dropped: u32) {
        while self.dropped < dropped || self.buckets.len() > MOST_BUCKETS {
            self.dropped = dropped.max(self.dropped + 1);
            mem::take(&mut self.buckets).into_values().for_each(|bucket| self.put(bucket));
        }
    }
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_64;

    use super::*;

    fn of(runs: impl Iterator<Item = u64>, value: impl Fn(u64) -> i64) -> Distribution {
        let mut distribution = Distribution::default();
        runs.for_each(|run| distribution.add(Witness { run, value: value(run) }));
        distribution
    }

    fn bits(run: u64) -> i64 {
        xxh3_64(&run.to_le_bytes()) as i64
    }

    #[test]
    fn few_different_values_have_exact_quartiles_and_their_first_runs() {
        let distribution = of(0..16, |run| [7, -3, 5, 1, 2, 8, 4, 6][run as usize % 8]);
        let found = [1, 2, 3].map(|it| distribution.quartile(it).map(|it| (it.value, it.run)));
        assert_eq!(found, [Some((1, 3)), Some((4, 6)), Some((6, 7))]);
        assert_eq!([distribution.least, distribution.most].map(|it| it.unwrap().run), [1, 5]);
    }

    #[test]
    fn many_values_give_one_bounded_summary_in_any_order_with_close_quartiles() {
        let spreads: [fn(u64) -> i64; 3] = [
            |run| bits(run) >> 24,
            |run| (1 << 44) + (bits(run) >> 44),
            |run| (bits(run) >> 20).abs() >> (run % 40),
        ];
        for value in spreads {
            let whole = of(0..12_000, value);
            let mut merged = of((100..7_000).rev(), value);
            merged.merge(&of(0..100, value));
            let mut last = of(7_000..12_000, value);
            last.merge(&merged);
            assert!(last == whole && whole.dropped > 0 && whole.buckets.len() <= MOST_BUCKETS);
            for quarters in 1..=3 {
                let found = whole.quartile(quarters).unwrap();
                let rank = (0..12_000).filter(|&run| value(run) <= found.value).count() as u64;
                assert!(rank.abs_diff(3_000 * quarters) < 30 && value(found.run) == found.value);
            }
        }
    }
}
