//! Writes each row of an imported table as a definition in TOML.

mod cell;
mod data;
mod plan;
mod scribe;
mod tags;

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};

use data::DataReaders;
use plan::{Plan, Planner};
use scribe::{Scribe, quoted};

use super::{columns::Columns, shelf::Shelf};
use crate::{
    expr::parse::is_name,
    place::Place,
    rules::{
        document::{Keyed, Node, Table, Value},
        report::Report,
        sheet::{Cell, Row},
        source::{MAX_BYTES, Source},
        transcript::Transcript,
    },
};

/// Puts a transcript of each import after the text of its table.
pub(in crate::rules) fn transcribe(document: &Table, sources: &mut [Source], report: &Report) {
    let (shelf, unreadable) = (Shelf::new(sources, report), report.places_in_error());
    let readers = DataReaders::new(document, sources);
    let written = sources.iter().filter(|it| it.is_toml()).map(|it| it.text.len());
    let mut room = MAX_BYTES.saturating_sub(written.sum());
    let mut all = BTreeMap::<usize, Vec<(String, Transcript)>>::new();
    for import in document.list("import") {
        let mut is_sound = true;
        import.walk(&mut |it| is_sound &= !matches!(it.value, Value::Bad));
        let at =
            import.get("file").map(|it| it.at).filter(|it| is_sound && !unreadable.contains(it));
        let Some((at, into)) = at.zip(import.word("into")) else { continue };
        let Some(file) = shelf.file(import) else { continue };
        let mut scribe = Scribe::new(file, room);
        match into {
            "tags" => tags::write(&shelf, import, &mut scribe),
            _ => Planner::new(document, import, &readers, &shelf).and_then(|planner| {
                let columns = planner.columns(file)?;
                write_rows(&columns, &planner.plan(&columns)?, import, &mut scribe)
            }),
        };
        let Some((text, transcript)) = scribe.finish() else {
            report.error(
                at,
                "with the rows that it imports, the rule set is past the limit of 32 MiB",
            );
            break;
        };
        room -= text.len();
        all.entry(file).or_default().push((text, transcript));
    }
    all.into_iter().for_each(|(file, transcripts)| sources[file].set_transcripts(transcripts));
}

/// Each takes one line, as `effect."Name"={"key"=value,…}`.
fn write_rows(columns: &Columns, plan: &Plan, import: &Node, scribe: &mut Scribe) -> Option<()> {
    let (into, decimal) = (import.word("into")?, columns.decimal(import, plan.numeric()));
    let mut seen = BTreeMap::new();
    for row in plan.rows.iter().map(|&place| &columns.body[place]) {
        let Some(name) = row_name(columns, plan, row) else { continue };
        if let Some(first) = seen.insert(name.text.to_ascii_lowercase(), row.number) {
            let why = format!("{into} `{}` is defined twice; first in row {first}", name.text);
            columns.complain(row, name, &why);
            continue;
        }
        scribe.cell(columns, row, name, &format!("{into}.{}={{", quoted(&name.text)))?;
        let (mut comma, mut parent) = ("", import.get("extends"));
        for cell in &row.cells {
            let Some(target) = plan.targets.get(&cell.column) else { continue };
            match cell::value(cell, target.shape, decimal) {
                Ok(Some(value)) => {
                    let path: Vec<_> = target.path.iter().map(|part| quoted(part)).collect();
                    scribe.cell(
                        columns,
                        row,
                        cell,
                        &format!("{comma}{}={value}", path.join(".")),
                    )?;
                    (comma, parent) = (",", parent.filter(|_| target.path != ["extends"]));
                }
                Ok(None) => {}
                Err(why) => columns.complain(row, cell, &why),
            }
        }
        if let Some(parent) = parent {
            scribe.write(parent.at, &format!("{comma}extends={}", quoted(parent.text()?)))?;
        }
        scribe.write(Place::new(columns.reading.file, name.span.clone()), "}\n")?;
    }
    Some(())
}

/// `None` for a row of nothing but notes, and after an error.
fn row_name<'a>(columns: &Columns, plan: &Plan, row: &'a Row) -> Option<&'a Cell> {
    let Some(name) = row.cell(columns.first) else {
        let cell = row.cells.iter().find(|cell| plan.targets.contains_key(&cell.column))?;
        columns.complain(row, cell, "this row has no name in its first cell");
        return None;
    };
    let checked = name.usable().and_then(|text| match is_name(text) {
        true => Ok(name),
        false => Err(format!("`{text}` is no name; use only letters, digits and `_`")),
    });
    checked.map_err(|why| columns.complain(row, name, &why)).ok()
}
