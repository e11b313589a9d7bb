//! A client has handles of its own, which the server translates.

use tickwright::{Command, Handle, Reason, Received, Rejection, Server, ServerLimits};

use crate::link::Link;

const RULES: &str = r#"
effect = { Hex = { duration = 99, visible = "server" }, Haste.duration = 99 }
archetype.Hero = {}
"#;

/// `hero` has Haste at the levels 1 to 3, each after a hidden effect.
fn hasted() -> Link {
    let limits = ServerLimits::default().snapshot_interval(1);
    let mut link = Link::serving(RULES, |world| Server::with_key(world, limits, [7; 32]));
    for level in 1..=3 {
        link.run(Command::apply("Hex", link.hero));
        link.run(Command::apply("Haste", link.hero).level(level));
    }
    link.settle();
    link
}

fn second(link: &Link) -> Handle {
    link.client.world().effects(link.hero).nth(1).unwrap().handle
}

/// Gives the verdict of a server that allows everything, and the levels that are left.
fn remove(link: &mut Link, handle: Handle) -> (Result<(), Rejection>, Vec<i32>) {
    link.client.request(Command::remove_instance(handle)).unwrap();
    link.send();
    for _ in 0..8 {
        link.client.step();
        link.server.step_with(|_| true);
        link.client.receive(&link.server.messages().next().unwrap().1).unwrap();
    }
    let levels = link.client.world().effects(link.hero).map(|it| it.level.to_int()).collect();
    (link.client.verdicts().last().unwrap().1, levels)
}

#[test]
fn a_clients_handle_names_the_instance_that_it_sees() {
    let mut link = hasted();
    let handle = second(&link);
    assert_eq!(remove(&mut link, handle), (Ok(()), vec![1, 3]));
    assert_eq!(link.server.world().effects(link.hero).count(), 5);
}

#[test]
fn a_handle_from_before_a_snapshot_names_nothing() {
    let mut link = hasted();
    let old = second(&link);
    link.update();
    assert!((0..3).any(|_| matches!(link.tick(), Received::Restored(_))));
    assert_eq!(remove(&mut link, old), (Err(Rejection::Refused(Reason::NoEffect)), vec![1, 2, 3]));
    let new = second(&link);
    assert_eq!(remove(&mut link, new), (Ok(()), vec![1, 3]));
}
