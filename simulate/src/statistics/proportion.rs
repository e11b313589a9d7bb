//! Intervals for how often a condition holds.

use super::Interval;

/// The chance that is left beyond each end.
const TAIL: f64 = 0.025;

/// Clopper and Pearson's: the chances under which so many hits would be no great surprise.
pub fn interval(hits: u64, runs: u64) -> Interval {
    (lower_end(hits, runs), 1.0 - lower_end(runs - hits, runs))
}

/// For the difference of two conditions, from the runs in which only one held and only the other. It
/// joins the intervals of those two shares by their distances from the estimate, as Newcombe's does.
pub fn paired_interval((gains, losses): (u64, u64), runs: u64) -> Interval {
    let (gain, loss) = (gains as f64 / runs as f64, losses as f64 / runs as f64);
    let (of_gain, of_loss) = (interval(gains, runs), interval(losses, runs));
    // No run is both, so the two shares pull against each other.
    let opposition = match gains.min(losses) {
        0 => 0.0,
        _ => (gain * loss / ((1.0 - gain) * (1.0 - loss))).sqrt(),
    };
    let reach = |a: f64, b: f64| (a * a + b * b + 2.0 * opposition * a * b).sqrt();
    let low = gain - loss - reach(gain - of_gain.0, of_loss.1 - loss);
    let high = gain - loss + reach(of_gain.1 - gain, loss - of_loss.0);
    (low.max(-1.0), high.min(1.0))
}

fn lower_end(hits: u64, runs: u64) -> f64 {
    let (mut low, mut high) = (0.0, hits as f64 / runs as f64);
    for _ in 0..if hits == 0 { 0 } else { 48 } {
        let middle = (low + high) / 2.0;
        *if is_surprise(hits, runs, middle) { &mut low } else { &mut high } = middle;
    }
    low
}

/// Whether so many hits or more are rarer than [`TAIL`], under a chance below their share.
///
/// The chance of each count is taken as a multiple of that of `hits`, one from the next, for as long as it
/// matters. That needs no logarithm, whose last bits differ between machines.
fn is_surprise(hits: u64, runs: u64, chance: f64) -> bool {
    const NEGLIGIBLE: f64 = 1e-17;
    let growth = |count: u64| chance / (1.0 - chance) * (runs - count) as f64 / (count + 1) as f64;
    let (mut term, mut at_least) = (1.0, 1.0);
    for count in hits..runs {
        term *= growth(count);
        at_least += term;
        if term < NEGLIGIBLE {
            break;
        }
    }
    let (mut term, mut all) = (1.0, at_least);
    for count in (0..hits).rev() {
        term /= growth(count);
        all += term;
        if term < NEGLIGIBLE || at_least < TAIL * all {
            break;
        }
    }
    at_least < TAIL * all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn binomial(hits: u64, runs: u64, chance: f64) -> f64 {
        let ways: f64 = (0..hits).map(|it| (runs - it) as f64 / (it + 1) as f64).product();
        ways * chance.powi(hits as i32) * (1.0 - chance).powi((runs - hits) as i32)
    }

    #[test]
    fn the_ends_are_the_published_ones() {
        for (hits, runs, low, high) in [
            (0, 10, 0.0, 0.308497),
            (1, 10, 0.002529, 0.445016),
            (5, 10, 0.187086, 0.812914),
            (50, 100, 0.398321, 0.601679),
            (1000, 1000, 0.996318, 1.0),
            (500_000, 1_000_000, 0.499020, 0.500980),
        ] {
            let found = interval(hits, runs);
            assert!((found.0 - low).abs() < 1e-6 && (found.1 - high).abs() < 1e-6, "{found:?}");
        }
    }

    #[test]
    fn every_chance_is_covered_at_least_nineteen_times_in_twenty() {
        for runs in [1, 2, 5, 20, 100] {
            let intervals: Vec<_> = (0..=runs).map(|hits| interval(hits, runs)).collect();
            for chance in (0..=500).map(|it| f64::from(it) / 500.0) {
                let covering =
                    (0..).zip(&intervals).filter(|(_, it)| it.0 <= chance && chance <= it.1);
                let coverage: f64 = covering.map(|(hits, _)| binomial(hits, runs, chance)).sum();
                assert!(coverage >= 0.95, "{coverage} for {chance} in {runs} runs");
            }
        }
    }

    #[test]
    fn so_is_every_difference_of_two_conditions() {
        let chances = [0.0, 0.005, 0.03, 0.08, 0.2, 0.35, 0.49];
        for runs in [3, 10, 50] {
            let counts = (0..=runs).flat_map(|gains| (0..=runs - gains).map(move |it| (gains, it)));
            let intervals: Vec<_> = counts.map(|it| (it, paired_interval(it, runs))).collect();
            for (gain, loss) in chances.iter().flat_map(|&gain| chances.map(|loss| (gain, loss))) {
                let chance = |(gains, losses)| {
                    binomial(gains, runs, gain)
                        * binomial(losses, runs - gains, loss / (1.0 - gain))
                };
                let covering =
                    intervals.iter().filter(|(_, it)| (it.0..=it.1).contains(&(gain - loss)));
                let coverage: f64 = covering.map(|it| chance(it.0)).sum();
                assert!(coverage >= 0.95, "{coverage} for {gain} - {loss} in {runs} runs");
            }
        }
        // With many runs it is the textbook's: 1.96 × √((0.3 + 0.1 − 0.2²) ÷ 10,000).
        let (low, high) = paired_interval((3_000, 1_000), 10_000);
        assert!((low - 0.18824).abs() < 2e-4 && (high - 0.21176).abs() < 2e-4, "{low} {high}");
    }
}
