//! What a game's rules need beside values, for the peers that have only values.

use tickwright_workloads::plan::{Plan, Style};

/// One member's stacks and tags, and whether it still has the effect that lasts until Health is gone.
#[derive(Clone, Copy)]
pub struct Status {
    stacks: [u8; 4],
    tags: u8,
    alive: bool,
}

impl Status {
    /// One for each member, or none under bare rules.
    pub fn of_all(plan: Plan) -> Vec<Self> {
        let count = if plan.style == Style::Game { plan.size } else { 0 };
        vec![Self { stacks: [0; 4], tags: 0, alive: true }; count]
    }

    /// A buff has expired and is applied again.
    pub fn renew(&mut self, buff: usize) {
        self.stacks[buff] = 1;
        self.tags |= 1 << buff;
    }

    pub fn hurt_to(&mut self, health: f32) {
        self.alive &= health > 0.0;
    }

    pub fn check(&self) {
        assert_eq!((self.stacks, self.tags, self.alive), ([1; 4], 0b1111, true));
    }
}
