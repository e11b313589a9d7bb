//! The one number type of the simulation.

mod arithmetic;
mod operators;
mod power;

use core::{
    fmt,
    num::{NonZeroU32, NonZeroU64},
    str::FromStr,
};

use fixed::types::I32F32;
use serde::{Deserialize, Serialize};

pub(crate) use arithmetic::{Arithmetic, Fault, wide};

const FRACTION: u64 = 0xFFFF_FFFF;
/// Steps of the grid in one whole number.
const GRID: u64 = 10_000;

/// A Q32.32 fixed-point number, which gives the same bits on every machine.
///
/// Its operators take a number or an `i32` on the right, and saturate. `*` floors, `/` truncates, and dividing by zero gives zero.
///
/// ```
/// use tickwright::Num;
///
/// let factor: Num = "1.6".parse()?;
/// assert_eq!((factor * 100).on_grid(), 160);
/// assert_eq!(factor, Num::ratio(8, 5));
/// # Ok::<(), tickwright::ParseNumError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Num(i64);

impl Num {
    /// Zero.
    pub const ZERO: Self = Self(0);
    /// One.
    pub const ONE: Self = Self(1 << 32);
    /// The smallest number, −2,147,483,648.
    pub const MIN: Self = Self(i64::MIN);
    /// The largest number, just under 2,147,483,648.
    pub const MAX: Self = Self(i64::MAX);
    const GRID_MAX: Self = Self(i64::MAX - FRACTION as i64 + Self::ten_thousandths(9_999).0);

    /// The number `bits` ÷ 2³².
    pub const fn from_bits(bits: i64) -> Self {
        Self(bits)
    }

    /// This number × 2³², exactly.
    pub const fn to_bits(self) -> i64 {
        self.0
    }

    /// A whole number, usable in constants.
    pub const fn from_int(whole: i32) -> Self {
        Self((whole as i64) << 32)
    }

    /// The nearest number to a fraction, as a decimal in the rules would give it. Dividing by 0 gives 0.
    pub const fn ratio(numerator: i32, denominator: u32) -> Self {
        let doubled = (numerator.unsigned_abs() as u128) << 33;
        match doubled.checked_div(denominator as u128) {
            Some(size) => Self((size.div_ceil(2) as i128 * numerator.signum() as i128) as i64),
            None => Self::ZERO,
        }
    }

    /// The greatest whole number that is not above this one.
    pub const fn to_int(self) -> i32 {
        (self.0 >> 32) as i32
    }

    /// The nearest float, for drawing. Never feed it back into the simulation.
    pub fn to_f64(self) -> f64 {
        I32F32::from_bits(self.0).to_num()
    }

    /// The nearest multiple of 0.0001, with ties away from zero. Attributes are read as these.
    #[inline]
    #[must_use]
    pub const fn on_grid(self) -> Self {
        if self.0 as u64 & FRACTION == 0 { self } else { self.fraction_on_grid() }
    }

    #[inline]
    const fn fraction_on_grid(self) -> Self {
        let size = self.0.unsigned_abs();
        let fraction = size & FRACTION;
        let steps = (fraction * GRID + (1 << 31)) >> 32;
        let size = size - fraction + Self::ten_thousandths(steps).0 as u64;
        if self.0 < 0 {
            Self((size as i64).wrapping_neg())
        } else if size > i64::MAX as u64 {
            Self::GRID_MAX
        } else {
            Self(size as i64)
        }
    }

    /// Its distance from zero.
    #[must_use]
    pub fn abs(self) -> Self {
        Arithmetic::default().abs(self)
    }

    /// As `floor` in an expression: to the grid, then down to a whole number.
    #[must_use]
    pub fn floor(self) -> Self {
        Arithmetic::default().floor(self)
    }

    /// As `ceil` in an expression: to the grid, then up to a whole number.
    #[must_use]
    pub fn ceil(self) -> Self {
        Arithmetic::default().ceil(self)
    }

    /// As `round` in an expression: to the grid, then to the nearest whole number, with ties away from zero.
    #[must_use]
    pub fn round(self) -> Self {
        Arithmetic::default().round(self)
    }

    /// The square root, rounded down; 0 for a negative number.
    #[must_use]
    pub fn sqrt(self) -> Self {
        Self(((self.0.max(0) as u128) << 32).isqrt() as i64)
    }

    /// As `pow` in an expression.
    #[must_use]
    pub fn pow(self, exponent: Self) -> Self {
        Arithmetic::default().pow(self, exponent)
    }

    /// e to this power, as `exp` in the rules gives it.
    #[must_use]
    pub fn exp(self) -> Self {
        Arithmetic::default().exp(self)
    }

    /// Its natural logarithm; 0 for 0 or less.
    #[must_use]
    pub fn ln(self) -> Self {
        if self > Self::ZERO { power::ln(self) } else { Self::ZERO }
    }

    /// Its place on the grid, in steps from zero.
    pub(crate) fn grid_steps(self) -> i64 {
        let steps =
            (u128::from(self.on_grid().0.unsigned_abs()) * u128::from(GRID) + (1 << 31)) >> 32;
        steps as i64 * self.0.signum()
    }

    /// The number so many steps of the grid from zero. One that is out of range wraps round.
    pub(crate) fn from_grid_steps(steps: i64) -> Self {
        let size = steps.unsigned_abs();
        let bits = ((size / GRID) << 32) | Self::ten_thousandths(size % GRID).0 as u64;
        Self((bits as i64).wrapping_mul(steps.signum()))
    }

    /// To the grid, and then to the nearest multiple of so many steps that is in range, with ties away from zero.
    #[inline(never)]
    pub(crate) fn to_multiple(self, steps: NonZeroU64) -> Self {
        let (size, steps) = (self.grid_steps().unsigned_abs(), steps.get());
        let most =
            if self < Self::ZERO { Self::MIN } else { Self::MAX }.grid_steps().unsigned_abs();
        let size = ((size + steps / 2) / steps).min(most / steps) * steps;
        Self::from_grid_steps(size as i64 * self.0.signum())
    }

    pub(crate) fn as_whole_on_grid(self) -> Option<i32> {
        Some(self.on_grid()).filter(|it| it.0 as u64 & FRACTION == 0).map(Self::to_int)
    }

    /// The nearest number to `steps` ÷ 10,000, for at most 10,000 steps.
    pub(crate) const fn ten_thousandths(steps: u64) -> Self {
        Self((((steps << 32) + GRID / 2) / GRID) as i64)
    }

    /// A count as a number; one too large for that stops at the largest whole number.
    pub(crate) fn from_count(count: u64) -> Self {
        Self::from_int(i32::try_from(count).unwrap_or(i32::MAX))
    }

    /// This number as a count: floored, and never negative.
    pub(crate) fn to_count(self) -> u32 {
        self.on_grid().to_int().max(0) as u32
    }

    /// The least and the greatest number that have the same place on the grid as this one.
    pub(crate) fn grid_cell(self) -> (Self, Self) {
        let centre = self.on_grid();
        // Each end is less than a step away, and is found bit by bit.
        let end = |sign: i64| {
            let further = |end: Self, bit: u32| Self(end.0.saturating_add(sign << bit));
            (0..20).rev().fold(centre, |end, bit| {
                Some(further(end, bit)).filter(|it| it.on_grid() == centre).unwrap_or(end)
            })
        };
        (end(-1), end(1))
    }

    #[inline]
    pub(crate) fn as_positive_whole(self) -> Option<NonZeroU32> {
        NonZeroU32::new(self.to_int().try_into().ok()?).filter(|_| self.0 as u64 & FRACTION == 0)
    }

    /// As dividing by that number, which cannot fail.
    #[inline]
    pub(crate) fn over(self, whole: NonZeroU32) -> Self {
        Self(self.0 / i64::from(whole.get()))
    }

    /// Whether this number, taken as a condition or a divisor, is other than zero.
    #[inline]
    pub(crate) fn is_true(self) -> bool {
        self.0.unsigned_abs() > (1 << 31) / GRID
    }
}

impl From<i32> for Num {
    fn from(whole: i32) -> Self {
        Self::from_int(whole)
    }
}

impl From<bool> for Num {
    fn from(condition: bool) -> Self {
        Self::from_int(condition.into())
    }
}

/// Text that is no decimal number between −2,147,483,648 and 2,147,483,648.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a decimal number between -2147483648 and 2147483648")]
#[non_exhaustive]
pub struct ParseNumError;

impl FromStr for Num {
    type Err = ParseNumError;

    fn from_str(text: &str) -> Result<Self, ParseNumError> {
        let number = I32F32::from_str(text).map_err(|_| ParseNumError)?;
        Ok(Self(number.to_bits()))
    }
}

/// Writes the shortest decimal that parses back to the same bits.
impl fmt::Display for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&I32F32::from_bits(self.0), f)
    }
}

impl fmt::Debug for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn num(text: &str) -> Num {
        text.parse().unwrap()
    }

    #[test]
    fn the_grid_rounds_ties_away_from_zero_and_stops_at_its_ends() {
        assert_eq!(num("0.03125").on_grid(), num("0.0313"));
        assert_eq!(num("-0.03125").on_grid(), num("-0.0313"));
        assert_eq!(num("0.99996").on_grid(), Num::ONE);
        assert_eq!(Num::MAX.on_grid(), num("2147483647.9999"));
        assert_eq!(Num::from_bits(i64::MIN + 1).on_grid(), Num::MIN);
    }

    #[test]
    fn a_multiple_of_one_step_is_the_grid_and_a_multiple_stays_in_range() {
        let to = |number: Num, steps| number.to_multiple(NonZeroU64::new(steps).unwrap());
        let some = (-40_000..40_000).map(|it| Num(it * 230_584_300_921_369));
        for number in some.chain([Num::MIN, Num::MAX, num("0.03125"), num("-0.00004")]) {
            assert_eq!(to(number, 1), number.on_grid(), "{number}");
        }
        assert_eq!([to(num("-0.125"), 2_500), to(num("0.0001"), 3)], [num("-0.25"), Num::ZERO]);
        assert_eq!([to(Num::MAX, 10_000), to(Num::MIN, 10_000)], [i32::MAX, i32::MIN]);
    }

    #[test]
    fn a_cell_of_the_grid_ends_where_the_next_begins() {
        for value in ["0", "0.00004", "-0.3", "0.99996", "7", "-2147483647.5"].map(num) {
            let (least, most) = value.grid_cell();
            let beyond = [Num(least.0 - 1), Num(most.0 + 1)].map(Num::on_grid);
            assert!(least.on_grid() == value.on_grid() && most.on_grid() == value.on_grid());
            assert!(beyond[0] < value.on_grid() && value.on_grid() < beyond[1], "{value}");
        }
        assert_eq!((Num::MIN.grid_cell().0, Num::MAX.grid_cell().1), (Num::MIN, Num::MAX));
    }

    #[test]
    fn a_ratio_is_the_number_that_its_decimal_parses_to() {
        for thousandths in -3_000..3_000 {
            let text = alloc::format!("{:.3}", f64::from(thousandths) / 1000.0);
            assert_eq!(Num::ratio(thousandths, 1_000), num(&text), "{text}");
        }
        assert_eq!((Num::ratio(i32::MIN, 1), Num::ratio(5, 0)), (Num::MIN, Num::ZERO));
    }

    #[test]
    fn whole_numbers_mix_with_numbers() {
        let half = num("-2.5");
        assert!(half < 0 && half > -3 && half * 2 == -5 && (half + 3) / 2 == num("0.25"));
        assert_eq!([half.floor(), half.ceil(), half.round(), half.abs() * 2], [-3, -2, -3, 5]);
        assert_eq!([Num::MAX, Num::MAX, -Num::MAX].into_iter().sum::<Num>(), Num::MAX);
    }

    #[test]
    fn a_condition_is_true_where_the_grid_is_not_zero() {
        for bits in (214_740..214_760).flat_map(|bits| [bits, -bits]) {
            let number = Num::from_bits(bits);
            assert_eq!(number.is_true(), number.on_grid() != Num::ZERO);
        }
    }
}
