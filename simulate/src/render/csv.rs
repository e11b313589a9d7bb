//! A report as a table for a spreadsheet.

use crate::{Measure, Report, Variant};

/// A name as a cell that no spreadsheet takes for a formula, a number or a truth.
fn text(name: &str) -> String {
    let is_truth = ["true", "false"].iter().any(|it| it.eq_ignore_ascii_case(name));
    let is_plain = name.starts_with(|it: char| it.is_alphabetic() || it == '_') && !is_truth;
    let mark = if is_plain { "" } else { "'" };
    // A spreadsheet that parts cells at semicolons or tabs begins one there, whatever the quotes say.
    let name = name.replace(';', ";'").replace('\t', "\t'");
    match name.contains([',', ';', '"', '\t', '\r', '\n']) {
        true => format!("\"{mark}{}\"", name.replace('"', "\"\"")),
        false => format!("{mark}{name}"),
    }
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|it| it.to_string()).unwrap_or_default()
}

impl Report {
    /// How [`to_csv`](Self::to_csv) begins. A column for each number that is varied follows.
    #[doc(hidden)]
    pub const CSV_COLUMNS: &str = "variant,measure,runs,timeouts,mean,low,high,min,q1,median,q3,max,\
        difference,difference_low,difference_high,weight,weight_low,weight_high,\
        worst_seed,median_seed,best_seed";

    /// A row for each measure of each variant.
    pub fn to_csv(&self) -> String {
        let mut paths = Vec::<&str>::new();
        for (path, _) in self.variants.iter().flat_map(|variant| &variant.values) {
            if !paths.contains(&path.as_str()) {
                paths.push(path);
            }
        }
        let header = [Self::CSV_COLUMNS.into()].into_iter().chain(paths.iter().map(|it| text(it)));
        let mut rows = vec![header.collect::<Vec<_>>()];
        for (place, variant) in self.variants.iter().enumerate() {
            let value =
                |path: &&str| cell(variant.values.iter().find(|it| it.0 == *path).map(|it| it.1));
            for measure in &variant.measures {
                let mut row = self.csv_row(place, variant, measure);
                row.extend(paths.iter().map(value));
                rows.push(row);
            }
        }
        rows.iter().map(|row| row.join(",") + "\n").collect()
    }

    fn csv_row(&self, place: usize, variant: &Variant, it: &Measure) -> Vec<String> {
        let mut row = vec![text(&variant.name), text(&it.name)];
        row.extend([it.runs, variant.timeouts].map(|count| count.to_string()));
        row.extend([it.mean, it.low, it.high, it.min, it.q1, it.median, it.q3, it.max].map(cell));
        // Each variant after the first has raised one stat, if any has.
        let weights = place.checked_sub(1).and_then(|place| self.weights.get(place));
        let weight = weights.and_then(|all| all.measures.iter().find(|each| each.0 == it.name));
        for estimate in [it.difference, weight.map(|weight| weight.1)] {
            row.extend(estimate.map_or([None; 3], |it| [Some(it.mean), it.low, it.high]).map(cell));
        }
        let seeds = it.seeds.map_or([None; 3], |it| [it.worst, it.median, it.best].map(Some));
        row.extend(seeds.map(cell));
        row
    }
}
