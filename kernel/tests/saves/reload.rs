//! A running world takes new rules, and all that follows it does too.

use tickwright::{
    AttributeId, Client, Command, EffectId, Feed, Heard, Listen, Reason, Received, Rejection,
    Router, Server, TagId, World,
};

use crate::{hero_in, patch, rules, run, value, wait};

const RULES: &str = r#"
message."Event.Hit" = {}
attribute.Speed.base = 100
effect.Haste = { duration = 9, modifiers = [{ attribute = "Speed", multiply = 1.5 }] }
ability.Sprint.script = [{ apply = "Haste" }]
archetype.Hero = { attributes = { Speed = 100 }, abilities = ["Sprint"] }
"#;

/// Doubles the speed, and has a name of each kind that sorts before all others.
fn patched() -> tickwright::Rules {
    let first =
        "tags = ['Aa']\nattribute.Aa = {}\neffect.Aa = {}\nability.Aa = {}\narchetype.Aa = {}";
    rules(&format!("{first}\n{}", patch(RULES, &[("1.5", "2")])))
}

#[test]
fn ids_that_the_game_holds_go_on_meaning_what_they_did() {
    let (mut world, hero) = hero_in(RULES);
    let old = world.rules().clone();
    let (speed, haste): (AttributeId, EffectId) =
        (old.require("Speed").unwrap(), old.require("Haste").unwrap());
    let hit: TagId = old.require("Event.Hit").unwrap();
    world.reload(&patched()).unwrap();
    run(&mut world, [Command::apply(haste, hero), Command::cue(hit, hero)]);
    assert_eq!((world.get(hero, speed), world.rules().name(haste)), (Some(200.into()), "Haste"));
    assert_eq!(world.step().events().last().unwrap().subject(), Some(hit.into()));
    assert_ne!(world.rules().id("Aa"), Some(haste));

    let gone = "removed = ['Haste', 'Sprint']\nattribute.Speed = {}\neffect.Slow = {}\narchetype.Hero.attributes = { Speed = 1 }";
    world.reload(&rules(gone)).unwrap();
    assert_eq!(world.run(Command::apply(haste, hero)).unwrap_err().reason(), Reason::UnknownName);
    assert_eq!(world.rules().name(haste), "");
}

#[test]
fn a_refused_reload_changes_nothing() {
    let (mut world, _) = hero_in(RULES);
    let before = (world.snapshot(), world.open_frame().clone());
    assert!(world.reload(&rules("")).is_err());
    assert_eq!((world.snapshot(), world.open_frame().clone()), before);
}

#[test]
fn a_rewind_takes_a_reload_back_from_any_point() {
    let (mut world, hero) = hero_in(RULES);
    let mut moments = Vec::new();
    for turn in 0..40 {
        let seen = (world.snapshot(), world.open_frame().clone());
        moments.push((world.checkpoint(), seen));
        match turn % 5 {
            0 => run(&mut world, [Command::apply("Haste", hero)]),
            1 if turn % 2 == 0 => _ = world.reload(&rules(RULES)).unwrap(),
            1 => _ = world.reload(&patched()).unwrap(),
            _ => wait(&mut world, 1),
        }
    }
    for (checkpoint, seen) in moments[14..].iter().rev() {
        world.rewind(checkpoint).unwrap();
        assert_eq!(&(world.snapshot(), world.open_frame().clone()), seen);
        world.validate().unwrap();
    }
    assert!(world.rewind(&moments[0].0).is_err());
}

#[test]
fn a_router_follows_renames_and_hears_new_children() {
    let (mut world, hero) = hero_in(RULES);
    let (mut feed, mut router) = (Feed::new(), Router::<Vec<String>>::new(&world));
    router
        .subscribe(Listen::partial("Event.Hit"), |log, _, _: Heard<()>| log.push("hit".into()))
        .unwrap();
    router.extend("Hero", |log, _, _, what| log.push(format!("{what:?}"))).unwrap();
    run(&mut world, [Command::send("Event.Hit", hero)]);
    let more =
        "message.'Blow.Hard' = {}\narchetype.Elf.extends = 'Hero'\nwas.tag.Blow = 'Event.Hit'";
    world.reload(&rules(&patch(RULES, &[("message.\"Event.Hit\" = {}", more)]))).unwrap();
    run(&mut world, [Command::send("Blow.Hard", hero), Command::spawn("Elf")]);
    feed.push(world.step());
    feed.confirm(1);
    let mut log = Vec::new();
    router.deliver(&mut log, feed.notices()).unwrap();
    assert_eq!(log, ["ExtensionAdded", "hit", "hit", "ReceiverAdded"]);
}

#[test]
fn clients_follow_their_server_whenever_they_join() {
    let (world, hero) = hero_in(RULES);
    let (old, mut server) = (world.rules().clone(), Server::new(world));
    let update = |server: &mut Server| {
        server.step();
        server.messages().map(|message| message.1).collect::<Vec<_>>()
    };
    let id = server.join();
    server.set_owner(hero, id);
    let mut client = Client::join(&old, &update(&mut server)[0]).unwrap();
    // The request is made under the old rules, and arrives under the new.
    let key = client.predict(Command::activate("Sprint", hero)).unwrap();
    server.reload(&patched()).unwrap();
    server.receive(id, &client.message().unwrap()).unwrap();
    server.join();
    let updates = update(&mut server);
    let Ok(Received::Confirmed(frame)) = client.receive(&updates[0]) else { panic!() };
    assert!(matches!(frame.events()[0], tickwright::Event::Reloaded(_)));
    assert!(client.verdicts().eq([(key, Ok(()))]));
    let late = Client::join(&old, &updates[1]).unwrap();
    for world in [client.world(), late.world(), server.world()] {
        assert_eq!(value(world, hero, "Speed"), 200);
        assert_eq!(world.rules().fingerprint(), patched().fingerprint());
    }
    let reload = server.world().last_frame().unwrap().commands()[0].clone();
    assert_eq!(client.request(reload), Err(Rejection::TooLarge));
}

#[test]
fn the_command_loads_the_rules_with_the_functions_that_the_world_has() {
    let with_twice = |text: &str| {
        tickwright::Rules::builder()
            .file("a.toml", text)
            .function("twice", 1, |x| x[0] * 2)
            .build()
            .unwrap()
    };
    let calling = with_twice(&patch(RULES, &[("1.5", "'twice(2)'")]));
    let mut first = World::new(&with_twice(RULES));
    let (mut second, mut without) = (first.clone(), World::new(&rules(RULES)));
    first.reload(&calling).unwrap();
    let reload = &first.open_frame().commands()[0];
    second.run(reload.clone()).unwrap();
    assert_eq!(second.rules().fingerprint(), calling.fingerprint());
    assert!(
        without
            .run(reload.clone())
            .unwrap_err()
            .to_string()
            .contains("the game's function `twice`")
    );
}
