//! A replay holds what the game's functions answered, and plays without them.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use tickwright::{Command, Entity, Num, Reason, Rules, RulesBuilder, World};
use tickwright_replay::{Cause, Player, Recorder, ReplayError, diff, rebalance};

use crate::{open, verify};

const RULES: &str = r#"
function.scale = { args = ["x"], stand_in = "x" }
attribute = { Clock = { base = 0 }, Gold = { base = 0 }, Speed = { base = 0 } }
archetype.Hero = { attributes = { Clock = 0, Gold = 0, Speed = 0 }, effects = ["Aura"], abilities = ["Buy"] }
ability.Buy.cost = { Gold = "scale(-1)" }
effect.Aura = { duration = "infinite", modifiers = [{ attribute = "Speed", add = "scale(target.Clock)" }] }
effect.Pay.execute = [{ attribute = "Gold", add = "scale(data.Amount)" }]
"#;

fn written(text: &str) -> RulesBuilder {
    Rules::builder().file("rules.toml", text)
}

fn times(factor: i32) -> Rules {
    written(RULES).function("scale", 1, move |x| x[0] * factor).build().unwrap()
}

fn hero() -> Entity {
    Entity::from_bits(0)
}

fn begun(rules: &Rules) -> World {
    let mut world = World::new(rules);
    world.spawn("Hero").unwrap();
    world
}

fn pay(world: &mut World, amount: i32) {
    world.run(Command::apply("Pay", hero()).data("Amount", amount)).unwrap();
}

/// Each tick brings a call that is new and one that is not, and the tail a last one.
fn record(mut world: World, last_tick: u64, mut also: impl FnMut(&mut World)) -> (Vec<u8>, World) {
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
    while world.tick() < last_tick {
        pay(&mut world, 1);
        also(&mut world);
        world.run(Command::add("Clock", hero(), 1)).unwrap();
        recorder.record(world.step()).unwrap();
    }
    pay(&mut world, 7777);
    (recorder.finish_with(&world).unwrap(), world)
}

fn missing<T: std::fmt::Debug>(result: Result<T, ReplayError>) -> (u64, String) {
    match result {
        Err(ReplayError::MissingAnswer { tick, call, .. }) => (tick, call),
        other => panic!("{other:?}"),
    }
}

#[test]
fn it_verifies_and_seeks_without_the_game_from_any_start() {
    let (whole, world) = record(begun(&times(3)), 600, |_| ());
    let late = record(record(begun(&times(3)), 9, |_| ()).1, 600, |_| ());
    for (bytes, world) in [(whole, world), late] {
        assert_eq!(verify(&bytes).unwrap().checksum, world.checksum());
        let mut player = open(&bytes);
        for tick in [590, 10, 300] {
            assert_eq!(
                player.seek(tick).unwrap().get(hero(), "Speed"),
                Some((3 * tick as i32).into())
            );
        }
    }
}

#[test]
fn mispredictions_and_readings_leave_no_trace() {
    let guess = |world: &mut World| {
        let before = world.checkpoint();
        pay(world, -(world.tick() as i32));
        world.step();
        world.rewind(&before).unwrap();
        world.cost(&Command::activate("Buy", hero())).unwrap();
    };
    assert_eq!(record(begun(&times(3)), 40, guess).0, record(begun(&times(3)), 40, |_| ()).0);
}

#[test]
fn an_answer_is_stored_once_and_the_function_is_asked_for_it_once() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counted = calls.clone();
    let rules = written(RULES).function("scale", 1, move |x| {
        counted.fetch_add(1, Ordering::Relaxed);
        x[0]
    });
    let mut world = begun(&rules.build().unwrap());
    let mut recorders =
        [Recorder::new, Recorder::without_answers].map(|it| it(Vec::new(), &world).unwrap());
    let before = calls.load(Ordering::Relaxed);
    for _ in 0..2000 {
        pay(&mut world, 5);
        let frame = world.step();
        recorders.iter_mut().for_each(|recorder| recorder.record(frame).unwrap());
    }
    let [with, without] = recorders.map(|it| it.finish().unwrap().len());
    assert!(with < without + 100, "{with} and {without}");
    assert_eq!(calls.load(Ordering::Relaxed) - before, 2000 + 1);
}

#[test]
fn it_follows_reloads_that_bring_change_and_drop_a_function() {
    let plain = Rules::parse(&RULES.replace("scale(", "(")).unwrap();
    let later = written(&RULES.replace("stand_in", "version = 2, stand_in"));
    let later =
        later.function("scale", 1, |x| x[0] * 9).function_version("scale", 2).build().unwrap();
    // Under one fingerprint, a body must keep the answers that the world holds.
    let edited = |factor: i32| {
        let body = move |x: &[Num]| x[0] * if x[0] == 10 { 2 } else { factor };
        written(RULES).function("scale", 1, body).build().unwrap()
    };
    let reload = |world: &mut World| {
        let all = match world.tick() {
            5 | 25 => vec![times(2)],
            // Other bodies under one fingerprint, and both within a tick.
            10 => vec![edited(3), edited(4)],
            15 => vec![later.clone()],
            20 => vec![plain.clone()],
            _ => vec![],
        };
        for rules in all {
            world.reload(&rules).unwrap();
            pay(world, 1);
        }
    };
    let (bytes, world) = record(begun(&plain), 30, reload);
    let mut player = open(&bytes);
    assert_eq!(player.verify().unwrap().checksum, world.checksum());
    for (tick, factor) in [(28, 2), (4, 1), (12, 4), (8, 2), (22, 1), (18, 9)] {
        assert_eq!(
            player.seek(tick).unwrap().get(hero(), "Speed"),
            Some((factor * tick as i32).into())
        );
    }
    // The game gives version 0, and the replay answers for version 2.
    let (bytes, world) = record(begun(&times(2)), 18, |it| {
        if it.tick() == 15 {
            reload(it)
        }
    });
    let verified = Player::with_rules(&bytes[..], &times(2)).unwrap().verify().unwrap();
    assert_eq!(verified.checksum, world.checksum());
}

#[test]
fn a_long_match_forgets_old_answers_and_still_verifies() {
    let wide = format!("sum({}data.Amount)", "1, ".repeat(200));
    let rules =
        written(&RULES.replace("scale(data.Amount)", &wide)).function("sum", 201, |x| x[200]);
    let rules = rules.function("scale", 1, |x| x[0]).build().unwrap();
    // The same calls come again after they have been forgotten.
    let (bytes, world) =
        record(begun(&rules), 1800, |world| pay(world, world.tick() as i32 % 1500));
    let mut player = open(&bytes);
    assert_eq!(player.verify().unwrap().checksum, world.checksum());
    let knows = |world: &World, amount: i32| {
        let mut world = world.clone();
        let before = world.get(hero(), "Gold");
        pay(&mut world, amount);
        world.get(hero(), "Gold") != before
    };
    assert!(!knows(player.world(), 700));
    assert!(knows(player.seek(800).unwrap(), 700));
}

#[test]
fn players_side_by_side_keep_their_own_answers() {
    let matches = [2, 3, 4, 5].map(|factor| record(begun(&times(factor)), 300, |_| ()));
    thread::scope(|scope| {
        for (bytes, world) in &matches {
            scope.spawn(|| assert_eq!(verify(bytes).unwrap().checksum, world.checksum()));
        }
    });
    let parting = diff(open(&matches[0].0), open(&matches[1].0)).unwrap().parting.unwrap();
    assert_eq!((parting.tick, parting.cause), (1, Cause::State));
    assert!(parting.differences.iter().any(|it| it.values == ["2", "3"].map(|it| Some(it.into()))));
}

#[test]
fn a_change_without_a_command_is_still_a_mismatch_that_a_snapshot_explains() {
    let [honest, astray] = [false, true].map(|is_astray| {
        let mut world = begun(&times(3));
        let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
        while world.tick() < 9 {
            if is_astray && world.tick() == 4 {
                world.run(Command::set("Clock", hero(), 500)).unwrap();
                world = World::restore(world.rules(), &world.snapshot()).unwrap();
            }
            world.run(Command::add("Clock", hero(), 1)).unwrap();
            recorder.record(world.step()).unwrap();
        }
        recorder.snapshot(&world).unwrap();
        recorder.finish().unwrap()
    });
    assert!(matches!(verify(&astray), Err(ReplayError::Mismatch(it)) if it.tick == 5));
    let parting = diff(open(&honest), open(&astray)).unwrap().parting.unwrap();
    assert_eq!((parting.tick, parting.seen_at), (5, 9));
    assert!(parting.differences.iter().any(|it| it.field == "Clock"));
}

#[test]
fn a_missing_answer_is_neither_a_mismatch_nor_a_pass() {
    // A player's own world lacks answers, and goes on with 0. So here every check would hold.
    let (bytes, _) = record(begun(&times(3)), 5, |_| ());
    let mut first = open(&bytes);
    first.verify().unwrap();
    let (lacking, _) = record(first.seek(2).unwrap().clone(), 9, |_| ());
    let mut player = open(&lacking);
    for _ in 0..2 {
        assert_eq!(missing(player.verify()), (6, "scale(6)".into()));
    }
    assert_eq!(player.seek(5).unwrap().get(hero(), "Speed"), Some(15.into()));
    assert_eq!(missing(diff(open(&lacking), open(&lacking)).map_err(|it| it.error)).0, 6);
}

#[test]
fn a_reading_without_its_answer_is_refused_and_spoils_nothing() {
    let (bytes, _) = record(begun(&times(3)), 5, |_| ());
    let (mut player, buy) = (open(&bytes), Command::activate("Buy", hero()));
    let world = player.seek(2).unwrap();
    assert_eq!(world.cost(&buy).unwrap_err().reason(), Reason::Invalid);
    assert_eq!(world.can_activate(&buy).unwrap_err().reason(), Reason::Invalid);
    player.verify().unwrap();
}

#[test]
fn the_games_own_function_is_put_to_the_test() {
    let (bytes, _) = record(begun(&times(3)), 5, |_| ());
    let verify = |rules: &Rules| Player::with_rules(&bytes[..], rules)?.verify();
    assert!(
        verify(&times(3)).is_ok() && matches!(verify(&times(4)), Err(ReplayError::Mismatch(_)))
    );
}

#[test]
fn a_stand_in_serves_only_in_a_match_that_was_played_with_it() {
    let tested = |text: &str| written(text).stand_ins().build().unwrap();
    let (real, world) = record(begun(&times(3)), 9, |_| ());
    assert!(
        !String::from_utf8_lossy(open(&real).world().rules().sources()[0].bytes())
            .contains("stand_in")
    );
    let verified = Player::with_rules(&real[..], &tested(RULES)).unwrap().verify().unwrap();
    assert_eq!(verified.checksum, world.checksum());
    assert_eq!(rebalance(open(&real), &tested(RULES)).unwrap().change, None);

    let doubled = tested(&RULES.replace("scale(data.Amount)", "2 * scale(data.Amount)"));
    let change = rebalance(open(&real), &doubled).unwrap().change.unwrap();
    assert_eq!(change.differences[0].values, ["3", "6"].map(|it| Some(it.into())));
    let other_calls = tested(&RULES.replace("data.Amount", "data.Amount / 2"));
    assert_eq!(missing(rebalance(open(&real), &other_calls)), (1, "scale(0.5)".into()));

    let bare = Recorder::without_answers(Vec::new(), &world).unwrap().finish().unwrap();
    let opened = Player::with_rules(&bare[..], &tested(RULES));
    assert!(matches!(opened, Err(ReplayError::NeedsFunctions { .. })));

    let (played, world) = record(begun(&tested(RULES)), 9, |_| ());
    assert_eq!(
        (verify(&played).unwrap().checksum, world.get(hero(), "Speed")),
        (world.checksum(), Some(Num::from(9)))
    );
    assert!(rebalance(open(&played), &other_calls).unwrap().change.is_some());
    assert!(matches!(
        Player::with_rules(&played[..], &times(1)),
        Err(ReplayError::OtherRules { .. })
    ));
}

#[test]
fn cut_anywhere_it_is_only_cut_short() {
    let (bytes, _) = record(begun(&times(3)), 260, |_| ());
    for length in (1..bytes.len()).step_by(61) {
        assert!(matches!(verify(&bytes[..length]), Err(ReplayError::CutShort { .. })), "{length}");
    }
}
