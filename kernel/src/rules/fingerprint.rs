//! Hashes what a rule set says, whatever way it was written.
//!
//! The fingerprint is the behaviour number plus the xxh3 of a canonical form of the document, so a
//! later release can take the number off and tell the same rules from others. In that form, curve
//! tables have become points. It is made of the language's own words, so it stays the same
//! from release to release, and a key that is added later changes only the rules that use it.

use super::{
    canonical::Canonical,
    document::{Table, Value},
};

/// The fingerprint without its behaviour number.
pub(super) fn hash(document: &Table) -> u64 {
    let mut form = Canonical::default();
    // A heading with nothing under it says nothing.
    form.fields(document.fields.iter().filter(|field| match &field.node.value {
        Value::Set(items) => !items.is_empty(),
        Value::Map(_, entries) => !entries.is_empty(),
        Value::Table(table) => !table.fields.is_empty(),
        _ => true,
    }));
    form.hash()
}
