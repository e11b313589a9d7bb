//! Rules that are loaded as those of behaviour 1 play as if they said its results outright.

use crate::agrees_with_model::agree_with;
use crate::cases::{check, generator, seeds};

#[test]
fn old_rules_in_the_kernel_agree_with_outright_rules_in_the_model() {
    for seed in seeds(60) {
        check(&generator().new_keys(false).whole_language(seed % 4 == 3).case(seed), |case| {
            let old = case.playable_as(1).ok_or("the case is not playable")?;
            agree_with(&old, &case.said_outright()).map(drop)
        });
    }
}
