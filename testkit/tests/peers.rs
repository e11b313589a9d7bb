//! Random rules between simulated peers, and between a server and its clients.

use std::ops::Range;

use tickwright_testkit::{PeerFailure, PeerTally, simulate_peers, simulate_secrets};

type Simulation = fn(u64, &mut PeerTally) -> Result<(), PeerFailure>;

fn simulate(simulation: Simulation, seeds: Range<u64>) -> PeerTally {
    let (mut tally, mut failures) = (PeerTally::default(), Vec::new());
    for seed in seeds {
        // Shown only on a failure, and so names the seed of a panic too.
        println!("seed {seed}");
        failures.extend(simulation(seed, &mut tally).err().map(|failure| failure.to_string()));
    }
    println!("{tally:?}");
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    tally
}

#[test]
fn every_machine_ends_as_an_undisturbed_run_does() {
    let tally = simulate(simulate_peers, 0..10);
    let PeerTally { rollbacks, late_joins, cancelled, late_events, .. } = tally;
    let PeerTally { accepted, rejected, orphaned, restores, .. } = tally;
    let reached =
        [rollbacks, late_joins, cancelled, late_events, accepted, rejected, orphaned, restores];
    assert!(reached.iter().all(|&count| count >= 10), "{tally:?}");
}

#[test]
fn a_client_gets_all_that_it_may_see_and_not_a_bit_more() {
    let tally = simulate(simulate_secrets, 0..12);
    let PeerTally { late_joins, reloads, restores, turns, accepted, .. } = tally;
    assert!([late_joins, reloads, restores, turns, accepted].iter().all(|&count| count >= 2));
    let PeerTally { partial_lists, partial_cues, hidden_causes, summons, .. } = tally;
    assert!([partial_lists, partial_cues, hidden_causes, summons].iter().all(|&count| count >= 2));
    assert!(3 * tally.filtered > tally.views, "many views must lack something");
    assert!(3 * tally.secret_twins > tally.twins, "many twins must differ in a secret");
    assert!(tally.secret_ticks > 3 * tally.twins, "and go on so for a while");
}

#[test]
fn a_seed_gives_the_same_simulation_again() {
    assert_eq!(simulate(simulate_peers, 5..6), simulate(simulate_peers, 5..6));
}

fn many_seeds() -> Range<u64> {
    let seeds = std::env::var("SEEDS").unwrap_or("0..2000".into());
    let (first, end) = seeds.split_once("..").expect("SEEDS is a range, such as 100..5000");
    first.parse().unwrap()..end.parse().unwrap()
}

/// `SEEDS=100..5000 cargo test --release -p tickwright-testkit --test peers -- --ignored`
#[test]
#[ignore = "a longer run"]
fn many_peers() {
    simulate(simulate_peers, many_seeds());
}

#[test]
#[ignore = "a longer run"]
fn many_secrets() {
    simulate(simulate_secrets, many_seeds());
}
