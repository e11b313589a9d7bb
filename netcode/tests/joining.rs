//! Players come into a match that is under way, and the others' games do nothing about it.

mod table;

use std::fs::File;

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use serde::{Deserialize, Serialize};
use table::{Brawl, Machine, Table, builder, coin, start};
use tickwright::{Command, Rules, World};
use tickwright_ggrs::{Game, Halt, Progress, Session, SessionBuilder};
use tickwright_replay::Player;

/// A machine that has only the rules: its own world and game must not count.
fn blank(rules: &str) -> SessionBuilder<Brawl> {
    Session::builder(World::new(&Rules::parse(rules).unwrap()), start(0, 0).1).patience(30)
}

fn joiner(players: usize, me: usize) -> Machine {
    Machine::new(blank(table::RULES).join(&Vec::from_iter(0..players), me).unwrap())
}

/// The first machines of so many play, and the rest are late.
fn begun(seed: u64, present: usize, players: usize, last_tick: u64) -> Table {
    let options = || (present..players).fold(builder(players, last_tick), SessionBuilder::late);
    let session = |me| options().patience(30).play(&Vec::from_iter(0..players), me).unwrap();
    Table::new(seed, (0..present).map(session))
}

fn plays(machine: &Machine) -> bool {
    machine.result == Ok(Progress::Advanced)
}

#[test]
fn a_late_player_joins_either_kind_of_match_and_records_its_part() {
    for (prediction, sparse) in [(8, false), (8, true), (0, false)] {
        let options =
            |it: SessionBuilder<_>| it.prediction(prediction).sparse_saving(sparse).late(2);
        let session = |me| options(builder(3, 130)).play(&[0, 1, 2], me).unwrap();
        let mut table = Table::new(1, [0, 1].map(session));
        table.play_to(40);
        let file = tempfile::NamedTempFile::new().unwrap();
        let late = options(blank(table::RULES)).record(file.reopen().unwrap());
        table.machines.push(Machine::new(late.join(&[0, 1, 2], 2).unwrap()));
        for _ in 0..30 {
            (0..3).for_each(|me| table.machines[me].session.issue(me, coin(me)).unwrap());
            table.tick();
        }
        let machine = table.agree(0..3);
        assert!(matches!(machine.session.game().absences[..], [0, 0, 40..=100]));
        assert_eq!([0, 1, 2].map(|player| machine.gold(player)), [30; 3]);

        let (world, _) = table.machines.remove(2).session.finish().unwrap();
        let verified = Player::new(File::open(&file).unwrap()).unwrap().verify().unwrap();
        assert_eq!((verified.last_tick, verified.checksum), (130, world.checksum()));
    }
}

#[test]
fn a_dropped_player_returns_with_one_call() {
    let mut table = begun(1, 3, 3, 200);
    table.play_to(20);
    // The drop cuts this command short, which must not spoil those after the return.
    table.machines[2].session.issue(2, Command::spawn("Wisp").named(&"a".repeat(900))).unwrap();
    table.wait(8);
    table.machines[2].is_down = true;
    table.play_to(70);
    table.machines[2].is_down = false;
    table.until(|machines| machines[2].result.is_err());
    assert_eq!(table.machines[2].result, Err(Halt::Dropped));

    table.machines[2].session.rejoin();
    table.machines[2].session.issue(2, coin(2)).unwrap();
    table.tick();
    let machine = table.agree(0..3);
    assert!(matches!(machine.session.game().absences[..], [0, 0, 40..=130]));
    assert_eq!(machine.gold(2), 1);
}

#[test]
fn a_player_who_was_cut_off_and_played_on_alone_gives_that_up() {
    let mut table = begun(1, 2, 2, 200);
    table.play_to(20);
    table.cut = vec![(0, 1), (1, 0)];
    table.play_to(60);
    assert!(table.machines[1].session.game().absences[0] > 0);
    table.machines[1].session.rejoin();
    table.wait(40);
    assert_eq!(table.machines[1].result, Ok(Progress::Gathering));
    table.cut.clear();
    assert!(matches!(table.agree([0, 1]).session.game().absences[..], [0, 60..=160]));
}

#[test]
fn a_machine_that_crashes_joins_again_before_it_has_been_missed() {
    let mut table = begun(1, 3, 3, 220);
    table.play_to(20);
    for _ in 0..2 {
        table.machines[1] = joiner(3, 1);
        table.until(|machines| plays(&machines[1]));
        table.wait(15);
    }
    assert!(matches!(table.agree(0..3).session.game().absences[..], [0, 1..=150, 0]));
}

#[test]
fn the_others_play_on_while_a_large_state_is_sent() {
    let mut dice = ChaCha8Rng::seed_from_u64(1);
    let (mut world, game) = start(2, 250);
    for _ in 0..200 {
        let name: String = (0..60).map(|_| format!("{:x}", dice.next_u64())).collect();
        world.spawn_with(Command::spawn("Wisp").named(&name)).unwrap();
    }
    assert!(world.snapshot().len() > 150_000);
    let mut table =
        Table::new(1, [Session::builder(world, game).late(1).play(&[0, 1], 0).unwrap()]);
    table.machines.push(joiner(2, 1));
    table.until(|machines| machines[1].restored.is_some());
    assert!(table.now > 25 && table.machines[0].session.confirmed_tick() == table.now);
    assert!(table.agree([0, 1]).session.game().absences[1] < 150);
}

#[test]
fn a_join_outlives_the_loss_of_any_machine_at_any_moment() {
    for (round, moment) in (0..70).step_by(5).enumerate() {
        let lost = round % 3;
        let mut table = begun(moment, 2, 3, 170);
        table.play_to(10);
        table.machines.push(joiner(3, 2));
        table.wait(moment);
        table.machines[lost].is_down = true;
        let machine = table.agree((0..3).filter(|&it| it != lost));
        assert!(lost == 2 || machine.session.game().absences[2] < 150, "{moment}");
    }
}

#[test]
fn several_players_join_at_once() {
    for seed in 0..6 {
        let mut table = begun(seed, 2, 5, 140);
        table.play_to(seed * 3);
        for me in 2..5 {
            table.machines.push(joiner(5, me));
            table.wait(seed * 2);
        }
        let absences = &table.agree(0..5).session.game().absences;
        assert!(matches!(absences[..], [0, 0, ..120, ..120, ..120]), "{seed}: {absences:?}");
    }
}

#[test]
fn any_run_of_crashes_pauses_and_returns_ends_in_agreement() {
    for seed in 0..2 {
        let mut dice = ChaCha8Rng::seed_from_u64(seed);
        let mut table = begun(seed, 4, 4, 220);
        table.play_to(1);
        let mut wakes = [0; 4];
        while table.machines[0].session.confirmed_tick() < 200 {
            let (me, is_early) = (1 + dice.next_u32() as usize % 3, table.now < 200);
            match dice.next_u32() % 60 {
                0 if is_early => table.machines[me] = joiner(4, me),
                1 if is_early => wakes[me] = table.now + dice.next_u64() % 60,
                2 if is_early => table.machines[0].session.disconnect(me),
                3..10 => table.machines[me].session.issue(me, coin(me)).unwrap(),
                _ => {}
            }
            table.tick();
            for (machine, wakes) in table.machines.iter_mut().zip(wakes).skip(1) {
                machine.is_down = table.now < wakes;
                if machine.result == Err(Halt::Dropped) {
                    machine.session.rejoin();
                    machine.result = Ok(Progress::Gathering);
                }
            }
            let halt = table.machines.iter().position(|it| it.result.is_err());
            assert_eq!(halt.map(|me| (me, &table.machines[me].result)), None, "seed {seed}");
        }
        table.machines.iter_mut().for_each(|machine| machine.is_down = false);
        table.agree(0..4);
    }
}

#[test]
fn a_banned_player_is_refused_by_all() {
    let mut table = begun(1, 3, 3, 120);
    table.play_to(20);
    table.machines[0].session.ban(2);
    table.until(|machines| machines[2].result.is_err());
    table.cut = vec![(0, 2), (2, 0)];
    table.machines[2] = joiner(3, 2);
    table.agree([0, 1]);
    assert_eq!(
        (&table.machines[2].result, table.machines[2].restored),
        (&Err(Halt::Dropped), None)
    );
}

#[test]
fn a_joiner_that_does_not_fit_is_told_why_and_disturbs_nobody() {
    let other_rules = blank(&table::RULES.replace("0.7", "0.8")).join(&[0, 1, 2], 2);
    let other_players = blank(table::RULES).join(&[1, 0, 2], 2);
    for (has_other_rules, session) in [(true, other_rules), (false, other_players)] {
        let mut table = begun(1, 2, 3, 60);
        table.machines.push(Machine::new(session.unwrap()));
        assert_eq!(table.agree([0, 1]).session.game().absences, [0, 0, 60]);
        match table.machines[2].result {
            Err(Halt::OtherRules { .. }) => assert!(has_other_rules),
            Err(Halt::OtherStart { .. }) => assert!(!has_other_rules),
            ref other => panic!("{other:?}"),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "type")]
enum Tagged {
    State,
}

impl Game for Tagged {
    type Input = ();

    fn tick(&mut self, _: &mut World, _: &[Option<()>]) {}
}

#[test]
fn a_game_that_cannot_be_read_back_cannot_join() {
    let options = || Session::builder(start(0, 0).0, Tagged::State).late(1);
    let mut sessions = [options().play(&[0, 1], 0), options().join(&[0, 1], 1)].map(Result::unwrap);
    let halted = [0, 1].into_iter().cycle().take(40).find_map(|me| {
        let result = sessions[me].advance(|_, _, _| ());
        for (to, packet) in sessions[me].packets() {
            sessions[to].receive(me, &packet);
        }
        Some((me, result.err()?))
    });
    assert!(matches!(halted, Some((1, Halt::CannotJoin { .. }))), "{halted:?}");
}
