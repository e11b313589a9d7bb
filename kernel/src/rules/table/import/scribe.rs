//! Writes a transcript, and notes where each part of it comes from.

use alloc::{collections::BTreeMap, format, string::String};

use crate::{
    place::Place,
    rules::{
        sheet::{Cell, Row},
        table::columns::Columns,
        transcript::{Mark, Transcript},
    },
};

pub(super) struct Scribe {
    /// The table's place among the sources.
    pub file: usize,
    /// The most bytes that it may write. Writing past them gives `None`.
    room: usize,
    text: String,
    transcript: Transcript,
    /// The place of each column among those of the transcript.
    columns: BTreeMap<usize, usize>,
}

impl Scribe {
    pub fn new(file: usize, room: usize) -> Self {
        let (text, transcript, columns) = Default::default();
        Self { file, room, text, transcript, columns }
    }

    pub fn write(&mut self, origin: Place, text: &str) -> Option<()> {
        self.mark(origin, None, text)
    }

    pub fn cell(&mut self, columns: &Columns, row: &Row, cell: &Cell, text: &str) -> Option<()> {
        let names = &mut self.transcript.columns;
        let column = *self.columns.entry(cell.column).or_insert_with(|| {
            let heading = columns.header.cell(cell.column);
            names.push(columns.reading.sheet.column_name(cell.column, heading));
            names.len() - 1
        });
        self.mark(Place::new(self.file, cell.span.clone()), Some((row.number, column)), text)
    }

    fn mark(&mut self, origin: Place, cell: Option<(usize, usize)>, text: &str) -> Option<()> {
        self.transcript.marks.push(Mark { offset: self.text.len(), origin, cell });
        self.text.push_str(text);
        (self.text.len() <= self.room).then_some(())
    }

    pub fn finish(self) -> Option<(String, Transcript)> {
        (self.text.len() <= self.room).then_some((self.text, self.transcript))
    }
}

/// As a string of TOML. Every kind of line end becomes `\n`.
pub(super) fn quoted(text: &str) -> String {
    let mut written = String::from('"');
    for letter in text.replace("\r\n", "\n").chars() {
        match letter {
            '"' | '\\' => written.extend(['\\', letter]),
            '\r' | '\n' => written.push_str("\\n"),
            _ if letter.is_control() => written += &format!("\\u{:04x}", u32::from(letter)),
            _ => written.push(letter),
        }
    }
    written + "\""
}
