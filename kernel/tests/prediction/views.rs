//! Corners of what a client is told: entities that come and go, reloads, and what must not leak.

use tickwright::{Command, Event, EventKind, Received, Rejection, Rules};

use crate::link::Link;

const RULES: &str = r#"
tags = ["Wave"]
attribute.Health = {}
message.Order.visible = "server"
effect.Hex = { visible = "server", cues = ["Hiss", "Smoke"] }
effect.Glow = { duration = 9, cues = ["Light"] }
ability.Obey = { trigger.message = "Order", script = [{ wait = 5 }, { cue = "Wave", on = "targets" }] }
ability.Curse.visible = "server"
ability.Gift.visible = "server"
archetype.Hero = { attributes = { Health = 100 }, abilities = ["Obey", "Curse"] }
"#;

fn link() -> Link {
    Link::under(RULES)
}

fn events(link: &mut Link) -> Vec<Event> {
    let Received::Confirmed(frame) = link.tick() else { panic!("the update was not confirmed") };
    frame.events().to_vec()
}

fn kinds(link: &mut Link) -> Vec<EventKind> {
    events(link).iter().map(Event::kind).collect()
}

fn reload(link: &mut Link, rules: &str) {
    link.server.reload(&Rules::parse(rules).unwrap()).unwrap();
}

#[test]
fn an_entity_that_leaves_the_view_is_named_as_it_despawns() {
    let mut link = link();
    link.server.hide(link.id, link.foe);
    assert!(
        matches!(events(&mut link)[..], [Event::Despawned { entity, .. }] if entity == link.foe)
    );
}

#[test]
fn a_refusal_for_an_entity_that_has_just_gone_is_told_to_its_owner() {
    let mut link = link();
    link.run(Command::despawn(link.hero));
    link.tick();
    link.server.run(Command::set("Health", link.hero, 1)).unwrap_err();
    assert_eq!(kinds(&mut link), [EventKind::Refused]);
}

#[test]
fn an_entity_that_goes_as_it_comes_into_view_is_not_told_of_even_with_a_reload() {
    let mut link = link();
    link.server.show_only(link.id, []);
    link.tick();
    link.server.show_all(link.id);
    link.run(Command::despawn(link.foe));
    reload(&mut link, RULES);
    assert_eq!(kinds(&mut link), [EventKind::Reloaded]);
}

#[test]
fn a_reload_does_not_bring_out_the_cues_of_a_hidden_effect() {
    let mut link = link();
    link.run(Command::apply("Hex", link.hero));
    link.run(Command::cue("Wave", link.hero));
    reload(&mut link, &RULES.replace(r#"["Hiss", "Smoke"]"#, r#"["Smoke"]"#));
    let wave = link.server.world().rules().id("Wave").unwrap();
    let events = events(&mut link);
    assert!(
        matches!(events[..], [Event::CueExecuted { cue, .. }, Event::Reloaded(_)] if cue == wave)
    );
}

#[test]
fn the_end_of_an_effect_that_a_reload_has_hidden_is_not_told() {
    let mut link = link();
    link.run(Command::apply("Glow", link.foe));
    link.tick();
    reload(&mut link, &RULES.replace("duration = 9", "duration = 9, visible = 'server'"));
    link.run(Command::remove("Glow", link.foe));
    assert_eq!(kinds(&mut link), [EventKind::Reloaded]);
}

#[test]
fn an_event_from_before_a_reload_names_nothing_that_has_gone() {
    let mut link = Link::under(&format!("{RULES}archetype.Wisp = {{}}"));
    let wisp = link.server.run(Command::spawn("Wisp")).unwrap().entity().unwrap();
    link.tick();
    link.run(Command::extension_event("Wave", wisp));
    link.run(Command::despawn(wisp));
    reload(&mut link, RULES);
    assert!(matches!(events(&mut link)[0], Event::Extension { archetype: None, .. }));
}

#[test]
fn an_imported_effect_that_ends_at_once_has_its_cues() {
    use EventKind::{CueAdded, CueRemoved, EffectRemoved, Spawned};
    let mut link = link();
    link.run(Command::apply("Glow", link.foe));
    link.tick();
    let export = link.server.world().export_entities([link.foe]).unwrap();
    let copy = link.server.import_entities(&export).unwrap().0[0];
    link.run(Command::remove("Glow", copy));
    assert_eq!(kinds(&mut link), [Spawned, CueAdded, CueRemoved, EffectRemoved]);
}

#[test]
fn a_visible_run_does_not_give_away_the_targets_of_a_hidden_message() {
    let [mut one, mut other] = [link(), link()];
    one.run(Command::send("Order", one.hero).targets([one.hero]));
    other.run(Command::send("Order", other.hero).targets([other.foe]));
    assert_eq!(one.update(), other.update());
}

#[test]
fn a_verdict_does_not_tell_whether_a_hidden_ability_is_granted() {
    let mut link = link();
    for ability in ["Curse", "Gift"] {
        assert_eq!(link.verdict(Command::activate(ability, link.hero)), Err(Rejection::NotAllowed));
    }
}
