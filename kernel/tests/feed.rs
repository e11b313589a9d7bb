//! Each event is told once as predicted, and once as confirmed or cancelled.

use tickwright::{Command, Entity, Event, EventKind, Feed, Num, Rules, Status, World};

fn world() -> (World, Entity, Feed) {
    let rules = Rules::parse(
        r#"tags = ["Hit", "Miss"]
        attribute.Health.base = 100"#,
    );
    let mut world = World::new(&rules.unwrap());
    let hero = world.spawn_with(Command::spawn_plain()).unwrap();
    world.step();
    (world, hero, Feed::new())
}

fn told(feed: &mut Feed) -> Vec<(Status, u64, EventKind)> {
    feed.notices().map(|notice| (notice.status, notice.tick, notice.event.kind())).collect()
}

#[test]
fn an_event_is_confirmed_with_its_final_values() {
    let (mut world, hero, mut feed) = world();
    let before = world.checkpoint();
    for damage in [10, 20, 30] {
        world.rewind(&before).unwrap();
        world.run(Command::add("Health", hero, -damage)).unwrap();
        feed.push(world.step());
    }
    assert_eq!(feed.confirm(2)[0].checksum(), Some(world.checksum()));
    let notices: Vec<_> = feed.notices().collect();
    let values = notices.iter().map(|notice| match notice.event {
        Event::AttributeChanged { new, .. } => (notice.status, new),
        _ => panic!("{notice:?}"),
    });
    let expected = [(Status::Predicted, Num::from(90)), (Status::Confirmed, Num::from(70))];
    assert_eq!(values.collect::<Vec<_>>(), expected);
    assert_eq!(notices[0].id, notices[1].id);
}

#[test]
fn equal_events_are_counted_and_one_that_comes_back_is_not_told_again() {
    let (mut world, hero, mut feed) = world();
    let before = world.checkpoint();
    for hits in [3, 0, 2] {
        world.rewind(&before).unwrap();
        (0..hits).for_each(|_| _ = world.run(Command::cue("Hit", hero)).unwrap());
        feed.push(world.step());
    }
    feed.confirm(2);
    let statuses: Vec<_> = feed.notices().map(|notice| notice.status).collect();
    use Status::{Cancelled, Confirmed, Predicted};
    assert_eq!(statuses, [Predicted, Predicted, Predicted, Cancelled, Confirmed, Confirmed]);
}

#[test]
fn another_name_is_another_event() {
    let (mut world, hero, mut feed) = world();
    let before = world.checkpoint();
    for cue in ["Hit", "Miss"] {
        world.rewind(&before).unwrap();
        world.run(Command::cue(cue, hero)).unwrap();
        feed.push(world.step());
    }
    feed.confirm(2);
    let name = |event: &Event| world.rules().name(event.subject().unwrap());
    let decided = feed.notices().skip(2).map(|notice| (notice.status, name(&notice.event)));
    assert!(decided.eq([(Status::Cancelled, "Hit"), (Status::Confirmed, "Miss")]));
}

#[test]
fn an_abandoned_frame_is_never_confirmed() {
    let (mut world, hero, mut feed) = world();
    let before = world.checkpoint();
    feed.push(world.step());
    world.run(Command::cue("Hit", hero)).unwrap();
    feed.push(world.step());
    world.rewind(&before).unwrap();
    feed.push(world.step());
    assert_eq!(feed.confirm(u64::MAX).len(), 1);
    assert_eq!(feed.confirmed_tick(), 2);
    assert_eq!(told(&mut feed), [(Status::Predicted, 3, EventKind::CueExecuted)]);
    feed.skip_to(3);
    assert_eq!(told(&mut feed), [(Status::Cancelled, 3, EventKind::CueExecuted)]);
}

#[test]
fn a_final_tick_that_is_simulated_again_says_nothing() {
    let (mut world, hero, mut feed) = world();
    let before = world.checkpoint();
    for expected in [2, 0] {
        world.rewind(&before).unwrap();
        world.run(Command::cue("Hit", hero)).unwrap();
        feed.push(world.step());
        assert_eq!(feed.confirm(2).len(), expected / 2);
        assert_eq!(told(&mut feed).len(), expected);
    }
}
