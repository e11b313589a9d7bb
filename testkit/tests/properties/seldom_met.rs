//! Keys that are each common, in combinations that mutation tests found no quick case for.

use crate::corners::assert_agree;

#[test]
fn a_summons_sees_what_its_action_saw() {
    let rules = r#"
        archetype.Imp.attributes = { Seen = 0 }

        [attribute]
        Seen = { base = 7 }
        Rage.on_change = [{ summon = "Imp", do = [{ set = "Seen", value = "old + 10 * new" }] }]

        [effect.Rift]
        duration = 9
        on_apply = [{ summon = "Imp", do = [{ set = "Seen", value = "level + data.Size" }] }]

        [ability.Call]
        script = [
          { repeat = 2, do = [{ summon = "Imp", do = [{ set = "Seen", value = "index + 10 * level" }] }] },
          { summon = "Imp", by = "target", do = [{ set = "Seen", value = "source.Rage + outer.Seen" }] },
        ]"#;
    let steps = "
        set = 'Rage', on = 'foe', value = 2
        set = 'Rage', on = 'foe', value = 3
        apply = 'Rift', on = 'hero', level = 3, data = { Size = 40 }
        grant = 'Call', on = 'hero', level = 4
        activate = 'Call', by = 'hero', on = 'foe'";
    assert_agree(rules, steps);
}

#[test]
fn a_list_within_a_list_has_its_own_members_index_and_rolls() {
    let rules = r#"
        attribute.Log = {}
        link.Leader = {}

        [ability.Rally]
        script = [
          { on = "linked(source, Leader)", do = [
            { set = "Log", on = "linked(target, Leader)", where = "index > 0", add = "index + outer.Log + 1" },
            { set = "Log", add = "10 * (index + 1)" },
          ] },
          { set = "Log", add = "sum(linked(source, Leader), roll(2, 100) + roll(3, 100))" },
          { set = "Log", on = "linked(source, Leader)", add = "roll(1, 100)" },
        ]"#;
    let steps = "
        spawn = 'ally', links = { Leader = 'hero' }
        link = 'Leader', on = 'foe', to = 'hero'
        spawn = 'a', links = { Leader = 'ally' }
        spawn = 'b', links = { Leader = 'ally' }
        spawn = 'c', links = { Leader = 'ally' }
        grant = 'Rally', on = 'hero'
        activate = 'Rally', by = 'hero'";
    assert_agree(rules, steps);
}

#[test]
fn two_mirrors_reflect_once_and_keep_the_time_that_was_given() {
    let rules = r#"
        effect.Curse = { tags = ["Magic"], duration = 9 }

        [effect.Mirror]
        duration = 9
        intercept = [{ effects = "Magic", refuse = true, do = [{ apply = "incoming", on = "sender" }] }]"#;
    let steps = "
        apply = 'Mirror', on = 'hero'
        apply = 'Mirror', on = 'foe'
        apply = 'Curse', on = 'hero', by = 'foe', duration = 2";
    assert_agree(rules, steps);
}

#[test]
fn a_run_ends_with_the_effect_that_granted_it() {
    let rules = r#"
        attribute.Mana = { base = 100 }
        effect.Wand = { duration = 9, while = "target.Mana > 50", abilities = ["Beam"] }
        ability.Beam = { cost = { Mana = 20 }, script = [{ wait = 9 }] }"#;
    let begin = "apply = 'Wand', on = 'hero'\nactivate = 'Beam', by = 'hero'";
    for end in ["remove = 'Wand', on = 'hero'", "set = 'Mana', on = 'hero', value = 0"] {
        assert_agree(rules, &format!("{begin}\n{end}"));
    }
    assert_agree(rules, &format!("set = 'Mana', on = 'hero', value = 60\n{begin}"));
}

#[test]
fn a_restart_settles_first_and_needs_no_more_room() {
    let rules = r#"
        limits.effects_per_entity = 1
        ability.Aim = { retrigger = "restart", grants = ["Aiming"], script = [{ wait = 9 }] }
        ability.Brace = { retrigger = "restart", script = [{ wait = 9 }] }"#;
    let steps = "
        grant = 'Aim', on = 'hero'
        grant = 'Brace', on = 'hero'
        activate = 'Aim', by = 'hero'
        activate = 'Aim', by = 'hero'
        activate = 'Brace', by = 'hero'";
    assert_agree(rules, steps);
}

#[test]
fn a_stack_compares_merges_and_keeps_its_time() {
    let rules = r#"
        attribute.Log = {}
        effect.Slow = { duration = "level", stacking = { duration = "keep", max_duration = "level" } }

        [effect.Ignite]
        duration = 9
        data = { Heat = 1 }
        stacking = { strongest = "level", data = { Heat = "level + incoming.Heat" } }
        on_remove = [{ set = "Log", value = "1 + time_left" }]"#;
    let steps = "
        apply = 'Ignite', on = 'hero', level = 2
        apply = 'Ignite', on = 'hero', level = 2
        apply = 'Ignite', on = 'hero', level = 5
        apply = 'Slow', on = 'hero', level = 5
        wait = 1
        apply = 'Slow', on = 'hero', level = 9
        apply = 'Slow', on = 'hero', level = 2
        remove = 'Ignite', on = 'hero'";
    assert_agree(rules, steps);
}

#[test]
fn a_copy_keeps_its_snapshot_of_the_source() {
    let rules = r#"
        attribute = { Power = { base = 5 }, Harm = {} }
        effect.Plague = { duration = 9, tags = ["Ill"], modifiers = [{ attribute = "Harm", add = "snapshot(source.Power)" }] }"#;
    let steps = "
        apply = 'Plague', on = 'hero', by = 'foe'
        set = 'Power', on = 'foe', value = 50
        copy = 'Ill', on = 'hero', to = 'foe'";
    assert_agree(rules, steps);
}

#[test]
fn of_caps_and_floors_in_a_group_the_tightest_counts() {
    let rules = r#"
        attribute.Speed = { base = 100 }
        effect.Cap = { duration = 9, modifiers = [{ attribute = "Speed", at_most = "level", group = "Slow" }] }"#;
    let steps = "
        apply = 'Cap', on = 'hero', level = 80
        apply = 'Cap', on = 'hero', level = 50";
    assert_agree(rules, steps);
}

#[test]
fn qualified_reads_follow_the_tags_of_the_target_and_of_a_source_that_has_gone() {
    let rules = r#"
        tags = ["Hot.Very"]
        attribute = { Power = { base = 5 }, Harm = {} }

        [effect]
        Hex = { duration = 9, modifiers = [{ attribute = "Harm", add = "target.Power" }] }
        Watch = { duration = 9, until = "target.Power > 9" }

        [effect.Talent]
        duration = 9
        modifiers = [
          { attribute = "Power", add = 10, target_tags = "Wet" },
          { attribute = "Power", add = 100, source_tags = "exactly(Hot)" },
          { attribute = "Power", add = 1000, source_tags = "Hot" },
        ]"#;
    for tag in ["Hot", "Hot.Very"] {
        let steps = format!(
            "apply = 'Talent', on = 'hero'
            apply = 'Watch', on = 'hero'
            apply = 'Hex', on = 'hero', by = 'foe'
            add_tag = 'Wet', on = 'hero'
            apply = 'Watch', on = 'foe'
            add_tag = 'Wet', on = 'foe'
            apply = 'Talent', on = 'foe'
            add_tag = '{tag}', on = 'foe'
            despawn = 'foe'
            set = 'Power', on = 'hero', value = 6"
        );
        assert_agree(rules, &steps);
    }
}

#[test]
fn upto_follows_a_modifier_that_a_later_channel_hides() {
    let rules = r#"
        attribute = { Speed = { base = 5 }, Copy = {} }

        [effect]
        Root = { duration = 9, modifiers = [{ attribute = "Speed", override = 0, channel = 2 }] }
        Echo = { duration = 9, modifiers = [{ attribute = "Copy", add = "upto(target.Speed, 1)" }] }
        Haste = { duration = 9, modifiers = [{ attribute = "Speed", add = 5 }] }"#;
    let steps = "
        apply = 'Root', on = 'hero'
        apply = 'Echo', on = 'hero'
        apply = 'Haste', on = 'hero'";
    assert_agree(rules, steps);
}

#[test]
fn a_read_through_the_sources_link_follows_that_entity_until_the_source_goes() {
    let rules = r#"
        attribute = { Power = { base = 5 }, Harm = {} }
        link.Owner = {}

        [effect]
        Hex = { duration = 9, modifiers = [{ attribute = "Harm", add = "source.Owner.Power" }] }
        Bond = { duration = 9, until = "not exists(source)" }
        Leash = { duration = 9, until = "not exists(source.Owner)" }"#;
    let steps = "
        spawn = 'imp', links = { Owner = 'foe' }
        apply = 'Hex', on = 'hero', by = 'imp'
        apply = 'Bond', on = 'hero', by = 'imp'
        apply = 'Leash', on = 'hero', by = 'imp'
        set = 'Power', on = 'foe', value = 6
        despawn = 'imp'
        set = 'Power', on = 'foe', value = 7";
    assert_agree(rules, steps);
}

#[test]
fn an_abilitys_let_names_lie_beside_its_snapshots() {
    let rules = r#"
        attribute.Log = { base = 1 }

        [ability.Charge]
        let = ["a = source.Log + 10", "b = source.Log + 100"]
        script = [{ wait = 1 }, { set = "Log", value = "snapshot(source.Log) + a + b" }]"#;
    assert_agree(
        rules,
        "grant = 'Charge', on = 'hero'\nactivate = 'Charge', by = 'hero'\nwait = 1",
    );
}

#[test]
fn many_tags_on_one_entity_are_counted_each_and_exactly() {
    let rules = r#"
        attribute.Log = {}
        effect.Sense = { duration = 9, modifiers = [{ attribute = "Log", add = "has(target, exactly(Hot))" }] }
        archetype = { Unit.tags = ["Hot.T3"], Imp = { extends = "Unit", tags = ["Hot.T3"] } }"#;
    let tags: Vec<_> = (0..16).map(|it| format!("Hot.T{}", it * 7 % 16)).collect();
    let [add, remove] = ["add_tag", "remove_tag"].map(|verb| {
        tags.iter().map(|tag| format!("{verb} = '{tag}', on = 'imp'\n")).collect::<String>()
    });
    let begin = "spawn = 'imp', archetype = 'Imp'\napply = 'Sense', on = 'imp'";
    let steps = format!("{begin}\n{add}add_tag = 'Hot', on = 'imp'\n{remove}");
    assert_agree(&format!("tags = {tags:?}\n{rules}"), &steps);
}

#[test]
fn many_effects_on_one_entity_follow_a_change_of_stacks_and_of_strength() {
    let rules = r#"
        attribute = { Speed = { base = 100 }, Boost = { base = 1 } }

        [effect]
        Haste = { duration = 9, modifiers = [{ attribute = "Speed", add = "level", group = "Haste" }] }
        Rush = { duration = 9, stacking.by = "target", modifiers = [{ attribute = "Speed", add = "target.Boost" }] }
        Slow = { duration = 9, stacking.by = "target", modifiers = [{ attribute = "Speed", multiply = 0.9, group = "Slow" }] }"#;
    let crowd: String =
        (1..45).map(|it| format!("apply = 'Haste', on = 'hero', level = {it}\n")).collect();
    let twice = "apply = 'Rush', on = 'hero'\napply = 'Slow', on = 'hero'\n".repeat(2);
    let last = "set = 'Boost', on = 'hero', value = 3\nremove = 'Slow', on = 'hero'";
    assert_agree(rules, &format!("{crowd}{twice}{last}"));
}
