//! Where something is written.

use core::ops::Range;

/// Bytes of one file's text. The limit on a rule set's size keeps them within 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Place {
    pub fn new(file: usize, span: Range<usize>) -> Self {
        Self { file: file as u32, start: span.start as u32, end: span.end as u32 }
    }

    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}
