//! What becomes of durations, periods, cooldowns and waits that a patch adds, joins or takes away.

use tickwright::{Command, Entity, World};

use crate::{hero_in, migrated, patch, refusal, run, ticks_left, wait};

const RULES: &str = r#"
tick_rate = 10
effect.Burn = { duration = 5, period = 1, cues = ["Smoke"] }
effect.Aura = { duration = "infinite" }
ability.Dash = { cooldown = 4 }
ability.Guard = { script = [{ wait_for = "Hit" }] }
"#;

/// Of each effect, its stacks, the ticks that are left and those of its full duration.
fn times(world: &World, hero: Entity) -> Vec<(u32, Option<u64>, Option<u64>)> {
    world.effects(hero).map(|it| (it.stacks, it.ticks_left, it.duration_ticks)).collect()
}

#[test]
fn instances_that_become_one_stack_have_the_longest_time_and_the_first_handle_and_period() {
    let stacking = patch(RULES, &[("period = 1", "period = 1, stacking = {}")]);
    let burn = |hero, seconds: Option<i32>| match seconds {
        Some(seconds) => Command::apply("Burn", hero).duration(seconds),
        None => Command::apply("Burn", hero).forever(),
    };
    for (first, second, left, full) in [
        (Some(9), Some(2), Some(87), Some(90)),
        (Some(2), Some(9), Some(90), Some(90)),
        (None, Some(2), None, None),
        (Some(2), None, None, None),
    ] {
        let (mut world, hero) = hero_in(RULES);
        let handle = world.run(burn(hero, first)).unwrap().handle().unwrap();
        wait(&mut world, 3);
        run(&mut world, [burn(hero, second)]);
        let world = migrated(&world, &stacking).0;
        assert_eq!(times(&world, hero), [(2, left, full)], "{first:?}, then {second:?}");
        let stack = world.effects(hero).next().unwrap();
        assert_eq!((stack.handle, stack.ticks_to_period), (handle, Some(7)));
    }
}

#[test]
fn a_new_duration_is_also_the_one_that_an_expiry_restarts() {
    let (mut world, hero) = hero_in(RULES);
    run(&mut world, [Command::apply("Aura", hero), Command::apply("Aura", hero)]);
    wait(&mut world, 3);
    let timed = "'1 + level', stacking = { expiry = 'drop_one' }";
    let mut world = migrated(&world, &patch(RULES, &[("\"infinite\"", timed)])).0;
    assert_eq!(times(&world, hero), [(2, Some(20), Some(20))]);
    wait(&mut world, 20);
    assert_eq!(times(&world, hero), [(1, Some(20), Some(20))]);
}

#[test]
fn a_new_timeout_starts_now() {
    let (mut world, hero) = hero_in(RULES);
    run(&mut world, [Command::grant("Guard", hero), Command::activate("Guard", hero)]);
    wait(&mut world, 3);
    let world = migrated(&world, &patch(RULES, &[("\"Hit\"", "'Hit', timeout = 2")])).0;
    assert_eq!(world.running(hero).next().unwrap().ticks_left, Some(20));
}

#[test]
fn a_cooldown_is_forgotten_only_if_its_ability_stays_or_is_removed() {
    let (mut world, hero) = hero_in(RULES);
    let commands = [Command::grant, Command::activate, Command::revoke];
    run(&mut world, commands.map(|command| command("Dash", hero)));
    let without = patch(RULES, &[("ability.Dash = { cooldown = 4 }", "")]);
    assert!(refusal(&world, &without).contains("Cooldown.Dash"));
    for text in [patch(RULES, &[("cooldown = 4", "")]), format!("removed = ['Dash']\n{without}")] {
        assert_eq!(ticks_left(&migrated(&world, &text).0, hero), []);
    }
}
