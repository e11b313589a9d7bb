//! Opening a snapshot of the crowd, under its own rules and under a patch.

use tickwright::{Entity, Rules, World};

use super::plan::{Pace, Plan, Style};
use super::{Crowd, Workload, crowd_rules};

/// `restore` and `migrate`: opens one snapshot of the `game_churn` crowd in each iteration.
pub struct Opening {
    saved: World,
    snapshot: Vec<u8>,
    patch: Option<Rules>,
    opened: Option<World>,
}

impl Opening {
    /// Under the same rules.
    pub fn restore(size: usize) -> Self {
        let saved = Crowd::new(plan(size)).into_world();
        Self { snapshot: saved.snapshot(), saved, patch: None, opened: None }
    }

    /// Under a patch that reaches every entity.
    pub fn migrate(size: usize) -> Self {
        let patch = Rules::parse(&crowd_rules::patched(plan(size))).unwrap();
        Self { patch: Some(patch), ..Self::restore(size) }
    }
}

fn plan(size: usize) -> Plan {
    Plan { pace: Pace::Churn, style: Style::Game, size }
}

impl Workload for Opening {
    fn run(&mut self, iterations: u64) {
        for _ in 0..iterations {
            self.opened = Some(match &self.patch {
                None => World::restore(self.saved.rules(), &self.snapshot).unwrap(),
                Some(patch) => World::migrate(patch, &self.snapshot).unwrap().0,
            });
        }
    }

    fn check(&mut self) {
        let Some(opened) = &self.opened else { return };
        if self.patch.is_none() {
            return assert_eq!(opened.checksum(), self.saved.checksum());
        }
        let after = |entity: Entity| {
            let agility = opened.get(entity, "Agility").unwrap().to_int();
            (opened.get(entity, "Health"), opened.stacks(entity, "Venom"), agility)
        };
        for entity in self.saved.entities() {
            let agility = 10 + 5 * self.saved.stacks(entity, "Buff0") as i32;
            assert_eq!(after(entity), (self.saved.get(entity, "Health"), 1, agility));
        }
    }
}
