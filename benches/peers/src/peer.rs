//! The crowd's workloads, for any peer that can tick a crowd and copy it.

use std::hint::black_box;

use tickwright_workloads::Workload;
use tickwright_workloads::plan::{Plan, ROLLBACK};

/// A crowd in a peer's own terms.
pub trait Peer {
    /// All that a rollback would need of one tick.
    type Saved: Default;

    /// Entities without effects.
    fn spawn(plan: Plan) -> Self;

    /// Simulates the tick with this number.
    fn tick(&mut self, tick: u64);

    /// A member's current values.
    fn values(&self, member: usize) -> [f64; 8];

    /// Overwrites an earlier copy, reusing its memory where the peer's types allow.
    fn save(&mut self, saved: &mut Self::Saved);
}

/// One tick an iteration.
pub struct Ticks<P> {
    peer: P,
    plan: Plan,
    tick: u64,
}

impl<P: Peer> Ticks<P> {
    pub fn new(plan: Plan) -> Self {
        let peer = P::spawn(plan);
        let mut ticks = Self { peer, plan, tick: 0 };
        ticks.run(Plan::READY);
        ticks
    }
}

impl<P: Peer> Workload for Ticks<P> {
    fn run(&mut self, iterations: u64) {
        for _ in 0..iterations {
            self.tick += 1;
            self.peer.tick(self.tick);
        }
    }

    fn check(&mut self) {
        for member in 0..self.plan.size {
            let expected = self.plan.values(self.tick, member).map(f64::from);
            assert_eq!(self.peer.values(member), expected, "member {member}");
        }
    }
}

/// Nine ticks and nine copies an iteration. The peer is spared the restoring and the checksums.
pub struct Copies<P: Peer> {
    ticks: Ticks<P>,
    history: Vec<P::Saved>,
}

impl<P: Peer> Copies<P> {
    pub fn new(plan: Plan) -> Self {
        Self {
            ticks: Ticks::new(plan),
            history: (0..=ROLLBACK).map(|_| P::Saved::default()).collect(),
        }
    }
}

impl<P: Peer> Workload for Copies<P> {
    fn run(&mut self, iterations: u64) {
        for _ in 0..iterations {
            for saved in &mut self.history {
                self.ticks.run(1);
                self.ticks.peer.save(saved);
                black_box(saved);
            }
        }
    }

    fn check(&mut self) {
        self.ticks.check();
    }
}
