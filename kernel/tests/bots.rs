//! The steps of a scenario that play and measure: `bot`, `wait_until` and `measure`.

use tickwright::{Measurements, Num, Rules, Suite, World};

const RULES: &str = r#"
tick_rate = 10
attribute = { Health = { base = 100 }, Hits = {}, Pace = { base = 1 } }
effect.Cut.execute = [{ attribute = "Health", add = -25 }, { attribute = "Hits", add = 1, on = "source" }]
effect.Poison = { duration = 9, period = 1, execute = [{ attribute = "Health", add = -10 }] }
effect.Luck.execute = [{ attribute = "Hits", add = "roll(1, 1000000)" }]
ability.Slash = { cooldown = 1, script = [{ apply = "Cut" }] }
ability.Rest.script = [{ set = "Health", add = 1 }]
archetype.Fighter = { attributes = { Health = 100, Hits = 0, Pace = 1 }, abilities = ["Slash", "Rest"] }
"#;

fn text(keys: &str, steps: &str) -> String {
    let cast = "{ spawn = 'a', archetype = 'Fighter' }, { spawn = 'b', archetype = 'Fighter' }";
    format!("{RULES}\n[[scenario]]\nname = 'it'\n{keys}\nscript = [{cast},\n{steps}]")
}

/// It passes in every mode, and the simulator's quick play measures the same.
#[track_caller]
fn measured(steps: &str) -> Measurements {
    let suite = Suite::parse(&text("", steps)).unwrap();
    let scenario = &suite.scenarios()[0];
    scenario.test().unwrap();
    let (_, measurements) = scenario.play_and_measure(|_, _| ()).unwrap();
    assert_eq!(scenario.measure(|_| ()).unwrap(), measurements);
    measurements
}

fn values(numbers: &[&str]) -> Vec<Option<Num>> {
    numbers.iter().map(|it| it.parse().ok()).collect()
}

#[test]
fn a_bot_takes_the_first_action_that_applies_and_is_not_refused() {
    measured(
        "{ bot = 'a', every = 0.5, try = [
            { set = 'Health', value = 0, when = 'time > 60' },
            { activate = 'Slash', on = 'b' },
            { activate = 'Rest' },
        ] },
        { expect = 'a.Hits == 0' },
        { wait = 3 },
        { expect = ['a.Hits == 3', 'b.Health == 25', 'a.Health == 103', 'events(refused, Slash) == 3'] }",
    );
}

#[test]
fn a_bots_pace_carries_its_remainder_and_follows_the_world() {
    measured(
        "{ bot = 'a', every = '0.25 / source.Pace', try = [{ activate = 'Rest' }] },
        { bot = 'b', try = [{ activate = 'Rest' }] },
        { wait = 5 },
        { expect = ['a.Health == 120', 'b.Health == 150'] },
        { set = 'Pace', on = 'a', value = 0.25 },
        { wait = 5 },
        { expect = 'a.Health == 125' }",
    );
}

#[test]
fn a_bot_stops_with_its_entity_and_a_group_is_taken_if_any_of_it_is() {
    measured(
        "{ bot = 'a', every = 0.5, try = [
            { do = [{ activate = 'Slash', on = 'b' }, { activate = 'Slash', on = 'b' }] },
            { despawn = 'a' },
        ] },
        { wait_until = 'not exists(a)' },
        { expect = ['time == 0.5', 'b.Health == 75'] },
        { wait = 2 },
        { expect = 'events(refused) == 3' }",
    );
}

#[test]
fn a_wait_ends_the_moment_that_its_condition_holds_and_later_bots_keep_their_turn() {
    let found = measured(
        "{ bot = 'a', every = 1, try = [{ activate = 'Slash', on = 'b' }] },
        { bot = 'b', every = 1, try = [{ activate = 'Slash', on = 'a' }] },
        { wait_until = 'a.Health <= 0 or b.Health <= 0', timeout = 3.1 },
        { measure = { Win = 'b.Health <= 0', Seconds = 'time', Left = 'a.Health' } },
        { wait = 0.1 },
        { expect = ['a.Hits == 4', 'b.Hits == 4'] }",
    );
    assert_eq!(
        (found.values, found.timed_out, found.ticks),
        (values(&["1", "3", "25"]), false, 31)
    );
}

#[test]
fn a_wait_sees_timers_and_what_changes_without_an_event() {
    for (condition, seconds) in [
        ("true", "0"),
        ("a.Health <= 80", "2"),
        ("time >= 1.3", "1.3"),
        ("remaining(a, Slow) < 0.75", "0.3"),
        ("events(effect_executed, Poison) == 3", "3"),
    ] {
        let slow = "effect.Slow = { duration = 1, tags = ['Slow'] }\n";
        let steps = format!(
            "{{ apply = 'Poison', on = 'a' }}, {{ apply = 'Slow', on = 'a' }},
            {{ wait_until = '{condition}', timeout = 3 }}, {{ measure = {{ T = 'time' }} }}"
        );
        let suite = Suite::parse(&format!("{slow}{}", text("", &steps))).unwrap();
        let found = suite.scenarios()[0].measure(|_| ()).unwrap();
        assert_eq!((found.values, found.timed_out), (values(&[seconds]), false), "{condition}");
    }
}

#[test]
fn a_timeout_goes_on_and_a_measure_keeps_its_last_value_or_none() {
    let found = measured(
        "{ measure = { B = 1, A = '1 / 3' } },
        { wait_until = 'a.Health < 0', timeout = 2 },
        { measure = { b = 'time' } },
        { measure = { C = 1 }, when = 'a.Health < 0' }",
    );
    assert_eq!((found.values, found.timed_out), (values(&["2", "0.3333", "none"]), true));
}

#[test]
fn an_entity_may_still_be_called_time() {
    measured("{ spawn = 'time' }, { expect = ['time.Health == 100', 'time != a'] }");
}

#[test]
fn faults_and_invariants_fail_a_bots_turn_and_a_measure() {
    let failure = |keys: &str, steps| {
        let suite = Suite::parse(&format!("{keys}\n{}", text("", steps))).unwrap();
        suite.scenarios()[0].measure(|_| ()).unwrap_err().to_string()
    };
    assert!(failure("", "{ measure = { A = '1 / a.Hits' } }").contains("divides by zero"));
    let kept = "invariant = [{ name = 'whole', holds = 'target.Health >= 100' }]";
    let steps = "{ bot = 'a', try = [{ activate = 'Slash', on = 'b' }] },
        { bot = 'b', try = [{ set = 'Health', value = 100 }] }, { wait = 1 }";
    assert!(failure(kept, steps).contains("b breaks the invariant"));
    let gone = "{ despawn = 'a' }, { bot = 'a', try = [{ activate = 'Rest' }] }";
    assert!(failure("", gone).contains("no living entity"));
}

#[test]
fn mistakes_are_named_at_load() {
    let measure = "{ measure = { Win = 1 } }";
    for (keys, steps, wanted) in [
        ("", "{ bot = 'c', try = [{ activate = 'Rest' }] }", "`c`"),
        ("", "{ bot = 'a', try = [] }", "nothing to try"),
        ("", "{ bot = 'a', every = 0, try = [{ activate = 'Rest' }] }", "above 0"),
        ("", "{ bot = 'a', try = [{ wait = 1 }] }", "unknown action `wait`"),
        ("", "{ wait_until = 'true', timeout = -1 }", "negative"),
        ("", "{ measure = { A = 1 }, refused = 'cost' }", "cannot be refused"),
        ("balance = 'mean(Wim) > 0'", measure, "did you mean `Win`"),
        ("balance = 'average(Win) > 0'", measure, "it has mean, low"),
        ("balance = 'mean(Win + 1) > 0'", measure, "the name of one measure"),
        ("balance = 'Win > 0'", measure, "write `mean(Win)`"),
        ("balance = 'a.Health > 0'", measure, "cannot read a world"),
        ("balance = 'events(refused) > 0'", measure, "cannot read a world"),
    ] {
        let error = Suite::parse(&text(keys, steps)).unwrap_err().to_string();
        assert!(error.contains(wanted), "{keys} {steps}: {error}");
    }
    assert!(Suite::parse("invariant = [{ name = 'a', holds = 'time < 1' }]").is_err());
}

#[test]
fn another_seed_gives_other_rolls_even_from_a_servers_save() {
    let steps = "{ apply = 'Luck', on = 'a' }, { measure = { Luck = 'a.Hits', T = 'time' } }";
    let mut world = World::new(&Rules::parse(RULES).unwrap());
    world.run(tickwright::Command::spawn("Fighter").named("a")).unwrap();
    world.step();
    let plain = world.snapshot();
    world.run(tickwright::Command::key_rolls([7; 32])).unwrap();
    world.step();
    let from_save =
        format!("{RULES}\n[[scenario]]\nname = 'it'\nstart = 'a.tws'\nscript = [{steps}]");
    for (text, save) in
        [(&text("", steps), &plain), (&from_save, &plain), (&from_save, &world.snapshot())]
    {
        let suite =
            Suite::build(Rules::builder().file("a.toml", text).file("a.tws", save)).unwrap();
        let [one, again, two] = [1, 1, 2].map(|seed| {
            let scenario = suite.scenarios()[0].with_seed(seed);
            scenario.test().unwrap();
            scenario.measure(|_| ()).unwrap().values
        });
        assert!(one == again && one != two && one[1] == Some(Num::ZERO));
    }
}
