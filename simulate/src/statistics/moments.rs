//! Exact sums, from which a mean and Student's interval follow.

use serde::{Deserialize, Serialize};

use super::Interval;
use crate::grid;

/// A billion values of 47 bits keep every sum within 124.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moments {
    pub count: u64,
    sum: i128,
    squares: i128,
}

impl Moments {
    pub fn add(&mut self, value: i64) {
        let value = i128::from(value);
        self.merge(&Self { count: 1, sum: value, squares: value * value });
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares += other.squares;
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then(|| grid::mean(self.sum, self.count))
    }

    /// How many are 1 and how many −1, where all others are 0.
    pub fn ones(&self) -> (u64, u64) {
        let one = i128::from(grid::ONE);
        let (net, both) = (self.sum / one, self.squares / (one * one));
        (((both + net) / 2) as u64, ((both - net) / 2) as u64)
    }

    /// It takes two values to know a spread.
    pub fn interval(&self) -> Option<Interval> {
        let (mean, count) = (self.mean().filter(|_| self.count > 1)?, i128::from(self.count));
        // Taken about the nearest whole mean, so that no float has to cancel a large square.
        let centre = (self.sum + count / 2).div_euclid(count);
        let rest = self.sum - centre * count;
        let about_centre = self.squares - centre * (self.sum + rest);
        let deviations = about_centre as f64 - (rest * rest) as f64 / count as f64;
        let error = (deviations / (count * (count - 1)) as f64).sqrt() / grid::ONE as f64;
        let reach = student(self.count - 1) * error;
        Some((mean - reach, mean + reach))
    }
}

/// The 97.5th percentile of Student's t. Past the table it is Fisher's series about the normal one,
/// which is right to four decimals there.
fn student(freedom: u64) -> f64 {
    const TABLE: [f64; 10] = [
        12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624, 2.306004, 2.262157,
        2.228139,
    ];
    const Z: f64 = 1.959_963_984_540_054;
    const S: f64 = Z * Z;
    const TERMS: [f64; 5] = [
        1.0,
        (S + 1.0) / 4.0,
        ((5.0 * S + 16.0) * S + 3.0) / 96.0,
        (((3.0 * S + 19.0) * S + 17.0) * S - 15.0) / 384.0,
        ((((79.0 * S + 776.0) * S + 1482.0) * S - 1920.0) * S - 945.0) / 92160.0,
    ];
    let series = || Z * TERMS.iter().rev().fold(0.0, |sum, term| sum / freedom as f64 + term);
    TABLE.get(freedom as usize - 1).copied().unwrap_or_else(series)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moments(values: &[i64]) -> Moments {
        let mut moments = Moments::default();
        values.iter().for_each(|&value| moments.add(value));
        moments
    }

    #[test]
    fn students_percentile_is_the_published_one() {
        for (freedom, known) in [(11, 2.200985), (20, 2.085963), (60, 2.000298), (1000, 1.962339)] {
            assert!((student(freedom) - known).abs() < 2e-5, "{freedom}");
        }
    }

    #[test]
    fn a_small_spread_is_not_lost_beside_a_large_mean() {
        for offset in [0, 2_000_000_000, -2_000_000_000] {
            let values = [1, 2, 3, 4, 5].map(|it| (it + offset) * grid::ONE);
            let (low, high) = moments(&values).interval().unwrap();
            // The standard error is √0.5.
            assert!((low - offset as f64 - 1.036757).abs() < 1e-5, "{low}");
            assert!((high - offset as f64 - 4.963243).abs() < 1e-5, "{high}");
        }
    }

    #[test]
    fn the_most_runs_of_the_greatest_differences_fit() {
        let (most, count) = (i128::from(grid::ONE) << 32, 1_000_000_000);
        let all = Moments { count: count as u64, sum: -most * count, squares: most * most * count };
        assert_eq!(all.interval(), Some((-4_294_967_296.0, -4_294_967_296.0)));
    }
}
