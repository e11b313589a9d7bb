//! Reads the sheets of an `.xlsx` or `.ods` file.
//!
//! Such a file has no text to point at, so one is made: a line for each row, with tabs between its cells.

use std::{
    collections::BTreeMap,
    iter::repeat_n,
    string::{String, ToString},
    vec::Vec,
};

use calamine::{Data, Ods, Reader, SheetType, Xlsx};

use super::{
    MAX_CELLS, TOO_MANY_CELLS,
    packed::{self, MAX_UNPACKED, Rationed, TOO_LARGE, damaged},
};
use crate::rules::sheet::{Cell, Content, Format, Row, Sheet};

/// Reads the workbooks of one rule set, which share the limits.
pub(in crate::rules::table) struct WorkbookReader {
    /// In bytes.
    room: u64,
    cells: usize,
}

/// By row and column, from 0.
type Cells = BTreeMap<(u32, u32), (String, Content)>;

impl WorkbookReader {
    pub fn new() -> Self {
        Self { room: MAX_UNPACKED, cells: 0 }
    }

    /// The text that shows it, and its sheets.
    pub fn read(&mut self, bytes: &[u8], is_ods: bool) -> Result<(String, Vec<Sheet>), String> {
        packed::measure(bytes, is_ods, &mut self.room)?;
        let all = if is_ods { self.ods(bytes)? } else { self.xlsx(bytes)? };
        let mut text = String::new();
        let sheets = all.into_iter().map(|(name, cells)| self.lay_out(name, cells, &mut text));
        let sheets = sheets.collect::<Result<_, _>>()?;
        Ok((text, sheets))
    }

    /// Cell by cell, since a whole range would be as large as its furthest cell is far.
    fn xlsx(&mut self, bytes: &[u8]) -> Result<Vec<(String, Cells)>, String> {
        let mut book = Xlsx::new(Rationed::new(bytes)).map_err(damaged)?;
        let sheets = book.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
        let mut all: Vec<_> = sheets.map(|sheet| (sheet.name.clone(), Cells::new())).collect();
        for (name, cells) in &mut all {
            let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
            while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
                self.add(cells, cell.pos, &cell.value.into(), cell.formula.is_some())?;
            }
        }
        Ok(all)
    }

    fn ods(&mut self, bytes: &[u8]) -> Result<Vec<(String, Cells)>, String> {
        let mut book = Ods::new(Rationed::new(bytes)).map_err(damaged)?;
        let mut all: Vec<_> = book.sheet_names().into_iter().map(|it| (it, Cells::new())).collect();
        let from = |start: Option<(u32, u32)>, row: usize, column: usize| {
            let (top, left) = start.unwrap_or_default();
            (top + row as u32, left + column as u32)
        };
        for (name, cells) in &mut all {
            let values = book.worksheet_range(name).map_err(damaged)?;
            for (row, column, value) in values.used_cells() {
                self.add(cells, from(values.start(), row, column), value, false)?;
            }
            let formulas = book.worksheet_formula(name).map_err(damaged)?;
            for (row, column, _) in formulas.used_cells() {
                let position = from(formulas.start(), row, column);
                if values.get_value(position).is_none_or(|value| *value == Data::Empty) {
                    self.add(cells, position, &Data::Empty, true)?;
                }
            }
        }
        Ok(all)
    }

    fn add(
        &mut self,
        cells: &mut Cells,
        position: (u32, u32),
        value: &Data,
        is_formula: bool,
    ) -> Result<(), String> {
        const DATE: &str = "the spreadsheet holds it as a date or a time; \
                            format the cell as a number or as text, and type it again";
        const UNCALCULATED: &str = "its formula has no result in the file; \
                                    open the workbook in a spreadsheet, and save it";
        let (text, content) = match value {
            Data::Empty if is_formula => ("=…".into(), Content::Unusable(UNCALCULATED)),
            Data::Empty => return Ok(()),
            Data::String(text) => {
                self.spend(text.len())?;
                (text.trim().into(), Content::Text)
            }
            Data::Bool(flag) => (flag.to_string(), Content::Text),
            Data::Int(number) => (number.to_string(), Content::Number),
            // The shortest decimal that gives these bits, which is the same on every machine.
            Data::Float(number) => (number.to_string(), Content::Number),
            Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => {
                (value.to_string(), Content::Unusable(DATE))
            }
            Data::Error(error) => (error.to_string(), Content::Unusable("its formula has failed")),
        };
        if !text.is_empty() {
            self.cells += 1;
            cells.insert(position, (text, content));
        }
        if self.cells > MAX_CELLS { Err(TOO_MANY_CELLS.into()) } else { Ok(()) }
    }

    fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.room = self.room.checked_sub(bytes as u64).ok_or(TOO_LARGE)?;
        Ok(())
    }

    fn lay_out(&mut self, name: String, cells: Cells, page: &mut String) -> Result<Sheet, String> {
        let (first, mut rows) = (page.len(), Vec::<Row>::new());
        let (mut line, mut tabs) = (0, 0);
        for ((row, column), (text, content)) in cells {
            let (row, column) = (row as usize, column as usize);
            if rows.is_empty() || row > line {
                self.spend(row - line)?;
                page.extend(repeat_n('\n', row - line));
                rows.push(Row { number: row + 1, cells: Vec::new(), width: None });
                (line, tabs) = (row, 0);
            }
            self.spend(column - tabs + text.len())?;
            page.extend(repeat_n('\t', column - tabs));
            tabs = column;
            let start = page.len();
            page.extend(text.chars().map(|it| if it.is_control() { ' ' } else { it }));
            let cell = Cell { column, span: start..page.len(), text, content };
            let last = rows.len() - 1;
            rows[last].cells.push(cell);
        }
        page.push('\n');
        Ok(Sheet { format: Format::Workbook { name, span: first..page.len() }, rows, flaw: None })
    }
}
