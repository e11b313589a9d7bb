//! Gives an imported row the rest of each table that it sets a part of.
//!
//! In TOML an heir's `data` or `cost` replaces its parent's whole. A row sets one entry with each
//! column, and an empty cell must leave the parent's entry as it is.

use alloc::vec::Vec;

use super::{Keyed, Named, Node, Table, Value, base_of, bases_first};
use crate::{
    rules::{
        defs::Names,
        report::Report,
        source::{MAX_BYTES, Source},
    },
    shape::Shape,
};

pub(super) fn complete_rows(document: &mut Table, sources: &[Source], report: &Report) {
    let mut size = 0;
    // An archetype adds to its parent as it is.
    let fields = document.fields.iter_mut();
    for field in fields.filter(|field| ["effect", "ability"].contains(&field.key.name)) {
        let Value::Map(_, all) = &mut field.node.value else { continue };
        // For each definition, which one holds each table that it has or inherits.
        let mut holders: Vec<Vec<(&str, usize)>> = all.iter().map(|_| Vec::new()).collect();
        for index in bases_first(all, "extends", &Report::default()) {
            let parent = all[index].node.get("extends").and_then(|it| base_of(all, it));
            let mut tables = parent.map(|parent| holders[parent].clone()).unwrap_or_default();
            let is_row = !sources[all[index].at.file as usize].is_toml();
            for &(key, holder) in tables.iter().filter(|_| is_row) {
                let Some(inherited) =
                    all[holder].node.field(key).filter(|_| all[index].node.has(key))
                else {
                    continue;
                };
                size += inherited.size;
                if size > MAX_BYTES {
                    let message =
                        "with what rows inherit, the rule set is past the limit of 32 MiB";
                    return report.error(all[index].at, message);
                }
                let inherited = inherited.clone();
                let Value::Table(row) = &mut all[index].node.value else { continue };
                if let Some(own) = row.fields.iter_mut().find(|own| own.key.name == key) {
                    own.size += inherited.size;
                    fill(&mut own.node, inherited.node);
                }
            }
            let own = &all[index].node;
            tables.retain(|&(key, _)| !own.has(key));
            let is_table = |shape| matches!(shape, Shape::Map(..) | Shape::Table(_));
            // Every heir merges `ui`.
            let own =
                own.fields().iter().filter(|it| is_table(it.key.shape) && it.key.name != "ui");
            tables.extend(own.map(|it| (it.key.name, index)));
            holders[index] = tables;
        }
    }
}

/// Adds the entries that `own` lacks. The grammar bounds the depth.
fn fill(own: &mut Node, inherited: Node) {
    match (&mut own.value, inherited.value) {
        (Value::Map(_, entries), Value::Map(_, more)) => {
            entries.extend(more);
            entries.sort_by(|a: &Named, b| Names::compare(&a.name, &b.name));
            entries.dedup_by(|later, first| later.name.eq_ignore_ascii_case(&first.name));
        }
        (Value::Table(table), Value::Table(more)) => {
            for field in more.fields {
                match table.fields.iter_mut().find(|own| own.key.name == field.key.name) {
                    Some(own) => fill(&mut own.node, field.node),
                    None => table.fields.push(field),
                }
            }
        }
        _ => {}
    }
}
