//! Texts are no part of what is played or stored, and follow a reload.

use tickwright::{Casting, Command, DataId, Rules, TagId, World};

use crate::duel;

const PLAIN: &str = r#"
    attribute = { Health.base = 100, Power.base = 5 }
    effect.Rot = { duration = 9, period = 1, execute = [{ attribute = "Health", add = -1 }] }
    effect.Other.execute = [{ attribute = "Health", add = "data.Amount" }]
    [ability.Curse]
    script = [{ apply = "Rot" }, { wait = 5 }]
    data = { Reach = 8 }
"#;

fn worded(text: &str) -> String {
    let ui = format!("ui.text = '{text}'");
    PLAIN.replace("duration = 9", &format!("duration = 9, {ui}")) + &ui
}

fn said(world: &World) -> Option<String> {
    world.tooltip("effect", "Rot", &Casting::default()).unwrap().text("text").map(Into::into)
}

#[test]
fn texts_change_no_byte() {
    let play = |rules: &str| {
        let (mut world, witch, hero) = duel(rules);
        let rules = world.rules().clone();
        world.run(Command::grant("Curse", witch)).unwrap();
        world.run(Command::activate("Curse", witch).on(hero)).unwrap();
        world.run(Command::apply("Rot", witch).by(hero)).unwrap();
        world.run(Command::despawn(hero)).unwrap();
        let before = (world.step().checksum(), world.snapshot());
        let report = world.reload(&rules).unwrap().to_string();
        world.step();
        let names = (rules.ids::<DataId>().len(), rules.ids::<TagId>().len());
        (rules.fingerprint(), names, before, report, world.snapshot())
    };
    let text = "{snapshot(source.Power)} {source.Health} {data.Amount} {data.Reach}";
    assert_eq!(play(&worded(text)), play(PLAIN));
}

#[test]
fn a_function_that_only_a_text_calls_is_not_the_rules() {
    let load = |text: &str| {
        let builder = Rules::builder().file("rules.toml", text).function("twice", 1, |x| x[0] * 2);
        builder.function_version("twice", 3).build().unwrap()
    };
    let rules = load(&worded("{twice(4)}"));
    assert_eq!((rules.fingerprint(), rules.functions().len()), (load(PLAIN).fingerprint(), 0));
    assert_eq!(said(&World::new(&rules)).unwrap(), "8");
}

#[test]
fn a_reload_of_texts_alone_shows_them_through_a_rollback() {
    let (mut world, ..) = duel(&worded("old {level}"));
    world.step();
    let saved = world.checkpoint();
    world.reload(&Rules::parse(&worded("new {level}")).unwrap()).unwrap();
    assert_eq!(said(&world).unwrap(), "new 1");
    let reload = world.step().commands()[0].clone();
    world.rewind(&saved).unwrap();
    assert_eq!(said(&world).unwrap(), "old 1");
    world.run(reload.clone()).unwrap();
    assert_eq!(said(&world).unwrap(), "new 1");

    // Its bytes hold no texts, so the world keeps those that it had.
    world.rewind(&saved).unwrap();
    world.run(Command::from_bytes(&reload.to_bytes()).unwrap()).unwrap();
    assert_eq!(said(&world).unwrap(), "old 1");
}

#[test]
fn a_kept_text_that_fits_no_longer_has_no_number() {
    let (mut sender, ..) = duel("effect.Rot.duration = 1");
    sender.reload(&Rules::parse("effect.Rot.duration = 2").unwrap()).unwrap();
    let reload = Command::from_bytes(&sender.step().commands()[2].to_bytes()).unwrap();
    let (mut world, ..) =
        duel("effect.Rot = { duration = 1, chance = 0.5, ui.text = '{duration} {chance}' }");
    world.run(reload).unwrap();
    assert_eq!(said(&world).unwrap(), "2 ?");
}
