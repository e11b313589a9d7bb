//! The kernel's promises, one to a file, each checked on random rule sets and scripts.
//!
//! `TICKWRIGHT_CASES` sets how many cases each test plays, and `TICKWRIGHT_SEED` the first seed.
//! With `TICKWRIGHT_SHRINK=0`, a case that fails is printed whole, at once.

mod additive_bias;
mod agrees_with_model;
mod cases;
mod checksum;
mod corners;
mod effects_leave_no_trace;
mod every_command;
mod features_leave_no_trace;
mod migration;
mod model_form;
mod old_results;
mod order_does_not_matter;
mod powers;
mod replay;
mod rewind;
mod scenarios;
mod seldom_met;
mod settling;
mod shortcuts;
mod side_by_side;
mod snapshot;
mod unused_names;
