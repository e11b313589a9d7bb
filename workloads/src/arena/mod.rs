//! The rule set in `examples/arena`, and seeded bots that play it.

mod bots;
mod player;
mod roster;

pub use bots::Bots;
use tickwright::Rules;

/// The folder that holds the rules.
pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/arena");

/// Loads the rules.
///
/// # Panics
///
/// If they have been edited so that they do not load.
pub fn rules() -> Rules {
    Rules::load(FOLDER).unwrap_or_else(|error| panic!("{error}"))
}
