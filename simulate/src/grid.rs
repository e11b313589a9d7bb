//! Values as whole *steps* of 0.0001, the grid on which the rules read and compare them.

use tickwright::Num;

/// The steps in 1.
pub const ONE: i64 = 10_000;

/// The nearest step, with ties away from zero. It takes at most 46 bits.
pub fn steps(value: Num) -> i64 {
    let size = (u128::from(value.to_bits().unsigned_abs()) * ONE as u128 + (1 << 31)) >> 32;
    size as i64 * value.to_bits().signum()
}

/// The number that these steps would be written as.
pub fn number(steps: i64) -> Num {
    let size = ((u128::from(steps.unsigned_abs()) << 32) + ONE as u128 / 2) / ONE as u128;
    let bits = size as i128 * i128::from(steps.signum());
    Num::from_bits(bits.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}

/// The nearest number on the grid.
pub fn nearest(value: f64) -> Num {
    number((value * ONE as f64).round() as i64)
}

pub fn float(steps: i64) -> f64 {
    mean(steps.into(), 1)
}

/// Of so many values, whose steps add up to `sum`.
pub fn mean(sum: i128, count: u64) -> f64 {
    sum as f64 / (count as f64 * ONE as f64)
}

/// The float that has a number's decimal digits.
pub fn as_written(value: Num) -> f64 {
    value.to_string().parse().unwrap_or_default()
}
