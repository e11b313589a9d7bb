//! Splits a table into cells, and finds a curve's points among them.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec,
    vec::Vec,
};
use core::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::number::{Decimal, Mark, Numeral};
use crate::num::Num;

/// A table, as one separator splits it. It keeps only the rows and cells that are not empty.
pub(super) struct Sheet {
    rows: Vec<Row>,
    /// The rows that start with each cell, lowercased.
    names: BTreeMap<String, Vec<usize>>,
    /// The first row that has a number past its first column, and is no title.
    header: Option<usize>,
    /// A row above it with a cell over each number. Under captions such as "Level 1", the first curve
    /// would pass for the x values.
    captions: Option<usize>,
    /// The first later row that looks like a header, and has other x values.
    second_header: Option<usize>,
    decimal: Decimal,
}

struct Row {
    span: Range<usize>,
    /// At least one, each with its column.
    cells: Vec<(usize, String)>,
    follows_empty_row: bool,
}

/// What is wrong, and in which bytes.
pub(super) type Fault = (Range<usize>, String);

impl Row {
    fn cell(&self, column: usize) -> Option<&str> {
        let found = self.cells.binary_search_by_key(&column, |cell| cell.0);
        found.ok().map(|index| self.cells[index].1.as_str())
    }

    fn numbers(&self) -> impl Iterator<Item = &(usize, String)> {
        self.cells.iter().filter(|(column, cell)| *column > 0 && Numeral::read(cell).is_some())
    }

    /// The cell before its numbers, where a header has its caption and a curve its name.
    fn corner(&self) -> Option<String> {
        let first = &self.cells[0];
        (first.0 == 0 || Numeral::read(&first.1).is_none()).then(|| first.1.to_ascii_lowercase())
    }

    /// A title may have a year or a version in it, but not a cell over each column.
    fn is_title_of(&self, next: &Self) -> bool {
        let last_column = |row: &Self| row.cells.last().map(|cell| cell.0);
        self.numbers().count() == 1
            && next.numbers().count() > 1
            && last_column(self) < last_column(next)
    }

    fn rises(&self, decimal: Decimal) -> bool {
        let values =
            self.numbers().filter_map(|cell| Numeral::read(&cell.1)?.likely_value(decimal));
        let values: Vec<_> = values.collect();
        values.len() > 1 && values.is_sorted_by(|a, b| a < b)
    }

    fn fault<T>(&self, message: String) -> Result<T, Fault> {
        Err((self.span.clone(), message))
    }
}

impl Sheet {
    /// `curves` are the names of those that read it, lowercased. `behaviour` is that of old rules.
    pub fn new(
        text: &str,
        separator: u8,
        curves: &BTreeSet<String>,
        behaviour: Option<u32>,
    ) -> Self {
        let rows = split(text, separator);
        let mut names = BTreeMap::<_, Vec<_>>::new();
        for (index, row) in rows.iter().enumerate().filter(|(_, row)| row.cells.len() > 1) {
            names.entry(row.cells[0].1.to_ascii_lowercase()).or_default().push(index);
        }
        let mut numbered = (0..rows.len()).filter(|&index| rows[index].numbers().next().is_some());
        let header = match (numbered.next(), numbered.next()) {
            (Some(first), Some(next)) if rows[first].is_title_of(&rows[next]) => Some(next),
            (first, _) => first,
        };
        let captions = header.and_then(|first| {
            let columns: Vec<_> = rows[first].numbers().map(|cell| cell.0).collect();
            rows[..first].iter().rposition(|row| columns.iter().all(|&it| row.cell(it).is_some()))
        });
        let second_header = header.and_then(|first| {
            let (header, corner) = (&rows[first], rows[first].corner());
            (first + 1..rows.len()).find(|&index| {
                let row = &rows[index];
                row.corner() == corner
                    && row.numbers().next().is_some()
                    && row.cells != header.cells
            })
        });
        // Notes, and what stands above the header, say nothing of how the numbers are written.
        let table = &rows[header.unwrap_or(rows.len())..];
        let has_x = |column| table[0].cell(column).and_then(Numeral::read).is_some();
        let cells = table.iter().flat_map(|row| &row.cells).filter(|cell| has_x(cell.0));
        let numerals = cells.flat_map(|cell| Numeral::read(&cell.1));
        let marks: Vec<_> = numerals.map(|numeral| numeral.mark()).collect();
        let decimal = match ['.', ','].map(|mark| marks.contains(&Mark::Sure(mark))) {
            [true, true] => Decimal::Unknown,
            [false, false] if behaviour.is_none() => Decimal::Unknown,
            [false, false] => Decimal::Assumed(if separator == b';' { ',' } else { '.' }),
            [point, _] if behaviour == Some(1) => Decimal::Assumed(if point { '.' } else { ',' }),
            [point, _] => Decimal::Shown(if point { '.' } else { ',' }),
        };
        let after_gap = header.filter(|_| behaviour.is_none());
        let after_gap = after_gap.and_then(|first| header_after_gap(&rows, first, curves, decimal));
        let second_header = second_header.into_iter().chain(after_gap).min();
        Self { rows, names, header, captions, second_header, decimal }
    }

    /// The names of the rows of numbers below the header.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let rows = self.rows.iter().skip(self.header.map_or(usize::MAX, |header| header + 1));
        let rows = rows.filter(|row| row.cells.len() > 1 && row.numbers().next().is_some());
        rows.map(|row| row.cells[0].1.as_str())
    }

    /// The points of the row with this name; `None` if there is no such row.
    pub fn points(
        &self,
        name: &str,
        stated: Option<char>,
    ) -> Option<Result<Vec<(Num, Num)>, Fault>> {
        let rows = self.names.get(&name.to_ascii_lowercase())?;
        let decimal = stated.map_or(self.decimal, Decimal::Stated);
        Some(match rows[..] {
            [index] => self.header_for(index).and_then(|header| self.read(header, index, decimal)),
            _ => self.rows[rows[1]].fault(format!("a second row is named `{name}`")),
        })
    }

    fn header_for(&self, index: usize) -> Result<&Row, Fault> {
        let Some(first) = self.header.filter(|&header| header < index) else {
            let message = "this row needs a header above it, with a plain number for each x";
            return self.rows[index].fault(message.into());
        };
        let header = &self.rows[first];

        if let Some(above) = self.captions.map(|above| &self.rows[above]) {
            return above.fault("if this row is the header, its x values must be numbers".into());
        }
        match self.second_header.filter(|&second| second < index) {
            Some(second) => self.rows[second].fault(format!(
                "the row that starts with `{}` looks like a second header; \
                 give each table its own file, or if this is one, remove the empty row above",
                self.rows[second].cells[0].1
            )),
            None => Ok(header),
        }
    }

    fn read(&self, header: &Row, index: usize, decimal: Decimal) -> Result<Vec<(Num, Num)>, Fault> {
        let row = &self.rows[index];
        let number = |row: &Row, column: usize, cell: &str| {
            let numeral = Numeral::read(cell).ok_or_else(|| String::from("it is not a number"));
            numeral.and_then(|numeral| numeral.value(decimal)).or_else(|why| {
                row.fault(format!("cannot read `{cell}` in column {}: {why}", column + 1))
            })
        };
        let mut points: Vec<(Num, Num)> = Vec::new();
        for &(column, ref cell) in &row.cells[1..] {
            let x = match header.cell(column) {
                // A column of notes.
                x if x.into_iter().chain([&**cell]).all(|it| Numeral::read(it).is_none()) => {
                    continue;
                }
                Some(x) => number(header, column, x)?,
                None => {
                    let (column, header) = (column + 1, &header.cells[0].1);
                    return row.fault(format!(
                        "`{cell}` in column {column} has no x value above it, \
                         in the header that starts with `{header}`"
                    ));
                }
            };
            if points.last().is_some_and(|last| last.0 >= x) {
                return header.fault(format!("the x values must rise, but {x} does not"));
            }
            points.push((x, number(row, column, cell)?));
        }
        if points.is_empty() { row.fault("this row has no numbers".into()) } else { Ok(points) }
    }
}

/// The first row that may head a second table. It has the first numbers after an empty row, which rise
/// and are not the header's own, and it is no curve.
fn header_after_gap(
    rows: &[Row],
    header: usize,
    curves: &BTreeSet<String>,
    decimal: Decimal,
) -> Option<usize> {
    let mut is_first = false;
    // A header with no row of its own is no first table.
    (header + 2..rows.len()).find(|&index| {
        let row = &rows[index];
        is_first |= row.follows_empty_row;
        // A title may have a year in it.
        let is_title = row.numbers().next().is_none()
            || rows.get(index + 1).is_some_and(|next| row.is_title_of(next));
        let is_curve = curves.contains(&row.cells[0].1.to_ascii_lowercase());
        if is_title && !is_curve || !core::mem::take(&mut is_first) {
            return false;
        }
        let differs = |(column, cell): &(usize, String)| rows[header].cell(*column) != Some(cell);
        !is_curve && row.rises(decimal) && row.numbers().any(differs)
    })
}

fn split(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let mut buffer = vec![0; text.len() + 1];
    let (mut rows, mut cells) = (Vec::new(), Vec::new());
    let (mut start, mut read, mut written, mut column) = (0, 0, 0, 0);
    loop {
        let (result, taken, given) =
            reader.read_field(&text.as_bytes()[read..], &mut buffer[written..]);
        read += taken;
        written += given;
        let record_end = match result {
            ReadFieldResult::InputEmpty => continue,
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::OutputFull | ReadFieldResult::End => return rows,
        };
        let cell = String::from_utf8_lossy(&buffer[..core::mem::take(&mut written)]);
        // Quotes after a space are not the reader's to take.
        let cell = cell.trim();
        let cell = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell);
        if !cell.trim().is_empty() {
            cells.push((column, cell.trim().into()));
        }
        column += 1;
        if record_end {
            if !cells.is_empty() {
                let line = &text[start..read];
                let span = read - line.trim_start().len()..start + line.trim_end().len();
                // The reader passes over empty lines without a word.
                let gap = rows.last().and_then(|last: &Row| text.get(last.span.end..span.start));
                let follows_empty_row = gap.is_some_and(|gap| {
                    ['\n', '\r'].iter().any(|&end| gap.matches(end).count() > 1)
                });
                rows.push(Row { span, cells: core::mem::take(&mut cells), follows_empty_row });
            }
            (start, column) = (read, 0);
        }
    }
}
