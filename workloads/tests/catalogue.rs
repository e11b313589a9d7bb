//! The benchmarks compute what they claim to, so that none rots between runs.

use tickwright_workloads::CATALOGUE;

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
