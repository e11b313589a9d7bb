//! A sheet whose header names its columns.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use core::cell::OnceCell;

use super::{
    number::{Decimal, Marks, Numeral},
    shelf::{Reading, Shelf},
};
use crate::{
    num::Num,
    place::Place,
    rules::{
        document::{Keyed, Named, Node, Value},
        sheet::{Cell, Fault, Format, Row},
    },
};

pub(super) struct Columns<'a> {
    shelf: &'a Shelf<'a>,
    pub reading: Reading<'a>,
    pub header: &'a Row,
    pub body: &'a [Row],
    /// The leftmost column that is in use, whether or not it has a heading.
    pub first: usize,
    /// By text, lowercased.
    headings: BTreeMap<String, Vec<&'a Cell>>,
    /// For each column that is in use.
    contents: BTreeMap<usize, Contents<'a>>,
}

#[derive(Default)]
struct Contents<'a> {
    /// Each with its place in the body.
    cells: Vec<(usize, &'a Cell)>,
    marks: OnceCell<Marks>,
    /// For no stated decimal mark, and for each.
    index: [OnceCell<Option<Index>>; 3],
}

/// The places of the rows that hold each value.
type Index = BTreeMap<Match, Vec<usize>>;

/// What `where` compares.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Number(Num),
    /// Lowercased.
    Text(String),
}

pub(super) fn stated_decimal(request: &Node) -> Option<char> {
    request.word("decimal").and_then(|mark| mark.chars().next())
}

/// The place of the header among the rows, if that is not left to be found.
pub(super) fn stated_header(reading: Reading, request: &Node) -> Option<usize> {
    match reading.sheet.format {
        Format::Json => Some(0),
        Format::Delimited(_) | Format::Workbook { .. } => {
            let number = request.whole("header")? as usize;
            let found = reading.sheet.rows.binary_search_by_key(&number, |row| row.number);
            Some(found.unwrap_or(usize::MAX - 1))
        }
    }
}

/// The first row that `may_head` the table, by its reading and its place among the rows.
pub(super) fn find_header<'a>(
    readings: &[Reading<'a>],
    request: &Node,
    may_head: impl Fn(&Row) -> bool,
) -> Result<Option<(Reading<'a>, usize)>, Fault> {
    let stated: Vec<_> = readings.iter().map(|&it| stated_header(it, request)).collect();
    let mut next: Vec<_> = stated.iter().map(|place| place.unwrap_or(0)).collect();
    let mut found = None::<(Reading, usize)>;
    // The readings go in step, so that the wrong ones are not searched to their ends.
    loop {
        let rows =
            (0..readings.len()).filter_map(|it| Some((it, readings[it].sheet.rows.get(next[it])?)));
        let Some((which, row)) = rows.min_by_key(|(_, row)| row.number) else { return Ok(found) };
        match found.map(|(reading, place)| &reading.sheet.rows[place]) {
            Some(first) if first.number < row.number => return Ok(found),
            Some(first) if may_head(row) && first.cells[0].text != row.cells[0].text => {
                let message = "this header can be split in two ways; \
                               say which, with `separator = \",\"`, `\";\"` or `\"tab\"`";
                return Err(Fault::of_row(row, message));
            }
            None if may_head(row) => found = Some((readings[which], next[which])),
            _ => {}
        }
        next[which] = if stated[which].is_some() { usize::MAX } else { next[which] + 1 };
    }
}

impl<'a> Columns<'a> {
    /// `header` is a place among the rows. `None` after an error.
    pub fn new(shelf: &'a Shelf<'a>, reading: Reading<'a>, header: usize) -> Option<Self> {
        let (header, body) = reading.sheet.rows[header..].split_first()?;
        if let Some(flaw) = &reading.sheet.flaw {
            shelf.complain(reading.file, flaw.clone());
            return None;
        }
        let mut headings = BTreeMap::<_, Vec<_>>::new();
        for cell in &header.cells {
            headings.entry(cell.text.to_ascii_lowercase()).or_default().push(cell);
        }
        let mut contents = BTreeMap::<_, Contents>::new();
        for (place, row) in body.iter().enumerate() {
            for cell in &row.cells {
                contents.entry(cell.column).or_default().cells.push((place, cell));
            }
        }
        let first = contents.keys().take(1).fold(header.cells[0].column, |a, &b| a.min(b));
        let columns = Self { shelf, reading, header, body, first, headings, contents };
        // One separator too many moves every cell after it under the wrong heading.
        let stray = header.width.and_then(|width| columns.contents.range(width..).next());
        if let Some(&(place, cell)) = stray.map(|(_, contents)| &contents.cells[0]) {
            let why = "this row has more cells than the header; \
                       put quotes round a cell that holds the separator";
            columns.complain(&body[place], cell, why);
            return None;
        }
        Some(columns)
    }

    pub fn complain(&self, row: &Row, cell: &Cell, message: &str) {
        let fault = self.reading.sheet.fault(Some(self.header), row, cell, message);
        self.shelf.complain(self.reading.file, fault);
    }

    /// The column that has this heading; `None` after an error.
    pub fn find(&self, name: &str, at: Place) -> Option<usize> {
        match self.headings.get(&name.trim().to_ascii_lowercase()).map(Vec::as_slice) {
            Some([only]) => return Some(only.column),
            Some([_, second, ..]) => {
                self.complain(self.header, second, &format!("a second column is named `{name}`"));
            }
            _ => {
                let file = &self.shelf.sources[self.reading.file].name;
                let advice = self.shelf.encoding_advice(self.reading.file);
                let message = format!("`{file}` has no column `{name}`{advice}");
                let valid = self.header.cells.iter().map(|cell| &*cell.text);
                self.shelf.report.misspelt(at, message, name, valid);
            }
        }
        None
    }

    /// The columns that have a cell below the header, each with the first of those and its row.
    pub fn used(&self) -> impl Iterator<Item = (&'a Row, &'a Cell)> {
        self.contents.values().map(|it| (&self.body[it.cells[0].0], it.cells[0].1))
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &'a Cell> {
        self.contents.get(&column).into_iter().flat_map(|it| &it.cells).map(|it| it.1)
    }

    /// Only the columns that are read as numbers can show the decimal mark.
    pub fn decimal(&self, request: &Node, read: impl IntoIterator<Item = usize>) -> Decimal {
        let marks = read.into_iter().filter_map(|column| self.contents.get(&column)).map(|it| {
            let numerals = it.cells.iter().filter_map(|(_, cell)| cell.numeral());
            *it.marks.get_or_init(|| numerals.fold(Marks::default(), |all, it| all.with(it.mark())))
        });
        let shown = || marks.fold(Marks::default(), Marks::join).decimal();
        stated_decimal(request).map_or_else(shown, Decimal::Stated)
    }

    /// The places in the body of the rows that the request's `where` picks; `None` after an error.
    pub fn picked(&self, request: &Node) -> Option<Vec<usize>> {
        let lists = request.map("where").iter().map(|condition| self.matching(request, condition));
        let mut lists: Vec<_> = lists.collect::<Option<_>>()?;
        lists.sort_by_key(|list| list.len());
        let Some((fewest, others)) = lists.split_first() else {
            return Some((0..self.body.len()).collect());
        };
        let is_in_all = |place: &usize| others.iter().all(|it| it.binary_search(place).is_ok());
        let picked: Vec<_> = fewest.iter().copied().filter(is_in_all).collect();
        if picked.is_empty() {
            self.shelf
                .report
                .error(request.field("where")?.at, "`where` picks no row of the table");
            return None;
        }
        Some(picked)
    }

    fn matching(&self, request: &Node, Named { name, at, node }: &Named) -> Option<&[usize]> {
        let column = self.find(name, *at)?;
        let wanted = match &node.value {
            Value::Number(number) => Match::Number(*number),
            _ => {
                let text = node.text()?.trim();
                let number = Numeral::read(text).and_then(|it| it.value(Decimal::Stated('.')).ok());
                number.map_or_else(|| Match::Text(text.to_ascii_lowercase()), Match::Number)
            }
        };
        let Some(contents) = self.contents.get(&column) else { return Some(&[]) };
        let slot = stated_decimal(request).map_or(0, |mark| 1 + usize::from(mark == ','));
        let index = contents.index[slot].get_or_init(|| {
            let (mut index, decimal) = (Index::new(), self.decimal(request, [column]));
            for &(place, cell) in &contents.cells {
                // A number too large for the rules may still be an id.
                let is_number = cell.numeral().is_some_and(|it| it.likely_value(decimal).is_some());
                let found = match is_number {
                    true => cell.number(decimal).map(Match::Number),
                    false => cell.usable().map(|text| Match::Text(text.to_ascii_lowercase())),
                };
                let found =
                    found.map_err(|why| self.complain(&self.body[place], cell, &why)).ok()?;
                index.entry(found).or_default().push(place);
            }
            Some(index)
        });
        Some(index.as_ref()?.get(&wanted).map_or(&[], Vec::as_slice))
    }
}
