//! Reads each kind of file that a table is saved as.

pub(super) mod delimited;
pub(super) mod ini;
pub(super) mod json;
#[cfg(feature = "spreadsheets")]
mod packed;
#[cfg(feature = "spreadsheets")]
pub(super) mod workbook;

/// The most cells in one file.
const MAX_CELLS: usize = 2_000_000;
const TOO_MANY_CELLS: &str = "the table is past the limit of 2,000,000 cells";
