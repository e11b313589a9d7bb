//! Finds a curve's points in a row, under a header that holds the x values.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec::Vec,
};

use super::number::{Axis, Decimal, Mark, Marks, label};
use crate::{
    num::Num,
    rules::sheet::{Cell, Fault, Format, Row, Sheet},
};

/// A sheet whose rows are curves.
pub(super) struct Across<'a> {
    sheet: &'a Sheet,
    /// The rows that start with each cell, lowercased.
    names: BTreeMap<String, Vec<usize>>,
    header: Option<usize>,
    /// Why the header may be another row, for the rows from this one on.
    doubt: Option<(usize, Fault)>,
    decimal: Decimal,
}

impl Row {
    fn numbers(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| cell.column > 0 && cell.numeral().is_some())
    }

    fn name(&self) -> String {
        self.cells[0].text.to_ascii_lowercase()
    }

    /// The cell before its numbers, where a header has its caption and a curve its name.
    fn corner(&self) -> Option<String> {
        (self.cells[0].column == 0 || self.cells[0].numeral().is_none()).then(|| self.name())
    }

    fn texts(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(|cell| (cell.column, &*cell.text))
    }

    /// A title may have a year or a version in it, but not a cell over each column.
    fn may_be_title_of(&self, next: &Self) -> bool {
        let last_column = |row: &Self| row.cells.last().map(|cell| cell.column);
        self.numbers().count() == 1
            && next.numbers().count() > 1
            && last_column(self) < last_column(next)
    }

    /// Whether its numbers rise, and are not those of `header`.
    fn may_replace(&self, header: &Self, decimal: Decimal) -> bool {
        let differs = |cell: &Cell| {
            let above = header.cell(cell.column).map(|it| &*it.text);
            above.map(|it| label(it).map_or(it, |(_, digits)| digits)) != Some(&cell.text)
        };
        let values = self.numbers().filter_map(|cell| cell.numeral()?.likely_value(decimal));
        values.is_sorted_by(|a, b| a < b) && self.numbers().any(differs)
    }
}

impl<'a> Across<'a> {
    /// `stated` is the place of the header among the rows. `curves` are the rows that curves name,
    /// lowercased. `behaviour` is that of old rules.
    pub fn new(
        sheet: &'a Sheet,
        stated: Option<usize>,
        curves: &BTreeSet<String>,
        behaviour: Option<u32>,
    ) -> Self {
        let rows = &sheet.rows;
        let mut names = BTreeMap::<_, Vec<_>>::new();
        let named = rows.iter().enumerate().skip(stated.map_or(0, |header| header + 1));
        for (index, row) in named.filter(|(_, row)| row.cells.len() > 1) {
            names.entry(row.name()).or_default().push(index);
        }
        let mut across =
            Self { sheet, names, header: stated, doubt: None, decimal: Decimal::Unknown };
        if stated.is_none() {
            across.find_header(curves, behaviour.is_some());
        }
        if let Some(header) = across.header {
            across.decimal = decimal(&rows[header..], &sheet.format, behaviour);
            if stated.is_none() && across.doubt.is_none() {
                across.doubt = across.second_header(header, curves, behaviour.is_some());
            }
        }
        across
    }

    /// It is the first row with a number past its first column, or one of labels above that.
    fn find_header(&mut self, curves: &BTreeSet<String>, is_old: bool) {
        let rows = &self.sheet.rows;
        let mut numbered = (0..rows.len()).filter(|&index| rows[index].numbers().next().is_some());
        let Some(mut first) = numbered.next() else { return };
        let either = |upper: &Row, lower: &Row| {
            let (first, second) = (upper.number, lower.number);
            let message = format!(
                "the x values may be in this row or in row {second}; \
                 give the curve `header = {first}` or `header = {second}`"
            );
            Some((0, Fault::of_row(upper, &message)))
        };
        if let Some(next) = numbered.next().filter(|&it| rows[first].may_be_title_of(&rows[it])) {
            match is_old {
                true => first = next,
                false => self.doubt = either(&rows[first], &rows[next]),
            }
        }
        self.header = Some(first);
        // Under captions such as "Early" and "Late", the first curve would pass for the x values.
        let (row, columns) = (&rows[first], rows[first].numbers().map(|cell| cell.column));
        let columns: Vec<_> = columns.collect();
        let covers = |above: &Row| columns.iter().all(|&it| above.cell(it).is_some());
        let Some(captions) = rows[..first].iter().rposition(covers) else { return };
        let above = &rows[captions];
        if !columns.iter().filter_map(|&it| above.cell(it)).all(|it| label(&it.text).is_some()) {
            let message = format!(
                "if this row is the header, its x values must be numbers; \
                 if not, give the curve `header = {}`",
                row.number
            );
            self.doubt = Some((0, Fault::of_row(above, &message)));
        } else if !curves.contains(&row.name()) && row.may_replace(above, Decimal::Unknown) {
            self.doubt = either(above, row);
        } else {
            self.header = Some(captions);
        }
    }

    /// The first later row that has the header's caption and other x values, or may head a table.
    fn second_header(
        &self,
        header: usize,
        curves: &BTreeSet<String>,
        is_old: bool,
    ) -> Option<(usize, Fault)> {
        let rows = &self.sheet.rows;
        let corner = rows[header].corner();
        let repeat = (header + 1..rows.len()).find(|&index| {
            let row = &rows[index];
            let has_x = row.numbers().next().is_some()
                || !is_old && row.cells[1..].iter().any(|cell| label(&cell.text).is_some());
            row.corner() == corner && has_x && row.texts().ne(rows[header].texts())
        });
        let after_gap =
            if is_old { None } else { header_after_gap(rows, header, curves, self.decimal) };
        let second = repeat.into_iter().chain(after_gap).min()?;
        let message = format!(
            "the row that starts with `{}` looks like a second header; \
             give the curve `header = {}` if it is, or else `header = {}`",
            rows[second].cells[0].text, rows[second].number, rows[header].number
        );
        Some((second + 1, Fault::of_row(&rows[second], &message)))
    }

    /// The names of the rows of numbers below the header.
    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let rows = self.sheet.rows.iter().skip(self.header.map_or(usize::MAX, |header| header + 1));
        let rows = rows.filter(|row| row.cells.len() > 1 && row.numbers().next().is_some());
        rows.map(|row| row.cells[0].text.as_str())
    }

    /// The points of the row with this name; `None` if there is no such row.
    pub fn points(
        &self,
        name: &str,
        stated: Option<char>,
    ) -> Option<Result<Vec<(Num, Num)>, Fault>> {
        let (all, rows) = (&self.sheet.rows, self.names.get(&name.trim().to_ascii_lowercase())?);
        let decimal = stated.map_or(self.decimal, Decimal::Stated);
        Some(match rows[..] {
            [index] => self.header_for(index).and_then(|it| self.read(it, &all[index], decimal)),
            _ => Err(Fault::of_row(&all[rows[1]], &format!("a second row is named `{name}`"))),
        })
    }

    fn header_for(&self, index: usize) -> Result<&Row, Fault> {
        let doubt = self.doubt.as_ref().filter(|doubt| doubt.0 <= index).map(|doubt| &doubt.1);
        let header = self.header.filter(|&header| header < index);
        match (self.sheet.flaw.as_ref().or(doubt), header) {
            (Some(fault), _) => Err(fault.clone()),
            (None, Some(header)) => Ok(&self.sheet.rows[header]),
            (None, None) => {
                let message = "this row needs a header above it, with a number for each x";
                Err(Fault::of_row(&self.sheet.rows[index], message))
            }
        }
    }

    fn read(&self, header: &Row, row: &Row, decimal: Decimal) -> Result<Vec<(Num, Num)>, Fault> {
        let fault =
            |row: &Row, cell: &Cell, why: &str| self.sheet.fault(Some(header), row, cell, why);
        let (mut points, mut axis) = (Vec::new(), Axis::default());
        for cell in &row.cells[1..] {
            let above = header.cell(cell.column);
            let is_x = |it: &Cell| it.numeral().is_some() || axis.is_like(&it.text);
            let is_note = cell.numeral().is_none() && !above.is_some_and(is_x);
            // Nothing yet tells a label over a failed cell from the heading of some notes.
            let is_first_label = points.is_empty()
                && header.numbers().next().is_none()
                && above.is_some_and(|it| label(&it.text).is_some());
            if is_note && !is_first_label {
                continue;
            }
            let Some(above) = above else {
                let (text, header) = (&cell.text, &header.cells[0].text);
                let why = format!(
                    "`{text}` has no x value above it, in the header that starts with `{header}`"
                );
                return Err(fault(row, cell, &why));
            };
            let x = axis.read(above, decimal).map_err(|why| fault(header, above, &why))?;
            points.push((x, above, cell.number(decimal).map_err(|why| fault(row, cell, &why))?));
        }
        // Each object has keys of its own, in any order.
        if let Format::Json = self.sheet.format {
            points.sort_by_key(|point| point.0);
        }
        if let Some([_, (x, above, _)]) = points.windows(2).find(|pair| pair[0].0 >= pair[1].0) {
            return Err(fault(header, above, &format!("the x values must rise, but {x} does not")));
        }
        match points.is_empty() {
            true => Err(Fault::of_row(row, "this row has no numbers")),
            false => Ok(points.into_iter().map(|(x, _, y)| (x, y)).collect()),
        }
    }
}

/// `table` starts with its header. Notes say nothing of how the numbers are written.
fn decimal(table: &[Row], format: &Format, behaviour: Option<u32>) -> Decimal {
    let has_labels = table[0].numbers().next().is_none();
    let is_x = |it: &Cell| it.numeral().is_some() || has_labels && label(&it.text).is_some();
    let columns: BTreeSet<_> =
        table[0].cells.iter().filter(|it| is_x(it)).map(|it| it.column).collect();
    let cells = table.iter().flat_map(|row| &row.cells).filter(|it| columns.contains(&it.column));
    let marks = cells.filter_map(Cell::numeral).map(|numeral| numeral.mark());
    let marks = marks.fold(Marks::default(), |all, mark: Mark| all.with(mark));
    match (marks.decimal(), behaviour) {
        (Decimal::Shown(mark), Some(1)) => Decimal::Assumed(mark),
        (_, Some(_)) if marks == Marks::default() => {
            Decimal::Assumed(if let Format::Delimited(b';') = format { ',' } else { '.' })
        }
        (decimal, _) => decimal,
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
        is_first |= row.number > rows[index - 1].number + 1;
        let is_curve = curves.contains(&row.name());
        let labels = row.cells[1..].iter().all(|cell| label(&cell.text).is_some());
        if is_first && labels && row.cells.len() > 1 && !is_curve {
            return row.texts().skip(1).ne(rows[header].texts().skip(1));
        }
        let is_title = row.numbers().next().is_none()
            || rows.get(index + 1).is_some_and(|next| row.may_be_title_of(next));
        if is_title && !is_curve || !core::mem::take(&mut is_first) {
            return false;
        }
        !is_curve && row.may_replace(&rows[header], decimal)
    })
}
