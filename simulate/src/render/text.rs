//! A report as tables for a terminal.

use super::tables::Table;
use crate::Report;

/// With more variants than this, what happened in each would bury the comparison.
const MOST_DETAILED: usize = 2;

impl Report {
    /// Its tables, line by line. Names are as the designer wrote them, so a terminal needs them escaped.
    pub fn to_lines(&self) -> Vec<String> {
        let mut lines = vec![self.heading()];
        self.overview().iter().for_each(|table| lines.extend(table.lines("")));
        for variant in self.variants.iter().filter(|_| self.variants.len() <= MOST_DETAILED) {
            let whose = match self.variants.len() {
                1 => String::new(),
                _ => format!(" ({})", variant.name),
            };
            variant.details().iter().for_each(|table| lines.extend(table.lines(&whose)));
        }
        lines.push(String::new());
        lines.extend(self.notes().iter().map(|note| format!("note: {note}")));
        lines
    }
}

impl Table {
    fn lines(&self, whose: &str) -> Vec<String> {
        let header: Vec<String> = self.columns.iter().map(|&it| it.into()).collect();
        let rows = || [&header].into_iter().chain(&self.rows);
        let width = |column: usize| rows().map(|row| row[column].chars().count()).max();
        let widths: Vec<_> = (0..header.len()).filter_map(width).collect();
        let line = |row: &Vec<String>| {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
                let room = " ".repeat(width - cell.chars().count());
                if column < self.words {
                    format!("  {cell}{room}")
                } else {
                    format!("  {room}{cell}")
                }
            });
            cells.collect()
        };
        [String::new(), format!("{}{whose}", self.title)]
            .into_iter()
            .chain(rows().map(line))
            .collect()
    }
}
