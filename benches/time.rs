//! Times every workload of the catalogue at each of its sizes.

use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use tickwright_workloads::CATALOGUE;

fn catalogue(criterion: &mut Criterion) {
    for entry in CATALOGUE {
        let mut group = criterion.benchmark_group(entry.name);
        group.sampling_mode(SamplingMode::Flat);
        for &size in entry.sizes {
            // Built only if the filter picks it.
            let mut workload = None;
            group.bench_function(BenchmarkId::from_parameter(size), |bencher| {
                let workload = workload.get_or_insert_with(|| (entry.build)(size));
                bencher.iter_custom(|iterations| {
                    let start = Instant::now();
                    workload.run(iterations);
                    start.elapsed()
                });
            });
            workload.iter_mut().for_each(|workload| workload.check());
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2));
    targets = catalogue
}
criterion_main!(benches);
