//! The tables that the text and the page share.

use crate::{Estimate, Report, Variant};

pub struct Table {
    pub title: &'static str,
    pub columns: Vec<&'static str>,
    /// How many columns, from the left, hold words. The rest hold numbers.
    pub words: usize,
    pub rows: Vec<Vec<String>>,
}

/// With as many decimals as a reader can use.
pub fn number(value: f64) -> String {
    let decimals = if value.abs() < 10.0 { 4 } else { 2 };
    let text = format!("{value:.decimals$}");
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        text => text.into(),
    }
}

fn optional(value: Option<f64>) -> String {
    value.map_or("-".into(), number)
}

fn interval(low: Option<f64>, high: Option<f64>) -> String {
    low.zip(high).map_or("-".into(), |(low, high)| format!("{} to {}", number(low), number(high)))
}

fn signed(estimate: Option<Estimate>) -> [String; 2] {
    let Some(Estimate { mean, low, high }) = estimate else { return ["-", "-"].map(Into::into) };
    [format!("{}{}", if mean > 0.0 { "+" } else { "" }, number(mean)), interval(low, high)]
}

fn table(
    title: &'static str,
    columns: &[&'static str],
    words: usize,
    rows: Vec<Vec<String>>,
) -> Table {
    Table { title, columns: columns.into(), words, rows }
}

impl Report {
    /// Such as `duel: 1000 runs from seed 0`.
    pub(super) fn heading(&self) -> String {
        let (Self { scenario, runs, seed, .. }, plural) =
            (self, if self.runs == 1 { "" } else { "s" });
        format!("{scenario}: {runs} run{plural} from seed {seed}")
    }

    /// What a reader must know to trust the figures.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for variant in &self.variants {
            let mut note = |text: String| match self.variants.len() {
                1 => notes.push(text),
                _ => notes.push(format!("{}: {text}", variant.name)),
            };
            if variant.timeouts > 0 {
                note(format!(
                    "{} of {} runs timed out, and are measured too",
                    variant.timeouts, self.runs
                ));
            }
            for measure in variant.measures.iter().filter(|it| it.runs < self.runs) {
                note(format!(
                    "only {} of {} runs measured {}",
                    measure.runs, self.runs, measure.name
                ));
            }
        }
        notes.extend((!self.complete).then(|| "not all runs have been played".into()));
        let is_rough = self.precise == Some(false);
        notes.extend(is_rough.then(|| "the error is still above what was asked for".into()));
        notes
    }

    /// Those that compare the variants. None is empty.
    pub(super) fn overview(&self) -> Vec<Table> {
        let (mut figures, mut differences, mut seeds) = (Vec::new(), Vec::new(), Vec::new());
        for name in self.measure_names() {
            for (place, variant) in self.variants.iter().enumerate() {
                let Some(it) = variant.measure(name) else { continue };
                let row = |cells: &[String]| [&[name.into(), variant.name.clone()], cells].concat();
                let spread = [it.min, it.q1, it.median, it.q3, it.max].map(optional);
                figures.push(row(
                    &[&[optional(it.mean), interval(it.low, it.high)], &spread[..]].concat()
                ));
                differences.extend((place > 0).then(|| row(&signed(it.difference))));
                seeds.extend(
                    it.seeds
                        .map(|it| row(&[it.worst, it.median, it.best].map(|it| it.to_string()))),
                );
            }
        }
        let weights = self.weights.iter().flat_map(|weight| {
            weight.measures.iter().map(|(name, estimate)| {
                let words = [name.clone(), weight.stat.clone(), number(weight.step)];
                [&words[..], &signed(Some(*estimate))].concat()
            })
        });
        let spread =
            ["measure", "variant", "mean", "95% interval", "min", "q1", "median", "q3", "max"];
        let mut tables = vec![
            table("Measures", &spread, 2, figures),
            table(
                "Differences from the first variant",
                &["measure", "variant", "mean", "95% interval"],
                2,
                differences,
            ),
            table(
                "Weights, for one point",
                &["measure", "stat", "step", "weight", "95% interval"],
                2,
                weights.collect(),
            ),
            table(
                "Seeds",
                &["measure", "variant", "worst (min)", "median", "best (max)"],
                2,
                seeds,
            ),
        ];
        tables.retain(|table| !table.rows.is_empty());
        for table in tables.iter_mut().filter(|_| self.variants.len() == 1) {
            table.columns.remove(1);
            table.rows.iter_mut().for_each(|row| _ = row.remove(1));
            table.words = 1;
        }
        tables
    }

    /// Each once, in the order of the last variant, which is of the newer rules.
    pub(super) fn measure_names(&self) -> Vec<&str> {
        let mut names = Vec::<&str>::new();
        for measure in self.variants.iter().rev().flat_map(|variant| &variant.measures) {
            if !names.iter().any(|it| it.eq_ignore_ascii_case(&measure.name)) {
                names.push(&measure.name);
            }
        }
        names
    }
}

impl Variant {
    /// Those that say what happened in its runs. None is empty.
    pub(super) fn details(&self) -> Vec<Table> {
        let row = |words: &[Option<&str>], numbers: &[f64]| -> Vec<String> {
            let words = words.iter().map(|word| word.unwrap_or("-").into());
            words.chain(numbers.iter().copied().map(number)).collect()
        };
        let changes = self.changes.iter().map(|it| {
            let words = [
                Some(&*it.entity),
                Some(&it.attribute),
                Some(it.cause),
                it.name.as_deref(),
                it.source.as_deref(),
            ];
            row(&words, &[it.count, it.gained, it.lost])
        });
        let uptimes = self.uptimes.iter().map(|it| {
            vec![it.entity.clone(), it.effect.clone(), format!("{:.1}%", it.share * 100.0)]
        });
        let casts = self
            .casts
            .iter()
            .map(|it| row(&[Some(&it.entity), Some(&it.ability)], &[it.count, it.cancelled]));
        let refusals = self.refusals.iter().map(|it| {
            row(&[it.entity.as_deref(), it.name.as_deref(), Some(it.reason)], &[it.count])
        });
        let causes = ["entity", "attribute", "cause", "name", "by", "times", "gained", "lost"];
        let mut tables = vec![
            table("Changes in a run", &causes, 5, changes.collect()),
            table("Uptimes", &["entity", "effect", "share"], 2, uptimes.collect()),
            table(
                "Casts in a run",
                &["entity", "ability", "times", "cancelled"],
                2,
                casts.collect(),
            ),
            table(
                "Refusals in a run",
                &["entity", "name", "reason", "times"],
                3,
                refusals.collect(),
            ),
        ];
        tables.retain(|table| !table.rows.is_empty());
        tables
    }
}
