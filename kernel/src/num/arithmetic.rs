//! Saturating arithmetic that remembers what went wrong.

use core::cell::Cell;

use super::{
    Num,
    power::{exp, real_power},
};
use crate::place::Place;

const HALF: i128 = 1 << 31;
/// The bit beside those of the faults, for a call of the game's function that nothing answered.
const UNANSWERED: u8 = 1 << 7;

/// Does the simulation's sums, and notes any saturation or division by zero for a later report.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arithmetic {
    /// A bit for each [`Fault`].
    faults: Cell<u8>,
    /// For each, the expression in which it first happened, if it was in one.
    places: [Cell<Option<Place>>; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    Saturated,
    DividedByZero,
    /// A client's world read something that only the server knows. It has no place and no event.
    Unknown,
}

/// The faults that there had been at some moment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Faults(u8);

/// A number's bits with room to be summed or multiplied.
#[inline]
pub(crate) fn wide(number: Num) -> i128 {
    number.to_bits().into()
}

#[inline]
fn nearest_tick(ticks: Num) -> i64 {
    ((wide(ticks.on_grid()) + HALF) >> 32) as i64
}

impl Arithmetic {
    #[inline]
    pub fn has_fault(&self) -> bool {
        self.faults.get() != 0
    }

    pub fn has(&self, fault: Fault) -> bool {
        self.faults.get() >> fault as u8 & 1 != 0
    }

    /// Notes that a function of the game's had no answer, and gives the 0 that takes its place.
    #[cold]
    pub fn lack_answer(&self) -> Num {
        self.faults.set(self.faults.get() | UNANSWERED);
        Num::ZERO
    }

    /// Whether that has happened. It cannot in a game, whose rules load only with all their functions.
    pub fn lacks_answer(&self) -> bool {
        self.faults.get() & UNANSWERED != 0
    }

    pub fn note(&self, fault: Fault) {
        self.faults.set(self.faults.get() | 1 << fault as u8);
    }

    pub fn forget(&self, fault: Fault) {
        self.faults.set(self.faults.get() & !(1 << fault as u8));
    }

    #[inline(always)]
    pub fn faults(&self) -> Faults {
        Faults(self.faults.get())
    }

    /// Lays the faults that are new since `before` at this place.
    #[cold]
    pub fn blame(&self, before: Faults, at: Place) {
        let new = self.faults.get() & !before.0;
        let places = self.places.iter().enumerate().filter(|(bit, _)| new >> bit & 1 != 0);
        places.for_each(|(_, place)| place.set(Some(at)));
    }

    pub fn place_of(&self, fault: Fault) -> Option<Place> {
        self.places[fault as usize].get()
    }

    #[inline]
    pub fn narrow(&self, bits: i128) -> Num {
        i64::try_from(bits).map_or_else(|_| self.saturate(bits < 0), Num::from_bits)
    }

    #[cold]
    fn saturate(&self, negative: bool) -> Num {
        self.note(Fault::Saturated);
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
            self.note(Fault::DividedByZero);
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

    pub fn pow(&self, base: Num, exponent: Num) -> Num {
        match exponent.as_whole_on_grid() {
            Some(whole @ 0..) => self.power(base, whole.unsigned_abs()),
            Some(whole) => self.div(Num::ONE, self.power(base, whole.unsigned_abs())),
            None if base <= Num::ZERO => Num::ZERO,
            None => self.narrow(real_power(base, exponent)),
        }
    }

    pub fn exp(&self, exponent: Num) -> Num {
        self.narrow(exp(exponent))
    }

    /// The remainder on the grid, with the sign of `b`; 0 if that is 0.
    pub fn modulo(&self, a: Num, b: Num) -> Num {
        let (a, b) = (a.grid_steps(), b.grid_steps());
        let Some(rest) = a.checked_rem(b) else {
            self.note(Fault::DividedByZero);
            return Num::ZERO;
        };
        Num::from_grid_steps(if rest.signum() == -b.signum() { rest + b } else { rest })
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

    /// A time in ticks, not yet rounded.
    #[inline]
    pub fn exact_ticks(&self, seconds: Num, tick_rate: u32) -> Num {
        self.narrow(wide(seconds) * i128::from(tick_rate))
    }

    /// The nearest whole number of ticks, with ties going up.
    #[inline]
    pub fn ticks(&self, seconds: Num, tick_rate: u32) -> i64 {
        nearest_tick(self.exact_ticks(seconds, tick_rate))
    }

    /// The wait for a period that carries its remainder, and the new remainder.
    pub fn carry(&self, seconds: Num, tick_rate: u32, remainder: Num) -> (u64, Num) {
        let ticks = self.exact_ticks(seconds, tick_rate);
        let sum = self.add(ticks.as_whole_on_grid().map_or(ticks, Num::from_int), remainder);
        match nearest_tick(sum) {
            wait @ 1.. => (wait as u64, self.narrow(wide(sum) - (i128::from(wait) << 32))),
            _ => (1, Num::ZERO),
        }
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
