//! A client's tooltips and previews say what it knows, and no more.

use tickwright::{Casting, Client, Command, Num, Rules, World};

use crate::link::Link;

const RULES: &str = r#"
attribute = { Health.base = 100, Gold = { base = 30, visible = "owner" }, Luck = { base = 4, visible = "server" } }
link.Friend = {}
archetype.Hero = { attributes = { Health = 100, Gold = 30, Luck = 4 }, abilities = ["Steal", "Curse"] }
effect.Dice.execute = [{ attribute = "Health", add = "-roll(1, 6)" }]
effect.Jinx.execute = [{ attribute = "Health", add = "-source.Luck" }]
ability.Curse.script = [{ apply = "Dice" }, { remove = "Charm" }, { apply = "Jinx" }]

[effect.Charm]
duration = 60
modifiers = [{ attribute = "Health", add = "snapshot(source.Luck)" }]
ui.text = "{modifiers.Health} for {duration}"

[ability.Steal]
let = ["own = source.Gold", "theirs = target.Gold", "both = own + theirs"]
ui.text = "{own} {theirs} {both} {source.Luck} {source.Friend.Health} {size(linked(target, Friend))}"
"#;

fn said(world: &World, casting: &Casting) -> String {
    world.tooltip("ability", "Steal", casting).unwrap().text("text").unwrap().into()
}

#[test]
fn what_is_hidden_has_no_number() {
    let mut link = Link::under(RULES);
    let (hero, foe) = (link.hero, link.foe);
    link.run(Command::link("Friend", hero, foe));
    link.run(Command::apply("Charm", hero));
    link.settle();
    let casting = Casting::by(hero).on(foe);
    assert_eq!(said(link.server.world(), &casting), "30 30 60 4 100 1");
    assert_eq!(said(link.client.world(), &casting), "30 ? ? ? 100 ?");
    for (world, text) in [(link.server.world(), "4 for 60"), (link.client.world(), "? for 60")] {
        let tooltip = world.tooltip_of(world.effects(hero).next().unwrap().handle).unwrap();
        assert_eq!(tooltip.text("text"), Some(text));
    }
    link.server.hide(link.id, foe);
    link.settle();
    assert_eq!(said(link.client.world(), &casting), "30 ? ? ? ? ?");
}

#[test]
fn a_client_previews_rolls_and_says_when_it_left_something_out() {
    let mut link = Link::under(RULES);
    let (hero, foe) = (link.hero, link.foe);
    let dice = Command::apply("Dice", foe);
    let [own, true_one] =
        [link.client.preview(&dice), link.server.preview(&dice)].map(Result::unwrap);
    assert_eq!((&own.attributes, own.is_partial), (&true_one.attributes, false));
    assert_eq!(own.attributes[0].2.least, -6);

    link.run(Command::apply("Charm", foe));
    link.settle();
    link.client.notices().for_each(drop);
    let (curse, checksum) =
        (Command::activate("Curse", hero).on(foe), link.client.world().checksum());
    let own = link.client.preview_over(&curse, 3).unwrap();
    assert!(own.is_partial && !link.server.preview_over(&curse, 3).unwrap().is_partial);
    assert_eq!(own.lost, [(foe, link.client.world().rules().id("Charm").unwrap(), Num::ONE)]);
    assert_eq!((link.client.world().checksum(), link.client.notices().count()), (checksum, 0));
    link.settle();
}

#[test]
fn clients_get_the_texts_of_a_reload() {
    let mut link = Link::under(RULES);
    let (old, casting) = (link.server.world().rules().clone(), Casting::default());
    link.server.reload(&Rules::parse(&RULES.replace("{own}", "New {level}")).unwrap()).unwrap();
    link.settle();
    assert!(said(link.client.world(), &casting).starts_with("New 1"));

    let late = link.server.join();
    link.server.step();
    let (_, welcome) = link.server.messages().find(|it| it.0 == late).unwrap();
    assert!(said(Client::join(&old, &welcome).unwrap().world(), &casting).starts_with("New 1"));
}
