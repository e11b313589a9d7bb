//! Gives each curve that names a `file` its points.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec::Vec,
};

use super::{
    across::Across,
    columns::{Columns, find_header, stated_decimal, stated_header},
    down,
    shelf::{Reading, Shelf},
};
use crate::{
    num::Num,
    place::Place,
    rules::{
        document::{Keyed, Named, Node, Table, Value},
        report::Report,
        sheet::Row,
        source::Source,
    },
};

/// The keys that say how to read a `file`.
const READING: [&str; 8] =
    ["row", "column", "x", "where", "sheet", "header", "separator", "decimal"];
/// Any number of curves may read one long row.
const MAX_POINTS: usize = 1_000_000;

type Points = Vec<(Num, Num)>;

/// Rewrites each curve's `file`, and how to read it, as `points`, so that nothing later can tell the two apart.
pub(in crate::rules) fn inline(document: &mut Table, sources: &[Source], report: &Report) {
    let shelf = Shelf::new(sources, report);
    let mut reader = CurveReader::new(&shelf, document.map("curve"));
    let (unreadable, mut count) = (report.places_in_error(), 0);
    let curves = document.fields.iter_mut().find(|field| field.key.name == "curve");
    let Some(Value::Map(_, curves)) = curves.map(|field| &mut field.node.value) else { return };
    for Named { name, node, .. } in curves {
        let is_sound = keys_agree(node, report) && count <= MAX_POINTS;
        let at = node.get("file").map(|it| it.at).filter(|at| is_sound && !unreadable.contains(at));
        let points = at.and_then(|_| reader.points(name, node));
        if let Some((at, (_, points))) = at.zip(points.as_ref()).filter(|_| report.seeks_mistakes())
        {
            count += points.len();
            if count > MAX_POINTS {
                report.error(at, "the curves read more points than the limit of 1,000,000");
            }
        }
        let Value::Table(Table { kind, fields }) = &mut node.value else { continue };
        fields.retain(|field| !READING.contains(&field.key.name));
        let field = fields.iter_mut().find(|field| field.key.name == "file");
        let key = kind.keys().find(|key| key.name == "points");
        if let (Some(field), Some(key), Some((file, points))) = (field, key, points) {
            let node = |value| Node { at: Place::new(file, 0..0), value };
            let pair = |(x, y)| node(Value::List([x, y].map(Value::Number).map(node).into()));
            field.key = key;
            field.node.value = Value::List(points.into_iter().map(pair).collect());
        }
    }
}

/// Reports each key that the curve's other keys leave no use for.
fn keys_agree(curve: &Node, report: &Report) -> bool {
    let before = report.error_count();
    let mut is_bad = false;
    for field in curve.fields().iter().filter(|field| READING.contains(&field.key.name)) {
        is_bad |= matches!(field.node.value, Value::Bad);
        let problem = match field.key.name {
            "decimal" if curve.has("points") => "is for a `file`; `points` always use a point",
            _ if curve.has("points") => "is for a `file`",
            "row" if curve.has("column") => "and `column` cannot both be written",
            "x" | "where" if !curve.has("column") => "is for a curve that reads a `column`",
            _ => continue,
        };
        report.error(field.at, format!("`{}` {problem}", field.key.name));
    }
    !is_bad && report.error_count() == before
}

/// A file, one reading of it, and the place of its header.
type Layout<Header> = (usize, usize, Header);

/// Works out the layout of each table once, however many curves read it.
struct CurveReader<'a> {
    shelf: &'a Shelf<'a>,
    /// For each file, the rows that curves name, lowercased.
    named: BTreeMap<usize, BTreeSet<String>>,
    across: BTreeMap<Layout<Option<usize>>, Across<'a>>,
    down: BTreeMap<Layout<usize>, Option<Columns<'a>>>,
}

impl<'a> CurveReader<'a> {
    fn new(shelf: &'a Shelf<'a>, curves: &[Named]) -> Self {
        let mut named = BTreeMap::<_, BTreeSet<_>>::new();
        for Named { name, node, .. } in curves.iter().filter(|it| !it.node.has("column")) {
            let file = node.get("file").and_then(|it| shelf.lookup(it.text()?, it.at).ok());
            let row = node.word("row").unwrap_or(name).trim().to_ascii_lowercase();
            file.into_iter()
                .for_each(|file| _ = named.entry(file).or_default().insert(row.clone()));
        }
        Self { shelf, named, across: BTreeMap::new(), down: BTreeMap::new() }
    }

    /// The table's place among the sources, and the curve's points; `None` after an error.
    fn points(&mut self, name: &str, curve: &Node) -> Option<(usize, Points)> {
        let file = self.shelf.file(curve)?;
        let readings = self.shelf.readings(file, curve)?;
        let points = match curve.get("column") {
            Some(column) => self.in_column(&readings, curve, column),
            None => self.in_row(&readings, curve, curve.word("row").unwrap_or(name)),
        };
        Some((file, points?))
    }

    /// A row belongs to the first reading in which it has its name and something more.
    fn in_row(&mut self, readings: &[Reading<'a>], curve: &Node, row: &str) -> Option<Points> {
        let (shelf, file) = (self.shelf, readings[0].file);
        let (named, mut layouts) = (self.named.get(&file)?, Vec::new());
        for &reading in readings {
            let header = stated_header(reading, curve);
            if header.is_some_and(|place| place >= reading.sheet.rows.len()) {
                continue;
            }
            let new = || Across::new(reading.sheet, header, named, shelf.report.behaviour);
            layouts.push((file, reading.index, header));
            let across = self.across.entry((file, reading.index, header)).or_insert_with(new);
            if let Some(points) = across.points(row, stated_decimal(curve)) {
                return points.map_err(|fault| shelf.complain(file, fault)).ok();
            }
        }
        if let Some(header) = curve.get("header").filter(|_| layouts.is_empty()) {
            shelf.report.error(header.at, "this row of the table is empty");
            return None;
        }
        let names = layouts.iter().flat_map(|layout| self.across[layout].names());
        let near = shelf.report.nearest(row, names);
        let (path, advice) = (curve.word("file")?, shelf.encoding_advice(file));
        let mut message = format!("`{path}` has no row of values named `{row}`{advice}");
        let heads =
            |it: &Reading| it.sheet.rows.iter().take(20).any(|header| has_heading(header, row));
        if readings.iter().any(heads) {
            message += &format!("; to read the column of that name, write `column = \"{row}\"`");
        } else if !curve.has("row") {
            let example = near.as_deref().unwrap_or("…");
            message += &format!("; `row = \"{example}\"` reads a row of another name");
        }
        let at = curve.get("row").or(curve.get("file"))?.at;
        shelf.report.suggest(
            at,
            message,
            near.filter(|it| !named.contains(&it.to_ascii_lowercase())),
        );
        None
    }

    fn in_column(
        &mut self,
        readings: &[Reading<'a>],
        curve: &Node,
        column: &Node,
    ) -> Option<Points> {
        let (shelf, file, name) = (self.shelf, readings[0].file, column.text()?);
        let found = find_header(readings, curve, |row| has_heading(row, name));
        let Some((reading, header)) = found.map_err(|fault| shelf.complain(file, fault)).ok()?
        else {
            let (path, advice) = (curve.word("file")?, shelf.encoding_advice(file));
            let cells = readings.iter().flat_map(|it| &it.sheet.rows).flat_map(|row| &row.cells);
            let message = format!("`{path}` has no column `{name}` beside one of x values{advice}");
            shelf.report.misspelt(column.at, message, name, cells.map(|cell| &*cell.text));
            return None;
        };
        let columns = self.down.entry((file, reading.index, header));
        let columns = columns.or_insert_with(|| Columns::new(shelf, reading, header));
        down::points(columns.as_ref()?, curve, shelf.report)
    }
}

/// A title is one cell in the first column.
fn has_heading(row: &Row, name: &str) -> bool {
    let mut cells = row.cells.iter().filter(|cell| row.cells.len() > 1 || cell.column > 0);
    cells.any(|cell| cell.text.eq_ignore_ascii_case(name.trim()))
}
