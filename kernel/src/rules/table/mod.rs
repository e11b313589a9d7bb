//! Reads the points of curves from the tables that they name.

mod number;
mod sheet;

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec::Vec,
};
use core::cell::OnceCell;

use sheet::Sheet;

use super::{
    document::{Keyed, Named, Node, Table, Value},
    report::Report,
    source::{Source, choose, fold_case, resolve},
};
use crate::{
    expr::parse::{Place, is_name},
    num::Num,
};

/// A row belongs to the first of these under which it has its name and something more.
const SEPARATORS: [u8; 3] = *b"\t;,";

pub(super) fn is_relative(path: &str) -> bool {
    !path.starts_with(['/', '\\']) && !path.contains(':')
}

/// Rewrites each curve's `file` and `decimal` as `points`, so that nothing later can tell the two apart.
pub(super) fn inline(document: &mut Table, sources: &[Source], report: &Report) {
    let shelf = Shelf::new(document.map("curve"), sources, report);
    let unreadable = report.places_in_error();
    let curves = document.fields.iter_mut().find(|field| field.key.name == "curve");
    let Some(Value::Map(_, curves)) = curves.map(|field| &mut field.node.value) else { return };
    for Named { name, node, .. } in curves {
        let decimal = node.word("decimal").and_then(|mark| mark.chars().next());
        if let Some(field) = node.field("decimal").filter(|_| node.has("points")) {
            report.error(field.at, "`decimal` is for a `file`; `points` always use a point");
        }
        let Value::Table(Table { kind, fields }) = &mut node.value else { continue };
        fields.retain(|field| field.key.name != "decimal");
        let Some(field) = fields.iter_mut().find(|field| field.key.name == "file") else {
            continue;
        };
        let at = field.node.at;
        let path = field.node.text().filter(|_| !unreadable.contains(&at));
        let points = path.and_then(|path| shelf.points(name, path, decimal, at));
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

/// The tables, each split only when it is needed.
struct Shelf<'a> {
    sources: &'a [Source],
    /// By name, whatever its letter case.
    tables: BTreeMap<String, Namesakes>,
    report: &'a Report,
}

#[derive(Default)]
struct Namesakes {
    /// Each with its place among the sources.
    files: Vec<(usize, [OnceCell<Sheet>; SEPARATORS.len()])>,
    /// The curves that name any of them, lowercased.
    curves: BTreeSet<String>,
}

impl<'a> Shelf<'a> {
    fn new(curves: &[Named], sources: &'a [Source], report: &'a Report) -> Self {
        let mut tables = BTreeMap::<_, Namesakes>::new();
        for (file, source) in sources.iter().enumerate().filter(|(_, source)| !source.is_toml()) {
            tables
                .entry(fold_case(&source.name))
                .or_default()
                .files
                .push((file, Default::default()));
        }
        for curve in curves {
            if let Some((path, node)) = curve.node.word("file").zip(curve.node.get("file")) {
                let name = resolve(&sources[node.at.file as usize].name, path);
                if let Some(table) = tables.get_mut(&fold_case(&name)) {
                    table.curves.insert(curve.name.to_ascii_lowercase());
                }
            }
        }
        Self { sources, tables, report }
    }

    /// The table's place among the sources, and the curve's points.
    fn points(
        &self,
        curve: &str,
        path: &str,
        decimal: Option<char>,
        at: Place,
    ) -> Option<(usize, Vec<(Num, Num)>)> {
        let naming = &self.sources[at.file as usize];
        let name = resolve(&naming.name, path);
        if !is_relative(path) {
            self.report.error(at, "a table's path must be relative to the file that names it");
            return None;
        }
        let Some(Namesakes { files, curves }) = self.tables.get(&fold_case(&name)) else {
            let names = self.tables.values().map(|it| &*self.sources[it.files[0].0].name);
            let near = self.report.nearest(&name, names).map(|it| path_from(&naming.name, &it));
            self.report.suggest(at, format!("unknown table `{path}`"), near);
            return None;
        };
        let chosen = choose(&name, files.iter().map(|it| (&self.sources[it.0].name, it)));
        let (file, sheets) = chosen.map_err(|why| self.report.error(at, why)).ok()??;
        let source = &self.sources[*file];
        let split = |index: usize| {
            let behaviour = self.report.behaviour;
            sheets[index]
                .get_or_init(|| Sheet::new(&source.text, SEPARATORS[index], curves, behaviour))
        };
        let sheets = (0..SEPARATORS.len()).map(split);
        let Some(points) = sheets.clone().find_map(|sheet| sheet.points(curve, decimal)) else {
            let mut message = format!("`{path}` has no row of values named `{curve}`");
            if source.garbled || source.text.contains('\0') {
                message += "; it is not UTF-8 text, so save it as CSV in UTF-8";
            }
            let mut near = self.report.nearest(curve, sheets.flat_map(Sheet::names));
            // The curve cannot take a name that has a space, or that another curve has.
            let is_taken = |row: &str| curves.contains(&row.to_ascii_lowercase());
            if let Some(row) = near.take_if(|row| !is_name(row)) {
                message += &format!("; if `{row}` is meant, rename that row");
            }
            self.report.suggest(at, message, near.filter(|row| !is_taken(row)));
            return None;
        };
        let complain = |(span, message)| self.report.error(Place::new(*file, span), message);
        points.map_err(complain).ok().map(|points| (*file, points))
    }
}

/// The path by which the file named `from` reaches the one named `to`.
fn path_from(from: &str, to: &str) -> String {
    let (mut from, mut to) = (from, to);
    while let Some((ours, theirs)) = from.split_once('/').zip(to.split_once('/'))
        && ours.0 == theirs.0
    {
        (from, to) = (ours.1, theirs.1);
    }
    "../".repeat(from.matches('/').count()) + to
}
