//! Finds definitions in their files, to say where a fault of the simulation comes from.

use alloc::{format, string::String};

use super::{
    Rules,
    document::{Named, Table, Value},
};
use crate::{id::AnyId, place::Place};

/// Each definition, with its top-level key.
fn definitions(document: &Table) -> impl Iterator<Item = (&'static str, &Named)> {
    document.fields.iter().flat_map(|field| {
        let entries =
            if let Value::Map(_, entries) = &field.node.value { &entries[..] } else { &[] };
        entries.iter().map(|entry| (field.key.name, entry))
    })
}

impl Rules {
    /// The place of the first of these that is written anywhere. It reads the files again.
    pub(crate) fn place_of(&self, mut ids: impl Iterator<Item = AnyId>) -> Option<Place> {
        let document = self.document();
        ids.find_map(|id| {
            let mut all = definitions(&document);
            all.find(|(key, it)| *key == id.kind() && it.name == self.name(id)).map(|it| it.1.at)
        })
    }

    /// The definition that a place is in, such as "effect `Hit`". It reads the files again.
    pub(crate) fn definition_at(&self, at: Place) -> Option<String> {
        let covers = |it: Place| it.file == at.file && it.span().contains(&(at.start as usize));
        let document = self.document();
        let (key, found) = definitions(&document).find(|(_, definition)| {
            let mut is_here = covers(definition.at);
            definition.node.walk(&mut |node| is_here |= covers(node.at));
            is_here
        })?;
        Some(format!("{key} `{}`", found.name))
    }
}
