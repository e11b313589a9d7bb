//! What GGRS does to a game that is not careful, and a session must not.

mod table;

use std::sync::atomic::{AtomicI32, Ordering};

use serde::Serialize;
use table::{Brawl, Table, assert_undisturbed, builder, coin, hero, start};
use tickwright::{Command, Event, World};
use tickwright_ggrs::{Game, Halt, IssueError, Progress, Session};

/// Issues a coin for each player before each of so many calls.
fn pay(table: &mut Table, calls: usize) {
    for _ in 0..calls {
        (0..2).for_each(|me| table.machines[me].session.issue(me, coin(me)).unwrap());
        table.tick();
    }
}

#[test]
fn a_predicted_input_does_not_repeat_its_command() {
    let mut table = Table::of(1, 2, 60, |_, it| it);
    table.play_to(10);
    table.machines[0].session.issue(0, coin(0)).unwrap();
    while table.machines[1].result != Ok(Progress::Over) {
        table.tick();
        assert!(table.machines[1].gold(0) <= 1);
    }
    assert_eq!(table.agree([0, 1]).gold(0), 1);
}

#[test]
fn changing_the_input_delay_neither_repeats_nor_drops_a_command() {
    for (prediction, spectator) in [(8, false), (8, true), (0, false), (0, true)] {
        let player = |me| {
            let options = builder(2, 200).prediction(prediction);
            if spectator && me == 0 { options.spectator(2) } else { options }.play(&[0, 1], me)
        };
        let watcher = spectator.then(|| builder(2, 200).watch(&[0, 1], 0));
        let sessions = [player(0), player(1)].into_iter().chain(watcher).map(Result::unwrap);
        let mut table = Table::new(3, sessions);
        table.play_to(5);
        for (delay, calls) in [(6, 15), (0, 1), (4, 1), (9, 20), (1, 20), (3, 1), (5, 22)] {
            (0..2).for_each(|me| table.machines[me].session.set_input_delay(delay));
            pay(&mut table, calls);
        }
        let machine = table.agree(0..2 + usize::from(spectator));
        assert_eq!((machine.gold(0), machine.gold(1)), (80, 80));
    }
}

#[test]
fn a_new_input_delay_takes_effect() {
    let mut table = Table::new(0, [builder(1, 200).play(&[0], 0).unwrap()]);
    for (paid, delay) in [(1, 7), (2, 0)] {
        table.machines[0].session.set_input_delay(delay);
        table.wait(20);
        table.machines[0].session.issue(0, coin(0)).unwrap();
        for waited in 0..=delay {
            table.tick();
            assert_eq!(table.machines[0].gold(0) == paid, waited == delay);
        }
    }
}

#[test]
fn nothing_is_lost_while_the_prediction_window_is_full() {
    let mut table = Table::of(1, 2, 100, |_, it| it);
    table.play_to(20);
    table.cut = vec![(0, 1), (1, 0)];
    table.wait(20);
    let asked = table.machines[0].asked;
    pay(&mut table, 30);
    assert_eq!(table.machines[0].result, Ok(Progress::Waiting));
    assert_eq!(table.machines[0].asked, asked);
    table.cut.clear();
    assert_eq!(table.agree([0, 1]).gold(0), 30);
}

#[test]
fn a_desync_is_reported_within_a_second_with_or_without_prediction() {
    for (prediction, in_world) in [(0, true), (0, false), (8, true), (8, false)] {
        let session = |me| {
            let (world, game) = start(3, 500);
            let game = Brawl { cheat: (me == 1).then_some((40, in_world)), ..game };
            Session::builder(world, game).prediction(prediction).input_delay(6).play(&[0, 1, 2], me)
        };
        let mut table = Table::new(5, (0..3).map(|me| session(me).unwrap()));
        table.play_to(40);
        let parted_at = table.now;
        table.play_out();
        for machine in &table.machines {
            let Err(Halt::Desync { desync, .. }) = machine.result else {
                panic!("{:?}", machine.result)
            };
            assert!((40..60).contains(&desync.tick) && desync.world == in_world);
            assert!(desync.game || in_world);
            assert!(machine.halted_at.unwrap() < parted_at + 60 && machine.undecided.is_empty());
        }
    }
}

#[test]
fn inputs_of_different_widths_share_a_packet() {
    let session = |me| builder(4, 60).play(&[0, 1, 0, 1], me).unwrap();
    assert_undisturbed(Table::new(1, [0, 1].map(session)).agree([0, 1]), 2);
}

#[test]
fn sparse_saving_and_stalls_load_and_save_one_state_many_times() {
    for sparse in [false, true] {
        let mut table = Table::of(1, 3, 100, |_, it| it.prediction(4).sparse_saving(sparse));
        table.latency = 6;
        table.play_to(20);
        let began = table.now;
        table.play_to(90);
        assert!(table.now - began > 90, "it never stalled");
        assert_undisturbed(table.agree(0..3), 2);
    }
}

#[derive(Clone, Serialize)]
enum Careless {
    /// Reads a counter that is not rolled back, into the world or into itself.
    Leaks {
        into_world: bool,
        seen: i32,
    },
    Steps,
}

impl Game for Careless {
    type Input = Vec<u8>;

    fn tick(&mut self, world: &mut World, _: &[Option<Vec<u8>>]) {
        static CALLS: AtomicI32 = AtomicI32::new(0);
        let calls = CALLS.fetch_add(1, Ordering::Relaxed);
        match self {
            Self::Leaks { .. } if world.tick() != 9 => {}
            Self::Leaks { into_world: true, .. } => {
                _ = world.run(Command::set("Gold", hero(0), calls))
            }
            Self::Leaks { seen, .. } => *seen = calls,
            Self::Steps => _ = world.step(),
        }
    }
}

fn halt_of(game: Careless, input: &[u8]) -> Halt {
    let mut session = Session::builder(start(1, 0).0, game).sync_test(1).unwrap();
    (0..30).find_map(|_| session.advance(|_, _, _| input.into()).err()).unwrap()
}

#[test]
fn a_sync_test_finds_state_that_is_not_rolled_back() {
    for into_world in [false, true] {
        let halt = halt_of(Careless::Leaks { into_world, seen: 0 }, &[]);
        let Halt::NotRepeatable(desync) = halt else { panic!("{halt}") };
        assert_eq!((desync.tick, desync.world, desync.game), (10, into_world, !into_world));
    }
}

#[test]
fn a_game_that_breaks_the_contract_is_told_so() {
    assert_eq!(halt_of(Careless::Steps, &[0; 31]), Halt::WorldMoved);
    assert_eq!(halt_of(Careless::Steps, &[0; 32]), Halt::InputTooLarge);
}

#[test]
fn commands_of_any_length_run_in_player_order_if_the_game_allows_them() {
    let mut table = Table::of(1, 2, 60, |_, it| it);
    for me in [1, 0] {
        let session = &mut table.machines[me].session;
        session.issue(me, Command::spawn("Wisp").named(&format!("{me}").repeat(300))).unwrap();
        session.issue(me, coin(1 - me)).unwrap();
        session.issue(me, Command::set("Gold", hero(me), 99)).unwrap();
        assert!(matches!(session.issue(1 - me, coin(me)), Err(IssueError::NotLocal)));
        assert!(matches!(session.issue(me, Command::spawn("Elf")), Err(IssueError::Refused(_))));
        let long = Command::spawn("Wisp").named(&"a".repeat(1024));
        assert!(matches!(session.issue(me, long), Err(IssueError::TooLarge)));
    }
    let machine = table.agree([0, 1]);
    let world = machine.session.world();
    let named = machine.confirmed.iter().filter_map(|(tick, event)| match event {
        Event::Spawned { entity, .. } => Some((*tick, world.name(*entity)?.to_owned())),
        _ => None,
    });
    assert_eq!(named.collect::<Vec<_>>(), [(12, "0".repeat(300)), (12, "1".repeat(300))]);
    assert_eq!((machine.gold(0), machine.gold(1)), (0, 0));

    let session = &mut table.machines[0].session;
    let backlog = (0..10_000).find_map(|_| session.issue(0, coin(0)).err());
    assert!(matches!(backlog, Some(IssueError::Backlog)));
}
