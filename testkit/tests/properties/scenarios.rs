//! A case without mistakes loads as a person's file, and passes as a scenario.

use tickwright::Suite;
use tickwright_testkit::Generator;

use crate::cases::{check, seeds};

#[test]
fn a_generated_scenario_loads_and_passes() {
    for seed in seeds(30) {
        check(&Generator::new().steps(15).whole_language(seed % 2 == 0).case(seed), |case| {
            let suite = Suite::parse(&case.scenario()).map_err(|error| error.to_string())?;
            suite.scenarios()[0].test().map(drop).map_err(|failure| failure.to_string())
        });
    }
}
