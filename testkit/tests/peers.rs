//! Random rules between simulated peers, and between a server and its clients.

use tickwright_testkit::{PeerTally, simulate_peers};

fn simulate(seeds: std::ops::Range<u64>) -> PeerTally {
    let mut tally = PeerTally::default();
    for seed in seeds {
        // Shown only on a failure, and so names the seed of a panic too.
        println!("seed {seed}");
        simulate_peers(seed, &mut tally).unwrap_or_else(|failure| panic!("{failure}"));
    }
    tally
}

#[test]
fn every_machine_ends_as_an_undisturbed_run_does() {
    let tally = simulate(0..10);
    let PeerTally { rollbacks, late_joins, cancelled, late_events, .. } = tally;
    let PeerTally { accepted, rejected, orphaned, restores, .. } = tally;
    let reached =
        [rollbacks, late_joins, cancelled, late_events, accepted, rejected, orphaned, restores];
    assert!(reached.iter().all(|&count| count >= 10), "{tally:?}");
}

#[test]
fn a_seed_gives_the_same_simulation_again() {
    assert_eq!(simulate(5..6), simulate(5..6));
}

/// `SEEDS=100..5000 cargo test --release -p tickwright-testkit --test peers -- --ignored`
#[test]
#[ignore = "a longer run"]
fn many_seeds() {
    let seeds = std::env::var("SEEDS").unwrap_or("0..2000".into());
    let (first, end) = seeds.split_once("..").expect("SEEDS is a range, such as 100..5000");
    println!("{:?}", simulate(first.parse().unwrap()..end.parse().unwrap()));
}
