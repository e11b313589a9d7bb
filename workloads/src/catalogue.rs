//! Every timed workload by name.

use super::plan::Pace::{AllFire, Churn, Idle};
use super::plan::Plan;
use super::plan::Style::{Bare, Game};
use super::{
    Arena, Buff, Checkpoints, Crowd, Dependent, Duels, MATCH, Opening, RecordedDuels, Rollback,
    Serving, Verify, Workload, growth, lists, scenarios, tables,
};

/// A workload, and the sizes at which it is timed.
pub struct Entry {
    /// What the benchmarks call it.
    pub name: &'static str,
    /// Smallest first.
    pub sizes: &'static [usize],
    /// Sets it up at a size.
    pub build: fn(usize) -> Box<dyn Workload>,
}

macro_rules! entries {
    ($($name:literal, $sizes:expr, $build:expr;)*) => {
        &[$(Entry { name: $name, sizes: &$sizes, build: |size| Box::new($build(size)) }),*]
    };
}

const CROWDS: [usize; 3] = [1_000, 10_000, 100_000];

/// Every timed workload.
pub const CATALOGUE: &[Entry] = entries! {
    "game_churn", CROWDS, |size| Crowd::new(Plan { pace: Churn, style: Game, size });
    "game_all_fire", CROWDS, |size| Crowd::new(Plan { pace: AllFire, style: Game, size });
    "game_rollback", CROWDS, |size| Rollback::new(Game, size);
    "unused_rules", CROWDS, |size| Crowd::with_unused_rules(Plan { pace: Churn, style: Game, size });
    "idle", CROWDS, |size| Crowd::new(Plan { pace: Idle, style: Bare, size });
    "churn", CROWDS, |size| Crowd::new(Plan { pace: Churn, style: Bare, size });
    "all_fire", CROWDS, |size| Crowd::new(Plan { pace: AllFire, style: Bare, size });
    "rollback", CROWDS, |size| Rollback::new(Bare, size);
    "buff", [1], |_| Buff::default();
    "dependent", [1], |_| Dependent::default();
    "arena", [MATCH], Arena::new;
    "verify", [MATCH], Verify::new;
    "simulate", [10], Duels::new;
    "verify_duels", [10], RecordedDuels::new;
    "checkpoint", [1_000, 100_000], Checkpoints::new;
    "restore", CROWDS, Opening::restore;
    "migrate", CROWDS, Opening::migrate;
    "serve", [1_000, 10_000], Serving::new;
    "serve_clients", [1_000, 10_000], Serving::with_clients;
    "send", [1_000, 100_000], growth::send;
    "broadcast", [1_000, 100_000], growth::broadcast;
    "request", [1_000, 100_000], growth::request;
    "spawns", [1_000, 100_000], growth::spawns;
    "wide_rules", [500, 5_000], growth::wide_rules;
    "load", [1_000, 10_000], growth::load;
    "import", [500, 5_000], tables::import;
    "effects_on_one", [100, 1_000], growth::effects_on_one;
    "live_effects_on_one", [100, 1_000], growth::live_effects_on_one;
    "grouped_effects_on_one", [100, 1_000], growth::grouped_effects_on_one;
    "effects_taken_at_random", [100, 1_000], growth::effects_taken_at_random;
    "aura_change", [10_000, 100_000], growth::aura_change;
    "aura_life", [10_000, 100_000], growth::aura_life;
    "expiries", [10_000, 100_000], growth::expiries;
    "entity_chain", [1_000, 10_000], growth::entity_chain;
    "attribute_chain", [1_000, 10_000], growth::attribute_chain;
    "minions", [1_000, 10_000], lists::minions;
    "summons", [1_000, 10_000], lists::summons;
    "relink", [1_000, 10_000], lists::relink;
    "draw", [1_000, 10_000], lists::draw;
    "shuffle", [1_000, 10_000], lists::shuffle;
    "run_entities", [1_000, 10_000], scenarios::run_entities;
    "test_entities", [100, 1_000], scenarios::test_entities;
    "test_tags", [100, 1_000], scenarios::test_tags;
    "test_abilities", [500, 5_000], scenarios::test_abilities;
};
