//! Finds a curve's points in a column, beside another that holds the x values.

use alloc::{format, vec::Vec};

use super::{
    columns::Columns,
    number::{Axis, label},
};
use crate::{
    num::Num,
    rules::{
        document::{Keyed, Node},
        report::Report,
    },
};

/// `None` after an error.
pub(super) fn points(columns: &Columns, curve: &Node, report: &Report) -> Option<Vec<(Num, Num)>> {
    let find = |node: &Node| columns.find(node.text()?, node.at);
    let named = curve.get("column")?;
    let (y, x) = (find(named)?, curve.get("x").map_or(Some(columns.first), find)?);
    if x == y {
        report.error(named.at, "this column holds the x values too; name another one as `x`");
        return None;
    }
    let picked = columns.picked(curve)?;
    check_filled(columns, curve, &picked, y)?;
    if !curve.has("x") {
        check_first(columns, &picked)?;
    }
    let decimal = columns.decimal(curve, [x, y]);
    let (mut points, mut axis) = (Vec::new(), Axis::default());
    for row in picked.into_iter().map(|place| &columns.body[place]) {
        let Some(value) = row.cell(y) else { continue };
        let Some(level) = row.cell(x) else {
            let column = columns.reading.sheet.column_name(x, columns.header.cell(x));
            columns.complain(row, value, &format!("`{}` has no x value in {column}", value.text));
            return None;
        };
        let x = axis.read(level, decimal).map_err(|why| columns.complain(row, level, &why)).ok()?;
        let y = value.number(decimal).map_err(|why| columns.complain(row, value, &why)).ok()?;
        points.push((x, y, row, level));
    }
    points.sort_by_key(|point| point.0);
    if let Some([first, (x, _, row, level)]) = points.windows(2).find(|it| it[0].0 == it[1].0) {
        let why = format!(
            "x is {x} in row {} too; pick the rows of one curve with `where`, \
             or name the column of x values with `x`",
            first.2.number
        );
        columns.complain(row, level, &why);
        return None;
    }
    if points.is_empty() {
        report.error(named.at, "this column has no numbers for the curve");
        return None;
    }
    Some(points.into_iter().map(|(x, y, ..)| (x, y)).collect())
}

/// A merged cell has its value only in its first row, so `where` would drop the others.
fn check_filled(columns: &Columns, curve: &Node, picked: &[usize], y: usize) -> Option<()> {
    for condition in curve.map("where") {
        let column = columns.find(&condition.name, condition.at)?;
        let below = picked.iter().filter_map(|place| columns.body.get(place + 1));
        let mut unfilled = below.filter(|row| row.cell(column).is_none());
        if let Some((row, value)) = unfilled.find_map(|row| Some((row, row.cell(y)?))) {
            let why = format!(
                "this row has no `{}`, so it may or may not belong with the one above; fill that in",
                condition.name
            );
            columns.complain(row, value, &why);
            return None;
        }
    }
    Some(())
}

/// Refuses to take x from a first column of other numbers, when a later one counts `LV1`, `LV2` and so on.
fn check_first(columns: &Columns, picked: &[usize]) -> Option<()> {
    let rows = || picked.iter().map(|&place| &columns.body[place]);
    let counts = |column: usize, digits: fn(&str) -> Option<&str>| {
        let mut numbers = rows().map(|row| digits(&row.cell(column)?.text)?.parse::<u32>().ok());
        let first = numbers.next().flatten();
        first.is_some_and(|first| {
            numbers.zip(u64::from(first) + 1..).all(|it| it.0.map(u64::from) == Some(it.1))
        })
    };
    let is_plain =
        rows().all(|row| row.cell(columns.first).is_some_and(|it| it.numeral().is_some()));
    if picked.len() < 2 || !is_plain || counts(columns.first, |text| Some(text)) {
        return Some(());
    }
    let mut headings = columns.header.cells.iter();
    let Some(rival) = headings.find(|it| counts(it.column, |text| Some(label(text)?.1))) else {
        return Some(());
    };
    let why = "the x values may be in this column or in the first; name one as the curve's `x`";
    columns.complain(columns.header, rival, why);
    None
}
