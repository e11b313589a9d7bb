//! The values that one number of the rules is to take.

use std::str::FromStr;

use tickwright::Num;

use crate::{Error, grid};

/// The most variants in one simulation.
pub(crate) const MOST_VARIANTS: usize = 1_000;

pub(crate) fn too_many_variants() -> Error {
    Error::Invalid("this is past the limit of 1,000 variants".into())
}

/// One number of the rules, and the values that it is to take.
///
/// As text it is `PATH=80,100,120`. An item may be a range with both its ends: `1..5`, or `80..120:20`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sweep {
    pub(crate) path: String,
    pub(crate) values: Vec<Num>,
}

impl Sweep {
    /// The path is as for `--vary`: the keys that lead to a number, such as `effect.Burn.modifiers.0.add`.
    pub fn new(path: &str, values: impl IntoIterator<Item = Num>) -> Self {
        Self { path: path.trim().into(), values: values.into_iter().collect() }
    }

    /// Its path.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Its values.
    pub fn values(&self) -> &[Num] {
        &self.values
    }
}

impl FromStr for Sweep {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let Some((path, items)) = text.split_once('=') else {
            let advice = "expected PATH=VALUES, such as `ability.Fireball.cooldown=2,3,4`";
            return Err(Error::Invalid(advice.into()));
        };
        let mut sweep = Self::new(path, []);
        for item in items.split(',') {
            match item.split_once("..") {
                Some((first, rest)) => sweep.values.extend(range(first, rest)?),
                None => sweep.values.push(number(item)?),
            }
            if sweep.values.len() > MOST_VARIANTS {
                return Err(too_many_variants());
            }
        }
        Ok(sweep)
    }
}

pub(crate) fn number(text: &str) -> Result<Num, Error> {
    text.trim().parse().map_err(|error| Error::Invalid(format!("`{text}` is no value: {error}")))
}

/// It counts in steps of the grid, so that `0.1..0.3:0.1` has just the numbers that a designer would write.
fn range(first: &str, rest: &str) -> Result<impl Iterator<Item = Num>, Error> {
    let steps = |text| match number(text)? {
        value if value == value.on_grid() => Ok(grid::steps(value)),
        _ => Err(Error::Invalid(format!("a range takes at most four decimals, not `{text}`"))),
    };
    let (last, stride) = rest.split_once(':').unwrap_or((rest, "1"));
    let (first, last, stride) = (steps(first)?, steps(last)?, steps(stride)?);
    if stride <= 0 || (last - first) % stride != 0 {
        let advice = "a range needs a step above 0 that leads to its end, as in `0.1..0.5:0.1`";
        return Err(Error::Invalid(advice.into()));
    }
    let places = 0..=(last - first).abs() / stride;
    let value = move |place| grid::number(first + place * stride * (last - first).signum());
    Ok(places.map(value).take(MOST_VARIANTS + 1))
}
