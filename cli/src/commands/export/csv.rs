//! An export as a table, whose every cell a spreadsheet takes for text.

use std::collections::BTreeMap;

use super::Row;
use crate::{content::EXPORT_COLUMNS, problem::Problem};

/// Each row has a cell for every key of any `ui`.
const MOST_KEYS: usize = 1_000;

/// What a spreadsheet takes for the start of a formula, in narrow and in wide letters.
const FORMULA_MARKS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub fn table(rows: &[Row]) -> Result<String, Problem> {
    let keys = rows.iter().rev().flat_map(|row| &row.tooltip.texts);
    let keys: BTreeMap<_, _> = keys.map(|(key, _)| (key.to_ascii_lowercase(), key)).collect();
    if keys.len() > MOST_KEYS {
        let message =
            format!("`ui` has more keys than the limit of {MOST_KEYS} columns: export JSON");
        return Err(Problem::usage(message));
    }
    let mut table = String::from(EXPORT_COLUMNS);
    table.extend(keys.values().map(|key| format!(",{}", cell(&format!("ui.{key}")))));
    for Row { definition, caster, tooltip } in rows {
        let own = [definition.kind(), definition.name(), caster.unwrap_or_default()];
        let texts = keys.keys().map(|key| tooltip.text(key).unwrap_or_default());
        table.push('\n');
        table += &own.into_iter().chain(texts).map(cell).collect::<Vec<_>>().join(",");
    }
    Ok(table)
}

/// A spreadsheet that parts cells at semicolons or tabs begins one there, whatever the quotes say.
fn cell(text: &str) -> String {
    let (mut cell, mut may_begin) = (String::new(), true);
    if text.starts_with(char::is_whitespace) && text.trim_start().starts_with(FORMULA_MARKS) {
        cell.push('\'');
    }
    for letter in text.chars().filter(|&it| it != '\r') {
        cell.extend((may_begin && FORMULA_MARKS.contains(&letter)).then_some('\''));
        may_begin = matches!(letter, ';' | '\t');
        match letter {
            '"' => cell += "\"\"",
            '\n' | '\t' => cell.push(letter),
            _ if letter.is_control() => cell.extend(letter.escape_debug()),
            _ => cell.push(letter),
        }
    }
    if cell.contains([',', ';', '"', '\n', '\t']) { format!("\"{cell}\"") } else { cell }
}
