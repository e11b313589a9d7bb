//! Finds the header of an imported table, and works out what each of its columns sets.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec,
    vec::Vec,
};
use core::iter::once;

use super::{cell::is_numeric, data::DataReaders};
use crate::{
    place::Place,
    rules::{
        document::{Keyed, Named, Node, Table, Value, place_of},
        review::name_after,
        sheet::{Cell, Fault, Row},
        table::{
            columns::{Columns, find_header},
            shelf::Shelf,
        },
    },
    shape::{Kind, Shape},
};

const TOTALS: [&str; 6] = ["total", "totals", "subtotal", "grand total", "sum", "average"];

pub(super) struct Plan {
    /// The places in the body of those that are read.
    pub rows: Vec<usize>,
    /// By column. The names and what is passed over have none.
    pub targets: BTreeMap<usize, Target>,
}

impl Plan {
    pub fn numeric(&self) -> impl Iterator<Item = usize> {
        self.targets.iter().filter(|(_, target)| is_numeric(target.shape)).map(|it| *it.0)
    }
}

/// The key that a column sets.
pub(super) struct Target {
    pub path: Vec<String>,
    pub shape: Shape,
}

/// Why a heading gives no [`Target`].
enum Problem {
    Unknown,
    /// It is also this key.
    Ambiguous(String),
}

pub(super) struct Planner<'a> {
    document: &'a Table,
    import: &'a Node,
    readers: &'a DataReaders<'a>,
    shelf: &'a Shelf<'a>,
    /// Of the definitions that it makes. Its name is their top-level key.
    kind: &'static Kind,
    /// Lowercased.
    ignored: BTreeSet<String>,
    ignores_others: bool,
}

impl<'a> Planner<'a> {
    pub fn new(
        document: &'a Table,
        import: &'a Node,
        readers: &'a DataReaders<'a>,
        shelf: &'a Shelf<'a>,
    ) -> Option<Self> {
        let key = document.kind.keys().find(|key| import.is("into", key.name))?;
        let Shape::Map(_, Shape::Table(kind)) = key.shape else { return None };
        // In a list, `others` is the name of a column.
        let is_others = |it: &&Node| {
            import.get("ignore").is_some_and(|whole| whole.at == it.at)
                && it.text().is_some_and(|word| word.eq_ignore_ascii_case("others"))
        };
        let (others, named): (Vec<_>, Vec<_>) = import.list("ignore").iter().partition(is_others);
        let ignored = named.iter().filter_map(|it| Some(it.text()?.trim().to_ascii_lowercase()));
        let (ignored, ignores_others) = (ignored.collect(), !others.is_empty());
        Some(Self { document, import, readers, shelf, kind, ignored, ignores_others })
    }

    /// The header is the first row that names a column which the import knows.
    pub fn columns(&self, file: usize) -> Option<Columns<'a>> {
        let (shelf, import) = (self.shelf, self.import);
        let readings = shelf.readings(file, import)?;
        let search = |may_head: &dyn Fn(&Cell) -> bool| {
            find_header(&readings, import, |row: &Row| row.cells.iter().any(may_head))
        };
        let found = search(&|cell| cell.column > 0 && self.knows(&cell.text))
            .and_then(|it| it.map_or_else(|| search(&|cell| cell.column > 0), |it| Ok(Some(it))))
            .and_then(|it| it.map_or_else(|| search(&|_| true), |it| Ok(Some(it))));
        let Some((reading, place)) = found.map_err(|fault| shelf.complain(file, fault)).ok()?
        else {
            match import.get("header") {
                Some(header) => shelf.report.error(header.at, "this row of the table is empty"),
                None => shelf.report.error(import.get("file")?.at, "this table is empty"),
            }
            return None;
        };
        let (above, header) = (&reading.sheet.rows[..place], &reading.sheet.rows[place]);
        let last = |row: &Row| row.cells[row.cells.len() - 1].column;
        let is_full =
            |row: &&Row| row.cells.len() >= header.cells.len() && last(row) >= last(header);
        if let Some(rival) = above.iter().find(is_full).filter(|_| !import.has("header")) {
            let (first, second) = (rival.number, header.number);
            let message = format!(
                "the header may be this row or row {second}; \
                 give the import `header = {first}` or `header = {second}`"
            );
            shelf.complain(file, Fault::of_row(rival, &message));
            return None;
        }
        Columns::new(shelf, reading, place)
    }

    fn knows(&self, heading: &str) -> bool {
        self.renamed(heading).is_some()
            || self.is_ignored(heading)
            || self.key(heading).is_some()
            || match self.own_map() {
                "attributes" => self.is_attribute(heading),
                _ => self.readers.is_mentioned(heading),
            }
    }

    /// `None` after an error.
    pub fn plan(&self, columns: &Columns<'a>) -> Option<Plan> {
        let (report, before) = (self.shelf.report, self.shelf.report.error_count());
        let header = columns.header;
        let headings = header.cells.iter().filter(|cell| cell.column != columns.first);
        let names: Vec<_> = headings
            .map(|cell| (cell, self.renamed(&cell.text)))
            .filter(|(cell, renamed)| renamed.is_some() || !self.is_ignored(&cell.text))
            .collect();
        let name_of = |(cell, renamed): &(&Cell, Option<(&Named, String)>)| {
            renamed.as_ref().map_or(&cell.text, |it| &it.1).to_ascii_lowercase()
        };
        let all: BTreeMap<_, _> = names.iter().map(|it| (name_of(it), it.0.column)).collect();
        let own_parents = all.get("extends").into_iter().flat_map(|&it| columns.cells(it));
        let parents =
            own_parents.map(|cell| &*cell.text).chain(self.import.word("extends")).collect();

        let (mut targets, mut paths) = (BTreeMap::new(), BTreeMap::new());
        for (cell, renamed) in &names {
            let name = renamed.as_ref().map_or(&cell.text, |it| &it.1);
            let is_taken =
                all.contains_key(&format!("{}.{name}", self.own_map()).to_ascii_lowercase());
            match self.target(name, renamed.is_some(), is_taken, &parents) {
                Ok(target) => {
                    let path = target.path.join(".");
                    if let Some(first) = paths.insert(path.to_ascii_lowercase(), &cell.text) {
                        let why = format!("the column `{first}` sets `{path}` already");
                        columns.complain(header, cell, &why);
                    }
                    targets.insert(cell.column, target);
                }
                Err(Problem::Unknown) if renamed.is_none() && self.may_pass_over(name) => {}
                Err(problem) => {
                    let rename = renamed.as_ref().map(|it| it.0.node.at);
                    self.explain(columns, cell, name, rename, problem);
                }
            }
        }
        self.check_coverage(columns, targets.is_empty() && !names.is_empty());
        self.check_names(columns, &parents);
        let rows = self.rows(columns)?;
        (report.error_count() == before).then_some(Plan { targets, rows })
    }

    /// Refuses a table that seems to have lost its column of names, or to have it elsewhere.
    fn check_names(&self, columns: &Columns, parents: &BTreeSet<&'a str>) {
        if let Some(cell) = columns.header.cell(columns.first)
            && columns.cells(columns.first).any(|name| name.numeral().is_some())
            && !self.is_ignored(&cell.text)
            && (self.renamed(&cell.text).is_some()
                || self.target(&cell.text, false, false, parents).is_ok())
        {
            let why = format!(
                "the first column must name the rows, but `{}` seems to hold values; \
                 put the names first, or if these are names, list this heading in `ignore`",
                cell.text
            );
            columns.complain(columns.header, cell, &why);
        }
    }

    /// Those that `where` picks. A last row of totals would pass for one more definition.
    fn rows(&self, columns: &Columns) -> Option<Vec<usize>> {
        let mut rows = columns.picked(self.import)?;
        let is_total = |name: &&Cell| TOTALS.iter().any(|it| it.eq_ignore_ascii_case(&name.text));
        while let Some(row) = rows.last().map(|&place| &columns.body[place])
            && let Some(name) = row.cell(columns.first).filter(is_total)
        {
            if !self.is_ignored(&name.text) {
                let why = format!(
                    "this row seems to sum up the others; list `{}` in `ignore`, \
                     or if it is an {}, move it up",
                    name.text, self.kind.name
                );
                columns.complain(row, name, &why);
            }
            rows.pop();
        }
        Some(rows)
    }

    /// Refuses a rename of no column, a cell under no heading, and a table of which nothing is read.
    fn check_coverage(&self, columns: &Columns, reads_nothing: bool) {
        let headings = columns.header.cells.iter().flat_map(|cell| prefixes(&cell.text));
        let headings: BTreeSet<_> = headings.map(str::to_ascii_lowercase).collect();
        for Named { name, at, .. } in self.import.map("columns") {
            if !headings.contains(&name.to_ascii_lowercase()) {
                columns.find(name, *at);
            }
        }
        let is_unnamed =
            |it: &Cell| it.column != columns.first && columns.header.cell(it.column).is_none();
        if !self.ignores_others {
            for (row, cell) in columns.used().filter(|(_, cell)| is_unnamed(cell)) {
                let why = "this column has no heading; give it one, or write `ignore = \"others\"`";
                columns.complain(row, cell, why);
            }
        } else if reads_nothing {
            let why = "if this is the header, it names no column that can be read; \
                       rename some with `columns`, or list them all in `ignore`";
            self.shelf.complain(columns.reading.file, Fault::of_row(columns.header, why));
        }
    }

    fn explain(
        &self,
        columns: &Columns,
        cell: &Cell,
        name: &str,
        rename: Option<Place>,
        problem: Problem,
    ) {
        let (kind, map, heading) = (self.kind.name, self.own_map(), &cell.text);
        let own = if map == "data" { "data that it reads" } else { "an attribute" };
        let is_unknown = matches!(problem, Problem::Unknown);
        let message = match problem {
            Problem::Ambiguous(key) => format!(
                "`{name}` is both a key of an {kind} and {own}; say which is meant, with \
                 `columns = {{ \"{heading}\" = \"{key}\" }}` or `\"{map}.{name}\"`"
            ),
            Problem::Unknown if self.kind.keys().any(|key| key.name.eq_ignore_ascii_case(name)) => {
                format!(
                    "`{name}` is a table, so a column must name one of its keys, as `{name}.Name`"
                )
            }
            Problem::Unknown => format!(
                "`{name}` is neither a key of an {kind} nor {own}; \
                 rename the column with `columns`, or pass over it with `ignore`{}",
                self.shelf.encoding_advice(columns.reading.file)
            ),
        };
        let fault = columns.reading.sheet.fault(None, columns.header, cell, &message);
        let (at, message) = match rename {
            Some(at) => (at, message),
            None => (Place::new(columns.reading.file, fault.span), fault.message),
        };
        let attributes = self.document.map("attribute").iter().filter(|_| map != "data");
        let data = self.readers.mentioned().filter(|_| map == "data");
        let valid =
            attributes.map(|it| &*it.name).chain(data).chain(self.kind.keys().map(|it| it.name));
        self.shelf.report.misspelt(at, message, name, valid.filter(|_| is_unknown));
    }

    /// If another column `is_taken` as the attribute or the data of this name, this one is the key.
    fn target(
        &self,
        name: &str,
        is_renamed: bool,
        is_taken: bool,
        parents: &BTreeSet<&'a str>,
    ) -> Result<Target, Problem> {
        let map = self.own_map();
        let own = Target { path: vec![map.into(), name.into()], shape: Shape::Number };
        let is_own = match map {
            "attributes" => self.is_attribute(name),
            _ => self.readers.reads(self.kind.name, parents, name),
        };
        match self.key(name) {
            None if is_own || map == "data" && self.readers.is_read_by_a_cell(name) => Ok(own),
            None => Err(Problem::Unknown),
            Some(key) if !is_own || is_taken || is_renamed && key.path == [name] => Ok(key),
            Some(key) if self.is_only_data(&key.path[0], parents) => Ok(own),
            Some(key) => Err(Problem::Ambiguous(key.path.join("."))),
        }
    }

    /// Whether each parent says just `key = "data.Key"`, so that setting the data sets both.
    fn is_only_data(&self, key: &str, parents: &BTreeSet<&str>) -> bool {
        let value = |parent: &&str| {
            Some(&self.readers.written(self.kind.name, parent)?.node.get(key)?.value)
        };
        !parents.is_empty()
            && parents.iter().all(|parent| {
                matches!(value(parent), Some(Value::Expression(syntax))
                    if name_after("data", syntax).is_some_and(|it| it.eq_ignore_ascii_case(key)))
            })
    }

    /// Where a heading goes that is no key.
    fn own_map(&self) -> &'static str {
        if self.kind.name == "archetype" { "attributes" } else { "data" }
    }

    fn is_attribute(&self, name: &str) -> bool {
        place_of(self.document.map("attribute"), name).is_some()
    }

    /// The key at a path such as `stacking.limit`, if one cell can hold its value.
    fn key(&self, name: &str) -> Option<Target> {
        let (mut shape, mut rest, mut path) = (Shape::Table(self.kind), Some(name), Vec::new());
        while let Some(name) = rest {
            let (part, after) = name.split_once('.').map_or((name, None), |it| (it.0, Some(it.1)));
            match shape {
                Shape::Table(kind) => {
                    let key = kind.keys().find(|key| key.name.eq_ignore_ascii_case(part.trim()))?;
                    path.push(key.name.into());
                    (shape, rest) = (key.shape, after);
                }
                Shape::Map(_, &Shape::Free) | Shape::Free => {
                    path.push(part.trim().into());
                    (shape, rest) = (Shape::Free, after);
                }
                Shape::Map(_, inner) => {
                    path.push(name.trim().into());
                    (shape, rest) = (*inner, None);
                }
                _ => return None,
            }
        }
        (!matches!(shape, Shape::Table(_) | Shape::Map(..))).then_some(Target { path, shape })
    }

    /// The entry of `columns` for this heading, or for what stands before a dot in it, and the new name.
    fn renamed(&self, heading: &str) -> Option<(&'a Named, String)> {
        let all = self.import.map("columns");
        prefixes(heading).find_map(|prefix| {
            let entry = &all[place_of(all, prefix)?];
            Some((entry, format!("{}{}", entry.node.text()?, &heading[prefix.len()..])))
        })
    }

    fn is_ignored(&self, heading: &str) -> bool {
        prefixes(heading).any(|prefix| self.ignored.contains(&prefix.to_ascii_lowercase()))
    }

    fn may_pass_over(&self, heading: &str) -> bool {
        self.ignores_others || place_of(self.import.map("where"), heading).is_some()
    }
}

/// A heading, and then what stands before each of its first few dots, the longest first.
fn prefixes(heading: &str) -> impl Iterator<Item = &str> {
    let ends: Vec<_> = heading.match_indices('.').take(8).map(|(end, _)| end).collect();
    once(heading).chain(ends.into_iter().rev().map(|end| &heading[..end]))
}
