//! Under delay, loss, duplication and reordering, every machine ends as an undisturbed run does.

mod table;

use table::{Machine, Table, assert_undisturbed, builder, coin, start};
use tickwright::{Event, Rules, World};
use tickwright_ggrs::{Halt, Session, StartError};

#[test]
fn two_to_eight_peers_roll_back_to_the_same_match() {
    for players in [2, 3, 4, 8] {
        let delay = players % 3;
        let mut table = Table::of(players as u64, players, 80, |_, it| it.input_delay(delay));
        let machine = table.agree(0..players);
        assert_undisturbed(machine, delay as u64);
        assert!(machine.session.rollbacks() > 5 && machine.cancelled > 5);
    }
}

#[test]
fn a_game_hears_each_event_once_however_often_it_rolls_back() {
    for sparse in [false, true] {
        let mut table = Table::of(2, 2, 120, |_, it| it.sparse_saving(sparse));
        let Machine { session, confirmed, .. } = table.agree([0, 1]);
        let launches = confirmed.iter().filter(|it| matches!(it.1, Event::CueExecuted { .. }));
        let before_the_match = start(2, 0).0.open_frame().events().len();
        assert_eq!(session.game().heard, confirmed.len() - before_the_match);
        assert!(session.rollbacks() > 5 && launches.count() > 5);
    }
}

#[test]
fn a_machine_that_runs_ahead_lets_the_other_catch_up() {
    let mut table = Table::of(1, 2, 400, |_, it| it.prediction(15));
    table.loss = 0;
    let lead = |table: &Table| {
        let [first, second] = [0, 1].map(|me| table.machines[me].session.world().tick());
        first.abs_diff(second)
    };
    table.play_to(20);
    table.machines[1].is_down = true;
    table.wait(9);
    table.machines[1].is_down = false;
    assert!(lead(&table) >= 6);
    table.wait(150);
    assert!(lead(&table) <= 3, "{}", lead(&table));
}

#[test]
fn lockstep_never_guesses() {
    for (players, delay) in [(2, 0), (2, 8), (3, 1), (5, 5)] {
        let mut table = Table::of(1, players, 50, |_, it| it.prediction(0).input_delay(delay));
        assert_undisturbed(table.agree(0..players), delay.max(1) as u64);
        assert!(table.machines.iter().all(|it| it.session.rollbacks() == 0 && it.cancelled == 0));
    }
}

#[test]
fn lockstep_keeps_pace_when_the_delay_covers_the_latency() {
    let mut table = Table::of(1, 2, 400, |_, it| it.prediction(0).input_delay(10));
    table.play_to(100);
    let began = table.now;
    table.play_to(300);
    assert!(table.now - began < 220, "200 ticks took {}", table.now - began);
}

#[test]
fn a_sync_test_passes_an_honest_game() {
    let mut table = Table::new(0, [builder(3, 60).prediction(4).sync_test(3).unwrap()]);
    let machine = table.agree([0]);
    assert_undisturbed(machine, 2);
    assert!(machine.session.rollbacks() >= 55);
}

#[test]
fn a_player_who_goes_silent_does_not_part_the_rest() {
    for (seed, prediction, sparse) in [(1, 8, false), (2, 8, true), (3, 0, false)] {
        let options = |me| {
            let options = builder(4, 120).prediction(prediction).sparse_saving(sparse).patience(30);
            if me == 1 { options.spectator(4) } else { options }
        };
        let mut sessions: Vec<_> = (0..4).map(|me| options(me).play(&[0, 1, 2, 3], me)).collect();
        sessions.push(builder(4, 120).watch(&[0, 1, 2, 3], 1));
        let mut table = Table::new(seed, sessions.into_iter().map(Result::unwrap));
        table.play_to(30);
        // The leaver's last inputs reach some machines and not others.
        table.cut = vec![(3, 1)];
        for _ in 0..12 {
            (0..3).for_each(|me| table.machines[me].session.issue(me, coin(me)).unwrap());
            table.tick();
        }
        table.machines[3].is_down = true;
        table.wait(15);
        let confirmed = |table: &Table, me: usize| table.machines[me].session.confirmed_tick();
        assert_ne!(confirmed(&table, 0), confirmed(&table, 1));

        let machine = table.agree([0, 1, 2, 4]);
        assert!(matches!(machine.session.game().absences[..], [0, 0, 0, 60..=95]));
        assert_eq!([0, 1, 2].map(|player| machine.gold(player)), [12; 3]);
    }
}

#[test]
fn players_may_leave_one_after_another_at_any_moment() {
    for gap in (0..70).step_by(13) {
        let mut table = Table::of(gap, 4, 60, |_, it| it.patience(25));
        table.play_to(20);
        table.machines[3].session.disconnect(3);
        table.wait(gap);
        table.machines[2].is_down = true;
        assert!(table.agree([0, 1]).session.game().absences[3] > 0);
        assert!(gap == 0 || table.machines[3].result == Err(Halt::Dropped));
    }
}

#[test]
fn a_machine_that_was_dropped_is_told_and_the_last_plays_on() {
    let (host, guest) = (builder(2, 90).spectator(2), builder(2, 90));
    let sessions =
        [host.play(&[0, 1], 0), guest.play(&[0, 1], 1), builder(2, 90).watch(&[0, 1], 0)];
    let mut table = Table::new(1, sessions.map(Result::unwrap));
    table.play_to(20);
    [1, 2].into_iter().for_each(|machine| table.machines[0].session.disconnect(machine));
    table.agree([0]);
    assert!(table.machines[1..].iter().all(|machine| machine.result == Err(Halt::Dropped)));
}

#[test]
fn a_joiner_restores_a_snapshot_into_a_new_session() {
    let mut first = Table::new(0, [builder(2, 90).play(&[0, 0], 0).unwrap()]);
    first.play_to(30);
    let (world, game) = first.machines.remove(0).session.finish().unwrap();
    let joiner = World::restore(world.rules(), &world.snapshot()).unwrap();
    let session = |(me, world)| Session::builder(world, game.clone()).play(&[0, 1], me).unwrap();
    let mut table = Table::new(1, [world, joiner].into_iter().enumerate().map(session));
    assert_eq!(table.machines[1].session.confirmed_tick(), 30);
    assert_eq!(table.agree([0, 1]).session.confirmed_tick(), 90);
}

#[test]
fn machines_that_would_part_refuse_each_other_before_the_first_tick() {
    let other_rules = Rules::parse(&table::RULES.replace("0.7", "0.8")).unwrap();
    let (ours, game) = start(2, 50);
    let others = [World::new(&other_rules), World::new(ours.rules())];
    for (same_rules, theirs) in [false, true].into_iter().zip(others) {
        let session =
            |(me, world)| Session::builder(world, game.clone()).play(&[0, 1], me).unwrap();
        let mut table = Table::new(1, [ours.clone(), theirs].into_iter().enumerate().map(session));
        table.play_out();
        for machine in &table.machines {
            assert_eq!(machine.session.world().tick(), 0);
            match machine.result {
                Err(Halt::OtherRules { .. }) => assert!(!same_rules),
                Err(Halt::OtherStart { .. }) => assert!(same_rules),
                _ => panic!("{:?}", machine.result),
            }
        }
    }
}

#[test]
fn a_session_can_live_on_any_thread() {
    let mut session = std::sync::Arc::new(builder(1, 5).play(&[0], 0).unwrap());
    session = std::thread::spawn(|| session).join().unwrap();
    assert_eq!(session.confirmed_tick(), 0);
}

#[test]
fn bad_options_and_bad_packets_are_refused() {
    let two = || builder(2, 1);
    assert!(matches!(two().play(&[0, 1], 2), Err(StartError::Machines { .. })));
    assert!(matches!(two().spectator(1).play(&[0, 1], 0), Err(StartError::Machines { .. })));
    assert!(matches!(two().watch(&[0, 1], 2), Err(StartError::Machines { .. })));
    assert!(matches!(two().late(0).play(&[0, 1], 0), Err(StartError::Machines { .. })));
    assert!(matches!(two().late(2).play(&[0, 1], 0), Err(StartError::Machines { .. })));
    assert!(matches!(two().join(&[0, 0], 0), Err(StartError::Machines { .. })));
    assert!(matches!(two().play(&Vec::from_iter(0..129), 0), Err(StartError::Machines { .. })));
    assert!(matches!(two().sync_test(0), Err(StartError::Machines { .. })));
    assert!(matches!(two().input_delay(31).play(&[0, 1], 0), Err(StartError::TooLong)));
    let short = two().prediction(16).play(&[0, 1], 0);
    assert!(matches!(short, Err(StartError::History { needed: 17, .. })));

    let [mut first, mut second] = [0, 1].map(|me| two().play(&[0, 1], me).unwrap());
    let (_, packet) = first.packets().remove(0);
    for place in 0..packet.len() {
        let mut damaged = packet.clone();
        damaged[place] ^= 1;
        assert!(!second.receive(0, &damaged) && !second.receive(0, &packet[..place]));
    }
    assert!(!second.receive(5, &packet) && second.receive(0, &packet));
}

#[test]
fn a_machine_with_another_protocol_is_named_and_not_waited_for() {
    let body = b"\x01whatever another release says";
    let packet = [&body[..], &xxhash_rust::xxh3::xxh3_64(body).to_le_bytes()[..4]].concat();
    let mut player = builder(2, 9).play(&[0, 1], 0).unwrap();
    assert!(!player.receive(1, &packet));
    let halt = player.advance(|_, _, _| Default::default());
    assert!(matches!(halt, Err(Halt::OtherVersion { machine: 1, version: 1, .. })), "{halt:?}");
    assert_eq!(player.packets().len(), 1, "the other machine must hear of it too");

    let mut host = Table::new(0, [builder(1, 9).spectator(1).play(&[0], 0).unwrap()]);
    host.machines[0].session.receive(1, &packet);
    host.agree([0]);
}
