//! Summaries of many values that merge exactly, and the 95% intervals of their means.
//!
//! Values are [steps of the grid](crate::grid).

mod distribution;
mod moments;
mod proportion;

pub use distribution::{Distribution, Witness};
pub use moments::Moments;
use serde::{Deserialize, Serialize};

use crate::grid;

/// The least and the greatest that a mean is likely to be.
pub type Interval = (f64, f64);

/// The values of one measure.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    pub moments: Moments,
    pub distribution: Distribution,
}

impl Sample {
    pub fn add(&mut self, run: u64, value: i64) {
        self.moments.add(value);
        self.distribution.add(Witness { run, value });
    }

    pub fn merge(&mut self, other: &Self) {
        self.moments.merge(&other.moments);
        self.distribution.merge(&other.distribution);
    }

    /// Whether every value is 0 or 1, as those of a condition are.
    fn is_condition(&self) -> bool {
        self.distribution.buckets().all(|(value, _)| value == 0 || value == grid::ONE)
    }

    /// For a condition it is Clopper and Pearson's, which holds even if it was never or always true.
    /// Otherwise it is Student's. A measure that took just two values, such as a hit and a rare critical
    /// hit, is a condition in disguise or a very small sample, and gets the wider of the two.
    pub fn interval(&self) -> Option<Interval> {
        let count = Some(self.moments.count).filter(|&count| count > 0)?;
        if self.is_condition() {
            return Some(proportion::interval(self.moments.ones().0, count));
        }
        let (low, high) = self.moments.interval()?;
        let [(least, _), (most, hits)] =
            self.distribution.buckets().take(3).collect::<Vec<_>>()[..]
        else {
            return Some((low, high));
        };
        let scale = |share| grid::float(least) + share * grid::float(most - least);
        let shares = proportion::interval(hits, count);
        Some((low.min(scale(shares.0)), high.max(scale(shares.1))))
    }

    /// Of the mean of `differences`, each of which is one of these values less its partner in `first`.
    pub fn paired_interval(&self, first: &Self, differences: &Moments) -> Option<Interval> {
        if differences.count > 0 && self.is_condition() && first.is_condition() {
            return Some(proportion::paired_interval(differences.ones(), differences.count));
        }
        differences.interval()
    }
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_64;

    use super::*;

    fn sample(values: impl IntoIterator<Item = i64>) -> Sample {
        let mut sample = Sample::default();
        (0..).zip(values).for_each(|(run, value)| sample.add(run, value));
        sample
    }

    /// The share of 2,000 samples whose interval holds the mean. `draw` gets 64 random bits.
    fn coverage(size: u64, mean: f64, draw: impl Fn(u64) -> i64) -> f64 {
        let covers = |trial: &u64| {
            let bits = (0..size).map(|it| xxh3_64(&(trial * size + it).to_le_bytes()));
            let (low, high) = sample(bits.map(|it| draw(it) * grid::ONE)).interval().unwrap();
            low <= mean && mean <= high
        };
        (0..2_000).filter(covers).count() as f64 / 2_000.0
    }

    #[test]
    fn an_interval_holds_the_mean_of_dice_nineteen_times_in_twenty_however_few_the_runs() {
        let eight_dice = |bits: u64| bits.to_le_bytes().map(i64::from).iter().sum();
        for size in [2, 3, 5, 12, 40] {
            let coverage = coverage(size, 1020.0, eight_dice);
            assert!((0.935..0.965).contains(&coverage), "{coverage} of samples of {size}");
        }
    }

    #[test]
    fn an_interval_holds_the_mean_of_a_hit_with_a_rare_critical() {
        let coverage = coverage(100, 104.0, |bits| if bits % 25 == 0 { 200 } else { 100 });
        assert!(coverage > 0.95, "{coverage}");
    }

    #[test]
    fn one_value_has_no_interval_unless_it_is_a_conditions() {
        assert_eq!(sample([]).interval(), None);
        assert_eq!(sample([5]).interval(), None);
        assert_eq!(sample([50_000; 2]).interval(), Some((5.0, 5.0)));
        let (low, high) = sample([grid::ONE]).interval().unwrap();
        assert!((low - 0.025).abs() < 1e-9 && high == 1.0);
    }
}
