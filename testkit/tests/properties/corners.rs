//! The kernel and the model agree where generated cases seldom go.

use tickwright_testkit::Case;

use crate::agrees_with_model::agree;

/// Plays the steps after spawning `hero` and `foe`.
#[track_caller]
pub fn assert_agree(rules: &str, steps: &str) {
    let steps = ["spawn = 'hero'", "spawn = 'foe'"].into_iter().chain(steps.trim().lines());
    let steps = steps.map(|step| format!("{{ {step} }}")).collect();
    if let Err(difference) = agree(&Case::new(0, rules.into(), steps)) {
        panic!("{difference}");
    }
}

#[test]
fn on_an_interception_that_causes_itself() {
    let rules = r#"
        attribute.Log = {}
        effect.Hit = {}

        [effect.Guard]
        duration = 9
        intercept = [{ do = [
          { set = "Log", add = 1 },
          { apply = "Hit", when = "target.Log < 4" },
          { cue = "Done" },
        ] }]"#;
    let steps = "
        apply = 'Guard', on = 'hero'
        apply = 'Hit', on = 'hero'
        apply = 'Guard', on = 'hero'
        set = 'Log', on = 'hero', value = 0
        apply = 'Hit', on = 'hero'";
    assert_agree(rules, steps);
}

#[test]
fn on_a_hook_that_causes_its_inherited_copy_or_another_instances() {
    let rules = r#"
        attribute.Log = {}
        effect.Child.extends = "Parent"
        effect.Parent.on_apply = [
          { set = "Log", add = 1 },
          { apply = "Child", when = "target.Log < 4" },
          { cue = "Done" },
        ]"#;
    assert_agree(rules, "apply = 'Parent', on = 'hero'");
}

#[test]
fn on_an_abilitys_hook_that_causes_itself_for_another_target() {
    let rules = r#"
        attribute.Log = {}
        ability.Bounce.on_end = [
          { set = "Log", add = 1, on = "source" },
          { activate = "Bounce", on = "source", when = "source.Log < 4" },
          { cue = "Done" },
        ]"#;
    let steps = "
        grant = 'Bounce', on = 'hero'
        activate = 'Bounce', by = 'hero', on = 'foe'";
    assert_agree(rules, steps);
}

#[test]
fn on_when_a_wait_begins_after_a_list() {
    let rules = r#"
        attribute = { Log = { base = 1, on_change = [{ set_global = "Wait", value = "new" }] } }
        global.Wait = 1
        message.Ping = {}

        [ability]
        Plain.script = [{ send = "Ping", on = "targets" }, { wait_for = "Ping", timeout = 1 }]
        Picky.script = [
          { send = "Ping", on = "targets", when = "target == source" },
          { wait_for = "Ping", timeout = 1 },
        ]
        Timed.script = [
          { set = "Log", add = 1, on = "targets", when = "target == source" },
          { wait_for = "Ping", timeout = "source.Log + global.Wait" },
        ]"#;
    for ability in ["Plain", "Picky", "Timed"] {
        let steps = format!(
            "grant = '{ability}', on = 'hero'
            activate = '{ability}', by = 'hero', targets = ['foe', 'hero', 'hero']"
        );
        assert_agree(rules, &steps);
    }
}

#[test]
fn on_writes_below_the_grid_to_a_meta_attribute() {
    let rules = r#"
        attribute.Log = {}
        attribute.Harm = { meta = true, on_change = [{ set = "Log", add = "new" }] }
        effect.Hit.execute = [{ attribute = "Harm", add = 0.00014 }, { attribute = "Harm", multiply = 1000 }]"#;
    assert_agree(rules, "apply = 'Hit', on = 'hero'");
}

#[test]
fn on_an_effect_that_goes_with_a_source_which_it_never_had() {
    let rules = r#"
        message.Ping = {}
        effect.Loan = { duration = 9, source_gone = "remove" }
        effect.Ear = { duration = 9, listen = [{ message = "Ping", do = [{ apply = "Loan", by = "sender" }] }] }"#;
    let steps = "
        apply = 'Ear', on = 'hero'
        broadcast = 'Ping'";
    assert_agree(rules, steps);
}

#[test]
fn on_qualified_reads_by_an_effect_whose_source_has_gone() {
    for source_gone in ["absent", "keep", "remove"] {
        let rules = format!(
            r#"
            attribute = {{ Armor = {{}}, Log = {{}} }}
            effect.Ward = {{ duration = 9, modifiers = [{{ attribute = "Armor", add = 5, source_tags = "Undead" }}] }}
            effect.Copy = {{ duration = 9, modifiers = [{{ attribute = "Log", add = "target.Armor" }}] }}
            effect.Curse = {{ duration = 9, while = "target.Armor > 0", source_gone = "{source_gone}" }}"#
        );
        let steps = "
            add_tag = 'Undead', on = 'foe'
            apply = 'Ward', on = 'hero'
            apply = 'Copy', on = 'hero', by = 'foe'
            apply = 'Curse', on = 'hero', by = 'foe'
            despawn = 'foe'";
        assert_agree(&rules, steps);
    }
}

#[test]
fn on_which_abilities_mention_their_targets() {
    let rules = r#"
        message.Ping = {}
        ability.Shout.script = [{ send = "Ping", targets = ["source"] }]
        ability.Late.on_end = [{ cue = "Done", on = "targets" }]"#;
    for ability in ["Shout", "Late"] {
        let steps = format!(
            "grant = '{ability}', on = 'hero'
            activate = '{ability}', by = 'hero', targets = ['foe']"
        );
        assert_agree(rules, &steps);
    }
}

#[test]
fn on_the_remainder_of_a_period_just_under_a_tick() {
    let rules = r#"
        tick_rate = 1
        attribute.Log = {}

        [effect.Pulse]
        duration = 9
        period = "if(target.Log == 0, 0.6, 1.6)"
        execute = [{ attribute = "Log", add = 1 }]
        stacking = { limit = 1 }"#;
    let steps = "
        apply = 'Pulse', on = 'hero'
        set = 'Log', on = 'hero', value = 1
        wait = 8";
    assert_agree(rules, steps);
}

#[test]
fn on_the_age_of_a_request_that_is_made_twice() {
    let rules = r#"
        attribute.Log = {}
        archetype.Beast = {}
        component = { Ant.attributes = { Log = 1 }, Bee.attributes = { Log = 2 } }
        feature.Summer.add = [{ component = "Bee", to = "Beast" }]"#;
    let steps = "
        feature = 'Summer', to = 'active'
        request = 'Ant', to = 'Beast'
        request = 'Bee', to = 'Beast'
        feature = 'Summer', to = 'loaded'
        spawn = 'first', archetype = 'Beast'
        release = 'Bee', to = 'Beast'
        request = 'Bee', to = 'Beast'
        spawn = 'second', archetype = 'Beast'";
    assert_agree(rules, steps);
}

#[test]
fn on_an_absent_number_that_is_off_the_grid_or_off_its_precision() {
    let rules = r#"
        attribute = { Log = {}, Fine = { absent = 0.00014 }, Coarse = { base = 2.6, precision = 1, max = 2 } }
        archetype.Crate = {}
        effect.Read.execute = [{ attribute = "Log", add = "1000 * source.Fine + base(source.Coarse)" }]"#;
    let steps = "
        spawn = 'crate', archetype = 'Crate'
        apply = 'Read', on = 'hero', by = 'crate'";
    assert_agree(rules, steps);
}

#[test]
fn on_a_stack_that_doubles_by_copying_itself() {
    let rules = r#"
        effect.Vow = { tags = ["Kind"], duration = 9, stacking = { duration = "extend", overflow = "deny" } }
        effect.Oath = { tags = ["Kind"], duration = 9, stacking = { duration = "extend" } }"#;
    let doubling = "\ncopy = 'Kind', on = 'hero', to = 'hero'".repeat(70);
    assert_agree(
        rules,
        &format!("apply = 'Vow', on = 'hero'\napply = 'Oath', on = 'hero'{doubling}"),
    );
}

#[test]
fn on_a_copy_with_no_time_left_that_extends() {
    let rules = r#"
        effect.Echo = { duration = 1, on_expire = [{ copy = "Kind", to = "target" }] }
        effect.Vow = { tags = ["Kind"], duration = 1, stacking = { duration = "extend" } }"#;
    let steps = "
        apply = 'Echo', on = 'hero'
        apply = 'Vow', on = 'hero'
        wait = 2";
    assert_agree(rules, steps);
}

#[test]
fn on_what_settles_a_cut_cycle_again() {
    let rules = r#"
        attribute.Power = { base = 1 }
        effect.Runaway = { duration = 9, source_gone = "remove", modifiers = [{ attribute = "Power", add = "target.Power" }] }
        effect.Feint.execute = [{ attribute = "Power", add = 1 }, { attribute = "Power", add = -1 }]"#;
    let steps = "
        apply = 'Runaway', on = 'hero', by = 'foe'
        apply = 'Feint', on = 'hero'
        despawn = 'foe'";
    assert_agree(rules, steps);
}

#[test]
fn on_the_order_in_which_a_modifiers_snapshots_roll() {
    let rules = r#"
        attribute.Power = {}

        [effect.Luck]
        duration = 9
        modifiers = [{ attribute = "Power", add = "snapshot(random())", when = "snapshot(roll(1, 20))" }]"#;
    assert_agree(rules, "apply = 'Luck', on = 'hero'");
}

#[test]
fn on_a_time_left_that_no_number_holds() {
    let rules = r#"
        attribute.Left = {}

        [effect.Vow]
        duration = 2000000000
        stacking = { limit = 1, duration = "extend" }"#;
    for hook in ["", "on_apply", "on_overflow"] {
        let actions = format!("{hook} = [{{ set = 'Left', value = 'min(9, time_left)' }}]");
        let rules = format!("{rules}\n{}", if hook.is_empty() { "" } else { &actions });
        assert_agree(&rules, &"apply = 'Vow', on = 'hero'\n".repeat(3));
    }
}

#[test]
fn on_a_snapshot_that_a_copy_takes_anew_once_its_source_has_gone() {
    for outside in ["0", "source.Power"] {
        let rules = format!(
            r#"
            attribute = {{ Power = {{ base = 5 }}, Armor = {{}}, Harm = {{}} }}

            [effect.Plague]
            duration = 9
            tags = ["Ill"]
            modifiers = [{{ attribute = "Harm", add = "snapshot(source.Power - target.Armor) + {outside}" }}]"#
        );
        let steps = "
            apply = 'Plague', on = 'hero', by = 'foe'
            despawn = 'foe'
            copy = 'Ill', on = 'hero', to = 'hero'";
        assert_agree(&rules, steps);
    }
}
