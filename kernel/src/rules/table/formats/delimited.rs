//! Splits text at commas, semicolons or tabs.

use alloc::{format, string::String, vec, vec::Vec};
use core::{mem, ops::Range};

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::{MAX_CELLS, TOO_MANY_CELLS};
use crate::rules::sheet::{Cell, Content, Fault, Format, Row, Sheet};

pub(in crate::rules::table) const SEPARATORS: [u8; 3] = *b"\t;,";

/// Old rules were read without a limit, and whatever their quotes.
pub(in crate::rules::table) fn split(
    text: &str,
    separator: u8,
    is_old: bool,
) -> Result<Sheet, Fault> {
    let mut sheet = Sheet { format: Format::Delimited(separator), rows: Vec::new(), flaw: None };
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let (mut buffer, mut cells) = (vec![0; text.len() + 1], Vec::new());
    let (mut start, mut read, mut written) = (0, 0, 0);
    let (mut number, mut column, mut count) = (0, 0, 0);
    loop {
        let (result, taken, given) =
            reader.read_field(&text.as_bytes()[read..], &mut buffer[written..]);
        read += taken;
        written += given;
        let record_end = match result {
            ReadFieldResult::InputEmpty => continue,
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::OutputFull | ReadFieldResult::End => return Ok(sheet),
        };
        if column == 0 {
            number += 1 + empty_lines(text, start);
        }
        let span = trimmed(text, mem::replace(&mut start, read)..read - usize::from(!record_end));
        if !is_old && sheet.flaw.is_none() && swallows_rows(&text[span.clone()]) {
            let message = format!(
                "row {number}, column {}: this quote is not closed, so it takes in the rows below",
                column + 1
            );
            sheet.flaw = Some(Fault { span: span.start..span.start + 1, message });
        }
        let cell = String::from_utf8_lossy(&buffer[..mem::take(&mut written)]);
        // Quotes after a space are not the reader's to take.
        let cell = cell.trim();
        let is_taken = !is_old && text[span.clone()].starts_with("\"\"\"");
        let bare = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
        let cell = bare.filter(|_| !is_taken).unwrap_or(cell).trim();
        if !cell.is_empty() {
            count += 1;
            if count > MAX_CELLS && !is_old {
                return Err(Fault { span, message: TOO_MANY_CELLS.into() });
            }
            cells.push(Cell { column, span, text: cell.into(), content: Content::Text });
        }
        column += 1;
        if record_end {
            let width = Some(mem::take(&mut column));
            if !cells.is_empty() {
                sheet.rows.push(Row { number, cells: mem::take(&mut cells), width });
            }
        }
    }
}

/// How many the reader passes over, without a word, before the record that it starts on at `start`.
fn empty_lines(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    let ends = (start..bytes.len()).take_while(|&at| b"\r\n".contains(&bytes[at]));
    ends.filter(|&at| bytes[at] == b'\r' || at == 0 || bytes[at - 1] != b'\r').count()
}

fn trimmed(text: &str, span: Range<usize>) -> Range<usize> {
    let rest = text[span.clone()].trim_start();
    let start = span.end - rest.len();
    start..start + rest.trim_end().len()
}

/// Whether a field runs over several lines and is not properly quoted.
fn swallows_rows(field: &str) -> bool {
    let inner = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    field.contains(['\n', '\r']) && inner.is_none_or(|it| it.replace("\"\"", "").contains('"'))
}
