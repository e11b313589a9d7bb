//! Warns of data that no expression reads, where it is no error because the game may read it.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    vec::Vec,
};

use super::scenarios::actions_in;
use crate::{
    id::DataId,
    rules::{
        document::{Keyed, Table, Value},
        review::{Flow, Recipient, Review, Written, name_after},
        warning::Warning,
    },
};

pub(super) fn review(review: &Review, tests: &Table) {
    in_rules(review);
    in_scenarios(review, tests);
}

/// A name that the rules never mention is left to the scenarios' own warnings.
fn in_scenarios(review: &Review, tests: &Table) {
    let (link, flow, mut wanting) = (review.link, Flow::of(review), BTreeMap::new());
    for scenario in tests.list("scenario") {
        for step in actions_in(scenario) {
            let verb = step.kind.name;
            let Some(to) = step.get(verb).and_then(|it| flow.recipient(verb, it)) else {
                continue;
            };
            for entry in step.map("data") {
                let Some(name) = link.defs.names.find::<DataId>(&entry.name) else { continue };
                let is_read = match (to, flow.ledgers.get(&name)) {
                    (Recipient::Channel(channel), _) => link.defs.has_field(channel, name),
                    (Recipient::Holder(to), Some(ledger)) => {
                        let wanting = wanting.entry(name).or_insert_with(|| flow.wanting(ledger));
                        wanting.as_ref().is_none_or(|holders| holders.contains_key(&to))
                    }
                    (Recipient::Holder(_), None) => false,
                };
                if !is_read {
                    let message = format!(
                        "`{}` is given, but nothing that this step starts reads it",
                        entry.name
                    );
                    link.report.warn(Warning::UnreadData, &[scenario], entry.at, message);
                }
            }
        }
    }
}

fn in_rules(review: &Review) {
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
            // It is for the presentation.
            ("data", _) if table.kind.name == "cue" => {}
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
