//! Which entities a client sees, and bytes for one client.

use tickwright::{Client, Command, Entity, Event, EventKind, Received, ServerLimits};

use crate::link::Link;

fn kinds(link: &mut Link) -> Vec<EventKind> {
    let Received::Confirmed(frame) = link.tick() else { panic!("the update was not confirmed") };
    frame.events().iter().map(Event::kind).collect()
}

#[test]
fn an_entity_comes_and_goes_with_its_cues() {
    let mut link = Link::new(ServerLimits::default());
    let (id, foe) = (link.id, link.foe);
    link.run(Command::apply("Haste", foe));
    link.tick();
    link.server.hide(id, foe);
    assert_eq!(kinds(&mut link), [EventKind::CueRemoved, EventKind::Despawned]);
    link.run(Command::set("Speed", foe, 10));
    assert_eq!((kinds(&mut link), link.get(foe, "Speed")), (vec![], None));
    link.server.show(id, foe);
    assert_eq!(kinds(&mut link), [EventKind::Spawned, EventKind::CueAdded]);
    assert_eq!(link.get(foe, "Speed"), Some(15));
}

#[test]
fn a_client_always_sees_its_own_and_not_who_acts_unseen() {
    let mut link = Link::new(ServerLimits::default());
    link.server.show_only(link.id, []);
    link.run(Command::spawn("Hero"));
    link.run(Command::apply("Haste", link.hero).by(link.foe));
    link.settle();
    let world = link.client.world();
    assert!(world.entities().eq([link.hero]));
    assert!(world.effects(link.hero).map(|it| it.source).eq([Entity::NOBODY]));
    link.server.show_all(link.id);
    link.settle();
    assert_eq!(link.client.world().entity_count(), 3);
    assert!(link.client.world().effects(link.hero).map(|it| it.source).eq([link.foe]));
}

#[test]
fn each_client_gets_its_own_attachment() {
    let mut link = Link::new(ServerLimits::default());
    link.server.join();
    link.server.attach_for(link.id, b" and mine");
    link.server.attach(b"all");
    assert_eq!(link.server.step().attachment(), b"all");
    let updates: Vec<_> = link.server.messages().map(|it| it.1).collect();
    let Ok(Received::Confirmed(frame)) = link.client.receive(&updates[0]) else { panic!() };
    assert_eq!(frame.attachment(), b"all and mine");
    let other = Client::join(link.server.world().rules(), &updates[1]).unwrap();
    assert_eq!(other.world().last_frame().unwrap().attachment(), b"all");
}

#[test]
fn a_client_that_leaves_takes_nothing_from_the_others() {
    let mut link = Link::new(ServerLimits::default());
    let (hero, foe) = (link.hero, link.foe);
    let later = [link.server.join(), link.server.join()];
    link.server.show_only(link.id, [foe]);
    later.into_iter().for_each(|id| link.server.show_only(id, [hero]));
    link.server.step();
    link.server.leave(later[0]);
    let waiting: Vec<_> = link.server.messages().collect();
    assert!(waiting.iter().map(|it| it.0).eq([link.id, later[1]]));
    link.client.receive(&waiting[0].1).unwrap();
    let mut last = Client::join(link.server.world().rules(), &waiting[1].1).unwrap();

    link.run(Command::set("Speed", hero, 10));
    link.server.step();
    for (client, message) in [&mut link.client, &mut last].into_iter().zip(link.server.messages()) {
        client.receive(&message.1).unwrap();
        assert_eq!(client.world().get(hero, "Speed"), Some(10.into()));
    }
}
