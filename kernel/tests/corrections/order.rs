//! An action finishes first.

use tickwright::{Command, Rules, World};

use crate::passes;

#[test]
fn jobs_nest_as_deep_as_the_limits_allow_without_using_the_stack() {
    let rules = r#"
        limits = { chain_depth = 1000000, effects_per_entity = 1000000 }
        attribute = { Left = { base = 2 }, Done = {} }
        [ability.Dive]
        retrigger = "parallel"
        script = [
          { set = "Left", add = -1, on = "source" },
          { activate = "Dive", when = "source.Left > 0" },
          { set = "Done", add = 1, on = "source", when = "source.Left == 0" },
        ]"#;
    let dive = move || {
        let mut world = World::new(&Rules::parse(rules).unwrap());
        let hero = world.spawn_with(Command::spawn_plain().base("Left", 2_000)).unwrap();
        world.run(Command::grant("Dive", hero)).unwrap();
        world.run(Command::activate("Dive", hero)).unwrap();
        world.get(hero, "Done")
    };
    let thread = std::thread::Builder::new().stack_size(512 << 10).spawn(dive).unwrap();
    assert_eq!(thread.join().unwrap(), Some(2_000.into()));
}

#[test]
fn a_hook_does_not_run_inside_itself_however_deep_it_is() {
    let link = |it| format!("effect.E{it}.on_apply = [{{ apply = 'E{}' }}]\n", it + 1);
    let chain: String = (0..40).map(link).collect();
    passes(&format!(
        r#"
        limits.chain_depth = 99
        attribute.Log = {{}}
        {chain}
        effect.Again.on_apply = [{{ apply = "E40" }}]
        effect.E40.on_apply = [
          {{ set = "Log", value = "target.Log * 10 + 1" }},
          {{ apply = "Again", when = "target.Log == 1" }},
          {{ set = "Log", value = "target.Log * 10 + 2" }},
        ]
        [[scenario]]
        name = "one after the other"
        script = [{{ spawn = "hero" }}, {{ apply = "E0", on = "hero" }}, {{ expect = "hero.Log == 1212" }}]"#
    ));
}

#[test]
fn outer_is_the_target_around_a_list() {
    passes(
        r#"
        attribute = { Id = {}, Log = {} }
        effect.Sign.execute = [{ attribute = "Log", add = "100 * source.Id + data.More" }]
        ability.Shout.script = [{ apply = "Sign", on = "targets", by = "outer", data = { More = "outer.Id * 10 + target.Id" } }]
        [[scenario]]
        name = "outer"
        script = [
          { spawn = "hero" }, { spawn = "aim", attributes = { Id = 1 } }, { spawn = "near", attributes = { Id = 2 } },
          { grant = "Shout", on = "hero" }, { activate = "Shout", by = "hero", on = "aim", targets = ["near"] },
          { expect = "near.Log == 112" },
        ]"#,
    );
    let error = Rules::parse("ability.A.script = [{ cue = 'C', by = 'outer' }]").unwrap_err();
    assert!(error.to_string().contains("only in an action on a list"), "{error}");
    Rules::parse(
        "effect.E = { let = ['outer = 1'], on_execute = [{ cue = 'C', when = 'outer == 1' }] }",
    )
    .unwrap();
}

#[test]
fn a_commit_that_fails_finishes_first() {
    passes(
        r#"
        attribute = { Mana = { base = 10 }, Log = {} }
        message.Alarm = {}
        archetype.Guard = { attributes = { Mana = 10, Log = 0 }, abilities = ["Blast", "Shout"] }

        [ability.Blast]
        trigger = { message = "Alarm" }
        cost = { Mana = 10 }
        script = [{ set = "Mana", value = 0 }, { commit = true }, { set = "Log", value = 9 }]
        on_cancel = [{ set = "Log", value = "target.Log * 10 + 1" }]

        [ability.Shout]
        trigger = { message = "Alarm" }
        script = [{ set = "Log", value = "target.Log * 10 + 2" }]

        [[scenario]]
        name = "its hook runs before the script that was waiting"
        script = [
          { spawn = "guard", archetype = "Guard" },
          { send = "Alarm", on = "guard" },
          { expect = ["guard.Log == 12", "events(ability_cancelled) == 1", "events(ability_ended) == 1"] },
        ]"#,
    );
}
