//! The random choices of one run.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64, run: u64) -> Self {
        let mut rolls = ChaCha8Rng::seed_from_u64(seed);
        rolls.set_stream(run);
        Self(rolls)
    }

    pub fn word(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// From 0 to `bound - 1`, and 0 if there is no such number.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.word()) * bound as u64) >> 32) as usize
    }

    pub fn one_in(&mut self, cases: usize) -> bool {
        self.below(cases) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    pub fn among<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.below(N)]
    }

    /// At least one of the items and at most `most`, as likely a few as many. One may come twice.
    pub fn handful<T: Copy>(&mut self, items: &[T], most: usize) -> Vec<T> {
        let count = (2 << self.below(6)).min(most);
        if count >= items.len() && self.one_in(2) {
            return items.to_vec();
        }
        (0..=self.below(count)).filter_map(|_| self.pick(items)).collect()
    }
}
