//! Joining, and going on from a snapshot.

use tickwright::{
    Client, Command, MessageError, Num, Received, Rejection, Rules, ServerLimits, SnapshotError,
};

use crate::link::Link;

#[test]
fn a_gap_costs_a_snapshot_and_no_verdict() {
    let mut link = Link::new(ServerLimits::default().snapshot_interval(1));
    let keys = ["X", "Passive"].map(|it| link.client.predict(Command::activate(it, link.hero)));
    link.send();
    (0..6).for_each(|_| _ = link.update());
    assert!(matches!(link.tick(), Received::Waiting));
    assert!(matches!(link.tick(), Received::Restored(world) if world.tick() == 9));
    let expected = [(keys[0].unwrap(), Ok(())), (keys[1].unwrap(), Err(Rejection::NotAllowed))];
    assert_eq!(link.settle(), expected);
    assert_eq!(link.speed(), Num::from(150));
}

#[test]
fn a_mismatch_is_mended_by_a_snapshot() {
    let mut link = Link::new(ServerLimits::default().snapshot_interval(1));
    let mut twin = Link::new(ServerLimits::default());
    // The client is given one tick of another match.
    twin.server.run(Command::set("Speed", twin.hero, 1)).unwrap();
    link.client.receive(&twin.update()).unwrap();
    link.update();
    assert!(matches!(link.tick(), Received::Mismatch));
    assert!(matches!(link.tick(), Received::Restored(_)));
    link.settle();
    assert_eq!(link.speed(), Num::from(100));
}

#[test]
fn a_client_that_outruns_its_history_takes_a_snapshot_and_drops_back() {
    let mut link = Link::new(ServerLimits::default().history(16).snapshot_interval(1));
    (0..100).for_each(|_| link.client.step());
    assert!(matches!(link.tick(), Received::Restored(_)));
    assert_eq!(link.client.world().tick(), link.server.world().tick() + 8);
    assert!(matches!(link.tick(), Received::Confirmed(_)));
}

#[test]
fn snapshots_are_rationed() {
    let mut link = Link::new(ServerLimits::default().history(8).snapshot_interval(10));
    (0..10).for_each(|_| link.client.step());
    let with_snapshot = |_: &u32| {
        link.send();
        let update = link.update();
        // Each snapshot is lost, so the client asks again.
        let is_snapshot = Client::join(link.server.world().rules(), &update).is_ok();
        if !is_snapshot {
            link.client.receive(&update).unwrap();
        }
        is_snapshot
    };
    assert_eq!((0..50).filter(with_snapshot).count(), 5);
}

#[test]
fn a_client_with_other_rules_cannot_join() {
    let mut link = Link::new(ServerLimits::default());
    let (other, late) = (Rules::parse("").unwrap(), link.server.join());
    assert_eq!(Client::join(&other, &link.update()).unwrap_err(), MessageError::NoSnapshot);
    let (to, welcome) = link.server.messages().next().unwrap();
    assert_eq!(to, late);
    let error = Client::join(&other, &welcome).unwrap_err();
    assert!(matches!(error, MessageError::Snapshot(SnapshotError::OtherRules { .. })));
    assert!(matches!(
        Client::join(&other, &[9]),
        Err(MessageError::OtherVersion { version: 9, .. })
    ));
}
