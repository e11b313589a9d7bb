//! Saturating arithmetic that remembers what went wrong.

use core::cell::Cell;

use super::Num;

const HALF: i128 = 1 << 31;

/// Does the simulation's sums, and notes any saturation or division by zero for a later report.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arithmetic {
    pub saturated: Cell<bool>,
    pub divided_by_zero: Cell<bool>,
}

/// A number's bits with room to be summed or multiplied.
#[inline]
pub(crate) fn wide(number: Num) -> i128 {
    number.to_bits().into()
}

impl Arithmetic {
    #[inline]
    pub fn has_fault(&self) -> bool {
        self.saturated.get() | self.divided_by_zero.get()
    }

    #[inline]
    pub fn narrow(&self, bits: i128) -> Num {
        i64::try_from(bits).map_or_else(|_| self.saturate(bits < 0), Num::from_bits)
    }

    #[cold]
    fn saturate(&self, negative: bool) -> Num {
        self.saturated.set(true);
        if negative { Num::MIN } else { Num::MAX }
    }

    #[inline]
    pub fn add(&self, a: Num, b: Num) -> Num {
        let sum = a.to_bits().checked_add(b.to_bits());
        sum.map_or_else(|| self.saturate(a < Num::ZERO), Num::from_bits)
    }

    #[inline]
    pub fn sub(&self, a: Num, b: Num) -> Num {
        let difference = a.to_bits().checked_sub(b.to_bits());
        difference.map_or_else(|| self.saturate(a < Num::ZERO), Num::from_bits)
    }

    #[inline]
    pub fn mul(&self, a: Num, b: Num) -> Num {
        self.narrow((wide(a) * wide(b)) >> 32)
    }

    /// `a ÷ b`, or 0 if `b` is 0 on the grid.
    #[inline]
    pub fn div(&self, a: Num, b: Num) -> Num {
        self.try_div(a, b).unwrap_or(Num::ZERO)
    }

    #[inline]
    pub fn try_div(&self, a: Num, b: Num) -> Option<Num> {
        // Most divisors are whole, and then the processor can divide by itself.
        b.as_positive_whole().map_or_else(|| self.try_div_wide(a, b), |whole| Some(a.over(whole)))
    }

    #[inline(never)]
    fn try_div_wide(&self, a: Num, b: Num) -> Option<Num> {
        if !b.is_true() {
            self.divided_by_zero.set(true);
            return None;
        }
        Some(self.narrow((wide(a) << 32) / wide(b)))
    }

    pub fn abs(&self, a: Num) -> Num {
        self.narrow(wide(a).abs())
    }

    pub fn floor(&self, a: Num) -> Num {
        Num::from_int(a.on_grid().to_int())
    }

    pub fn ceil(&self, a: Num) -> Num {
        self.narrow(-(-wide(a.on_grid()) >> 32 << 32))
    }

    pub fn round(&self, a: Num) -> Num {
        let bits = wide(a.on_grid());
        self.narrow(((bits.abs() + HALF) >> 32 << 32) * bits.signum())
    }

    /// `base` to the power of the whole part of `exponent`.
    pub fn pow(&self, base: Num, exponent: Num) -> Num {
        let exponent = exponent.on_grid().to_int();
        let power = self.power(base, exponent.unsigned_abs());
        if exponent < 0 { self.div(Num::ONE, power) } else { power }
    }

    /// Squares from the lowest bit: another order would round differently.
    pub fn power(&self, mut base: Num, mut exponent: u32) -> Num {
        let mut result = Num::ONE;
        loop {
            if exponent & 1 == 1 {
                result = self.mul(result, base);
            }
            exponent >>= 1;
            if exponent == 0 {
                return result;
            }
            base = self.mul(base, base);
        }
    }

    /// The nearest whole number of ticks, with ties going up.
    #[inline]
    pub fn ticks(&self, seconds: Num, tick_rate: u32) -> i64 {
        let ticks = self.narrow(wide(seconds) * i128::from(tick_rate)).on_grid();
        ((wide(ticks) + HALF) >> 32) as i64
    }

    /// The ticks of a duration, a period or a wait, which last at least one.
    #[inline]
    pub fn span(&self, seconds: Num, tick_rate: u32) -> u64 {
        self.ticks(seconds, tick_rate).max(1) as u64
    }

    pub fn seconds(&self, ticks: u64, tick_rate: u32) -> Num {
        self.narrow((i128::from(ticks) << 32) / i128::from(tick_rate))
    }
}
