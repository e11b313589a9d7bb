//! Turns a tally into a report.

use tickwright::{Figure, Num, Statistic};

use super::{
    Balance, Estimate, Histogram, Measure, Report, Seeds, Variant, Weight, breakdown::Breakdown,
};
use crate::{
    Error, FailedRun, Simulation, Tally, grid,
    simulation::{Contender, Role},
    statistics::{Distribution, Sample, Witness},
    tally::{MeasureTally, Stumble, VariantTally},
};

const MOST_BINS: i64 = 32;

impl Simulation {
    /// Reports on the runs that a tally holds, even if more are pending.
    ///
    /// # Errors
    ///
    /// One of them failed, or the tally is another simulation's.
    pub fn report(&self, tally: &Tally) -> Result<Report, Error> {
        self.check(tally)?;
        if let Some(stumble) = tally.stumble {
            return Err(self.fail_again(stumble));
        }
        let each = self.contenders.iter().zip(&tally.variants);
        let variants: Vec<_> = each.map(|(it, own)| self.variant(it, own, tally)).collect();
        let raised = self.contenders.iter().zip(&variants).filter(|it| it.0.role == Role::Raised);
        Ok(Report {
            scenario: self.contenders.last().map_or("", |it| it.scenario.name()).into(),
            seed: self.seed,
            runs: tally.runs(),
            complete: self.pending(tally).is_none(),
            precise: self.tolerance.map(|_| tally.runs() > 0 && self.is_precise(tally)),
            weights: raised.filter_map(|(_, variant)| weight(variant)).collect(),
            variants,
        })
    }

    /// A tally holds only which run failed. Playing it says why.
    fn fail_again(&self, Stumble { run, variant }: Stumble) -> Error {
        let (seed, contender) = (self.seed_of(run), self.contenders.get(variant));
        let failed = contender.and_then(|it| {
            let failure = it.scenario.with_seed(seed).measure(|_| ()).err()?;
            Some(FailedRun { run, seed, variant: it.name.clone(), failure })
        });
        failed.map_or(Error::OtherSimulation, Error::Failed)
    }

    fn variant(&self, contender: &Contender, own: &VariantTally, tally: &Tally) -> Variant {
        let Contender { name, role, values, scenario, partners } = contender;
        let first = &self.contenders[0].scenario;
        let is_first_again = *role != Role::Raised && scenario.fingerprint() == first.fingerprint();
        let measure = |((name, own), partner): ((&String, &MeasureTally), &Option<usize>)| {
            let difference = partner.zip(own.differences.mean()).map(|(place, mean)| {
                let firsts = &tally.variants[0].measures[place].values;
                let interval = match is_first_again {
                    true => Some((0.0, 0.0)),
                    false => own.values.paired_interval(firsts, &own.differences),
                };
                Estimate { mean, low: interval.map(|it| it.0), high: interval.map(|it| it.1) }
            });
            self.measure(name, &own.values, difference)
        };
        let measures: Vec<_> =
            scenario.measures().iter().zip(&own.measures).zip(partners).map(measure).collect();
        let figure = |figure| match figure {
            Figure::Of(statistic, place) => measures[place].get(statistic).map(grid::nearest),
            Figure::Runs => Some(Num::from(tally.runs() as i32)),
            Figure::Timeouts => Some(Num::from(own.timeouts as i32)),
        };
        let balance = if *role == Role::Judged { scenario.balance(figure) } else { Vec::new() };
        let breakdown = Breakdown { ledger: &own.ledger, scenario, runs: tally.runs() };
        Variant {
            name: name.clone(),
            values: values.iter().map(|(path, it)| (path.clone(), grid::as_written(*it))).collect(),
            timeouts: own.timeouts,
            measures,
            balance: balance.into_iter().map(verdict).collect(),
            changes: breakdown.changes(),
            uptimes: breakdown.uptimes(),
            casts: breakdown.casts(),
            refusals: breakdown.refusals(),
        }
    }

    fn measure(&self, name: &str, sample: &Sample, difference: Option<Estimate>) -> Measure {
        let (spread, interval) = (&sample.distribution, sample.interval());
        let value = |witness: Option<Witness>| witness.map(|it| grid::float(it.value));
        let seed = |witness: Option<Witness>| witness.map(|it| self.seed_of(it.run));
        let seeds = || {
            let (best, worst) = (seed(spread.most)?, seed(spread.least)?);
            Some(Seeds { best, median: seed(spread.quartile(2))?, worst })
        };
        Measure {
            name: name.into(),
            runs: sample.moments.count,
            mean: sample.moments.mean(),
            low: interval.map(|it| it.0),
            high: interval.map(|it| it.1),
            min: value(spread.least),
            q1: value(spread.quartile(1)),
            median: value(spread.quartile(2)),
            q3: value(spread.quartile(3)),
            max: value(spread.most),
            seeds: seeds(),
            histogram: histogram(spread),
            difference,
        }
    }
}

impl Measure {
    fn get(&self, statistic: Statistic) -> Option<f64> {
        match statistic {
            Statistic::Mean => self.mean,
            Statistic::Low => self.low,
            Statistic::High => self.high,
            Statistic::Min => self.min,
            Statistic::Q1 => self.q1,
            Statistic::Median => self.median,
            Statistic::Q3 => self.q3,
            Statistic::Max => self.max,
            _ => None,
        }
    }
}

fn verdict(balance: tickwright::Balance) -> Balance {
    let tickwright::Balance { condition, failure, readings, .. } = balance;
    let readings = readings.into_iter().map(|(text, it)| (text, it.map(grid::as_written)));
    Balance { condition, ok: failure.is_none(), readings: readings.collect(), failure }
}

/// Its bins have a round width, which is whole if the values are.
fn histogram(spread: &Distribution) -> Option<Histogram> {
    let (least, most) = (spread.least?.value, spread.most?.value);
    let unit = if spread.buckets().all(|it| it.0 % grid::ONE == 0) { grid::ONE } else { 1 };
    let mut widths = (0..).flat_map(|power| [1, 2, 5].map(|it| it * unit * 10_i64.pow(power)));
    let width = widths.find(|&it| most.div_euclid(it) - least.div_euclid(it) < MOST_BINS)?;
    let from = least.div_euclid(width) * width;
    let bin = |value: i64| ((value - from) / width) as usize;
    let mut counts = vec![0; bin(most) + 1];
    spread.buckets().for_each(|(value, count)| counts[bin(value)] += count);
    Some(Histogram { from: grid::float(from), width: grid::float(width), counts })
}

fn weight(raised: &Variant) -> Option<Weight> {
    let (stat, step) = raised.values.first()?.clone();
    let for_a_point = |measure: &Measure| {
        let Estimate { mean, low, high } = measure.difference?;
        let (low, high) = if step > 0.0 { (low, high) } else { (high, low) };
        // Adding 0 turns a negative zero into a plain one.
        let scale = |value| value / step + 0.0;
        let estimate = Estimate { mean: scale(mean), low: low.map(scale), high: high.map(scale) };
        Some((measure.name.clone(), estimate))
    };
    Some(Weight { stat, step, measures: raised.measures.iter().filter_map(for_a_point).collect() })
}
