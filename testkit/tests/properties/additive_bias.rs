//! A channel's result is within a stated distance of the formula in exact rationals.

use std::sync::LazyLock;

use num_rational::BigRational;
use num_traits::{One, Signed};
use proptest::collection::vec;
use proptest::prelude::*;
use tickwright::{Command, Num, Rules, World};

use crate::cases::config;

const OPERATIONS: [&str; 5] = ["add", "multiply", "divide", "compound", "add_final"];

/// One effect for each operation, named after it.
static RULES: LazyLock<Rules> = LazyLock::new(|| {
    let effect = |name| {
        format!(
            "effect.{name} = {{ duration = 1, modifiers = [{{ attribute = 'X', {name} = 'data.M' }}] }}\n"
        )
    };
    Rules::parse(&format!("attribute.X = {{}}\n{}", OPERATIONS.map(effect).concat())).unwrap()
});

fn ratio(numerator: i64, denominator: i64) -> BigRational {
    BigRational::new(numerator.into(), denominator.into())
}

fn exact(ten_thousandths: &i64) -> BigRational {
    ratio(*ten_thousandths, 10_000)
}

fn literal(ten_thousandths: i64) -> Num {
    format!("{:.4}", ten_thousandths as f64 / 1e4).parse().unwrap()
}

/// From −1,000 to 1,000, with small ones as likely as large ones, since their bound is the tightest.
fn amount() -> impl Strategy<Value = i64> {
    prop_oneof![-50_000..=50_000i64, -10_000_000..=10_000_000i64]
}

proptest! {
    #![proptest_config(config(300))]

    /// Each literal is off by up to 2⁻³³ and each product or quotient by 2⁻³². With these counts and a
    /// divisor of at least 0.2, they add up to less than 21 × 2⁻³² of `size`. The grid adds half a step.
    #[test]
    fn the_formula_is_within_its_error_bound(
        base in amount(),
        adds in vec(amount(), 0..=4),
        multiplies in vec(0..=20_000i64, 0..=4),
        divides in vec(8_000..=20_000i64, 0..=4),
        compounds in vec(0..=20_000i64, 0..=3),
        finals in vec(amount(), 0..=4),
    ) {
        let mut world = World::new(&RULES);
        let hero = world.spawn_with(Command::spawn_plain().base("X", literal(base))).unwrap();
        for (effect, magnitudes) in OPERATIONS.into_iter().zip([&adds, &multiplies, &divides, &compounds, &finals]) {
            for &magnitude in magnitudes {
                world.run(Command::apply(effect, hero).data("M", literal(magnitude))).unwrap();
            }
        }
        let computed = ratio(world.get(hero, "X").unwrap().to_bits(), 1 << 32);

        let one = BigRational::one;
        let total = |all: &[i64]| all.iter().map(exact).sum::<BigRational>();
        let biased = |all: &[i64]| one() + total(all) - ratio(all.len() as i64, 1);
        let (sum, factor, divisor) = (exact(&base) + total(&adds), biased(&multiplies), biased(&divides));
        let product: BigRational = compounds.iter().map(exact).product();
        let expected = &sum * &factor / &divisor * product + total(&finals);

        let growth: BigRational = compounds.iter().map(|compound| one() + exact(compound)).product();
        let size = (one() + sum.abs()) * (one() + factor.abs()) * growth / divisor.min(one());
        let bound = ratio(1, 20_000) + size * ratio(1, 1 << 27);
        prop_assert!((&computed - &expected).abs() <= bound, "{computed} is not {expected}");
    }
}
