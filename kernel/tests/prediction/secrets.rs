//! Rolls, and what `visible` hides.

use tickwright::{Command, Event, EventKind, Received, Rules, Server, Status, World};

use crate::link::Link;

const RULES: &str = r#"
tag.Spy.visible = "owner"
global.Doom = { value = 3, visible = "server" }
message.Whisper.visible = "owner"

[attribute]
Health = { base = 100 }
Mana = { base = 100 }
Speed = { base = 100 }
Loot = {}
Gold = { visible = "owner" }
Luck = { visible = "server" }

[effect]
Haste = { duration = 10, modifiers = [{ attribute = "Speed", add = 50 }] }
Hex = { visible = "server", duration = 10, modifiers = [{ attribute = "Speed", add = -30 }], cues = ["Smoke"] }
Plot = { visible = "owner", duration = 10, grants = ["Spy"] }

[ability.Dig]
cost = { Mana = 10 }
script = [
  { cue = "Dust" },
  { set = "Loot", value = "1 + random() * 10000" },
  { set = "Gold", add = "source.Luck" },
  { set = "Health", add = -1 },
]

[ability.Trap]
visible = "owner"
cooldown = 5

[archetype.Hero]
attributes = { Health = 100, Mana = 100, Speed = 100, Loot = 0, Gold = 7, Luck = 2 }
abilities = ["Dig", "Trap"]
"#;

fn dug(world: &mut World, hero: tickwright::Entity) -> i32 {
    world.run(Command::activate("Dig", hero)).unwrap();
    world.get(hero, "Loot").unwrap().to_int()
}

#[test]
fn each_server_rolls_by_a_key_of_its_own_which_only_its_saves_hold() {
    let draws = |world: &World, hero| {
        let mut world = world.clone();
        [(); 8].map(|()| dug(&mut world, hero))
    };
    let [one, two] = [(); 2].map(|()| Link::serving(RULES, Server::new));
    let (world, hero) = (one.server.world(), one.hero);
    assert_ne!(draws(world, hero), draws(two.server.world(), hero));
    assert_eq!(draws(one.client.world(), hero), [0; 8]);

    let restored = World::restore(world.rules(), &world.snapshot()).unwrap();
    let patch = Rules::parse(&format!("tags = ['New']\n{RULES}")).unwrap();
    let migrated = World::migrate(&patch, &world.snapshot()).unwrap().0;
    assert_eq!([draws(&restored, hero), draws(&migrated, hero)], [draws(world, hero); 2]);
    assert_eq!(
        world.export_entities([hero]).unwrap(),
        two.server.world().export_entities([hero]).unwrap()
    );
}

#[test]
fn a_prediction_leaves_out_each_action_that_rolls_or_reads_a_secret() {
    let mut link = Link::under(RULES);
    let values =
        |link: &Link| ["Mana", "Loot", "Gold", "Health"].map(|it| link.get(link.hero, it).unwrap());
    link.client.predict(Command::activate("Dig", link.hero)).unwrap();
    assert_eq!(values(&link), [90, 0, 7, 99]);
    link.settle();
    let loot = link.server.world().get(link.hero, "Loot").unwrap().to_int();
    assert!(loot > 0);
    assert_eq!(values(&link), [90, loot, 9, 99]);
    assert_eq!(link.told(EventKind::CueExecuted), [(Status::Predicted, 6), (Status::Confirmed, 6)]);
}

#[test]
fn what_is_hidden_is_not_in_the_clients_world() {
    let mut link = Link::under(RULES);
    let both = [link.hero, link.foe];
    for entity in both {
        link.run(Command::apply("Plot", entity));
        link.run(Command::apply("Hex", entity));
        link.run(Command::activate("Trap", entity));
    }
    link.settle();
    let world = link.client.world();
    assert_eq!(both.map(|it| link.get(it, "Gold")), [Some(7), None]);
    assert_eq!(both.map(|it| link.get(it, "Luck")), [None, None]);
    assert_eq!(both.map(|it| world.effects(it).count()), [2, 0]);
    assert_eq!(both.map(|it| world.abilities(it).count()), [2, 1]);
    assert_eq!(both.map(|it| world.has_tag(it, "Spy")), [true, false]);
    assert_eq!(both.map(|it| world.has_tag(it, "Cooldown")), [true, false]);
    assert_eq!(world.try_global("Doom").unwrap(), None);
    assert_eq!(link.told(EventKind::CueAdded), []);
}

#[test]
fn what_is_visible_has_the_servers_value_and_predictions_build_on_it() {
    let mut link = Link::under(RULES);
    link.run(Command::apply("Hex", link.hero).by(link.foe));
    link.settle();
    assert_eq!(link.get(link.hero, "Speed"), Some(70));
    link.client.predict(Command::apply("Haste", link.hero)).unwrap();
    assert_eq!(link.get(link.hero, "Speed"), Some(120));
}

#[test]
fn a_hidden_change_changes_no_byte() {
    let [mut plain, mut busy] = [(); 2].map(|()| Link::under(RULES));
    let (hero, foe) = (busy.hero, busy.foe);
    for hidden in [
        Command::set("Gold", foe, 99),
        Command::set("Luck", hero, 99),
        Command::apply("Plot", foe),
        Command::activate("Trap", foe),
        Command::send("Whisper", foe),
        Command::set_global("Doom", 9),
    ] {
        busy.run(hidden);
        for link in [&mut plain, &mut busy] {
            link.run(Command::apply("Haste", foe));
        }
        assert_eq!(plain.update(), busy.update());
    }
}

#[test]
fn a_message_for_the_owner_reaches_only_the_owner() {
    let mut link = Link::under(RULES);
    link.run(Command::send("Whisper", link.foe));
    link.run(Command::send("Whisper", link.hero));
    let Received::Confirmed(frame) = link.tick() else { panic!() };
    assert!(matches!(frame.events(), [it @ Event::Message(_)] if it.entity() == Some(link.hero)));
}

#[test]
fn a_visible_effect_may_not_give_a_hidden_tag_away() {
    let rules = "tag.Spy.visible = 'owner'\neffect.Cloak = { duration = 1, grants = ['Spy.Deep'] }";
    let error = Rules::parse(rules).unwrap_err().to_string();
    assert!(error.contains("`Cloak` would give away the hidden tag `Spy.Deep`"), "{error}");
}
