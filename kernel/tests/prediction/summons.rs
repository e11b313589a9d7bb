//! Links, lists and summons, as a client sees and predicts them.

use tickwright::{Cause, Command, Entity, Event, EventKind, Notice, Rejection, Status};

use crate::link::Link;

const RULES: &str = r#"
attribute = { Power.base = 2, Attack.base = 10, Secret = { base = 5, visible = "server" } }
link = { Owner = {}, Deck.visible = "server" }
effect.Bound = { duration = "infinite", cues = ["Glow"], modifiers = [{ attribute = "Attack", add = "target.Owner.Power" }] }
effect.Hit = { execute = [{ attribute = "Secret", add = -1 }, { attribute = "Attack", add = -3 }], cues = ["Ouch"] }
archetype.Zombie = { attributes = { Attack = 10 }, effects = ["Bound"] }
archetype.Hero = { attributes = { Power = 2, Attack = 10, Secret = 5 }, abilities = ["Raise", "Rally", "Poke", "Trap"] }

[ability]
Raise.script = [{ summon = "Zombie", links = { Owner = "source" } }]
Rally.script = [{ set = "Power", add = 1 }]
Poke = { accepts = true, script = [{ apply = "Hit" }] }
Trap = { visible = "server", script = [{ apply = "Hit" }] }
"#;

fn minions(link: &Link) -> Vec<Entity> {
    link.client.world().linked(link.hero, "Owner").collect()
}

fn zombie(link: &mut Link, under: &str) -> Entity {
    link.server.run(Command::spawn("Zombie").linked(under, link.hero)).unwrap().entity().unwrap()
}

#[test]
fn a_predicted_summons_is_confirmed_under_the_servers_id() {
    let mut link = Link::under(RULES);
    link.client.predict(Command::activate("Raise", link.hero)).unwrap();
    let guess = minions(&link)[0];
    assert!(guess.is_provisional());
    assert_eq!(link.get(guess, "Attack"), Some(12));
    let stranger = link.server.run(Command::spawn("Zombie")).unwrap().entity().unwrap();
    link.tick();
    assert_eq!(minions(&link), [guess]);
    link.settle();

    let real = link.server.world().linked(link.hero, "Owner").next().unwrap();
    assert_eq!(minions(&link), [real]);
    let notices: Vec<_> =
        link.client.notices().filter(|it| it.event.entity() != Some(stranger)).collect();
    for kind in [EventKind::Spawned, EventKind::CueAdded, EventKind::LinkChanged] {
        let told: Vec<_> = notices.iter().filter(|it| it.event.kind() == kind).collect();
        let story: Vec<_> = told.iter().map(|it| (it.id, it.status, it.event.entity())).collect();
        let id = story[0].0;
        assert_eq!(
            story,
            [(id, Status::Predicted, Some(guess)), (id, Status::Confirmed, Some(real))]
        );
    }
}

#[test]
fn a_provisional_id_never_passes_to_another_entity() {
    let mut link = Link::under(RULES);
    for _ in 0..2 {
        link.client.predict(Command::activate("Raise", link.hero)).unwrap();
        link.tick();
    }
    let [first, second] = minions(&link)[..] else { panic!() };
    while link.client.world().exists(first) {
        link.tick();
    }
    assert_eq!(minions(&link)[1], second);
    assert_eq!(
        link.verdict(Command::activate("Poke", link.hero).on(second)),
        Err(Rejection::NotAllowed)
    );
}

#[test]
fn a_list_holds_what_the_client_sees_in_the_servers_order() {
    let mut link = Link::under(RULES);
    let all = [(); 6].map(|()| zombie(&mut link, "Owner"));
    let card = zombie(&mut link, "Deck");
    link.server.hide(link.id, all[2]);
    let hero = link.hero;
    for command in [
        Command::shuffle("Owner", hero),
        Command::link("Owner", all[4], hero).first(),
        Command::despawn(all[0]),
    ] {
        link.run(command);
        link.settle();
        let seen = link.server.world().linked(hero, "Owner").filter(|&it| it != all[2]);
        assert_eq!(minions(&link), seen.collect::<Vec<_>>());
        link.client.world().validate().unwrap();
    }
    assert_eq!(link.client.world().link(card, "Deck"), None);
    link.run(Command::link("Owner", all[1], link.foe));
    link.server.hide(link.id, link.foe);
    link.settle();
    assert_eq!(
        (link.client.world().link(all[1], "Owner"), link.get(all[1], "Attack")),
        (None, Some(12))
    );
}

#[test]
fn what_follows_a_link_is_predicted() {
    let mut link = Link::under(RULES);
    let minion = zombie(&mut link, "Owner");
    link.settle();
    link.client.predict(Command::activate("Rally", link.hero)).unwrap();
    assert_eq!(link.get(minion, "Attack"), Some(13));
    link.settle();
}

#[test]
fn a_cause_and_a_cue_tell_only_what_is_visible() {
    let mut link = Link::under(RULES);
    let (hero, foe) = (link.hero, link.foe);
    link.run(Command::activate("Poke", foe).on(hero));
    link.run(Command::activate("Trap", foe).on(hero));
    link.settle();
    let rules = link.client.world().rules().clone();
    let hit = |notice: Notice| match notice.event {
        Event::CueExecuted { detail, .. } if notice.status == Status::Confirmed => {
            assert_eq!(detail.changes(), [(rules.id("Attack").unwrap(), (-3).into())]);
            Some(notice.cause)
        }
        _ => None,
    };
    let causes: Vec<_> = link.client.notices().filter_map(hit).collect();
    assert_eq!(
        (causes[0].entity(), causes[0].subject().map(|it| rules.name(it))),
        (Some(foe), Some("Poke"))
    );
    assert_eq!(causes[1..], [Cause::Command]);
}
