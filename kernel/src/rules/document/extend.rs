//! Orders definitions that build on one another, and gives abilities what they inherit.

use alloc::{format, vec, vec::Vec};

use super::{Field, Keyed, Named, Node, Table, Value, place_of};
use crate::rules::{report::Report, source::MAX_BYTES};

/// The place of the definition that a key such as `extends` names.
pub(crate) fn base_of(definitions: &[Named], node: &Node) -> Option<usize> {
    place_of(definitions, node.text()?)
}

/// The places of `definitions`, each after those that its `key` names. Reports any cycle.
pub(crate) fn bases_first(definitions: &[Named], key: &str, report: &Report) -> Vec<usize> {
    #[derive(Clone, Copy)]
    enum Visit {
        Due,
        /// With its depth on the path.
        Open(usize),
        Done,
    }
    let bases = |index: usize| match definitions[index].node.get(key) {
        Some(node) if node.text().is_some() => core::slice::from_ref(node).iter(),
        _ => definitions[index].node.list(key).iter(),
    };
    let mut visits = vec![Visit::Due; definitions.len()];
    let (mut order, mut path) = (Vec::new(), Vec::new());
    for root in 0..definitions.len() {
        if let Visit::Due = visits[root] {
            visits[root] = Visit::Open(0);
            path.push((root, bases(root)));
        }
        while let Some((index, rest)) = path.last_mut() {
            let Some(node) = rest.next() else {
                visits[*index] = Visit::Done;
                order.push(*index);
                path.pop();
                continue;
            };
            let Some(base) = base_of(definitions, node) else { continue };
            match visits[base] {
                Visit::Due => {
                    visits[base] = Visit::Open(path.len());
                    path.push((base, bases(base)));
                }
                Visit::Open(depth) => {
                    const SHOWN: usize = 8;
                    let cycle = path[depth..].iter().take(SHOWN);
                    let mut names: Vec<_> = cycle.map(|each| &*definitions[each.0].name).collect();
                    names.extend((path.len() - depth > SHOWN).then_some("…"));
                    names.push(&definitions[base].name);
                    report.error(node.at, format!("a cycle of `{key}`: {}", names.join(" → ")));
                }
                Visit::Done => {}
            }
        }
    }
    order
}

/// Writes each ability's inherited keys into it, so that nothing later need know of `extends`.
pub(crate) fn extend_abilities(document: &mut Table, report: &Report) {
    let field = document.fields.iter_mut().find(|field| field.key.name == "ability");
    let Some(Value::Map(_, abilities)) = field.map(|field| &mut field.node.value) else { return };
    let mut size = 0;
    for index in bases_first(abilities, "extends", report) {
        let Some(extends) = abilities[index].node.get("extends") else { continue };
        let Some(base) = base_of(abilities, extends) else {
            let valid = abilities.iter().map(|each| each.name.as_str());
            let valid = valid.filter(|&other| other != abilities[index].name);
            extends
                .text()
                .into_iter()
                .for_each(|it| report.unknown(extends.at, "ability", it, valid.clone()));
            continue;
        };
        let inherited = abilities[base].node.fields().iter().filter(|it| it.key.name != "was");
        size += inherited.clone().map(|field| field.size).sum::<usize>();
        if size > MAX_BYTES {
            let message = "with what abilities inherit, the rule set is past the limit of 32 MiB";
            return report.error(extends.at, message);
        }
        let inherited: Vec<_> = inherited.cloned().collect();
        if let Value::Table(own) = &mut abilities[index].node.value {
            inherited.into_iter().for_each(|field| inherit(own, field));
        }
    }
}

/// A key stands unless the heir has its own. Only `tags` and `grants` are merged.
fn inherit(heir: &mut Table, mut field: Field) {
    let is_merged = ["tags", "grants"].contains(&field.key.name);
    let Some(own) = heir.fields.iter_mut().find(|own| own.key.name == field.key.name) else {
        return heir.fields.push(field);
    };
    if let (true, Value::Set(edits), Value::Set(tags)) =
        (is_merged, &mut own.node.value, &mut field.node.value)
    {
        let drops = |edit: &Node, tag: &str| matches!(&edit.value, Value::Dropped(it) if it.eq_ignore_ascii_case(tag));
        tags.retain(|tag| tag.text().is_some_and(|tag| !edits.iter().any(|edit| drops(edit, tag))));
        edits.append(tags);
        own.size += field.size;
    }
}
