//! How far a prediction goes: as far as the client can work it out, and no further.

use tickwright::Command;

use crate::link::Link;

const RULES: &str = r#"
global = { Doom = { value = 3, visible = "server" }, Weather = 3 }
archetype.Hero.attributes = { Count = 0, Power = 3, Gold = 3, Luck = 3 }
attribute = { Count = {}, Power = {}, Gold.visible = "owner", Luck.visible = "server" }
"#;

/// Values that `foe` has for `hero`, and whether the owner of `hero` can work them out.
const VALUES: [(&str, bool); 9] = [
    ("source.Power", true),
    ("target.Gold", true),
    ("global.Weather", true),
    ("snapshot(source.Power) + 1", true),
    ("source.Gold", false),
    ("target.Luck", false),
    ("global.Doom", false),
    ("snapshot(source.Gold) + 1", false),
    ("roll(1, 6)", false),
];

fn under(more: &str) -> Link {
    Link::under(&format!("{RULES}\n{more}"))
}

/// Whether the client has gone on to count, in the four ticks that it is ahead. It must count rightly.
fn counts_ahead(link: &mut Link) -> bool {
    link.tick();
    let count = |world: &tickwright::World| world.get(link.hero, "Count");
    let (mut server, predicted) = (link.server.world().clone(), count(link.client.world()));
    let confirmed = count(&server);
    (0..4).for_each(|_| _ = server.step());
    assert_ne!(count(&server), confirmed);
    assert!(predicted == confirmed || predicted == count(&server));
    predicted != confirmed
}

/// `foe` has given `hero` an effect that adds this to Count at every tick.
fn counting(value: &str) -> Link {
    let execute = format!("execute = [{{ attribute = 'Count', add = '{value}' }}]");
    let mut link = under(&format!("[effect.Drip]\nduration = 9\nperiod = 'ticks(1)'\n{execute}"));
    link.run(Command::apply("Drip", link.hero).by(link.foe));
    link
}

#[test]
fn a_period_is_predicted_if_all_that_it_reads_or_has_captured_is_visible() {
    for (value, is_known) in VALUES {
        for value in [value.into(), format!("snapshot({value})")] {
            assert_eq!(counts_ahead(&mut counting(&value)), is_known, "{value}");
        }
    }
}

#[test]
fn nothing_of_an_unseen_source_is_known() {
    for value in ["source.Power", "snapshot(source.Power)", "snapshot(exists(source))"] {
        let (mut seen, mut unseen) = (counting(value), counting(value));
        unseen.server.hide(unseen.id, unseen.foe);
        assert_eq!([&mut seen, &mut unseen].map(counts_ahead), [true, false], "{value}");
    }
}

#[test]
fn what_is_kept_of_a_despawned_source_is_as_visible_as_it_was() {
    for (value, is_known) in [("source.Power", true), ("source.Gold", false)] {
        let mut link = counting(value);
        link.run(Command::despawn(link.foe));
        assert_eq!(counts_ahead(&mut link), is_known, "{value}");
    }
}

#[test]
fn a_let_name_is_known_if_those_that_it_reads_are() {
    for (value, is_known) in VALUES {
        let mut link = under(&format!(
            "[ability.Aim]
            let = ['first = snapshot(target.Power)', 'second = {value}', 'third = second + 1']
            script = [{{ wait = 'ticks(3)' }}, {{ set = 'Count', add = 'third' }}]"
        ));
        link.run(Command::grant("Aim", link.foe));
        link.run(Command::activate("Aim", link.foe).on(link.hero));
        assert_eq!(counts_ahead(&mut link), is_known, "{value}");
    }
}

#[test]
fn a_script_stops_at_a_step_that_it_cannot_work_out() {
    for (attribute, is_known) in [("Power", true), ("Luck", false)] {
        for (keys, step) in [
            ("", "wait = 'ticks(source.X - 2)'"),
            ("", "wait = 'ticks(1)', when = 'source.X > 0'"),
            ("", "wait_until = 'source.X > 0'"),
            ("cooldown = 'source.X'", "commit = true"),
        ] {
            let script =
                format!("{{ wait = 'ticks(2)' }}, {{ {step} }}, {{ set = 'Count', add = 1 }}");
            let ability = format!("[ability.Aim]\n{keys}\nscript = [{script}]");
            let mut link = under(&ability.replace('X', attribute));
            link.run(Command::grant("Aim", link.hero));
            link.run(Command::activate("Aim", link.hero));
            assert_eq!(counts_ahead(&mut link), is_known, "{step} of {attribute}");
            assert_eq!(link.client.world().running(link.hero).count(), usize::from(!is_known));
        }
    }
}

#[test]
fn an_ending_that_needs_a_secret_is_put_off_from_tick_to_tick() {
    let mut link = under(
        "effect.Charm = { duration = 9, while = 'count(target, Busy) < target.Luck' }
        effect.Chore = { duration = 'ticks(3)', grants = ['Busy'] }
        ability.Wait = { grants = ['Busy'], script = [{ wait_for = 'Go', timeout = 'ticks(3)' }] }",
    );
    let hero = link.hero;
    ["Charm", "Chore"].into_iter().for_each(|it| link.run(Command::apply(it, hero)));
    link.run(Command::grant("Wait", hero));
    link.run(Command::activate("Wait", hero));
    link.tick();
    let world = link.client.world();
    assert_eq!(world.effects(hero).last().unwrap().ticks_left, Some(1));
    assert_eq!(world.running(hero).next().unwrap().ticks_left, Some(1));
    link.settle();
    assert!(!link.client.world().has_tag(hero, "Busy"));
}

#[test]
fn an_action_that_is_skipped_takes_its_own_hooks_with_it_and_no_others() {
    let mut link = under(
        "[effect.Hit]
        on_execute = [{ apply = 'Crit' }]
        on_apply = [{ set = 'Count', add = 1 }]

        [effect.Crit]
        execute = [{ attribute = 'Gold', add = 'target.Luck' }]
        on_apply = [{ set = 'Count', add = 10 }]",
    );
    link.client.predict(Command::apply("Hit", link.hero)).unwrap();
    assert_eq!(link.get(link.hero, "Count"), Some(1));
}
