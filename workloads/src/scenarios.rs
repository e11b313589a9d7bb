//! Large scenarios, loaded and then played as `tickwright run` does, or tested as `tickwright test` does.
//!
//! Each asserts through its own `expect` steps and invariants.

use std::hint::black_box;

use tickwright::{Failure, Scenario, Suite, World};

use super::{Workload, growth::lines};

const FIGHTERS: &str = r#"
attribute = { Health = { base = 100, min = 0 }, Power = { base = 20 } }
archetype.Fighter.attributes = { Health = 100, Power = 20 }
effect.Blessing = { duration = 3600, tags = ["Buff"], modifiers = [{ attribute = "Power", add = 5 }] }
effect.Poison = { duration = 1, period = 0.25, execute = [{ attribute = "Health", add = -1 }] }

[[invariant]]
name = "the living are strong, and no buff outlasts an hour"
holds = "target.Health > 0 and target.Power >= 20 and remaining(target, Buff) <= 3600"
"#;

/// So many fighters arrive, one at each tick, and each is blessed for long and poisoned briefly.
fn arrivals(size: usize) -> String {
    let arrive = |n| {
        format!(
            "{{ spawn = 'f{n}', archetype = 'Fighter' }}, {{ apply = 'Blessing', on = 'f{n}' }},
            {{ apply = 'Poison', on = 'f{n}' }}, {{ wait = 'ticks(1)' }},\n"
        )
    };
    let end = format!("{{ wait = 1 }}, {{ expect = 'f{}.Health == 96' }}", size - 1);
    with_scenario(FIGHTERS, &(lines(size, arrive) + &end))
}

fn with_scenario(rules: &str, steps: &str) -> String {
    format!("{rules}\n[[scenario]]\nname = 'large'\nscript = [{steps}]")
}

/// Plays the arrival of so many entities, under an invariant.
pub fn run_entities(size: usize) -> impl Workload {
    LoadAndPlay { text: arrivals(size), play: |scenario| scenario.play(|_, _| ()) }
}

/// Tests the arrival of so many entities, under an invariant.
pub fn test_entities(size: usize) -> impl Workload {
    LoadAndPlay { text: arrivals(size), play: Scenario::test }
}

/// Tests the adding of so many tags to one entity.
pub fn test_tags(size: usize) -> impl Workload {
    let rules = format!("tags = [{}]", lines(size, |n| format!("'Status.Tag{n}',")));
    let adding = lines(size, |n| format!("{{ add_tag = 'Status.Tag{n}', on = 'hero' }},\n"));
    let steps =
        format!("{{ spawn = 'hero' }}, {adding} {{ expect = 'count(hero, Status) == {size}' }}");
    LoadAndPlay { text: with_scenario(&rules, &steps), play: Scenario::test }
}

/// Tests the granting and using of so many abilities on one entity, one at each tick.
pub fn test_abilities(size: usize) -> impl Workload {
    let ability = |n| {
        format!("ability.Skill{n} = {{ cooldown = 0.5, script = [{{ apply = 'Practise' }}] }}\n")
    };
    let rules = format!(
        "attribute.Skill.base = 0
        effect.Practise.execute = [{{ attribute = 'Skill', add = 1 }}]
        {}",
        lines(size, ability)
    );
    let learn = |n| {
        format!(
            "{{ grant = 'Skill{n}', on = 'hero' }}, {{ activate = 'Skill{n}', by = 'hero' }},
            {{ wait = 'ticks(1)' }},\n"
        )
    };
    let end = format!("{{ expect = 'hero.Skill == {size}' }}");
    let steps = format!("{{ spawn = 'hero' }}, {} {end}", lines(size, learn));
    LoadAndPlay { text: with_scenario(&rules, &steps), play: Scenario::test }
}

struct LoadAndPlay {
    text: String,
    play: fn(&Scenario) -> Result<World, Failure>,
}

impl Workload for LoadAndPlay {
    fn run(&mut self, iterations: u64) {
        for _ in 0..iterations {
            let suite = Suite::parse(black_box(&self.text)).unwrap();
            (self.play)(&suite.scenarios()[0]).unwrap();
        }
    }
}
