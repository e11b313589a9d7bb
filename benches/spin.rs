//! Runs one workload and little else, for a profiler: `spin NAME SIZE ITERATIONS`.

use std::{env, error::Error, time::Instant};

use tickwright_workloads::{CATALOGUE, Workload};

fn main() -> Result<(), Box<dyn Error>> {
    let names: Vec<_> = CATALOGUE.iter().map(|entry| entry.name).collect();
    let usage = format!("usage: spin NAME SIZE ITERATIONS, where NAME is {}", names.join(", "));
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [name, size, iterations] = &arguments[..] else { return Err(usage.into()) };
    let entry = CATALOGUE.iter().find(|entry| entry.name == name).ok_or(usage)?;
    let iterations: u32 = iterations.parse()?;

    let mut workload = (entry.build)(size.parse()?);
    let start = Instant::now();
    measured(&mut *workload, iterations.into());
    println!("{name} at {size}: {:.2?} an iteration", start.elapsed() / iterations.max(1));
    workload.check();
    Ok(())
}

/// A name for callgrind's `--toggle-collect`, which leaves out the setting up and the check.
#[inline(never)]
fn measured(workload: &mut dyn Workload, iterations: u64) {
    workload.run(iterations);
}
