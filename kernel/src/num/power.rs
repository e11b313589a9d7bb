//! Logarithms, and powers with a fraction for an exponent, by integer arithmetic.

use super::{Num, wide};

/// The bits of fraction in a logarithm: an exponent of 2³¹ leaves an error below 10⁻⁷.
const LOG_BITS: u32 = 56;
/// The bits of fraction in a number from 1 to 2.
const BITS: u32 = 62;
const ONE: u128 = 1 << BITS;
const LN_2: u128 = 3_196_577_161_300_663_915;

/// The bits of the nearest number to 2^(exponent × log₂ base), which may be out of range. `base` is above 0.
pub(super) fn real_power(base: Num, exponent: Num) -> i128 {
    power_of_two(log2(base) * wide(exponent))
}

/// As [`real_power`], of e.
pub(super) fn exp(exponent: Num) -> i128 {
    const LOG2_E: i128 = (1 << (LOG_BITS + BITS)) / LN_2 as i128;
    power_of_two(LOG2_E * wide(exponent))
}

/// The nearest number to the natural logarithm of one that is above 0.
pub(super) fn ln(number: Num) -> Num {
    let shift = LOG_BITS + BITS - 32;
    Num::from_bits(((log2(number) * LN_2 as i128 + (1 << (shift - 1))) >> shift) as i64)
}

/// `log` has the fraction of a logarithm times a number.
fn power_of_two(log: i128) -> i128 {
    let point = LOG_BITS + 32;
    let (whole, fraction) = (log >> point, (log >> (point - BITS)) as u128 % ONE);
    match u32::try_from(i128::from(BITS - 32) - whole) {
        Ok(shift @ 0..=BITS) => ((exp2(fraction) + (1 << shift >> 1)) >> shift) as i128,
        _ if whole < 0 => 0,
        _ => i128::MAX,
    }
}

/// Each squaring of a number from 1 to 2 gives one more bit of its logarithm.
fn log2(number: Num) -> i128 {
    let bits = number.to_bits().unsigned_abs();
    let (mut log, mut rest) = (i128::from(bits.ilog2()) - 32, bits << (BITS - bits.ilog2()));
    for _ in 0..LOG_BITS {
        let square = (u128::from(rest) * u128::from(rest)) >> BITS;
        let bit = square >> (BITS + 1);
        (log, rest) = (2 * log + bit as i128, (square >> bit) as u64);
    }
    log
}

/// The series for e^(fraction × ln 2), whose later terms are below 2⁻⁶².
fn exp2(fraction: u128) -> u128 {
    let x = (fraction * LN_2) >> BITS;
    (1..=18_u64).rev().fold(ONE, |sum, term| ONE + u128::from(((sum * x) >> BITS) as u64 / term))
}
