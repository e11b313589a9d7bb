//! Measures what a workbook would unpack to, before `calamine` is let at it.
//!
//! That library inflates each part whatever its size. It also lays out every sheet of an `.ods` file as
//! a full grid, in which a few bytes can repeat a cell a hundred million times.

use std::{
    format,
    io::{self, BufReader, Cursor, Read, Seek, SeekFrom},
    string::{String, ToString},
    vec::Vec,
};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::{MAX_CELLS, TOO_MANY_CELLS};

/// What the workbooks of one rule set may unpack to together.
pub(super) const MAX_UNPACKED: u64 = 128 << 20;
pub(super) const TOO_LARGE: &str = "the workbooks unpack to more than the limit of 128 MiB";

pub(super) fn damaged(cause: impl ToString) -> String {
    format!("it is damaged, has a password, or is no workbook ({})", cause.to_string())
}

/// Takes the size of the parts out of `room`.
pub(super) fn measure(bytes: &[u8], is_ods: bool, room: &mut u64) -> Result<(), String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        // The size that a part states may be false.
        let size = match part.size() {
            stated if stated > *room => stated,
            _ => io::copy(&mut part.take(*room + 1), &mut io::sink()).map_err(damaged)?,
        };
        *room = room.checked_sub(size).ok_or(TOO_LARGE)?;
    }
    if is_ods {
        measure_grids(archive.by_name("content.xml").map_err(damaged)?, room)?;
    }
    Ok(())
}

/// The extent of the cells of one sheet that are not empty.
#[derive(Default)]
struct Grid {
    /// Up to the end of the present row, and of the present cell.
    rows: u64,
    columns: u64,
    /// How many rows the present one stands for.
    repeats: u64,
    height: u64,
    width: u64,
}

fn measure_grids(content: impl Read, room: &mut u64) -> Result<(), String> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(content));
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut grid, mut earlier) = (Vec::new(), None::<Grid>, 0u64);
    // Where the present cell starts, how many spaces it asks for, and how many copies are added.
    let mut cell = None::<(u64, u64, u64)>;
    loop {
        buffer.clear();
        let start = reader.buffer_position();
        match (reader.read_event_into(&mut buffer).map_err(damaged)?, &mut grid) {
            (Event::Start(tag), None) if tag.name().0 == "table:table" => {
                grid = Some(Grid::default())
            }
            (Event::Start(tag), Some(grid)) => match (tag.name().0, &mut cell) {
                ("table:table-row", None) => {
                    grid.repeats = count(&tag, "table:number-rows-repeated");
                    (grid.rows, grid.columns) = (grid.rows.saturating_add(grid.repeats), 0);
                }
                ("table:table-cell" | "table:covered-table-cell", None) => {
                    let repeats = count(&tag, "table:number-columns-repeated");
                    grid.columns = grid.columns.saturating_add(repeats);
                    let mut copies = 0;
                    if has_value(&tag) {
                        (grid.height, grid.width) = (grid.rows, grid.width.max(grid.columns));
                        copies = repeats.saturating_mul(grid.repeats).saturating_sub(1);
                    }
                    if grid.height.saturating_mul(grid.width) > MAX_CELLS as u64 - earlier {
                        return Err(TOO_MANY_CELLS.into());
                    }
                    cell = Some((start, 0, copies));
                }
                ("text:s", Some((_, spaces, _))) => {
                    *spaces = spaces.saturating_add(count(&tag, "text:c"));
                }
                (
                    "table:table"
                    | "table:table-row"
                    | "table:table-cell"
                    | "table:covered-table-cell",
                    _,
                ) => {
                    return Err(damaged("a table within a table"));
                }
                _ => {}
            },
            (Event::End(tag), Some(present)) => match tag.name().0 {
                "table:table" => {
                    earlier += present.height * present.width;
                    grid = None;
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let (from, spaces, copies) = cell.take().unwrap_or_default();
                    let size = (start - from).saturating_add(spaces).saturating_mul(copies);
                    *room = room.checked_sub(size.saturating_add(spaces)).ok_or(TOO_LARGE)?;
                }
                _ => {}
            },
            (Event::Eof, _) => return Ok(()),
            _ => {}
        }
    }
}

/// At least 1.
fn count(tag: &BytesStart, name: &str) -> u64 {
    let Ok(Some(attribute)) = tag.try_get_attribute(name) else { return 1 };
    attribute.value.parse().unwrap_or(u64::MAX).max(1)
}

fn has_value(tag: &BytesStart) -> bool {
    let gives_value = |name: &str| name.contains("value") || name == "table:formula";
    tag.attributes().with_checks(false).any(|it| it.map_or(true, |it| gives_value(it.key.0)))
}

/// Bytes that can be read only a few times over, so that many sheets cannot all be one large part.
pub(super) struct Rationed<'a> {
    bytes: Cursor<&'a [u8]>,
    left: usize,
}

impl<'a> Rationed<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes: Cursor::new(bytes), left: 8 * bytes.len() + (1 << 16) }
    }
}

impl Read for Rationed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        let left = self.left.checked_sub(count);
        self.left = left.ok_or_else(|| io::Error::other("its sheets share their contents"))?;
        Ok(count)
    }
}

impl Seek for Rationed<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}
