//! Takes the `ui` tables out of a document, so that nothing which plays the rules can see them.

use alloc::{string::String, vec::Vec};

use super::{Named, Node, Table, Value};
use crate::place::Place;

/// The `ui` of one definition.
pub(crate) struct UiTable {
    /// The top-level key that the definition stands under.
    pub kind: &'static str,
    pub name: String,
    pub at: Place,
    pub node: Node,
}

/// What is left is what would have been written without them.
pub(crate) fn take_ui(document: &mut Table) -> Vec<UiTable> {
    let mut taken = Vec::new();
    for field in &mut document.fields {
        let (kind, Value::Map(_, definitions)) = (field.key.name, &mut field.node.value) else {
            continue;
        };
        definitions.retain_mut(|Named { name, at, node }| {
            let Value::Table(table) = &mut node.value else { return true };
            let ui = table.fields.extract_if(.., |field| field.key.name == "ui").next();
            // A tag needs a table only for what is said about it.
            let stays = !(kind == "tag" && ui.is_some() && table.fields.is_empty());
            taken.extend(ui.map(|ui| UiTable { kind, name: name.clone(), at: *at, node: ui.node }));
            if let ("global", [value]) = (kind, &table.fields[..])
                && value.key.name == "value"
            {
                *node = value.node.clone();
            }
            stays
        });
    }
    taken
}
