//! Corners of settling and stacking that ordinary play seldom reaches.

use tickwright::Suite;

#[test]
fn each_scenario_passes() {
    for scenario in Suite::parse(include_str!("corners.toml")).unwrap().scenarios() {
        scenario.test().unwrap();
    }
}
