//! Spectators see the players' match, and never hold it up.

mod table;

use table::{Machine, Table, assert_undisturbed, builder};
use tickwright_ggrs::{Halt, Progress};

/// Machines 0 and 1 play, and 2 watches through 0.
fn watched(last_tick: u64, patience: u64) -> Table {
    let options = || builder(2, last_tick).patience(patience);
    let sessions = [
        options().spectator(2).play(&[0, 1], 0),
        options().play(&[0, 1], 1),
        options().watch(&[0, 1], 0),
    ];
    Table::new(1, sessions.map(Result::unwrap))
}

#[test]
fn spectators_follow_either_kind_of_match() {
    for prediction in [0, 8] {
        let player =
            |me| builder(2, 150).prediction(prediction).spectator(me + 2).play(&[0, 1], me);
        let spectator = |host| builder(2, 150).watch(&[0, 1], host);
        let sessions = [player(0), player(1), spectator(0), spectator(1)];
        let mut table = Table::new(2, sessions.map(Result::unwrap));
        assert_undisturbed(table.agree(0..4), 2);
        assert_eq!((table.machines[2].cancelled, table.machines[2].asked), (0, 0));
    }
}

#[test]
fn a_spectator_and_its_host_outlive_one_another() {
    for (down, expected) in [(0, Err(Halt::HostLost)), (1, Ok(Progress::Over))] {
        let host = builder(1, 300).spectator(1).play(&[0], 0);
        let mut table = Table::new(1, [host, builder(1, 300).watch(&[0], 0)].map(Result::unwrap));
        table.play_to(20);
        table.machines[down].is_down = true;
        table.play_out();
        assert_eq!(table.machines[1 - down].result, expected);
    }
}

#[test]
fn a_spectator_who_never_connects_costs_the_players_no_time() {
    let (mut awaited, mut alone) = (watched(60, 120), Table::of(1, 2, 60, |_, it| it));
    awaited.machines[2].is_down = true;
    for table in [&mut awaited, &mut alone] {
        (table.latency, table.loss) = (0, 0);
        assert_undisturbed(table.agree([0, 1]), 2);
    }
    assert_eq!(awaited.now, alone.now);
}

#[test]
fn a_spectator_who_connects_late_sees_the_match_from_its_start() {
    let mut table = watched(500, 30);
    table.machines[2].is_down = true;
    table.play_to(400);
    table.machines[2].is_down = false;
    assert_undisturbed(table.agree([2, 0, 1]), 2);
}

#[test]
fn a_spectator_may_pause_for_as_long_as_the_patience_and_catches_up() {
    for (pause, patience) in [(65, 120), (100, 120), (380, 400)] {
        let mut table = watched(pause + 170, patience);
        table.play_to(30);
        table.machines[2].is_down = true;
        table.wait(pause);
        assert!(table.machines[0].session.confirmed_tick() > pause * 3 / 4);
        table.machines[2].is_down = false;
        table.wait(120);
        let [host, spectator] = [0, 2].map(|it| table.machines[it].session.confirmed_tick());
        assert!(host - spectator < 25, "{host} {spectator}");
        assert_undisturbed(table.agree([2, 0, 1]), 2);
    }
}

#[test]
fn a_spectator_who_pauses_for_longer_is_dropped_and_may_rejoin() {
    let mut table = watched(200, 30);
    table.play_to(30);
    table.machines[2].is_down = true;
    table.wait(50);
    table.machines[2].is_down = false;
    table.until(|machines| machines[2].result.is_err());
    assert_eq!(table.machines[2].result, Err(Halt::Dropped));
    table.machines[2].session.rejoin();
    table.tick();
    assert_undisturbed(table.agree(0..3), 2);
    assert!(table.machines[2].restored > Some(60));
}

#[test]
fn a_spectator_may_join_with_the_present_state_unless_it_is_banned() {
    for is_banned in [false, true] {
        let mut table = watched(120, 30);
        table.machines[2].is_down = true;
        table.play_to(60);
        if is_banned {
            table.machines[0].session.ban(2);
        }
        let mut session = builder(2, 0).watch(&[0, 1], 0).unwrap();
        session.rejoin();
        table.machines[2] = Machine::new(session);
        table.agree(0..3 - usize::from(is_banned));
        assert_eq!(table.machines[2].result == Err(Halt::Dropped), is_banned);
        assert_eq!(table.machines[2].restored.is_none(), is_banned);
    }
}
