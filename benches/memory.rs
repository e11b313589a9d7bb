//! Asserts that long runs need no more memory than short ones.

use tickwright::World;
use tickwright_workloads::arena::{self, Bots};
use tickwright_workloads::plan::Style;
use tickwright_workloads::{Rollback, Verify, Workload, growth};

/// What a run ten times as long may add to the peak, for buffers that find their size late.
const SLACK: f64 = 1.1;

/// An hour at 60 Hz.
const HOUR: u64 = 216_000;

fn main() {
    flat("ten million spawns and despawns", 100_000, |ticks| play(|| growth::spawns(1_000), ticks));
    flat("an hour with a rollback at every tick", HOUR, |ticks| {
        play(|| Rollback::new(Style::Game, 100), ticks)
    });
    flat("ten hours of the arena with a checkpoint at every tick", 10 * HOUR, fight);
    flat("verifying ten hours of the arena", 10 * HOUR, |ticks| {
        let mut replay = Verify::new(ticks as usize);
        allocation_counter::measure(|| replay.run(1)).bytes_max
    });
}

fn fight(ticks: u64) -> u64 {
    let rules = arena::rules();
    let (mut world, mut bots) = (World::new(&rules), Bots::new(&rules, 1));
    let heap = allocation_counter::measure(|| {
        for _ in 0..ticks {
            bots.play(&mut world);
            world.step();
            world.checkpoint();
        }
    });
    world.validate().unwrap();
    heap.bytes_max
}

/// `peak` gives the most bytes that a run of some length held at once.
fn flat(name: &str, length: u64, peak: impl Fn(u64) -> u64) {
    let (short, long) = (peak(length / 10), peak(length));
    println!("{name}: a peak of {long} bytes, against {short} for a tenth of it");
    assert!(long as f64 <= short as f64 * SLACK, "memory grows with the length of the run");
}

fn play<W: Workload>(build: impl FnOnce() -> W, iterations: u64) -> u64 {
    let mut workload = None;
    let heap = allocation_counter::measure(|| workload.insert(build()).run(iterations));
    workload.unwrap().check();
    heap.bytes_max
}
