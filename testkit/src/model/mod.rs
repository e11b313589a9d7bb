//! A naive reference model of the whole rules language.
//!
//! It shares no logic with the kernel but `exp`, `ln`, and `pow` with an exponent that is not whole.
//! It has its own arithmetic, expression parser and reading of the TOML. It looks
//! everything up by name, keeps no index or journal, and recomputes the whole world at each settling.
//!
//! It is a test oracle, not a runtime. It assumes that its rules are valid and may panic on others, and it knows
//! neither curve files, the game's functions, nor the game's policy on features.

mod abilities;
mod actions;
mod applying;
mod channels;
mod commits;
mod copying;
mod cycles;
mod describe;
mod effects;
mod entities;
mod eval;
mod expand;
mod expr;
mod features;
mod graph;
mod inputs;
mod jobs;
mod links;
mod messages;
mod number;
mod parser;
mod paths;
mod player;
mod possible;
mod queues;
mod rules;
mod script;
mod settle;
mod stacking;
mod state;
mod turns;

pub use paths::PATHS;
pub use player::Failure;
pub use rules::{ReadError, Rules};
pub use script::{Action, Scenario};
pub use state::{Event, Model, Root};
