//! What belongs to no object: the release, and the arithmetic that must give the rules' own bits.

use tickwright as kernel;

use crate::{Error, Num, Result, Status};

/// The release, such as `0.2.0`.
pub fn version() -> String {
    env!("CARGO_PKG_VERSION").into()
}

/// The number that a decimal such as `-1.25` is in the rules.
pub fn num_parse(text: &str) -> Result<Num> {
    let bad = |error| Error::new(Status::BadArgument, format!("{error}, not {text:?}"));
    text.parse::<kernel::Num>().map(Into::into).map_err(bad)
}

/// The number that a float's shortest decimal is in the rules, so that `0.1f` is their `0.1`.
pub fn num_from_float(value: f32) -> Result<Num> {
    num_parse(&value.to_string())
}

/// The number that a double's shortest decimal is in the rules.
pub fn num_from_double(value: f64) -> Result<Num> {
    num_parse(&value.to_string())
}

/// The shortest decimal that parses back to the same bits.
pub fn num_text(value: Num) -> String {
    exact(value).to_string()
}

fn exact(value: Num) -> kernel::Num {
    value.into()
}

/// The sum, which saturates.
pub fn num_add(left: Num, right: Num) -> Num {
    (exact(left) + exact(right)).into()
}

/// The difference, which saturates.
pub fn num_subtract(left: Num, right: Num) -> Num {
    (exact(left) - exact(right)).into()
}

/// The product, which floors and saturates.
pub fn num_multiply(left: Num, right: Num) -> Num {
    (exact(left) * exact(right)).into()
}

/// The quotient, which truncates and saturates. Dividing by zero gives zero.
pub fn num_divide(left: Num, right: Num) -> Num {
    (exact(left) / exact(right)).into()
}

/// The nearest multiple of 0.0001. Attributes are read as these.
pub fn num_on_grid(value: Num) -> Num {
    exact(value).on_grid().into()
}

/// As `floor` in the rules.
pub fn num_floor(value: Num) -> Num {
    exact(value).floor().into()
}

/// As `ceil` in the rules.
pub fn num_ceil(value: Num) -> Num {
    exact(value).ceil().into()
}

/// As `round` in the rules.
pub fn num_round(value: Num) -> Num {
    exact(value).round().into()
}

/// As `sqrt` in the rules.
pub fn num_sqrt(value: Num) -> Num {
    exact(value).sqrt().into()
}

/// As `pow` in the rules.
pub fn num_pow(value: Num, exponent: Num) -> Num {
    exact(value).pow(exponent.into()).into()
}

/// As `exp` in the rules.
pub fn num_exp(value: Num) -> Num {
    exact(value).exp().into()
}

/// As `ln` in the rules.
pub fn num_ln(value: Num) -> Num {
    exact(value).ln().into()
}
