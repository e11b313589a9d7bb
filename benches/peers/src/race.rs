//! Times contestants in alternating rounds, so that a noisy machine slows them all alike.

use std::time::{Duration, Instant};

use tickwright_workloads::Workload;

use crate::report::Figure;

/// How long a contestant runs in a round, if one iteration is shorter.
const TURN: Duration = Duration::from_millis(60);

/// A label, and the work to time under it.
pub type Contestant = (&'static str, Box<dyn Workload>);

pub fn enter(label: &'static str, workload: impl Workload + 'static) -> Contestant {
    (label, Box::new(workload))
}

/// The median time of an iteration for each contestant, and the median of the second's time over the
/// first's within a round: the machine's load changes far less there than between two medians' rounds.
///
/// Panics if a contestant ends with wrong values.
pub fn race<const N: usize>(rounds: u16, mut contestants: [Contestant; N]) -> ([Figure; N], f64) {
    let turns = contestants.each_mut().map(|(_, work)| iterations_in_a_turn(&mut **work));
    let mut times: [Vec<f64>; N] = std::array::from_fn(|_| Vec::new());
    for round in 0..usize::from(rounds) {
        for place in (0..N).map(|place| (place + round) % N) {
            let (work, iterations) = (&mut *contestants[place].1, turns[place]);
            // The one before has filled the processor's caches with its own state.
            work.run(iterations / 3);
            times[place].push(time(work, iterations).as_secs_f64() / iterations as f64);
        }
    }
    let mut ratios: Vec<_> =
        times[1].iter().zip(&times[0]).map(|(second, first)| second / first).collect();
    let figures = std::array::from_fn(|place| {
        let (label, work) = &mut contestants[place];
        work.check();
        Figure::new(label, median(&mut times[place]), "s")
    });
    (figures, median(&mut ratios))
}

fn iterations_in_a_turn(work: &mut dyn Workload) -> u64 {
    let mut iterations = 1;
    loop {
        let taken = time(work, iterations);
        if taken >= TURN / 2 {
            return (iterations as f64 * TURN.div_duration_f64(taken)).ceil() as u64;
        }
        iterations *= 2;
    }
}

fn time(work: &mut dyn Workload, iterations: u64) -> Duration {
    let start = Instant::now();
    // Counting would slow the contestants that allocate most.
    allocation_counter::opt_out(|| work.run(iterations));
    start.elapsed()
}

fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}
