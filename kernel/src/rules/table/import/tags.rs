//! Imports tags: from Unreal's `.ini` files, or from the `Tag` column of a table.

use alloc::{collections::BTreeSet, format, string::String};

use super::scribe::{Scribe, quoted};
use crate::{
    place::Place,
    rules::{
        document::{Keyed, Node},
        sheet::Row,
        source::has_extension,
        table::{
            columns::{Columns, find_header},
            formats::ini,
            shelf::Shelf,
        },
    },
};

/// `None` after an error.
pub(super) fn write(shelf: &Shelf, import: &Node, scribe: &mut Scribe) -> Option<()> {
    let is_ini = has_extension(&shelf.sources[scribe.file].name, "ini");
    let applies = |key: &str| match key {
        "file" | "into" | "ignore" => true,
        "extends" | "columns" => false,
        _ => !is_ini,
    };
    if let Some(field) = import.fields().iter().find(|field| !applies(field.key.name)) {
        shelf.report.error(field.at, format!("`{}` has no use with these tags", field.key.name));
        return None;
    }
    let ignored = import.list("ignore").iter().filter_map(Node::text);
    let ignored: BTreeSet<_> = ignored.map(str::to_ascii_lowercase).collect();
    let item = |tag: &str| {
        (!ignored.contains(&tag.to_ascii_lowercase())).then(|| format!("{},", quoted(tag)))
    };
    scribe.write(import.at, "tags=[")?;
    let write = if is_ini { from_ini } else { from_table };
    write(shelf, import, scribe, &item);
    scribe.write(import.at, "]\n")
}

/// A tag as an item of the list, unless it is passed over.
type Item<'a> = &'a dyn Fn(&str) -> Option<String>;

fn from_ini(shelf: &Shelf, import: &Node, scribe: &mut Scribe, item: Item) -> Option<()> {
    let (file, text) = (scribe.file, shelf.sources[scribe.file].written());
    let tags = ini::tags(text).map_err(|fault| shelf.complain(file, fault)).ok()?;
    if tags.is_empty() {
        let advice = shelf.encoding_advice(file);
        let message =
            format!("this file has no line such as `+GameplayTagList=(Tag=\"…\")`{advice}");
        shelf.report.error(import.get("file")?.at, message);
    }
    let mut items = tags.into_iter().filter_map(|span| Some((item(&text[span.clone()])?, span)));
    items.try_for_each(|(item, span)| scribe.write(Place::new(file, span), &item))
}

fn from_table(shelf: &Shelf, import: &Node, scribe: &mut Scribe, item: Item) -> Option<()> {
    let (file, at) = (scribe.file, import.get("file")?.at);
    let heads = |row: &Row| row.cells.iter().any(|cell| cell.text.eq_ignore_ascii_case("Tag"));
    let found = find_header(&shelf.readings(file, import)?, import, heads);
    let Some((reading, header)) = found.map_err(|fault| shelf.complain(file, fault)).ok()? else {
        shelf.report.error(at, "tags come from an `.ini` file, or a table with a column `Tag`");
        return None;
    };
    let columns = Columns::new(shelf, reading, header)?;
    let column = columns.find("Tag", at)?;
    for row in columns.picked(import)?.into_iter().map(|place| &columns.body[place]) {
        let Some(cell) = row.cell(column) else { continue };
        let tag = cell.usable().map_err(|why| columns.complain(row, cell, &why)).ok()?;
        item(tag).into_iter().try_for_each(|item| scribe.cell(&columns, row, cell, &item))?;
    }
    Some(())
}
