//! Finds the table that a curve or an import names.

use alloc::{collections::BTreeMap, format, string::String, vec, vec::Vec};
use core::cell::OnceCell;

use super::formats::{
    delimited::{SEPARATORS, split},
    json,
};
use crate::{
    place::Place,
    rules::{
        document::{Keyed, Node, Table},
        report::Report,
        sheet::{Fault, Format, Sheet},
        source::{Source, choose, fold_case, has_extension, resolve},
    },
};

pub(in crate::rules) fn is_relative(path: &str) -> bool {
    !path.starts_with(['/', '\\']) && !path.contains(':')
}

/// Each `file` of a curve or an import: the place that says it, and the path.
pub(in crate::rules) fn requests(document: &Table) -> impl Iterator<Item = (Place, &str)> {
    let curves = document.map("curve").iter().map(|curve| &curve.node);
    let files = curves.chain(document.list("import")).filter_map(|it| it.get("file"));
    files.filter_map(|file| Some((file.at, file.text()?)))
}

/// Release 0.1 took every table for plain text, whatever its name.
fn is_named(source: &Source, extensions: &[&str], report: &Report) -> bool {
    report.behaviour != Some(1) && extensions.iter().any(|it| has_extension(&source.name, it))
}

const WORKBOOKS: &[&str] = &["xlsx", "xlsm", "ods"];

/// Reads the workbooks that the rules name, once and for all.
pub(in crate::rules) fn open_workbooks(document: &Table, sources: &mut [Source], report: &Report) {
    let shelf = Shelf::new(sources, report);
    let files =
        requests(document).filter_map(|(at, path)| Some((shelf.lookup(path, at).ok()?, at)));
    let mut files: BTreeMap<_, _> = files.collect();
    files.retain(|&file, _| is_named(&sources[file], WORKBOOKS, report));
    #[cfg(feature = "spreadsheets")]
    let mut reader = super::formats::workbook::WorkbookReader::new();
    for (file, at) in files {
        let source = &mut sources[file];
        #[cfg(feature = "spreadsheets")]
        let read = reader.read(&source.bytes, has_extension(&source.name, "ods"));
        #[cfg(not(feature = "spreadsheets"))]
        let read: Result<(String, Vec<Sheet>), _> = Err(
            "this build lacks the `spreadsheets` feature; turn it on, or save the sheet as CSV",
        );
        match read {
            Ok((text, sheets)) => source.set_sheets(text, sheets),
            Err(cause) => report.error(at, format!("cannot read `{}`: {cause}", source.name)),
        }
    }
}

/// The tables, each split only when it is needed.
pub(super) struct Shelf<'a> {
    pub sources: &'a [Source],
    pub report: &'a Report,
    /// Places among the sources, by name whatever its letter case.
    names: BTreeMap<String, Vec<usize>>,
    /// For each source that is text, the ways to read it. There are none after an error.
    readings: Vec<OnceCell<Vec<Sheet>>>,
}

/// One way to read a file: one of its sheets, or its text as one separator splits it.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub file: usize,
    /// Among those of the file.
    pub index: usize,
    pub sheet: &'a Sheet,
}

impl<'a> Shelf<'a> {
    pub fn new(sources: &'a [Source], report: &'a Report) -> Self {
        let mut names = BTreeMap::<_, Vec<_>>::new();
        for (file, source) in sources.iter().enumerate().filter(|(_, source)| !source.is_toml()) {
            names.entry(fold_case(&source.name)).or_default().push(file);
        }
        Self { sources, report, names, readings: sources.iter().map(|_| OnceCell::new()).collect() }
    }

    /// The place among the sources of a path that is written `at`. An unknown one has no message.
    pub fn lookup(&self, path: &str, at: Place) -> Result<usize, Option<&'static str>> {
        if !is_relative(path) {
            return Err(Some("a table's path must be relative to the file that names it"));
        }
        let name = resolve(&self.sources[at.file as usize].name, path);
        let alike = self.names.get(&fold_case(&name)).into_iter().flatten();
        choose(&name, alike.map(|&file| (&self.sources[file].name, file)))?.ok_or(None)
    }

    /// The file that `request` names; `None` after an error.
    pub fn file(&self, request: &Node) -> Option<usize> {
        let (path, at) = (request.word("file")?, request.get("file")?.at);
        let complain = |cause| match cause {
            Some(cause) => self.report.error(at, cause),
            None => {
                let naming = &self.sources[at.file as usize].name;
                let names = self.names.values().map(|files| &*self.sources[files[0]].name);
                let near = self.report.nearest(&resolve(naming, path), names);
                let near = near.map(|name| path_from(naming, &name));
                self.report.suggest(at, format!("unknown table `{path}`"), near);
            }
        };
        self.lookup(path, at).map_err(complain).ok()
    }

    /// The ways to read that file which `request` leaves open; `None` after an error.
    pub fn readings(&self, file: usize, request: &Node) -> Option<Vec<Reading<'_>>> {
        let source = &self.sources[file];
        let is_workbook = is_named(source, WORKBOOKS, self.report);
        let sheets: &[Sheet] = match is_workbook {
            true => source.sheets.as_deref()?,
            false => self.readings[file].get_or_init(|| {
                self.split(file).map_err(|fault| self.complain(file, fault)).unwrap_or_default()
            }),
        };
        let all = sheets.iter().enumerate().map(|(index, sheet)| Reading { file, index, sheet });
        let mut all: Vec<_> = all.collect();
        let is_json = is_named(source, &["json"], self.report);
        for (key, applies, kinds) in [
            ("sheet", is_workbook, "a workbook"),
            ("separator", !is_workbook && !is_json, "a table in plain text"),
            ("header", !is_json, "a table that is not JSON"),
        ] {
            if let Some(field) = request.field(key).filter(|_| !applies) {
                self.report.error(field.at, format!("`{key}` is only for {kinds}"));
                return None;
            }
        }
        if is_workbook {
            return self.choose_sheet(all, request).map(|chosen| vec![chosen]);
        }
        if let Some(word) = request.word("separator") {
            let stated = if word == "tab" { b'\t' } else { word.as_bytes()[0] };
            all.retain(|it| matches!(it.sheet.format, Format::Delimited(by) if by == stated));
        }
        Some(all).filter(|all| !all.is_empty())
    }

    fn split(&self, file: usize) -> Result<Vec<Sheet>, Fault> {
        let (source, is_old) = (&self.sources[file], self.report.behaviour.is_some());
        let text = source.written();
        if text.contains('\0') && !is_old {
            let message =
                "this is not UTF-8 text; save the table as CSV in UTF-8, `.xlsx` or `.ods`";
            return Err(Fault { span: 0..0, message: message.into() });
        }
        match is_named(source, &["json"], self.report) {
            true => json::read(text).map(|sheet| vec![sheet]),
            false => SEPARATORS.iter().map(|&separator| split(text, separator, is_old)).collect(),
        }
    }

    fn choose_sheet<'s>(&self, mut all: Vec<Reading<'s>>, request: &Node) -> Option<Reading<'s>> {
        let name = |reading: &Reading<'s>| match &reading.sheet.format {
            Format::Workbook { name, .. } => name.trim(),
            Format::Delimited(_) | Format::Json => "",
        };
        let (at, problem) = match request.get("sheet") {
            Some(node) => {
                let wanted = node.text()?;
                match all.iter().find(|it| fold_case(name(it)) == fold_case(wanted.trim())) {
                    Some(found) => return Some(*found),
                    None => (node.at, format!("the workbook has no sheet `{wanted}`")),
                }
            }
            None => {
                all.retain(|it| !it.sheet.rows.is_empty());
                match all[..] {
                    [only] => return Some(only),
                    _ => (request.get("file")?.at, "say which `sheet` to read".into()),
                }
            }
        };
        let names: Vec<_> = all.iter().take(20).map(|it| format!("`{}`", name(it))).collect();
        let names = if names.is_empty() { "no cells".into() } else { names.join(", ") };
        self.report.error(at, format!("{problem}; it has {names}"));
        None
    }

    pub fn complain(&self, file: usize, Fault { span, message }: Fault) {
        self.report.error(Place::new(file, span), message);
    }

    /// What to add to a message about something that was not found in a file.
    pub fn encoding_advice(&self, file: usize) -> &'static str {
        if self.sources[file].garbled { "; it is not UTF-8 text, so save it in UTF-8" } else { "" }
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
