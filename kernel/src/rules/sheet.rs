//! A table as rows of cells, whatever kind of file it was saved as.

use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

pub(crate) struct Sheet {
    pub format: Format,
    /// Only those that are not empty.
    pub rows: Vec<Row>,
    /// A quote that swallows rows. It counts only if the file was meant to be split this way.
    pub flaw: Option<Fault>,
}

pub(crate) enum Format {
    /// With its separator.
    Delimited(u8),
    /// The first row, whose number is 0, holds the keys of all the others.
    Json,
    /// With the part of the file's text that shows it.
    #[cfg_attr(not(feature = "spreadsheets"), expect(dead_code))]
    Workbook { name: String, span: Range<usize> },
}

pub(crate) struct Row {
    /// From 1, as a spreadsheet shows it.
    pub number: usize,
    /// Only those that are not empty, by column. There is at least one.
    pub cells: Vec<Cell>,
    /// How many cells were written, empty ones included, where that says something.
    pub width: Option<usize>,
}

pub(crate) struct Cell {
    /// From 0.
    pub column: usize,
    /// In the file's text.
    pub span: Range<usize>,
    pub text: String,
    pub content: Content,
}

pub(crate) enum Content {
    /// It may be a number, in one convention or another.
    Text,
    /// A number that the file marks as one, so its point is the decimal mark.
    Number,
    List(Vec<String>),
    /// With why it cannot be used.
    Unusable(&'static str),
}

/// What is wrong, and in which bytes of the file's text.
#[derive(Clone)]
pub(crate) struct Fault {
    pub span: Range<usize>,
    pub message: String,
}

impl Row {
    pub fn cell(&self, column: usize) -> Option<&Cell> {
        let found = self.cells.binary_search_by_key(&column, |cell| cell.column);
        found.ok().map(|index| &self.cells[index])
    }
}

impl Sheet {
    /// What messages call a column.
    pub fn column_name(&self, column: usize, heading: Option<&Cell>) -> String {
        let position = match (&self.format, heading) {
            (Format::Json, Some(heading)) => return format!("column `{}`", heading.text),
            (Format::Workbook { .. }, _) => letters(column),
            (Format::Json | Format::Delimited(_), _) => format!("{}", column + 1),
        };
        match heading {
            Some(heading) => format!("column {position} (`{}`)", heading.text),
            None => format!("column {position}"),
        }
    }

    /// A fault of one cell, which lies under `header` if that is known.
    pub fn fault(&self, header: Option<&Row>, row: &Row, cell: &Cell, message: &str) -> Fault {
        let header = header.filter(|header| header.number < row.number);
        let column = self.column_name(cell.column, header.and_then(|it| it.cell(cell.column)));
        let message = match row.number {
            0 => message.into(),
            number => format!("row {number}, {column}: {message}"),
        };
        Fault { span: cell.span.clone(), message }
    }
}

impl Fault {
    pub fn of_row(row: &Row, message: &str) -> Self {
        let end = row.cells.iter().map(|cell| cell.span.end).max().unwrap_or_default();
        Self {
            span: row.cells[0].span.start..end,
            message: format!("row {}: {message}", row.number),
        }
    }
}

/// `A` to `Z`, then `AA`.
fn letters(column: usize) -> String {
    let (mut name, mut rest) = (String::new(), column + 1);
    while rest > 0 {
        name.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    name
}
