//! A power whose exponent is not whole is the real one, within 1 part in 10⁶ or 2⁻²⁸, and so are
//! `exp` and `ln`. The model borrows the kernel's, so this is what checks them.

use proptest::prelude::*;
use tickwright::Num;

use crate::cases::config;

const ONE: f64 = (1u64 << 32) as f64;

/// Of any size, or close to 1, where a large exponent magnifies an error.
fn positive() -> impl Strategy<Value = i64> {
    let any_size = (1..=i64::MAX, 0..63u32).prop_map(|(bits, shift)| (bits >> shift).max(1));
    let near_one =
        (any::<i32>(), 0..31u32).prop_map(|(bits, shift)| (1 << 32) + i64::from(bits >> shift));
    prop_oneof![any_size, near_one]
}

/// Of any size, and off the whole numbers even on the grid.
fn fraction() -> impl Strategy<Value = i64> {
    let parts = (any::<i32>(), 0..32u32, 0.0001..0.9999);
    parts.prop_map(|(units, shift, part)| (i64::from(units >> shift) << 32) + (part * ONE) as i64)
}

fn pow(base: i64, exponent: i64) -> i64 {
    Num::from_bits(base).pow(Num::from_bits(exponent)).to_bits()
}

/// Whether a result is near the real one, or saturates where that is too large.
fn is_near(found: i64, real: f64) -> bool {
    let real = real.min(i64::MAX as f64 / ONE);
    (found as f64 / ONE - real).abs() <= (real.abs() * 1e-6).max(16.0 / ONE)
}

proptest! {
    #![proptest_config(config(5000))]

    #[test]
    fn it_is_near_the_real_power_or_saturates(base in positive(), exponent in fraction()) {
        let (found, real) = (pow(base, exponent), (base as f64 / ONE).powf(exponent as f64 / ONE));
        prop_assert!(is_near(found, real), "{} for {real}", Num::from_bits(found));
    }

    #[test]
    fn exp_is_near_the_real_one_or_saturates(bits: i64, shift in prop_oneof![0..63u32, 26..30u32]) {
        let x = bits >> shift;
        let (found, real) = (Num::from_bits(x).exp(), (x as f64 / ONE).exp());
        prop_assert!(is_near(found.to_bits(), real), "{found} for {real}");
    }

    #[test]
    fn ln_is_near_the_real_one_and_zero_where_there_is_none(x in positive()) {
        let (found, real) = (Num::from_bits(x).ln(), (x as f64 / ONE).ln());
        prop_assert!(is_near(found.to_bits(), real), "{found} for {real}");
        prop_assert_eq!(Num::from_bits(1 - x).ln().to_bits(), 0);
    }

    #[test]
    fn a_base_of_zero_or_less_gives_zero(size in positive(), exponent in fraction()) {
        prop_assert_eq!(pow(1 - size, exponent), 0);
    }
}
