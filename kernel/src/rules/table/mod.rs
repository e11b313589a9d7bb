//! Reads the points of curves from the tables that they name.

mod number;
mod sheet;

use alloc::{collections::BTreeMap, format, vec::Vec};
use core::cell::OnceCell;

use sheet::Sheet;

use super::{
    document::{Named, Node, Table, Value},
    report::Report,
    source::{Source, resolve},
};
use crate::{expr::parse::Place, num::Num};

/// A row belongs to the first of these under which it has its name and something more.
const SEPARATORS: [u8; 3] = *b"\t;,";

pub(super) fn is_relative(path: &str) -> bool {
    !path.starts_with(['/', '\\']) && !path.contains(':')
}

/// Rewrites each curve's `file` as `points`, so that nothing later can tell the two apart.
pub(super) fn inline(document: &mut Table, sources: &[Source], report: &Report) {
    let tables = sources.iter().enumerate().filter(|(_, source)| !source.is_toml());
    let tables = tables.map(|(file, source)| (&*source.name, (file, Default::default())));
    let shelf = Shelf { sources, tables: tables.collect(), report };
    let unreadable = report.places_in_error();
    let curves = document.fields.iter_mut().find(|field| field.key.name == "curve");
    let Some(Value::Map(_, curves)) = curves.map(|field| &mut field.node.value) else { return };
    for Named { name, node, .. } in curves {
        let Value::Table(Table { kind, fields }) = &mut node.value else { continue };
        let Some(field) = fields.iter_mut().find(|field| field.key.name == "file") else {
            continue;
        };
        let at = field.node.at;
        let path = field.node.text().filter(|_| !unreadable.contains(&at));
        let points = path.and_then(|path| shelf.points(name, path, at));
        if let Some(((file, points), key)) =
            points.zip(kind.keys().find(|key| key.name == "points"))
        {
            let node = |value| Node { at: Place::new(file, 0..0), value };
            let pair = |(x, y)| node(Value::List([x, y].map(Value::Number).map(node).into()));
            field.key = key;
            field.node.value = Value::List(points.into_iter().map(pair).collect());
        }
    }
}

/// The tables by name, each split only when it is needed.
struct Shelf<'a> {
    sources: &'a [Source],
    tables: BTreeMap<&'a str, (usize, [OnceCell<Sheet>; 3])>,
    report: &'a Report,
}

impl Shelf<'_> {
    /// The table's place among the sources, and the curve's points.
    fn points(&self, curve: &str, path: &str, at: Place) -> Option<(usize, Vec<(Num, Num)>)> {
        let naming = &self.sources[at.file as usize];
        let name = resolve(&naming.name, path);
        if !is_relative(path) {
            self.report.error(at, "a table's path must be relative to the file that names it");
            return None;
        }
        let Some((file, sheets)) = self.tables.get(&*name) else {
            self.report.unknown(at, "table", &name, self.tables.keys().copied());
            return None;
        };
        let source = &self.sources[*file];
        let split = |index: usize| {
            sheets[index].get_or_init(|| Sheet::new(&source.text, SEPARATORS[index]))
        };
        let sheets = (0..SEPARATORS.len()).map(split);
        let Some(points) = sheets.clone().find_map(|sheet| sheet.points(curve)) else {
            let mut message = format!("`{path}` has no row of values named `{curve}`");
            if source.garbled || source.text.contains('\0') {
                message += "; it is not UTF-8 text, so save it as CSV in UTF-8";
            }
            self.report.misspelt(at, message, curve, sheets.flat_map(Sheet::names));
            return None;
        };
        let complain = |(span, message)| self.report.error(Place::new(*file, span), message);
        points.map_err(complain).ok().map(|points| (*file, points))
    }
}
