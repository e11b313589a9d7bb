//! A play tests an invariant again only where its answer may have changed, and misses nothing by it.

use std::{
    collections::BTreeSet,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use tickwright::{Failure, Rules, Suite, World};

const RULES: &str = r#"tick_rate = 10
tags = ["Mark.Red"]
pause = "Frozen"
global = { Cap = 500, Patience = 9 }
attribute = { Health = { base = 100, min = 0 }, Power = { base = 10 }, Speed = { base = 5 }, Warmth = {} }
archetype.Unit = { attributes = { Health = 100, Power = 10, Speed = 5 }, abilities = ["Sing"] }
archetype.Hero = { extends = "Unit" }
archetype.Wall.attributes.Health = 400
component.Chilled.attributes.Warmth = 10
feature = { Winter.add = [{ component = "Chilled", to = "Hero" }], Night = {} }
ability.Sing.script = [{ wait = 0.3 }, { apply = "Haste" }, { wait = 0.3 }]

[effect]
Haste = { duration = 2, tags = ["Buff"], modifiers = [{ attribute = "Power", add = 5 }] }
Ward = { duration = "data.Time", tags = ["Buff"], stacking = { by = "target", limit = 3 } }
Root = { duration = 3, modifiers = [{ attribute = "Speed", override = 0 }] }
Rot = { duration = 1, period = 0.2, execute = [{ attribute = "Health", add = -9 }] }
Follow = { duration = "infinite", modifiers = [{ attribute = "Health", add = "source.Power" }] }
Freeze = { duration = 0.4, grants = ["Frozen"] }
Doom = { duration = 0.7, on_expire = [{ despawn = "target" }] }
Omen = { duration = 0.5, on_expire = [{ set_global = "Cap", value = 105 }] }
"#;

/// Each reads something that can change in a way of its own, and holds of a new entity in a new world.
const CONDITIONS: [&str; 21] = [
    "target.Health > 70",
    "target.Health != 115",
    // Under `Root` the base moves and the value does not, so there is no event.
    "base(target.Speed) < 7",
    "bonus(target.Power) < 10",
    "upto(target.Power, 0) != 15",
    // A tag's second count has no event either.
    "count(target, Mark) < 2",
    "not has(target, Frozen and Mark)",
    "stacks(target, Ward) < 2",
    "instances(target, Haste) < 2",
    "not running(target, Sing) or stacks(target, Haste) == 0",
    "target.Health <= global.Cap",
    "not feature(Night, active) or target.Power == 10",
    "exists(target) and target.Warmth == 0",
    "remaining(target, Buff) != 0.7",
    "remaining(target, Buff) == 0 or remaining(target, Buff) > 0.45",
    "remaining(target, Buff) >= 1.2 or remaining(target, Buff) <= 1",
    "remaining(target, Buff, target) != target.Power",
    "remaining(target, Buff) != global.Patience",
    "remaining(target, Buff) * 2 != 1",
    "0.3 != remaining(target, Buff)",
    "remaining(target, Buff) != remaining(target, Buff, target) or remaining(target, Buff) - 1",
];

/// `@` stands for any entity that has been spawned.
const STEPS: [&str; 24] = [
    "apply = 'Haste', on = '@', by = '@'",
    "apply = 'Ward', on = '@', data.Time = 1.5",
    "apply = 'Ward', on = '@', data.Time = 11",
    "apply = 'Root', on = '@'",
    "apply = 'Rot', on = '@'",
    "apply = 'Follow', on = '@', by = '@'",
    "apply = 'Freeze', on = '@'",
    "apply = 'Doom', on = '@'",
    "apply = 'Omen', on = '@'",
    "adjust = 'Buff', on = '@', seconds = -0.6",
    "remove_matching = 'Buff', on = '@'",
    "set = 'Speed', on = '@', add = 1",
    "add_tag = 'Mark.Red', on = '@'",
    "activate = 'Sing', by = '@'",
    "despawn = '@'",
    "set_global = 'Patience', value = 0.8",
    "set_global = 'Cap', value = 399",
    "feature = 'Night', to = 'active'",
    "feature = 'Night', to = 'loaded'",
    "feature = 'Winter', to = 'active'",
    "wait = 0.1",
    "wait = 0.4",
    "wait = 0.9",
    "wait = 2.5",
];

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    fn invariant(&mut self, number: usize) -> String {
        let archetype = self.pick(&["", "", "archetype = 'Unit'", "archetype = 'Hero'"]);
        let holds = self.pick(&CONDITIONS);
        format!("[[invariant]]\nname = 'rule {number}'\nholds = '{holds}'\n{archetype}\n")
    }

    fn steps(&mut self) -> Vec<String> {
        let mut spawned = 0;
        let step = |_| {
            if spawned < 2 || self.below(16) == 0 {
                spawned += 1;
                let archetype = self.pick(&["Unit", "Hero", "Hero", "Wall"]);
                return format!("spawn = 'e{}', archetype = '{archetype}'", spawned - 1);
            }
            let step = self.pick(&STEPS).replacen('@', &format!("e{}", self.below(spawned)), 1);
            step.replace('@', &format!("e{}", self.below(spawned)))
        };
        (0..60).map(step).collect()
    }
}

/// The step, the tick, and the message, which names the entity and the invariant.
type Breach = (usize, u64, String);

fn breach(step: usize, failure: &Failure) -> Breach {
    (step, failure.tick(), failure.diagnostic().message().into())
}

/// Plays the script without invariants, and repeats it in a world that is checked whole at every moment.
fn by_full_checks(unchecked: &Suite, checked: &Suite, steps: &[String]) -> Option<Breach> {
    let mut commands = Vec::new();
    let played = unchecked.scenarios()[0]
        .play(|_, frame| commands.extend(frame.iter().flat_map(|it| it.commands().to_vec())));
    played.unwrap();
    let (mut world, mut commands) = (World::new(checked.rules()), commands.into_iter());
    for (step, number) in steps.iter().zip(1..) {
        let seconds = step.strip_prefix("wait = ").map(|it| it.parse::<f64>().unwrap());
        for _ in 0..seconds.map_or(1, |seconds| (seconds * 10.0).round() as u32) {
            match seconds {
                Some(_) => _ = world.step(),
                None => _ = world.run(commands.next().unwrap()),
            }
            if let Err(failure) = checked.check(&world) {
                return Some(breach(number, &failure));
            }
        }
    }
    None
}

#[test]
fn a_play_reports_the_failure_that_full_checks_would() {
    let (rules, mut broken, mut passed) = (Suite::parse(RULES).unwrap(), BTreeSet::new(), 0);
    for seed in 0..600 {
        let mut dice = Dice(ChaCha8Rng::seed_from_u64(seed));
        let invariants: String = (0..=dice.below(3)).map(|number| dice.invariant(number)).collect();
        let steps = dice.steps();
        let scenario = format!(
            "[[scenario]]\nname = 'random'\nallow_refusals = true\nscript = [\n{{ {} }}]\n",
            steps.join(" },\n{ ")
        );
        let text = scenario.clone() + &invariants;
        let [unchecked, checked] = [&scenario, &text].map(|it| rules.with_text("t", it).unwrap());
        let failure = checked.scenarios()[0].play(|_, _| ()).err();
        let found = failure.as_ref().map(|failure| breach(failure.step().unwrap(), failure));
        assert_eq!(found, by_full_checks(&unchecked, &checked, &steps), "seed {seed}:\n{text}");
        passed += usize::from(failure.is_none());
        broken.extend(failure.map(|failure| failure.condition().unwrap().to_owned()));
    }
    assert_eq!(broken, CONDITIONS.map(String::from).into(), "some condition was never broken");
    assert!(passed > 50, "only {passed} plays reached their end");
}

#[test]
fn an_entity_is_not_tested_again_while_nothing_can_change_its_answer() {
    static TESTS: AtomicUsize = AtomicUsize::new(0);
    let arrive = |n| {
        format!(
            "{{ spawn = 'e{n}' }}, {{ apply = 'Ward', on = 'e{n}', data.Time = 99 }},
            {{ set_global = 'Patience', value = {n} }}, {{ wait = 0.5 }},"
        )
    };
    let tests = format!(
        "[[scenario]]\nname = 'arrivals'\nscript = [{}]\n[[invariant]]\nname = 'counted'
        holds = 'counted(target.Health) <= global.Cap and remaining(target, Buff) < 100'",
        (0..50).map(arrive).collect::<String>()
    );
    let builder = Rules::builder().file("rules.toml", RULES).file("tests.toml", tests);
    let builder = builder.function("counted", 1, |arguments| {
        TESTS.fetch_add(1, Relaxed);
        arguments[0]
    });
    Suite::build(builder).unwrap().scenarios()[0].play(|_, _| ()).unwrap();
    assert_eq!(TESTS.load(Relaxed), 50 * 2, "once for each spawn, and once for each application");
}
