//! How often a test rewinds and restores, and that a large world does not escape it.
//!
//! These tests see what is done through functions of the game's that are not pure.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use tickwright::{Failure, Mode, Num, Rules, Scenario, Suite, World};

/// `gauge()` is called when the witness gets `Gauged`, and by each validation afterwards; every
/// restoring has one. `strike()` is called each time that `Strike` is applied, even if mispredicted.
const RULES: &str = r#"tick_rate = 1
attribute.Power.base = 0
effect.Gauged = { duration = "infinite", modifiers = [{ attribute = "Power", add = "gauge(level)" }] }
effect.Strike.execute = [{ attribute = "Power", add = "strike(level)" }]
"#;

/// Numbers the calls of a function from 1, and gives 0 for all but those that it is told to spoil.
#[derive(Clone, Default)]
struct Calls {
    count: Arc<AtomicUsize>,
    first_spoilt: Option<usize>,
}

impl Calls {
    fn spoilt_from(call: usize) -> Self {
        Self { first_spoilt: Some(call), ..Self::default() }
    }

    fn count(&self) -> usize {
        self.count.load(Relaxed)
    }

    fn function(&self) -> impl Fn(&[Num]) -> Num + use<> {
        let Self { count, first_spoilt } = self.clone();
        move |_| {
            let call = count.fetch_add(1, Relaxed) + 1;
            first_spoilt.is_some_and(|first| call >= first).into()
        }
    }
}

/// A witness and a crowd are spawned, and then come the steps.
fn scenario(crowd: usize, steps: &str, gauge: &Calls, strike: &Calls) -> Scenario {
    let crowd: String = (0..crowd).map(|n| format!("{{ spawn = 'e{n}' }},\n")).collect();
    let script = format!("[{{ spawn = 'witness' }}, {crowd} {steps}]");
    let builder = Rules::builder()
        .file("rules.toml", format!("{RULES}[[scenario]]\nname = 'test'\nscript = {script}"))
        .function("gauge", 1, gauge.function())
        .function("strike", 1, strike.function());
    Suite::build(builder).unwrap().scenarios()[0].clone()
}

fn test_gauged(crowd: usize, ticks: usize, gauge: &Calls) -> Result<World, Failure> {
    let steps = format!("{{ apply = 'Gauged', on = 'witness' }}, {{ wait = {ticks} }}");
    scenario(crowd, &steps, gauge, &Calls::default()).test()
}

fn gaugings(crowd: usize, ticks: usize) -> usize {
    let gauge = Calls::default();
    test_gauged(crowd, ticks, &gauge).unwrap();
    gauge.count()
}

/// One after each of two rewinds, one after the step, and one of the restored world.
const VALIDATIONS_IN_A_TICKS_TRIAL: usize = 4;

#[test]
fn a_small_world_is_tried_at_every_tick_and_every_command() {
    assert_eq!(gaugings(100, 60) - gaugings(100, 10), 50 * VALIDATIONS_IN_A_TICKS_TRIAL);

    let strike = Calls::default();
    let steps = "{ apply = 'Strike', on = 'witness' },".repeat(20);
    let steps = format!("{{ wait = 1 }}, {steps}");
    scenario(100, &steps, &Calls::default(), &strike).test().unwrap();
    // Once in each mode, mispredicted by itself and with its tick, and when the tick is played again.
    assert_eq!(strike.count(), 20 * (3 + 2 + 1));
}

#[test]
fn a_large_world_is_tried_as_often_as_its_ticks_pay_for() {
    // 400 records, at 4 a tick.
    let more = gaugings(198, 1_250) - gaugings(198, 250);
    assert_eq!(more, 10 * VALIDATIONS_IN_A_TICKS_TRIAL);
}

#[test]
fn a_large_world_is_rewound_and_restored_at_its_end() {
    let fails_from = |call| test_gauged(500, 5, &Calls::spoilt_from(call)).unwrap_err();
    let calls = gaugings(500, 5);
    let restoring = fails_from(calls);
    assert_eq!((restoring.mode(), restoring.tick()), (Mode::Restoring, 5));
    assert!(restoring.to_string().contains("cannot restore a snapshot"), "{restoring}");

    let mut earlier = (1..calls).rev().map(fails_from);
    let rewinding = earlier.find(|it| it.to_string().contains("after a rewind")).unwrap();
    assert_eq!((rewinding.mode(), rewinding.tick()), (Mode::Rewinding, 4));
}

#[test]
fn every_tick_of_a_large_world_is_played_again_after_a_rewind() {
    let steps = "{ wait = 3 }, { apply = 'Strike', on = 'witness' }, { wait = 9 }";
    // The first is the straight play's, and the second comes before the rewind.
    let strike = Calls::spoilt_from(3);
    let failure = scenario(500, steps, &Calls::default(), &strike).test().unwrap_err();
    assert_eq!(failure.diagnostic().message(), "the tick went differently after a rewind");
    assert_eq!(failure.tick(), 4);
}

#[test]
fn a_play_that_ends_sooner_than_the_straight_one_fails() {
    let strike = Calls::spoilt_from(2);
    let scenario = scenario(0, "{ wait = '3 - strike(1)' }", &Calls::default(), &strike);
    let failure = scenario.test().unwrap_err();
    assert_eq!(failure.diagnostic().message(), "the checksum differs from the straight play");
    assert_eq!((failure.mode(), failure.tick()), (Mode::Rewinding, 2));
}

#[test]
fn a_longer_play_needs_no_more_memory() {
    let peak = |ticks| {
        let steps = format!("{{ wait = {ticks} }}");
        let scenario = scenario(0, &steps, &Calls::default(), &Calls::default());
        allocation_counter::measure(|| _ = scenario.play(|_, _| ()).unwrap()).bytes_max
    };
    assert_eq!(peak(10_000), peak(1_000));
}
