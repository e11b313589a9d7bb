//! The save that a scenario starts from.

use alloc::{collections::BTreeMap, format, string::String, sync::Arc, vec::Vec};

use crate::{
    id::Entity,
    place::Place,
    rules::{Source, document::Node, report::Report},
    state::{Envelope, Save},
};

#[derive(Clone)]
pub(super) struct Start {
    /// Where the scenario names it.
    pub at: Place,
    pub snapshot: Arc<[u8]>,
    /// Each entity that has a name, by id.
    pub named: Arc<[(Arc<str>, Entity)]>,
}

/// The saves that have been read, by name: many scenarios may start from one.
#[derive(Default)]
pub(super) struct Saves(BTreeMap<String, Start>);

impl Saves {
    /// `None` after an error.
    pub fn load(&mut self, node: &Node, sources: &[Source], report: &Report) -> Option<Start> {
        let (written, naming) = (node.text()?, &sources[node.at.file as usize]);
        let key = format!("{}\0{written}", naming.label);
        if !self.0.contains_key(&key) {
            let start = naming.neighbour(written, sources).and_then(|snapshot| {
                let names = Envelope::of_snapshot(&snapshot).and_then(|it| Save::names(&it));
                let named: Vec<_> = names.map_err(|error| format!("{error}"))?;
                Ok(Start { at: node.at, snapshot, named: named.into() })
            });
            let start = start.map_err(|why| report.error(node.at, format!("`{written}`: {why}")));
            self.0.insert(key.clone(), start.ok()?);
        }
        self.0.get(&key).map(|start| Start { at: node.at, ..start.clone() })
    }
}
