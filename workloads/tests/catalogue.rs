//! The benchmarks compute what they claim to, so that none rots between runs.

use tickwright_workloads::{CATALOGUE, Serving};

#[test]
fn every_workload_ends_with_the_right_values() {
    for entry in CATALOGUE {
        println!("{}", entry.name);
        let mut workload = (entry.build)(entry.sizes[0].min(100));
        for iterations in [1, 11] {
            workload.run(iterations);
            workload.check();
        }
    }
}

#[test]
fn a_client_gets_few_bytes() {
    let (join, all) = Serving::new(1_000).traffic(None);
    let (_, some) = Serving::new(1_000).traffic(Some(50));
    assert!(join <= 40_000 && all <= 30_000 && some <= 2_000, "{join} {all} {some}");
}
