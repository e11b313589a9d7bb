//! Reads the tables that the rules name.
//!
//! 1. `formats` turns a file into rows of cells, and the `shelf` keeps them for all who ask.
//! 2. `curves` rewrites a curve's `file` as `points`, from a row (`across`) or a column (`down`).
//! 3. `import` writes the rows of a table as a [transcript](super::transcript) in TOML.
//!
//! So nothing later can tell what came from a table, and stored rules need none. Where a file can
//! mean two things it is refused, and the message names the key that settles it.

mod across;
mod columns;
mod curves;
mod down;
mod formats;
mod import;
mod number;
mod shelf;

pub(super) use curves::inline;
pub(super) use import::transcribe;
pub(super) use shelf::open_workbooks;
#[cfg(feature = "std")]
pub(super) use shelf::{is_relative, requests};
