//! Hashes what a rule set says, whatever way it was written.
//!
//! The fingerprint is the behaviour number plus the xxh3 of a canonical form of the document, so a
//! later release can take the number off and tell the same rules from others. In that form, curve
//! tables have become points. It is made of the language's own words, so it stays the same
//! from release to release, and a key that is added later changes only the rules that use it.
//!
//! Declaring a function changes nothing. What counts is the version of each that the rules call, and
//! any stand-in that serves, so that nothing played with one can pass for the real game.

use super::{
    canonical::Canonical,
    document::{Table, Value},
};
use crate::expr::Function;

/// Of all that is written, but for the functions.
pub(crate) fn hash(document: &Table) -> u64 {
    let mut form = Canonical::default();
    // A heading with nothing under it says nothing.
    form.fields(document.fields.iter().filter(|field| match &field.node.value {
        _ if field.key.name == "function" => false,
        Value::Set(items) => !items.is_empty(),
        Value::Map(_, entries) => !entries.is_empty(),
        Value::Table(table) => !table.fields.is_empty(),
        _ => true,
    }));
    form.hash()
}

/// The fingerprint without its behaviour number, from the [`hash`] of what is `written`.
pub(super) fn with_functions(written: u64, functions: &[Function]) -> u64 {
    let counts = |it: &&Function| it.is_called && (it.version != 0 || it.serving().is_some());
    let mut counting = functions.iter().filter(counts).peekable();
    if counting.peek().is_none() {
        return written;
    }
    let mut form = Canonical::default();
    form.count(b'r', written);
    for function in counting {
        form.text(b'f', &function.name);
        form.count(b'v', function.version.into());
        function.serving().iter().for_each(|stand_in| form.count(b's', stand_in.form));
    }
    form.hash()
}
