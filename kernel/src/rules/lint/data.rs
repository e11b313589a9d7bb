//! Warns of data that no expression reads, where it is no error because the game may read it.

use alloc::{collections::BTreeSet, format, vec::Vec};

use crate::{
    id::DataId,
    rules::{
        document::Value,
        review::{Review, Written, name_after},
        warning::Warning,
    },
};

pub(super) fn review(review: &Review) {
    let link = review.link;
    let mut read: BTreeSet<DataId> = link.defs.fields.iter().flatten().copied().collect();
    let mut given = Vec::new();
    review.each_key(|written| {
        written.each_value(|part| {
            let name = name_after("data", part).or_else(|| name_after("incoming", part));
            read.extend(name.and_then(|name| link.defs.names.find::<DataId>(name)));
        });
        let Written { owner, table, key, node } = written;
        match (key, &node.value) {
            ("data" | "incoming", Value::Map(_, entries)) => {
                let is_default = table.kind.name == "effect";
                given.extend(entries.iter().map(|it| (owner, it.name.as_str(), it.at, is_default)));
            }
            ("set_data", Value::Name(_, name)) => given.push((owner, name, node.at, false)),
            _ => {}
        }
    });
    for (owner, name, at, is_default) in given {
        if link.defs.names.find(name).is_some_and(|id| !read.contains(&id)) {
            let slip = link.report.slip(name, read.iter().map(|&id| link.name(id)));
            // An effect's defaults are the usual place for what only the game reads.
            if !is_default || slip.is_some() {
                let message = format!("`{name}` is given, but no expression reads it");
                link.report.warn_of_spelling(Warning::UnreadData, &[owner], at, message, slip);
            }
        }
    }
}
