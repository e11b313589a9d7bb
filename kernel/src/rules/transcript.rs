//! The TOML that an imported table stands for.
//!
//! An import writes its rows as TOML, which is put after the table's own text. So all that reads, checks
//! or stores rules takes them as it takes any others. Only a message goes back to the cell.

use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

use crate::place::Place;

#[derive(Default)]
pub(crate) struct Transcript {
    /// In the text of its source, once it has been put there.
    pub span: Range<usize>,
    /// What messages call each column that a [`Mark`] names.
    pub columns: Vec<String>,
    /// In order. The first is at 0.
    pub marks: Vec<Mark>,
}

/// Where the text from here to the next mark comes from.
pub(crate) struct Mark {
    /// From the start of the transcript.
    pub offset: usize,
    pub origin: Place,
    /// The number of its row, and its place in [`Transcript::columns`].
    pub cell: Option<(usize, usize)>,
}

impl Transcript {
    /// Where a byte of the source's text was written, and what to call that cell.
    pub fn origin(&self, byte: usize) -> Option<(Place, Option<String>)> {
        let offset = byte.checked_sub(self.span.start)?;
        let after = self.marks.partition_point(|mark| mark.offset <= offset);
        let mark = &self.marks[after.checked_sub(1)?];
        let name = |(row, column): (usize, usize)| format!("row {row}, {}", self.columns[column]);
        Some((mark.origin, mark.cell.map(name)))
    }
}
