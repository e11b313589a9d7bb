//! Results, as JSON and as the rows of a Markdown table.

use std::fmt::{self, Display};

use serde::Serialize;

pub const HEADER: &str =
    "| Row | Figures | Ratio of | Ratio | Target | Met |\n|---|---|---|--:|--:|---|";

/// One measurement.
#[derive(Clone, Copy, Serialize)]
pub struct Figure {
    pub label: &'static str,
    pub value: f64,
    unit: &'static str,
}

impl Figure {
    pub fn new(label: &'static str, value: f64, unit: &'static str) -> Self {
        Self { label, value, unit }
    }
}

impl Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (scale, unit) = match (self.unit, self.value) {
            ("s", ..1e-6) => (1e9, "ns"),
            ("s", ..1e-3) => (1e6, "µs"),
            ("s", ..1.0) => (1e3, "ms"),
            (unit, _) => (1.0, unit),
        };
        write!(f, "{} {} {unit}", self.label, rounded(self.value * scale))
    }
}

/// What a ratio has to be.
#[derive(Clone, Copy, Serialize)]
#[serde(tag = "bound", content = "target", rename_all = "snake_case")]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    /// The time moves with the processor's cache, so `benches/instructions` judges this work.
    InInstructions,
}

/// A ratio, judged against its target.
#[derive(Serialize)]
pub struct Row {
    name: &'static str,
    ratio: f64,
    #[serde(flatten)]
    target: Target,
    met: Option<bool>,
    ratio_of: String,
    figures: Vec<Figure>,
}

impl Row {
    pub fn new(
        name: &'static str,
        (ratio_of, ratio): (String, f64),
        target: Target,
        figures: impl Into<Vec<Figure>>,
    ) -> Self {
        let met = match target {
            Target::AtLeast(least) => Some(ratio >= least),
            Target::AtMost(most) => Some(ratio <= most),
            Target::InInstructions => None,
        };
        Self { name, ratio, target, met, ratio_of, figures: figures.into() }
    }
}

impl Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, ratio_of, .. } = self;
        let figures = self.figures.iter().map(Figure::to_string).collect::<Vec<_>>().join("; ");
        let ratio = rounded(self.ratio);
        let target = match self.target {
            Target::AtLeast(least) => format!("≥ {least}"),
            Target::AtMost(most) => format!("≤ {most}"),
            Target::InInstructions => "in instructions".into(),
        };
        let met = self.met.map_or("", |met| if met { "yes" } else { "**no**" });
        write!(f, "| `{name}` | {figures} | {ratio_of} | {ratio} | {target} | {met} |")
    }
}

/// Three significant digits, or every whole one.
fn rounded(value: f64) -> String {
    let decimals = match value {
        0.0 | 100.0.. => 0,
        10.0.. => 1,
        1.0.. => 2,
        _ => 3,
    };
    format!("{value:.decimals$}")
}
