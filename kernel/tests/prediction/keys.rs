//! Predictions under keys, and their corrections.

use tickwright::{Command, EventKind, Num, Reason, Received, Rejection, ServerLimits, Status};

use crate::link::Link;

#[test]
fn a_prediction_runs_at_its_tick_and_never_doubles_or_flickers() {
    let mut link = Link::new(ServerLimits::default());
    let key = link.client.predict(Command::activate("X", link.hero)).unwrap();
    for _ in 0..8 {
        assert_eq!(link.speed(), Num::from(150));
        link.tick();
    }
    assert_eq!(link.settle(), [(key, Ok(()))]);
    assert_eq!(link.told(EventKind::CueAdded), [(Status::Predicted, 6), (Status::Confirmed, 6)]);
}

#[test]
fn a_late_request_runs_on_arrival_and_plays_its_cues_once() {
    let mut link = Link::new(ServerLimits::default());
    let key = link.client.predict(Command::activate("X", link.hero)).unwrap();
    for _ in 0..10 {
        link.tick_unheard();
        assert_eq!(link.speed(), Num::from(150));
    }
    assert_eq!(link.settle(), [(key, Ok(()))]);
    assert_eq!(link.told(EventKind::CueAdded), [(Status::Predicted, 6), (Status::Confirmed, 12)]);
}

#[test]
fn rejecting_y_rejects_z_and_leaves_x() {
    let mut link = Link::new(ServerLimits::default());
    let mut window = link.client.window();
    let [x, y, z] = ["X", "Y", "Z"].map(|it| window.predict(Command::activate(it, link.hero)));
    link.client.step();
    link.server.run(Command::set("Mana", link.hero, 10)).unwrap();
    let cost = Err(Rejection::Refused(Reason::Cost));
    let [x, y, z] = [x, y, z].map(Result::unwrap);
    assert_eq!(link.settle(), [(x, Ok(())), (y, cost), (z, Err(Rejection::Parent))]);
    assert_eq!(link.speed(), Num::from(150));
    let bang = link.told(EventKind::CueExecuted);
    assert_eq!(bang, [(Status::Predicted, 6), (Status::Cancelled, 6)]);

    let z = || Command::activate("Z", link.hero);
    assert_eq!(link.client.predict_after(y, z()), Err(Rejection::Parent));
    let after_x = link.client.predict_after(x, z()).unwrap();
    assert_eq!(link.settle(), [(after_x, Ok(()))]);
}

#[test]
fn a_prediction_that_is_refused_at_home_changes_nothing_and_closes_its_window() {
    let mut link = Link::new(ServerLimits::default());
    link.client.predict(Command::activate("Y", link.hero)).unwrap();
    let (before, message) = (link.client.world().open_frame().clone(), link.client.message());
    let mut window = link.client.window();
    let refused = window.predict(Command::activate("Y", link.hero));
    assert_eq!(refused, Err(Rejection::Refused(Reason::Cost)));
    assert_eq!(window.predict(Command::activate("Z", link.hero)), Err(Rejection::Parent));
    assert_eq!((link.client.world().open_frame(), link.client.message()), (&before, message));
}

#[test]
fn predicted_modifiers_come_to_rest_on_a_corrected_base() {
    let mut link = Link::new(ServerLimits::default());
    link.client.predict(Command::activate("X", link.hero)).unwrap();
    link.server.run(Command::set("Speed", link.hero, 200)).unwrap();
    link.tick_unheard();
    assert_eq!(link.speed(), Num::from(300));
}

#[test]
fn a_request_is_not_predicted_and_a_duplicate_is_ignored() {
    let mut link = Link::new(ServerLimits::default());
    let key = link.client.request(Command::activate("X", link.hero)).unwrap();
    assert_eq!(link.speed(), Num::from(100));
    let message = link.client.message().unwrap();
    for _ in 0..10 {
        link.server.receive(link.id, &message).unwrap();
        let update = link.update();
        assert!(matches!(link.client.receive(&update), Ok(Received::Confirmed(_))));
        assert!(matches!(link.client.receive(&update), Ok(Received::Duplicate)));
    }
    assert_eq!(link.settle(), [(key, Ok(()))]);
    assert_eq!(link.server.world().stacks(link.hero, "Haste"), 1);
}
