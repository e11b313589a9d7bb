//! What a simulation found. Serialised, it is the JSON of the command line.

mod breakdown;
mod summary;

use serde::{Serialize, Serializer};
use tickwright::Diagnostic;

/// What a simulation found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The scenario's name.
    pub scenario: String,
    /// The seed of the first run.
    pub seed: u64,
    /// How many runs it covers. Each played every variant.
    pub runs: u64,
    /// Whether no run is pending.
    pub complete: bool,
    /// Whether every mean meets the tolerance, if there is one.
    pub precise: Option<bool>,
    /// In the order given.
    pub variants: Vec<Variant>,
    /// One for each stat that was weighed.
    pub weights: Vec<Weight>,
}

/// One version of the rules, and what its runs came to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Variant {
    /// Its values as text, or else `base`, `old` or `new`.
    pub name: String,
    /// Each path of a sweep with its value, or a stat with the step by which it is raised.
    #[serde(serialize_with = "as_map")]
    pub values: Vec<(String, f64)>,
    /// In how many runs a `wait_until` timed out. They are measured like the others.
    pub timeouts: u64,
    /// In the order of the script.
    #[serde(serialize_with = "by_name")]
    pub measures: Vec<Measure>,
    /// The scenario's conditions. Older rules and raised stats are not judged, and have none.
    pub balance: Vec<Balance>,
    /// By entity and attribute, the largest first.
    pub changes: Vec<Change>,
    /// By entity and effect. Cooldowns are left out.
    pub uptimes: Vec<Uptime>,
    /// By entity and ability.
    pub casts: Vec<Cast>,
    /// By entity and the thing refused.
    pub refusals: Vec<Refusal>,
}

/// One measure of one variant. It has no figures if no run noted it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measure {
    /// Its name.
    #[serde(skip)]
    pub name: String,
    /// How many runs noted it.
    pub runs: u64,
    /// Its mean.
    pub mean: Option<f64>,
    /// The lower end of the mean's 95% interval. One run gives none, unless it measured 0 or 1.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
    /// Its least value.
    pub min: Option<f64>,
    /// Its first quartile. Each quartile is a value that some run had.
    pub q1: Option<f64>,
    /// Its median.
    pub median: Option<f64>,
    /// Its third quartile.
    pub q3: Option<f64>,
    /// Its greatest value.
    pub max: Option<f64>,
    /// The runs to look at.
    pub seeds: Option<Seeds>,
    /// How its values are spread.
    pub histogram: Option<Histogram>,
    /// This less the first variant's, run by run; none if no run has both.
    pub difference: Option<Estimate>,
}

/// A mean with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// The lower end, if there are runs enough.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
}

/// The seeds of the first runs that had some values of a measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Seeds {
    /// Its greatest.
    pub best: u64,
    /// Its median.
    pub median: u64,
    /// Its least.
    pub worst: u64,
}

/// How many runs fell into each of some equal bins. A bin has its lower end, but not its upper.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Histogram {
    /// Where the first begins.
    pub from: f64,
    /// The width of each.
    pub width: f64,
    /// The runs in each.
    pub counts: Vec<u64>,
}

/// How one `balance` condition came out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Balance {
    /// As it is written.
    pub condition: String,
    /// Whether it holds.
    pub ok: bool,
    /// What it reads, such as `mean(Win)`, with the value if there is one.
    #[serde(serialize_with = "as_map")]
    pub readings: Vec<(String, Option<f64>)>,
    /// Why it does not hold, at its line.
    #[serde(skip)]
    pub failure: Option<Diagnostic>,
}

/// What one cause did to one attribute, in a mean run.
///
/// Here and in the other rows, an entity has the script's name for it. All others of an archetype count
/// together, under its name.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Whose attribute it is.
    pub entity: String,
    /// The attribute.
    pub attribute: String,
    /// Who brought it about.
    pub source: Option<String>,
    /// As [`Cause::kind`](tickwright::Cause::kind).
    pub cause: &'static str,
    /// The ability, the effect, or what the command names.
    pub name: Option<String>,
    /// How many changes there were.
    pub count: f64,
    /// How much they added.
    pub gained: f64,
    /// How much they took.
    pub lost: f64,
}

/// How much of the time an effect was on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Uptime {
    /// Its holder.
    pub entity: String,
    /// The effect.
    pub effect: String,
    /// The share of the holder's time, over all runs, in which an instance was on and not inhibited.
    pub share: f64,
}

/// How often an ability was used in a mean run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cast {
    /// Its owner.
    pub entity: String,
    /// The ability.
    pub ability: String,
    /// How often it started.
    pub count: f64,
    /// How often it was then cancelled.
    pub cancelled: f64,
}

/// How often something was refused for one reason in a mean run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Refusal {
    /// Who tried it.
    pub entity: Option<String>,
    /// The thing refused.
    pub name: Option<String>,
    /// As [`Reason::as_str`](tickwright::Reason::as_str).
    pub reason: &'static str,
    /// How often.
    pub count: f64,
}

/// What one point of a stat is worth.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Weight {
    /// As in `hero.Power`.
    pub stat: String,
    /// By how much it was raised.
    pub step: f64,
    /// For each measure, the difference that this made, divided by the step.
    #[serde(serialize_with = "as_map")]
    pub measures: Vec<(String, Estimate)>,
}

impl Report {
    /// Whether every `balance` condition holds in every variant that is judged.
    pub fn is_balanced(&self) -> bool {
        self.variants.iter().flat_map(|variant| &variant.balance).all(|balance| balance.ok)
    }
}

impl Variant {
    /// The measure of this name, whatever its ASCII letter case.
    pub fn measure(&self, name: &str) -> Option<&Measure> {
        self.measures.iter().find(|measure| measure.name.eq_ignore_ascii_case(name))
    }
}

fn as_map<S: Serializer>(pairs: &[(String, impl Serialize)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

fn by_name<S: Serializer>(measures: &[Measure], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(measures.iter().map(|measure| (&measure.name, measure)))
}
