//! Q32.32 arithmetic on plain integers.

use std::cell::Cell;

/// A number in units of 2⁻³².
pub type Num = i64;

pub const ONE: Num = 1 << 32;
const WIDE_ONE: i128 = 1 << 32;
/// Grid points in one unit.
pub const STEPS: i64 = 10_000;

/// The nearest whole quotient, ties away from zero.
fn nearest(dividend: i128, divisor: i128) -> i128 {
    dividend.signum() * ((2 * dividend.abs() + divisor) / (2 * divisor))
}

fn narrow(wide: i128) -> Num {
    wide.clamp(Num::MIN.into(), Num::MAX.into()) as Num
}

pub fn whole(n: i64) -> Num {
    narrow(i128::from(n) * WIDE_ONE)
}

/// Reads an unsigned decimal literal.
pub fn literal(text: &str) -> Option<Num> {
    let (units, decimals) = text.split_once('.').unwrap_or((text, ""));
    let digits: i128 = format!("{units}{decimals}").parse().ok()?;
    let scale = 10i128.checked_pow(decimals.len() as u32)?;
    Some(narrow(nearest(digits.checked_mul(WIDE_ONE)?, scale)))
}

/// The nearest whole number of ten-thousandths that can be stored.
pub fn steps(x: Num) -> i64 {
    (nearest(i128::from(x) * i128::from(STEPS), WIDE_ONE) as i64).min((STEPS << 31) - 1)
}

pub fn from_steps(steps: i64) -> Num {
    narrow(nearest(i128::from(steps) * WIDE_ONE, STEPS.into()))
}

pub fn grid(x: Num) -> Num {
    from_steps(steps(x))
}

/// On the grid, and then at the nearest multiple that can be stored, ties away from zero.
pub fn to_multiple(x: Num, of: Num) -> Num {
    let of = steps(of);
    let multiples = nearest(steps(x).into(), of.into()) as i64;
    from_steps(multiples.clamp(steps(Num::MIN) / of, steps(Num::MAX) / of) * of)
}

/// The whole number that it is on the grid, if it is one.
pub fn as_whole(x: Num) -> Option<i64> {
    (steps(x) % STEPS == 0).then(|| steps(x) / STEPS)
}

/// On the grid, and then to the nearest whole number, ties up.
pub fn round_ties_up(x: Num) -> i64 {
    (steps(x) + STEPS / 2).div_euclid(STEPS)
}

pub fn floor(x: Num) -> i64 {
    steps(x).div_euclid(STEPS)
}

pub fn ceil(x: Num) -> i64 {
    -(-steps(x)).div_euclid(STEPS)
}

pub fn round(x: Num) -> i64 {
    nearest(steps(x).into(), STEPS.into()) as i64
}

pub fn sqrt(x: Num) -> Num {
    (i128::from(x.max(0)) * WIDE_ONE).isqrt() as Num
}

/// The bits are the kernel's, as for [`Arithmetic::real_pow`].
pub fn ln(x: Num) -> Num {
    tickwright::Num::from_bits(x).ln().to_bits()
}

/// The operations that can go wrong, and whether any has.
#[derive(Debug, Default, Clone)]
pub struct Arithmetic {
    pub saturated: Cell<bool>,
    pub divided_by_zero: Cell<bool>,
}

impl Arithmetic {
    pub fn fit(&self, wide: i128) -> Num {
        if i128::from(narrow(wide)) != wide {
            self.saturated.set(true);
        }
        narrow(wide)
    }

    pub fn whole(&self, n: i64) -> Num {
        self.fit(i128::from(n) * WIDE_ONE)
    }

    pub fn add(&self, a: Num, b: Num) -> Num {
        self.fit(i128::from(a) + i128::from(b))
    }

    pub fn sub(&self, a: Num, b: Num) -> Num {
        self.fit(i128::from(a) - i128::from(b))
    }

    pub fn mul(&self, a: Num, b: Num) -> Num {
        self.fit((i128::from(a) * i128::from(b)).div_euclid(WIDE_ONE))
    }

    /// `None` if the divisor is 0 on the grid: each caller has its own result for that.
    pub fn div(&self, a: Num, b: Num) -> Option<Num> {
        if steps(b) == 0 {
            self.divided_by_zero.set(true);
            return None;
        }
        Some(self.fit(i128::from(a) * WIDE_ONE / i128::from(b)))
    }

    /// A power whose exponent is not whole. The rules fix only how near it is, so the bits are the
    /// kernel's.
    pub fn real_pow(&self, x: Num, exponent: Num) -> Num {
        let [x, exponent] = [x, exponent].map(tickwright::Num::from_bits);
        let power = x.pow(exponent).to_bits();
        self.saturated.update(|saturated| saturated || power == Num::MAX);
        power
    }

    /// The bits are the kernel's, as for [`real_pow`](Self::real_pow).
    pub fn exp(&self, x: Num) -> Num {
        let power = tickwright::Num::from_bits(x).exp().to_bits();
        self.saturated.update(|saturated| saturated || power == Num::MAX);
        power
    }

    /// The remainder of the operands on the grid, with the sign of `b`.
    pub fn modulo(&self, a: Num, b: Num) -> Num {
        let (a, b) = (steps(a), steps(b));
        if b == 0 {
            self.divided_by_zero.set(true);
            return 0;
        }
        from_steps((a % b + b) % b)
    }

    pub fn pow(&self, x: Num, exponent: i64) -> Num {
        if exponent < 0 {
            return self.div(ONE, self.pow(x, -exponent)).unwrap_or(0);
        }
        let (mut product, mut square, mut bits) = (ONE, x, exponent);
        while bits > 0 {
            if bits % 2 == 1 {
                product = self.mul(product, square);
            }
            bits /= 2;
            if bits > 0 {
                square = self.mul(square, square);
            }
        }
        product
    }
}
